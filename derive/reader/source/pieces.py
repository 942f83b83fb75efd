"""A document as a flat list of pieces in reading order. Nothing here says what a formula means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .expansions import Source
from .text import Span, Text

# The codes of mathematics that is not read. What is hidden by a likely slip is also a warning.
PASSED_OVER, HIDDEN = "passed-over", "hidden"


@dataclass(frozen=True, slots=True)
class Prose:
    """Words between formulas, without markup. A reference is kept as `\\eqref{label}`."""

    text: Text


BLOCKS = ("list", "box", "aside")  # the edges that an "end" closes


@dataclass(frozen=True, slots=True)
class Break:
    """The end of a paragraph. It may also open an item, or open or end a list, an algorithm's box or an aside.

    An aside is a table, a footnote or a quotation, which is not read in the order of the text. A note is an aside that
    stands within a sentence.
    """

    edge: Literal["", "list", "item", "box", "aside", "note", "end"] = ""


@dataclass(frozen=True, slots=True)
class Label:
    r"""A `\label` outside a formula, or the command that restates a theorem. It names the part that is open."""

    name: str


@dataclass(frozen=True, slots=True)
class Heading:
    level: int  # smaller is wider: a chapter is 0, a section or `#` is 1
    title: Text


@dataclass(frozen=True, slots=True)
class Begin:
    """A theorem-like environment opens. `kind` is a lower-case English word: theorem, lemma, definition, proof."""

    kind: str
    title: str
    span: Span


@dataclass(frozen=True, slots=True)
class End:
    kind: str


@dataclass(frozen=True, slots=True)
class Directive:
    """A `derive:` comment. One inside a formula, or after it on its last line, comes before that formula."""

    kind: Literal["given", "claim", "ignore"]
    text: Text  # what follows the word, with macros expanded
    span: Span
    trailing: bool = False  # something stands before it on its line


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read, or notation that cannot be right."""

    code: str  # unbalanced, macro-limit, nesting-limit, size-limit, unclosed, include, directive, and the two above
    message: str
    span: Span

    @property
    def is_omission(self) -> bool:
        return self.code in (PASSED_OVER, HIDDEN)


@dataclass(frozen=True, slots=True)
class Link:
    """One relation sign and the expressions on either side of it."""

    left: Text  # it may come from an earlier row or display
    relation: str  # in one spelling: = < > \le \ge \ne := =: \equiv \approx \propto \sim \in \to \subseteq and so on
    right: Text
    sign: Text  # the relation as typed
    span: Span  # what to underline: the left side too, if it is in the same row
    remarks: tuple[Text, ...] = ()  # what is set over the sign, in the row's tag, or beside the row
    labels: tuple[str, ...] = ()  # the labels and the tag of its row
    problem: Problem | None = None  # a side of it has unbalanced bars or brackets

    @property
    def latex(self) -> str:
        marked = f"{self.left} {self.relation} {self.right}".replace(r"\unreadcode", r"\texttt{code}")
        return marked.replace(r"\unread", "").strip()


@dataclass(frozen=True, slots=True)
class Chain:
    """Expressions joined by relations, over any number of rows. A bare expression has no links."""

    text: Text
    links: tuple[Link, ...] = ()
    # What stands between it and the chain before, or opens the formula: ",", "and", "where", "\Rightarrow", "\forall".
    lead: str = ""
    new_row: bool = True  # False for `0 < x < 1` in `f(x) = 1, \quad 0 < x < 1`
    continues: bool = False  # it opens with a relation, whose left side is the end of the display before


@dataclass(frozen=True, slots=True)
class Math:
    """An inline formula or a display, with macros expanded and decoration removed."""

    text: Text
    display: bool
    span: Span
    chains: tuple[Chain, ...] = ()
    labels: tuple[str, ...] = ()
    stop: str = ""  # the punctuation that ended it, which belongs to the sentence
    problems: tuple[Problem, ...] = ()  # with no chains, the formula was refused
    system: bool = False  # a brace holds its rows together

    @property
    def links(self) -> tuple[Link, ...]:
        return tuple(link for chain in self.chains for link in chain.links)


Piece: TypeAlias = Prose | Break | Label | Heading | Begin | End | Directive | Problem | Math


@dataclass(frozen=True, slots=True)
class Document:
    path: str
    title: str
    pieces: tuple[Piece, ...]
    included: tuple[str, ...] = ()  # the files whose text it takes in
    # The rest of the paper, if the file is a chapter or an appendix. It is read as context, and not checked.
    before: tuple[Piece, ...] = ()
    after: tuple[Piece, ...] = ()
    # The pieces of another text, as a part of the file at this path, under the macros that the document ends with.
    reread: Callable[[str, str], list[Piece]] = field(default=lambda *_: [], compare=False, repr=False)
    source: Source | None = field(default=None, compare=False, repr=False)

    @property
    def formulas(self) -> tuple[Math, ...]:
        return tuple(piece for piece in self.pieces if isinstance(piece, Math))
