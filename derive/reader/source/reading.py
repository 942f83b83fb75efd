"""Reads a document with the files that it takes in. None of them may lie outside its project."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from derive.errors import DeriveError

from . import limits, masters
from .expansions import Expansion, Source
from .files import KINDS, inside, normalised, opened, project_of, read_file, real
from .hiding import visible_latex
from .macros.expanding import Expander
from .macros.meanings import Macro
from .macros.packages import PACKAGES
from .markdown import visible_markdown
from .markup import words
from .pieces import PASSED_OVER, Directive, Document, Heading, Label, Piece, Problem
from .scanning import Scanner
from .tex import MARK, Cursor, Marks
from .text import File, Text

_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\subfileinclude")
_STYLES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls", r"\LoadClass": ".cls"}
_CHAPTER = Label("}")  # holds the place of a chapter in its master; no label has a brace
_SCRIPT_MACRO = re.compile(
    r"""["']?(?:\\\\)?([A-Za-z]+)["']?\s*:\s*(\[\s*)?(["'])((?:\\.|(?!\3).)*)\3(?:\s*,\s*(\d)\b)?"""
)


def read_document(
    path: str | os.PathLike[str],
    *,
    root: str | os.PathLike[str] | None = None,
    macros: Sequence[str | os.PathLike[str]] = (),
    given: Sequence[str] = (),
) -> Document:
    """`macros` are files to take definitions from. Each of `given` acts as a `derive: given` comment at the top."""
    path = Path(path)
    file, kind = read_file(path), KINDS.get(path.suffix.lower(), "txt")
    project = project_of(path) if root is None else real(Path(root))
    reader = _Reader(project, path.parent, kind)
    master = None
    if kind == "tex" and not masters.CLASS.search(file.contents):
        reader, master = _under_master(path, file, project) or (reader, None)
    elif kind == "md":
        for each in masters.site_macros(path, project):
            with suppress(DeriveError):
                reader.learn_apart(each)
    for each in map(Path, macros):
        reader.learn_apart(each)
    whole = None if master is None else lambda: _Reader(project, master.parent, "tex").expanded(master)
    document = reader.document(file, kind, given, whole)
    if master is not None:
        with suppress(DeriveError, ValueError):
            wanted = masters.Context(file.contents, document.pieces, reader.passed)
            before, after = _Reader(project, master.parent, "tex").around(master, real(path), wanted)
            return replace(document, before=before, after=after)
    return document


def read_text(contents: str, kind: str = "md", given: Sequence[str] = ()) -> Document:
    """A document held in a string. It can take in no file."""
    return _Reader(None, Path(), kind).document(File("<text>", normalised(contents)), kind, given)


def _outlasts_preamble(piece: Piece) -> bool:
    return isinstance(piece, Directive) or (isinstance(piece, Problem) and piece.code != PASSED_OVER)


class _Reached(Exception):
    """The master file has come to the chapter."""


def _under_master(path: Path, file: File, root: Path) -> tuple[_Reader, Path | None] | None:
    """The master, and a reader that knows what it defines before the chapter. Else the nearest master's preamble."""
    others: dict[Path, _Reader] = {}
    for master in dict.fromkeys(map(real, masters.candidates(path, file.contents, root))):
        reader = _Reader(root, master.parent, "tex")
        try:
            reader.learn(master, until=real(path))
        except _Reached:
            return reader, master
        except DeriveError:
            continue
        others[master] = reader
    above = [master for master in others if real(path).is_relative_to(master.parent)]
    nearest = [master for master in above if all(master.parent.is_relative_to(each.parent) for each in above)]
    likely = nearest or list(others)
    return (others[likely[0]], None) if len(likely) == 1 else None


