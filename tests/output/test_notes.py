import re
import subprocess
from dataclasses import replace

import pytest
from made_reports import BROKEN, FALSE_STEP, FILE, SOUND, WORKED, assign, formula, link

from derive.errors import DeriveError
from derive.output.files import compile_latex, write_files, write_pdfs
from derive.output.notes import notes_latex
from derive.report import Value


def typeset(file, folder):
    """The text of the pages, after checking that nothing runs off them."""
    [source] = write_files(folder, {"notes.tex": notes_latex(file).encode()})
    pdf, log = compile_latex(source)
    assert not re.findall(r"Overfull \\hbox.*", log)
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return " ".join(text.decode().split())


def with_theorem(**fields):
    return replace(FILE, theorems=(replace(SOUND, **fields),), findings=())


@pytest.mark.tex
def test_the_pages_hold_every_part(tmp_path):
    text = typeset(FILE, tmp_path)
    parts = [
        *("Two bounds", "A. Lecturer", "not machine-found", "Hypotheses.", "Definitions.", "Statement", "Proof."),
        *("Jensen’s inequality", "The root is concave.", "cited", "Assumed, not proved here.", "at most 0.317"),
        *("0.3162277660", "A broken bound", "Steps.", "false", "No rule applies.", "Error (source line 71)"),
        *("Counterexample.", "Repair. Double the right side."),
    ]
    assert re.search(".*".join(map(re.escape, parts)), text), text


def test_links_that_follow_on_share_a_chain():
    assert notes_latex(with_theorem()).count("\n\\begin{chain}") == 1
    apart = (link(1, "a", "b"), link(2, "x", "c"))
    assert notes_latex(with_theorem(steps=apart)).count("\n\\begin{chain}") == 2


@pytest.mark.parametrize("place", [{}, {"step": None}, {"step": 99}, {"theorem": None}, {"theorem": "another"}])
def test_a_finding_is_printed_once_wherever_it_points(place):
    latex = notes_latex(replace(FILE, findings=(replace(FALSE_STEP, **place),)))
    assert latex.count("Double the right side") == 1


def test_a_formula_quoted_in_a_message_is_typeset():
    finding = replace(
        FALSE_STEP, message="it needs a ≤ b\nbut not aa ≤ b", formula=None, mentions=(FALSE_STEP.formula,)
    )
    assert r"It needs \fit{a \le b}. But not aa \ensuremath{\le} b." in notes_latex(replace(FILE, findings=(finding,)))


def test_a_counterexample_without_a_finding_is_printed():
    assert notes_latex(replace(FILE, theorems=(BROKEN,), findings=())).count("Counterexample.") == 1


@pytest.mark.parametrize(
    ("upper", "shown"),
    [("0.02931", "0.0294"), ("0.25", "0.25"), ("-1.239", "-1.23"), ("1.001e-30", r"1.01 \times 10^{-30}")],
)
def test_a_bound_in_prose_is_rounded_up(upper, shown):
    example = replace(WORKED, value=Value(upper, upper, upper, True))
    assert f"at most ${shown}$" in notes_latex(with_theorem(example=example))


def test_the_bound_of_an_unproved_theorem_is_only_claimed():
    assert "claimed" in notes_latex(with_theorem(verdict="refuted"))
    assert "claimed" not in notes_latex(with_theorem())


def test_an_uncertified_number_is_not_called_a_bound():
    latex = notes_latex(with_theorem(example=replace(WORKED, value=Value("0.3", "-inf", "inf", False))))
    assert "could not be certified" in latex
    assert "at most" not in latex


@pytest.mark.tex
def test_users_text_stays_text(tmp_path):
    words = r"[x] 100% of a_b & {c} #1 $5 \relax ~^ <<d>> | --e"
    file = replace(
        with_theorem(name=words, say=words, assumes=(words,), steps=(link(1, "a", "b", by="50%"),)), title="泛"
    )
    text = typeset(replace(file, path="a\nb%.py"), tmp_path)
    assert text.count(words) == 3
    assert "[U+6CDB]" in text


@pytest.mark.tex
def test_no_character_breaks_pdflatex(tmp_path):
    blocks = [(1, 0x250), (0x300, 0x420), (0x1E00, 0x1F10), (0x2000, 0x2320), (0x27C0, 0x2800), (0x1D400, 0x1D800)]
    everything = " ".join(chr(code) for low, high in blocks for code in range(low, high))
    names = [formula(f"x_{char} + {char}^2") for char in "δé泛²ℝ−ŷ"]
    text = typeset(with_theorem(say=everything + " Poincaré δ", given=tuple(names)), tmp_path)
    assert "Poincaré δ" in text


@pytest.mark.tex
def test_long_formulas_stay_on_the_page(tmp_path):
    long = " + ".join(f"x_{{{k}}}" for k in range(60))
    steps = (link(1, long, rf"\exp\left({long}\right)"), link(2, rf"\exp\left({long}\right)", rf"\frac{{{long}}}{{2}}"))
    fields = {"statement": formula(long), "given": (formula(long),), "definitions": (assign("y", long),)}
    assert typeset(with_theorem(steps=steps, **fields), tmp_path).count("59") == 6


@pytest.mark.tex
def test_a_failure_of_tex_names_its_line_and_leaves_only_the_source(tmp_path):
    latex = notes_latex(with_theorem(statement=formula(r"\nosuchcommand")))
    with pytest.raises(DeriveError, match=r"Undefined control sequence.*nosuchcommand") as caught:
        write_pdfs(write_files(tmp_path, {"bad.tex": latex.encode()}))
    assert "nosuchcommand" in latex.splitlines()[caught.value.line - 1]
    assert [path.name for path in tmp_path.iterdir()] == ["bad.tex"]


@pytest.mark.tex
def test_our_own_files_are_replaced_but_not_another_pdf(tmp_path):
    for file in (FILE, with_theorem()):
        sources = write_files(tmp_path, {"paper.tex": notes_latex(file).encode()})
        [pdf] = write_pdfs(sources)
    assert "broken" not in sources[0].read_text()
    pdf.write_bytes(b"%PDF the paper under review")
    with pytest.raises(DeriveError, match=r"paper\.pdf: derive did not write this"):
        write_pdfs(sources)


def test_without_tex_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeriveError, match="apt-get install latexmk"):
        write_pdfs(write_files(tmp_path, {"notes.tex": b"text"}))
    assert (tmp_path / "notes.tex").read_bytes() == b"text"


def test_nothing_is_replaced_unless_all_can_be(tmp_path):
    (tmp_path / "a.tex").write_text(old := notes_latex(FILE))
    (tmp_path / "b.tex").write_text("an author's paper")
    with pytest.raises(DeriveError, match=r"b\.tex: derive did not write this"):
        write_files(tmp_path, {"a.tex": b"new", "b.tex": b"new"})
    assert (tmp_path / "a.tex").read_text() == old
    assert (tmp_path / "b.tex").read_text() == "an author's paper"
    with pytest.raises(DeriveError, match="a file, not a folder"):
        write_files(tmp_path / "a.tex", {"c.tex": b""})
