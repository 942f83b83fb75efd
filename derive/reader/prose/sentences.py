"""Pieces to sentences. A formula stands in its sentence as `⟦k⟧` and a reference as `‹k›`, so that each is one word."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from ..source.pieces import BLOCKS, Begin, Break, Directive, End, Heading, Label, Math, Piece, Problem, Prose
from ..source.text import Text
from .names import names_in
from .statements import Doubt, Weight

SLOT = re.compile(r"⟦(\d+)⟧")
_MARKS = str.maketrans("⟦⟧‹›’\u2010\u2011", "[]<>'--")
_REFERENCE = re.compile(r"\\eqref\{[^{}]*\}|\\[A-Za-z]+\*")
_SHORT = re.compile(
    r"(?:\b(?:i\.e|e\.g|i\.i\.d|a\.s|w\.r\.t|s\.t|r\.v|w\.p|w\.l\.o\.g|p\.[dm]\.f|eqs?|eqn|cf|resp|fig|thm|vs|al))$"
)
_STOP = re.compile(r"[.?!]\)?(?=\s|$)|\.(?=[A-Z][a-z]+ )|[。？！]")
_TURN = re.compile(r"(?:[,;] (?:and|but|while|whereas)|;) (?=(?:if|when|for|otherwise)\b)")
# A sentence that explains the one before it.
_AFTERWORD = re.compile(
    r"\W*(?:here\b|where\b|this (?:holds|follows|uses|is (?:because|true|valid))|we (?:have )?used\b"
    r"|(?:.{0,30}\b(?:first|second|third|fourth|fifth|last|final|penultimate) (?:two )?"
    r"(?:step|line|equality|inequality|equation|identity|bound)s?|.{0,16}(?:\([a-z]{1,3}\)|^⟦0⟧(?= follows| uses))"
    r"|(?:in the above, )?(?:step|line|(?:in)?equality) \(?‹\d+›\)?(?= follows| uses| holds))"
    r",? (?:\w+ )?(?:uses?|used|follows?|holds?|is|are|comes?|relies|appl(?:y|ies|ied))\b)"
)
_MOST_EXPLAINED = 40  # formulas in a sentence with its afterwords
_LONGEST = 4000  # characters; patterns stay quick on text without full stops
_QUOTED = 100


@dataclass(slots=True)
class Sentence:
    parts: list[Text | Math] = field(default_factory=list)
    new_paragraph: bool = False
    directives: list[Directive] = field(default_factory=list)
    is_own: bool = True  # if not, it is in another file of the paper
    text: str = ""  # in lower case
    formulas: list[Math] = field(default_factory=list)
    _typed: str = ""
    _references: list[str] = field(default_factory=list)
    _places: list[tuple[int, Text | Math]] = field(default_factory=list)

    def add(self, part: Text | Math) -> None:
        self.parts.append(part)
        if isinstance(part, Math):
            ranges = _under_forall(part)
            for k, formula in enumerate(ranges or [part]):
                words = (" and" if k else " for all") if ranges else ""
                self._write(f"{words} ⟦{len(self.formulas)}⟧{formula.stop}", formula)
                self.formulas.append(formula)
            return
        if part.string[:1].isalpha() and self.ends_with_display:
            self._write(" ", part)
        for line in re.finditer(r"[^\n]+\n?|\n", part.string):
            self._write(_REFERENCE.sub(self._marked, line[0].translate(_MARKS)), part[line.start() : line.end()])

    def _marked(self, reference: re.Match[str]) -> str:
        self._references.append(reference[0])
        return f"‹{len(self._references) - 1}›"

    def _write(self, words: str, place: Text | Math) -> None:
        words = re.sub(r"\s+", " ", words)
        words = words.lstrip() if self.text[-1:] in ("", " ") else words
        self._places += [(len(self.text) + words.startswith(" "), place)] if words.strip() else []
        self._typed += words
        self.text += "".join(letter.lower()[0] for letter in words)

    def absorb(self, other: Sentence) -> None:
        self._write(" ", other.parts[0])
        for part in other.parts:
            self.add(part)
        self.directives += other.directives

    @property
    def ends_with_display(self) -> bool:
        slot = re.search(r"⟦(\d+)⟧\W*$", self.text[-200:])
        return slot is not None and self.formulas[int(slot[1])].display

    def slot(self, k: int) -> tuple[int, int]:
        start = self.text.index(mark := f"⟦{k}⟧")
        return start, start + len(mark)

    def typed(self, start: int = 0, end: int | None = None) -> str:
        """These words as the author typed them."""
        words = re.sub(r"‹(\d+)›", lambda mark: self._references[int(mark[1])], self._typed[start:end])
        return SLOT.sub(lambda slot: f"${source(self.formulas[int(slot[1])])}$", words).strip(" ,.;:")

    def remark(self, start: int, end: int, weight: Weight, effect: str = "is unread") -> Doubt:
        """A doubt that quotes these words."""
        quote, line, where = self.typed(start, end), 0, ""
        quote = quote if len(quote) <= _QUOTED else quote[:_QUOTED].rpartition(" ")[0] + " …"
        if self._places:
            span = self._places[max(bisect_right(self._places, start, key=lambda each: each[0]) - 1, 0)][1].span
            line, where = span.line, "" if self.is_own else f" of {PurePath(span.path).name}"
        return Doubt(f"“{quote}” at line {line}{where} {effect}".strip(), weight, quote=quote, line=line)

    def remark_on(self, k: int, weight: Weight, symbols: frozenset[str], effect: str = "is unread") -> Doubt:
        return replace(self.remark(*self.slot(k), weight, effect), symbols=symbols)


def _under_forall(formula: Math) -> list[Math]:
    r"""The ranges of a formula that is only `\forall x > 0, \forall t`, and so stands for words of its sentence."""
    found = []
    for chain in () if formula.display else formula.chains:
        names = names_in(str(chain.links[-1].left if chain.links else chain.text))
        if chain.lead != r"\forall" or not names or any(name.arguments for name in names):
            return []
        stop = formula.stop if chain is formula.chains[-1] else ""
        found.append(replace(formula, text=chain.text, chains=(replace(chain, lead=""),), stop=stop))
    return found


def source(formula: Math) -> str:
    """Its text, or if it was refused, its lines as typed."""
    if formula.text or not formula.span.lines:
        return str(formula.text)
    span = formula.span
    lines = [*span.lines[:-1], span.lines[-1][: span.end_column - 1]]
    typed = " ".join([lines[0][span.column - 1 :], *lines[1:]])[:_LONGEST]
    return " ".join(re.sub(r"\\(?:begin|end|label)\{[^{}]*\}|\$", " ", typed).split())


Item = Sentence | Heading | Begin | End | Break | Label | Problem


def sentences(pieces: Sequence[Piece], *, is_own: bool = True) -> list[Item]:
    items: list[Item] = []
    for item in _split(pieces):
        last = items[-1] if items else None
        if isinstance(item, Sentence):
            item.is_own = is_own
            if isinstance(last, Sentence) and 0 < len(last.formulas) < _MOST_EXPLAINED and _AFTERWORD.match(item.text):
                last.absorb(item)
                continue
            if isinstance(last, Sentence) and last.ends_with_display:
                item.new_paragraph = False  # Markdown needs a blank line there
        items.append(item)
    for item in items:
        if isinstance(item, Sentence):
            item.text = item.text.rstrip()
    return items


def _split(pieces: Iterable[Piece]) -> Iterator[Item]:
    current, gap, notes, rest = Sentence(new_paragraph=True), False, list[Item](), iter(pieces)

    def close(*, paragraph: bool) -> Iterator[Item]:
        nonlocal current
        if current.text or current.directives:
            yield current
            current = Sentence()
        current.new_paragraph |= paragraph
        yield from notes
        notes.clear()

    for piece in rest:
        if piece == Break("note"):  # it is read after its sentence
            notes += _aside(rest)
            if not current.text:
                yield from close(paragraph=False)
        elif isinstance(piece, Break) and not piece.edge:
            gap = True
        elif isinstance(piece, Math):
            if gap and not piece.display:
                yield from close(paragraph=True)
            if piece.display and not current.text:
                current.new_paragraph = False
            gap = False
            current.add(piece)
            if piece.stop == "." or len(current.text) > _LONGEST:
                yield from close(paragraph=False)
        elif isinstance(piece, Prose):
            if not (words := piece.text.string).strip():
                continue
            after_display = current.ends_with_display
            if (gap and not after_display) or (after_display and words.lstrip()[0].isupper()):
                yield from close(paragraph=gap)
            gap, done = False, 0
            cuts = [stop.end() for stop in _STOP.finditer(words) if not _is_abbreviation(words, stop.start())]
            for cut in sorted([*cuts, *(turn.end() for turn in _TURN.finditer(words))]):
                current.add(piece.text[max(done, cut - _LONGEST) : cut])
                yield from close(paragraph=False)
                done = cut
            current.add(piece.text[max(done, len(words) - _LONGEST) :])
        elif isinstance(piece, Directive):
            if gap and current.ends_with_display:
                yield from close(paragraph=False)
            current.directives.append(piece)
        elif isinstance(piece, Problem | Label):
            yield piece
        else:
            yield from close(paragraph=True)
            yield piece
    yield from close(paragraph=True)


def _aside(pieces: Iterator[Piece]) -> list[Item]:
    """The rest of a note. One with no formula gets no scope of its own, since its words may bear on the text."""
    own, depth = list[Piece](), 1
    for piece in pieces:
        if isinstance(piece, Break):
            depth += (piece.edge in (*BLOCKS, "note")) - (piece.edge == "end")
        if not depth:
            break
        own.append(piece)
    items = list(_split(own))
    if items and isinstance(items[0], Sentence):
        items[0].new_paragraph = False
    return [Break("aside"), *items, Break("end")] if any(isinstance(each, Math) for each in own) else items


def _is_abbreviation(words: str, stop: int) -> bool:
    return bool(_SHORT.search(words[max(0, stop - 10) : stop].lower())) and not re.match(
        r"\s+(?:Then|The|Let|We|By|For|Define)\b", words[stop + 1 : stop + 12]
    )