class _Reader:
    def __init__(self, root: Path | None, base: Path, kind: str) -> None:
        self._root, self._base = root, base
        self._marks: Marks[list[Piece]] = Marks()
        self._expander = Expander(self._marks, self._load)
        self._expander.definitions.latex = kind == "tex"
        self._open: list[Path] = []
        self._styles: set[Path] = set()
        self._included: list[str] = []
        self._count = 0
        self._learning, self._until = False, Path()
        self._title: Text | None = None
        self._chapter, self._wanted = Path(), masters.Context("", (), ())
        self.passed: list[File] = []  # the files that were taken in for their definitions
        self._expansions: list[Expansion] = []

    def expanded(self, path: Path) -> Source:
        self.learn(path)
        return self._source(None)

    def _source(self, master: Callable[[], Source] | None) -> Source:
        theorems = self._expander.definitions.declarations
        files, title = tuple(self._expansions), None
        with suppress(DeriveError):
            title = self._title and self._expander.expand(self._title)
        return Source(files, self._marks.items, theorems, title, master)

    def around(
        self, master: Path, chapter: Path, wanted: masters.Context
    ) -> tuple[tuple[Piece, ...], tuple[Piece, ...]]:
        """The pieces of the master file before the chapter, and after it."""
        self._chapter, self._wanted = chapter, wanted
        pieces = self._pieces(read_file(master), "tex")
        place = pieces.index(_CHAPTER)
        return tuple(pieces[:place]), tuple(pieces[place + 1 :])

    def learn(self, path: Path, until: Path = Path()) -> None:
        """Take the definitions of a file, and nothing else."""
        self._learning, self._until = True, until
        try:
            file = read_file(path)
            if path.suffix.lower() in (".html", ".js", ".jax", ".json", ".yml", ".yaml"):
                self._script_macros(file.contents)
            self._pieces(file, "txt" if path.suffix.lower() == ".html" else KINDS.get(path.suffix.lower(), "tex"))
        finally:
            self._learning, self._until, self._title = False, Path(), None

    def learn_apart(self, path: Path) -> None:
        """As `learn`, for a file that TeX does not read as part of the document."""
        definitions = self._expander.definitions
        latex = definitions.latex
        definitions.latex &= KINDS.get(path.suffix.lower(), "tex") == "tex" and path.suffix.lower() != ".html"
        try:
            with self._expander.apart():
                self.learn(path)
        finally:
            definitions.latex = latex

    def document(
        self, file: File, kind: str, given: Sequence[str], master: Callable[[], Source] | None = None
    ) -> Document:
        self._count = 0
        pieces = self._pieces(file, kind)
        stated = [Text.of(normalised(each), "--given") for each in given]
        marks = [self._marks.add([Directive("given", text, text.span)], text) for text in stated if text.strip()]
        first = [piece for mark in marks for piece in self._scan(self._expander.expand(mark), "tex")]
        title = self._title_of(file, pieces)
        document = Document(file.path, title, (*first, *pieces), tuple(self._included))
        return replace(document, reread=partial(self._reread, kind), source=self._source(master))

    def _reread(self, kind: str, contents: str, path: str) -> list[Piece]:
        try:
            return self._pieces(File(path, contents), KINDS.get(Path(path).suffix.lower(), kind))
        except DeriveError:
            return []

    def _title_of(self, file: File, pieces: list[Piece]) -> str:
        if self._title is not None:
            return " ".join(words(self._title.sub(MARK, ""), "tex").string.split())
        if front := re.match(r"\s*---\n(?:(?!---).*\n){0,40}?title:[ \t]*[\"']?(.*?)[\"']?[ \t]*\n", file.contents):
            return front[1]
        return next((piece.title.string for piece in pieces[:3] if isinstance(piece, Heading)), Path(file.path).name)

    def _pieces(self, file: File, kind: str) -> list[Piece]:
        text = file.text()
        if kind == "tex":
            text = visible_latex(text, self._marks)
        else:
            text = visible_markdown(text, self._marks, indented_code=kind == "md")
        self._open.append(real(Path(file.path)))
        try:
            text = self._expander.expand(text)
        finally:
            self._open.pop()
        self._expansions.append(expansion := Expansion(text, kind, []))
        if self._learning:
            return expansion.pieces
        if kind == "tex" and (begin := re.search(r"\\begin\s*\{document\}", text.string)):
            preamble = [piece for pieces in self._marks.within(text[: begin.start()]) for piece in pieces]
            mark = self._marks.add([each for each in preamble if _outlasts_preamble(each)], text[:1])
            text = mark + text[begin.end() :]
        expansion.pieces.extend(self._scan(text, kind))
        return expansion.pieces

    def _scan(self, text: Text, kind: str) -> list[Piece]:
        return Scanner(text, kind, self._marks, self._expander.definitions.theorems).pieces()

    def _script_macros(self, contents: str) -> None:
        """The `macros` table of a MathJax or KaTeX configuration, read as text."""
        for table in re.finditer(r"(?i)\bmacros[\"']?\s*[:=]\s*\{", contents):
            body = Cursor(Text.of(contents), table.end() - 1).group()
            for entry in _SCRIPT_MACRO.finditer(body.string if body else ""):
                count = max(map(int, re.findall(r"#(\d)", entry[4])), default=0)
                self._expander.definitions.define(
                    f"\\{entry[1]}", Macro(entry[4].replace("\\\\", "\\"), (None,) * count)
                )

    def _load(self, command: Text, cursor: Cursor) -> list[Piece] | None:
        if command.string == r"\title":
            cursor.option()
            self._title = cursor.group()
            return []
        if suffix := _STYLES.get(command.string):
            cursor.option()
            names = [name.strip() for name in MARK.sub("", str(cursor.group() or "")).split(",")]
            # Only a bare standard class is known to be without amsmath.
            self._expander.definitions.amsmath = not (suffix == ".cls" and names[0] in ("article", "report", "book"))
            failures = [(name + suffix, self._style(name + suffix)) for name in names]
            return [
                Problem("include", f"{name} was read in part: {why}", command.span) for name, why in failures if why
            ]
        if command.string not in _INPUTS:
            return None
        folder = str(cursor.group() or "") if "import" in command.string else ""
        start, argument = cursor.position, cursor.group()
        if argument is None and not cursor.take(r"[\w./-]+"):
            return None
        argument = argument or cursor.text[start : cursor.position]
        if "#" in argument.string or self._open.count(Path()) > limits.INCLUDE_DEPTH:
            return []
        self._open.append(Path())  # a file name may hold macros, and so another \input
        try:
            name = MARK.sub("", self._expander.expand(argument).string).strip().strip('"')
        finally:
            self._open.pop()
        try:
            return self._include(os.path.join(folder, name))
        except _RefusedError as error:
            return [Problem("include", f"{name} was not read: {error}", (command + argument).span)]

    def _places(self, name: str) -> list[Path]:
        folders = [self._base, *(path.parent for path in reversed(self._open) if path != Path())]
        return [Path(os.path.normpath(folder / name)) for folder in folders]

    def _allows(self, path: Path) -> bool:
        return self._root is not None and inside(path, self._root)

    def _first(self, places: Sequence[Path]) -> Path | None:
        for place in filter(self._allows, places):
            opened.get(set()).add(place)  # it may be written later
            if os.path.isfile(place):
                return place
        return None

    def _style(self, name: str) -> str | None:
        """Take the definitions of a package of the project. The result says why that failed, if it did."""
        path = self._first(self._places(name))
        for command, macro in PACKAGES.get(name.removesuffix(".sty"), {}).items() if path is None else ():
            self._expander.definitions.define(command, macro)
        if path is None or real(path) in self._styles or len(self._open) > limits.INCLUDE_DEPTH:
            return None
        self._styles.add(real(path))
        learning, self._learning, contents = self._learning, True, ""
        try:
            with self._expander.apart():
                contents = (file := read_file(path)).contents
                self._pieces(file, "tex")
        except DeriveError as error:
            self._expander.definitions.doubt(contents)
            return error.message
        finally:
            self._learning = learning
        return None

    def _include(self, name: str) -> list[Piece]:
        places = [*self._places(f"{name}.tex"), *self._places(name)]
        if (path := self._first(places)) is None:
            outside = not (self._allows(places[0]) and self._allows(self._places(name)[0]))
            raise _RefusedError("it is outside the project; --root widens that" if outside else "there is no such file")
        if real(path) == self._until:
            raise _Reached
        if real(path) == self._chapter:
            return [_CHAPTER]
        if real(path) in self._open:
            raise _RefusedError("it takes itself in")
        if len(self._open) > limits.INCLUDE_DEPTH:
            raise _RefusedError(f"files may be nested at most {limits.INCLUDE_DEPTH} deep")
        if (count := self._count + 1) > limits.INCLUDED_FILES:
            raise _RefusedError(f"a document may take in at most {limits.INCLUDED_FILES} files")
        self._count = count
        try:
            file = read_file(path)
        except DeriveError as error:
            raise _RefusedError(error.message) from None
        if self._learning:
            self.passed.append(file)
        elif self._chapter != Path() and not self._wanted.needs(file):
            return []
        else:
            self._included.append(str(path))
        return self._pieces(file, KINDS.get(path.suffix.lower(), "tex"))


class _RefusedError(Exception):
    """Why a file is not taken in."""
