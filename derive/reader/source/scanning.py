"""Walks one file, once its macros are expanded, and lists its pieces."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Literal

from .delimiters import OPENER, Extent, extent, is_display
from .displays.brackets import excused
from .displays.decoration import Cleaner, plain
from .displays.formulas import read_math, refused
from .displays.rows import interrupted, parted, significant, without_layout
from .displays.signs import OPERATORS, has_relation
from .limits import LimitError
from .markup import OPENING, STYLED_OPENING, theorem_kind, words
from .omissions import fragment, in_title, omitted, stray, without_ignored
from .pieces import Begin, Break, Directive, End, Heading, Label, Math, Piece, Problem, Prose
from .tex import MARK, Cursor, Marks
from .text import Text

_EQUATION_NUMBER = re.compile(r"\s*\((?:[A-Z]\.?)?\d+(?:\.\d+)*\)\s*")
_LEVELS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3, "frametitle": 3}
_MOST_JOINED = 8
_EDGES: dict[Literal["list", "box", "aside"], re.Pattern[str]] = {
    "list": re.compile(r"(?:itemize|enumerate|description|compact(?:item|enum)|inparaenum)\*?"),
    "box": re.compile(r"(?:algorithm(?:2e|ic)?|procedure|protocol)\*?"),
    "aside": re.compile(r"(?:tabular[xy]?|longtable)\*?"),
}
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_HYPERREF = re.compile(r"\\hyperref\s*\[([^][{}]*)\]")
_COMMON = rf"(?P<mark>\x00\d+\x01)|(?P<math>{OPENER})|(?P<blank>\n(?:[ \t]*\n)+)"
_LATEX = re.compile(
    rf"""{_COMMON} | \\(?P<section>{"|".join(_LEVELS)})(?![A-Za-z])\*?
      | (?P<ensured>\\ensuremath)(?=\s*\{{) | (?P<item>\\(?:item|par|paragraph)(?![A-Za-z])\*?)
      | (?P<note>\\footnote(?:text)?(?![A-Za-z]))
      | (?P<caption>\\caption(?![A-Za-z])\*?) | \\(?P<edge>begin|end)\s*\{{(?P<name>[^{{}}]*)\}} | \\.""",
    re.VERBOSE | re.DOTALL,
)
_MARKDOWN = re.compile(
    rf"""(?P<doubled>\\\\[(\[]) | {_COMMON} | ^(?P<hashes>\#{{1,6}})[ \t]+(?P<title>[^\n]*)
      | (?P<box>[■□∎]) | \\(?P<edge>begin|end)\s*\{{(?P<name>[^{{}}]*)\}} | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_NEXT_INLINE = re.compile(r"(?P<plus>[ \t]*\+)?[ \t~]*\n?[ \t]*(?P<opener>\$(?!\$)|\\\()")
_NEXT_NUMBER = re.compile(r"[ ~]*(\d+(?:\.\d+)?)(?=[.;)]+(?:\s|$)|(?:,|\s+and)\s+(?!or\b)[a-z$]|\s+(?:be|then)\b)")
# `\paragraph{Discussion}` ends a proof that has no environment, and `\paragraph{Step 2}` does not.
_ANOTHER_TOPIC = re.compile(r"\\paragraph\*?\s*\{(?!\W*(?:Step|Case|Part|Bound|Term|Base|Induct))")
_NUMBERED = re.compile(r"§?(\d+(?:\.\d+)+)\.? +([A-Z][^\n$]{0,80}[^\n$.,:;])[ \t]*(?=\n[ \t]*\n)")
LABEL_AFTER = re.compile(
    r"[ \t]*\{#([^\s{}]+)[^{}]*\}|\s*\\label\{([^{}]*)\}|[ \t]*\n?[ \t]*\((\d[\w.]*)\)[ \t]*(?=\n|$)"
)
# Words after which "= ..." is more likely about a part of the display before than about its last line.
_ABOUT_A_PART = re.compile(
    r"(?i)\b(terms?|factors?|sums?|summands?|integra\w+|parts?|sides?|[lr]hs|numerator|denominator|first|second|former"
    r"|latter|each|other|is|are)\b"
)


class Scanner:
    def __init__(self, text: Text, kind: str, marks: Marks[list[Piece]], theorems: dict[str, str]) -> None:
        text = text.sub(_HYPERREF, lambda match: rf"\ref{{{match[1]}}}")  # its bracket would end a title
        self._text, self._kind, self._marks, self._theorems = text, kind, marks, theorems
        self._latex = kind == "tex"
        self._cursor = Cursor(text)
        self._pieces: list[Piece] = []
        self._printed: str | None = None  # the open block that began with a word such as "Theorem"
        self._joined = 0  # displays that were joined to the last one
        self._display: tuple[int, Text, Text] | None = None  # the last one: its index, its source, and its whole

    def pieces(self) -> list[Piece]:
        cursor, string, done = self._cursor, self._text.string, 0
        self._paragraph()
        while match := (_LATEX if self._latex else _MARKDOWN).search(string, cursor.position):
            cursor.position = match.end()
            opener = match["math"] or match.groupdict().get("doubled")
            found = extent(self._text, opener, match.end(), self._latex) if opener else None
            # Outside LaTeX, a lone dollar or an escaped bracket is plain text.
            doubtful = opener and not self._latex and opener != "$$" and "begin" not in opener
            if match.lastgroup is None or (doubtful and found is None):
                continue
            self._prose(self._text[done : match.start()])
            if opener:
                self._math(match, found)
            else:
                self._take(match)
            done = cursor.position
        self._prose(self._text[done:])
        self._close_printed()
        return excused(without_ignored(self._pieces))

    def _take(self, match: re.Match[str]) -> None:
        found, whole = match.groupdict(), self._text[match.start() : match.end()]
        if found["mark"]:
            self._marked(whole)
        elif found["blank"] or found.get("item"):
            if _ANOTHER_TOPIC.match(self._text.string, match.start()):
                self._close_printed()
            self._pieces.append(Break("item" if match[0].startswith(r"\item") else ""))
            self._paragraph()
        elif found.get("ensured"):
            if (source := self._cursor.group()) is not None:
                self._formula(source, whole + source, display=False)
        elif found.get("caption"):  # it floats, so what it supposes holds nowhere in the text
            self._cursor.option()
            said = self._cursor.group() or whole[:0]
            self._pieces += [*omitted(said, "a caption is not read"), *map(Label, _LABEL.findall(said.string))]
        elif found.get("note"):
            self._cursor.option()
            said = self._cursor.group() or whole[:0]
            self._pieces += [Break("note"), *Scanner(said, "tex", self._marks, self._theorems).pieces(), Break("end")]
        elif found["edge"]:
            self._environment(match["edge"], match["name"], whole)
        elif found.get("section"):
            self._cursor.option()
            self._heading(_LEVELS[match["section"]], self._cursor.group() or whole[:0])
        elif found.get("hashes"):
            self._heading(len(match["hashes"]), self._text[slice(*match.span("title"))])
        else:
            self._close_printed()

    def _prose(self, text: Text) -> None:
        self._pieces += [*stray(text), *map(Label, _LABEL.findall(text.string))]
        if (text := words(text, self._kind)).string.strip():
            self._pieces.append(Prose(text))

    def _marked(self, text: Text) -> None:
        for pieces in self._marks.within(text):
            if len(pieces) == 1 and isinstance(pieces[0], Directive):
                self._directive(pieces[0])
            else:
                self._pieces += pieces

    def _directive(self, directive: Directive) -> None:
        """One that ends a line is about the last formula on that line, and goes before it."""
        place, at = (directive.span.path, directive.span.line), len(self._pieces)
        for k in range(at - 1, max(at - 20, 0) - 1, -1):
            piece = self._pieces[k]
            is_formula = isinstance(piece, Math) and (piece.links or not piece.chains)
            if (is_formula or (isinstance(piece, Problem) and piece.is_omission)) and place == _end_of(piece):
                at = k
                break
        if self._display and self._display[0] >= at:
            self._display = (self._display[0] + 1, *self._display[1:])
        self._pieces.insert(at, _cleaned(directive))

    def _heading(self, level: int, title: Text) -> None:
        self._close_printed()
        lost = [*in_title(title), *map(Label, _LABEL.findall(title.string))]
        title = words(title.sub(MARK, " ").sub(re.compile(r"\{[#.-][^{}]*\}\s*$|#+\s*$"), ""), self._kind).strip()
        self._pieces += [Heading(level, title), *lost]

    def _paragraph(self) -> None:
        """The first words of a paragraph may open a theorem, or be a numbered heading."""
        string, position = self._text.string, self._cursor.position
        if match := (STYLED_OPENING if self._latex else OPENING).match(string, position):
            self._close_printed()
            self._printed = theorem_kind(match["kind"], {}) or "theorem"
            typed = self._text[slice(*match.span("title"))]
            title = (words(typed, "tex").string if self._latex else re.sub(r"[*_]", "", typed.string)).strip()
            self._pieces.append(Begin(self._printed, title, self._text[position : match.end()].span))
        elif self._kind == "txt" and (match := _NUMBERED.match(string, position)):
            self._heading(match[1].count("."), self._text[position : match.end()])

    def _close_printed(self) -> None:
        if self._printed:
            self._pieces.append(End(self._printed))
        self._printed = None

    def _environment(self, edge: str, name: str, whole: Text) -> None:
        kind = theorem_kind(name, self._theorems)
        title = self._cursor.option() if edge == "begin" else None
        labels = []
        if name.rstrip("*") == "restatable":
            inner, command = (self._cursor.group(), self._cursor.group()) if edge == "begin" else (None, None)
            kind = theorem_kind(str(inner), self._theorems) or "theorem"
            labels = [Label(f"\\{command}")] if command else []
        if kind and self._latex:
            self._close_printed()
        if kind is None:
            opened = next((Break(each) for each, names in _EDGES.items() if names.fullmatch(name)), Break())
            self._pieces.append(Break("end") if opened.edge and edge == "end" else opened)
        elif edge == "begin":
            named = words(title.sub(MARK, ""), "tex").string if title else ""
            self._pieces += [Begin(kind, named, whole.span), *labels]
        else:
            self._pieces.append(End(kind))
        self._pieces += in_title(title) if title else []

    def _math(self, match: re.Match[str], found: Extent | None) -> None:
        text, opener, cursor = self._text, match[0], self._cursor
        if found is None:
            place = text[match.start() : match.end()]
            self._pieces.append(
                refused(place, opener != "$", Problem("unclosed", f"this {opener} is never closed", place.span))
            )
            return
        source, whole = text[found.start : found.end], text[match.start() : found.after]
        display = is_display(text.string, opener, match.start(), found, self._latex)
        cursor.position = found.after
        for _ in range(0 if display else _MOST_JOINED):
            if (rest := self._rest_of(source)) is None:
                break
            source, whole = source + whole[-1:].replaced(" ") + rest, text[match.start() : cursor.position]
        if not self._latex:
            source = unescaped(source, doubled=opener.startswith("\\\\"))
            if display and (label := LABEL_AFTER.match(text.string, cursor.position)):
                name = label[label.lastindex or 0]
                source += text[label.start() : label.end()].replaced(rf"\label{{{name}}}")
                cursor.position = label.end()
        parts = interrupted(source) if display else [(source, source[:0])]
        for k, (rows, said) in enumerate(parts):
            self._formula(rows, whole if len(parts) == 1 else rows, display, resumes=k > 0)
            self._pieces += Scanner(said, "tex", self._marks, self._theorems).pieces() if said else []

    def _rest_of(self, source: Text) -> Text | None:
        """What carries an inline formula on past its dollar, as in `$a = b$ $+ c$`, `$a = b$ + $c$` and `$a >$ 1`."""
        text = self._text
        number = _NEXT_NUMBER.match(text.string, self._cursor.position)
        if number and any(atom.relation for atom in significant(source)[-1:]):
            self._cursor.position = number.end()
            return text[slice(*number.span(1))]
        if (opener := _NEXT_INLINE.match(text.string, self._cursor.position)) is None:
            return None
        if (found := extent(text, opener["opener"], opener.end(), self._latex)) is None:
            return None
        rest = text[found.start : found.end]
        rest = text[slice(*opener.span("plus"))] + rest if opener["plus"] else rest
        if not _share_an_expression(source, rest, relations=True):
            return None
        self._cursor.position = found.after
        return rest

    def _formula(self, source: Text, whole: Text, display: bool, resumes: bool = False) -> None:
        inner = [piece for pieces in self._marks.within(source) for piece in pieces]
        self._pieces += [_cleaned(piece) for piece in inner if isinstance(piece, Directive)]
        if any(isinstance(piece, Prose | Math) for piece in inner):
            inner = [Problem("include", "a file that is taken in within a formula is not read", whole.span)]
        if problem := next((p for p in inner if isinstance(p, Problem) and p.code != "directive"), None):
            self._pieces.append(refused(whole, display, problem))
            self._display = None
            return
        self._pieces += [piece for piece in inner if isinstance(piece, Problem)]
        source = source.sub(MARK, " ")
        for note in re.finditer(r"\\(?:footnote|(?:short)?intertext)(?![A-Za-z])", source.string):
            said = Cursor(source, note.end()).group() or source[:0]
            self._pieces += omitted(said, "a formula in a note within a formula is not read")
        math = read_math(source, whole, display, self._carried(resumes) if display else None)
        if not math.chains and not math.problems:
            return
        if display and self._display and math.chains:
            index, before, opening = self._display
            adjacent = all(isinstance(piece, Break | Label | Directive) for piece in self._pieces[index + 1 :])
            if adjacent and self._joined < _MOST_JOINED and _is_cut(self._pieces[index], math):
                source, whole = before + whole[:1].replaced(r"\\") + source, opening + whole
                earlier = self._pieces.pop(index)
                carried = earlier.links[0].left if isinstance(earlier, Math) and earlier.chains[0].continues else None
                math, self._joined = read_math(source, whole, True, carried), self._joined + 1
            else:
                self._joined = 0
        if display:
            self._display = (len(self._pieces), source, whole) if math.chains else None
        self._pieces += [math, *fragment(math)]

    def _carried(self, resumes: bool) -> Text | None:
        """The end of the last display, if one that opens with a relation would carry on from it."""
        if self._display is None or not isinstance(math := self._pieces[self._display[0]], Math):
            return None
        between = self._pieces[self._display[0] + 1 :]
        if any(
            isinstance(piece, Heading | Begin | End) or (isinstance(piece, Math) and piece.display) for piece in between
        ):
            return None
        spoken = [piece for piece in between if isinstance(piece, Prose | Math)]
        if spoken and not resumes:
            clause = re.split(r"[.;]\s", spoken[-1].text.string)[-1]
            about_this = re.search(r"(?i)\b(this|which|that|it|above) (is|equals)\b", clause)
            if isinstance(spoken[-1], Math) or (_ABOUT_A_PART.search(clause) and not about_this):
                return None
        chain = next(each for each in reversed(math.chains) if each.new_row or "arrow" in each.lead)
        return chain.links[-1].right if chain.links else chain.text


def _end_of(piece: Piece) -> tuple[str, int] | None:
    return (piece.span.path, piece.span.end_line) if isinstance(piece, Math | Problem) else None


def _is_cut(first: Piece, second: Math) -> bool:
    """Whether two displays in a row share one expression, or may: one with no relation may be a factor."""
    if not isinstance(first, Math) or first.stop:
        return False
    is_loose = bool(first.links) != bool(second.links) and not second.chains[0].continues
    is_loose = is_loose and not any(_EQUATION_NUMBER.fullmatch(str(each.text)) for each in (first, second))
    return is_loose or _share_an_expression(without_layout(first.text), second.text)


def _share_an_expression(first: Text, second: Text, *, relations: bool = False) -> bool:
    last, opening = significant(first)[-1:], significant(second)[:1]
    if not last or not opening or last[0].string in ",.;":
        return False
    if (relations and opening[0].relation) or last[0].relation or last[0].string in OPERATORS:
        return True
    return opening[0].string in OPERATORS and (opening[0].string != "-" or not has_relation(second.string))


def unescaped(source: Text, doubled: bool) -> Text:
    """Undo what authors do to get a formula past Markdown, and drop its comments."""
    if doubled or re.search(r"\\\\\\\\(?!\\)", source.string):
        source = source.sub(re.compile(r"\\\\"), "\\")
    source = source.sub(re.compile(r"(?<!\\)\\[_*]"), lambda match: match[0][1])
    bare = source.sub(re.compile(r"(?<![\\\d])%[^\n]*"), lambda match: "".join(m[0] for m in MARK.finditer(match[0])))
    if "\n" not in source.string and has_relation(source.string) and not has_relation(bare.string):
        return source  # as in `n % 2 = 0`
    return parted(bare) if re.search(r"\n[ \t]*\n", source.string) else bare


def _cleaned(directive: Piece) -> Piece:
    if not isinstance(directive, Directive):
        return directive
    text = directive.text.strip()
    if re.fullmatch(r"\$+[^$]*\$+", text.string):
        text = text.sub(re.compile(r"\$"), "")
    try:
        if MARK.search(text.string):
            raise LimitError("macro-limit", "a macro in this comment cannot be expanded")
        return replace(directive, text=plain(Cleaner().clean(text.sub(re.compile(r"(?<=\s)!="), r"\ne "))))
    except LimitError as error:
        return Problem(error.code, error.message, directive.span)
