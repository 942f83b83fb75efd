"""Files as editors save them, and the bounds of a project."""

import os

import pytest

from derive.errors import DeriveError
from derive.reader.source import Problem, Prose, read_document, read_documents

SOURCE = "Café, naïve.\n\\begin{align}\n  a &= b - c \\\\\n  &\\le d\n\\end{align}\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / next(iter(files))


def links(document):
    return [link.latex for math in document.formulas for link in math.links]


def problems(document):
    return [piece.message for piece in document.pieces if isinstance(piece, Problem)]


@pytest.mark.parametrize("suffix", ["tex", "MD", "txt"])
@pytest.mark.parametrize(
    "data",
    [
        *(SOURCE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "latin-1")),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
        SOURCE.replace(" ", "\t").encode(),
        SOURCE.replace(" ", "\xa0").replace("-", "−").rstrip().encode(),
        SOURCE.replace("naïve", "我们有如下结论").encode(),
        SOURCE.replace("naïve", "我们有如下结论").encode("gb18030"),
    ],
    ids=range(10),
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, suffix, data):
    document = read_document(write(tmp_path, {f"my notes/第一 章.{suffix}": data}))
    found = [(link.sign.line, link.latex) for link in document.formulas[0].links]
    assert found == [(3, "a = b - c"), (4, r"b - c \le d")]
    assert isinstance(document.pieces[0], Prose) and str(document.pieces[0].text).startswith("Café")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(range(256)) * 4, "binary"),
        (b"\0" * 99 + b"x", "binary"),
        (SOURCE.encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        (b"%PDF-1.5", "a PDF"),
        (b"x" * 5_000_001, "at most 5,000,000"),
    ],
    ids=range(5),
)
def test_what_is_no_document(tmp_path, data, cause):
    with pytest.raises(DeriveError, match=cause):
        read_document(write(tmp_path, {"a.tex": data}))


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.tex")
    with pytest.raises(DeriveError, match="not a regular file"):
        read_document(tmp_path / "a.tex")


BOOK = {
    "book.tex": r"\documentclass{book}\usepackage{amsmath,local}\input{defs}\begin{document}"
    r"\include{parts/one}\def\a{9}\end{document}",
    "another.tex": r"\documentclass{article}\def\a{8}",
    "local.sty": r"\newcommand{\a}{1} $0 = 1$",
    "defs.tex": r"\def\b{2}",
    "parts/one.tex": "\n$\\a < \\b$",
    ".git/HEAD": "",
}


def test_a_chapter_is_read_alike_alone_and_within_its_master(tmp_path):
    master = write(tmp_path, BOOK)
    for path in (master, tmp_path / "parts/one.tex"):
        document = read_document(path)
        assert links(document) == ["1 < 2"]
        assert (document.formulas[0].span.path, document.formulas[0].span.line) == (str(tmp_path / "parts/one.tex"), 2)


def test_the_search_for_a_master_stays_in_the_project(tmp_path):
    write(tmp_path, {name: text for name, text in BOOK.items() if ".git" not in name})
    chapter = tmp_path / "parts/one.tex"
    assert links(read_document(chapter)) == [r"\a < \b"]
    assert links(read_document(chapter, root=tmp_path)) == ["1 < 2"]
    assert links(read_document(chapter, macros=[tmp_path / "defs.tex"])) == [r"\a < 2"]


def test_a_folder_reads_each_text_once_and_goes_on_past_a_bad_file(tmp_path):
    write(tmp_path, BOOK | {"bad.md": bytes(range(256)), "run.py": "", ".hidden/a.md": "", "z.qmd": "$a = b$"})
    write(tmp_path, {"book-notes.tex": "% Written by derive, checksum 0123456789abcdef.\n$a = b$"})
    found = read_documents(tmp_path)
    assert [os.path.basename(each.path) for each in found] == ["another.tex", "bad.md", "book.tex", "z.qmd"]
    assert isinstance(found[1], DeriveError)


@pytest.mark.parametrize("name", ["../outside", "{root}/outside.tex", "link", "sub/../../outside"])
def test_an_include_cannot_leave_the_project(tmp_path, name):
    source = rf"\usepackage{{../outside}}\input{{{name.format(root=tmp_path)}}} $\a = b$"
    path = write(tmp_path, {"project/a.tex": source, "outside.tex": "$1 = 2$", "outside.sty": r"\def\a{1}"})
    (tmp_path / "project/link.tex").symlink_to(tmp_path / "outside.tex")
    document = read_document(path)
    assert links(document) == [r"\a = b"]
    assert ["outside the project" in message for message in problems(document)] == [True]
    assert len(read_documents(path.parent)) == 1
    assert links(read_document(path, root=tmp_path)) == ["1 = 2", "1 = b"]


def test_a_cycle_or_a_missing_file_costs_only_itself(tmp_path):
    document = read_document(write(tmp_path, {"a.tex": r"\input b \input{gone} $a = 1$", "b.tex": r"$b = 1$\input{a}"}))
    assert links(document) == ["b = 1", "a = 1"]
    assert problems(document) == ["a was not read: it takes itself in", "gone was not read: there is no such file"]


def test_includes_that_multiply_are_cut_off(tmp_path):
    files = {f"f{k}.tex": rf"\input{{f{k + 1}}}" * 2 for k in range(15)} | {"f15.tex": "x"}
    assert any("at most 1000 files" in message for message in problems(read_document(write(tmp_path, files))))


def test_a_site_gives_its_pages_their_macros(tmp_path):
    layout = r"""<script>katex({macros: {"\\R": "\\mathbb{R}", sq: ["{#1}^2", 1]}})</script> $\def\a{1}$"""
    files = {"page.qmd": r"{{< include _part.qmd >}}", "_part.qmd": r"$\sq{\a} \in \R$", "_layouts/post.html": layout}
    assert links(read_document(write(tmp_path, files))) == [r"{1}^2 \in \mathbb{R}"]


@pytest.mark.parametrize("broken", [r"\def\x{xxxxxxxxxx}" + r"\x" * 200, r"{\begingroup\ifx\a\b $", r"\def\def{}"])
def test_a_package_that_cannot_be_followed_costs_only_itself(tmp_path, monkeypatch, broken):
    monkeypatch.setattr("derive.reader.source.limits.FILE_EXPANSION", 1000)
    files = {"main.tex": r"\usepackage{one,two} } $\a = 1$", "one.sty": broken, "two.sty": r"\def\b{x}\edef\a{\b}"}
    assert links(read_document(write(tmp_path, files))) == ["x = 1"]


def test_macros_for_mathjax_outlast_their_dollars_in_latex_too(tmp_path):
    path = write(tmp_path, {"main.tex": r"$\def\a{2}$ $x = \a$", "shared.md": r"$$\def\a{1}$$"})
    assert links(read_document(path, macros=[tmp_path / "shared.md"])) == ["x = 1"]
