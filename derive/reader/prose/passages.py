"""A document, sentence by sentence: what each assumes, defines, claims and leaves unread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..source.pieces import BLOCKS, Begin, Break, Document, End, Heading, Label, Piece, Problem
from . import vocabulary as words
from .cues import Setting
from .definitions.algorithms import Box
from .descriptions.mentions import Glossary
from .directives import ignored
from .names import Name
from .reading import Reader
from .references import NUMBER
from .sentences import Item, Sentence, sentences
from .statements import Passage

ASSUMPTIONS = ("assumption", "notation", "hypothesis", "condition", "setting")
_SUM = re.compile(r"\\sum_\{\s*\w\s*=\s*1\s*\}\^\{?([A-Za-z])")
_PRINTED = re.compile(rf"(?i:(assumption|condition|hypothesis)) \(?({NUMBER})\)?(?: ?\([^()]*\))?(?:[.:]|$)")
_SELF_CONTAINED = ("proof", "solution", "example", "exercise", "remark")


@dataclass(frozen=True, slots=True)
class Boundary:
    """What follows is the file itself, or the rest of its paper."""

    side: Literal["before", "own", "after"]


Event = Passage | Heading | Begin | End | Break | Label | Problem | Boundary


def read_passages(document: Document) -> Iterator[Event]:
    glossary = Glossary()
    # Where every sum runs from 1 to one size, so does every sample.
    sizes = {size for formula in document.formulas for size in _SUM.findall(str(formula.text))}
    if len(sizes) == 1:
        glossary.lists[""] = Name("", "", "", ends=("1", min(sizes)))
    if document.before:
        yield Boundary("before")
        yield from _read(sentences(_context(document.before), is_own=False), glossary)
        yield Boundary("own")
    yield from _read(sentences(document.pieces), glossary)
    if document.after:
        yield Boundary("after")
        yield from _read(sentences(_context(document.after), is_own=False), glossary)


def _context(pieces: Sequence[Piece]) -> list[Piece]:
    """Another file, less what cannot reach this one."""
    kept: list[Piece] = []
    depth = 0
    for piece in pieces:
        is_edge = isinstance(piece, Begin | End) and piece.kind in _SELF_CONTAINED
        depth = 0 if isinstance(piece, Heading) else max(0, depth - (is_edge and isinstance(piece, End)))
        kept += [piece] if not depth and not isinstance(piece, Problem) else []
        depth += is_edge and isinstance(piece, Begin)
    return kept


def _lettered(item: Item) -> Item:
    if isinstance(item, Begin | End) and " " in item.kind:
        kind, letter = item.kind.split(" ", 1)
        return End(kind) if isinstance(item, End) else Begin(kind, f"{letter} {item.title}".strip(), item.span)
    return item


def _with_printed(items: Sequence[Item]) -> Iterator[Item]:
    """A paragraph that opens with "Assumption 2." is such an environment."""
    kind, depth = "", 0
    for item in map(_lettered, items):
        is_new = isinstance(item, Heading | Begin | End) or (isinstance(item, Sentence) and item.new_paragraph)
        if kind and is_new and not depth:
            yield End(kind)
            kind = ""
        if isinstance(item, Break):
            depth = max(0, depth + (item.edge in BLOCKS) - (item.edge == "end"))
        if isinstance(item, Sentence) and item.new_paragraph and not kind and (found := _PRINTED.match(item.typed())):
            kind, depth, first = found[1].lower(), 0, item.parts[0]
            yield Begin(kind, found[2], first.span)
        yield item
    yield from [End(kind)] if kind else []


def _with_quotations(items: Iterable[Item]) -> Iterator[Item]:
    """The paragraph after "the book says:" is an aside."""
    is_announced = is_open = False
    for item in items:
        if is_open and not (isinstance(item, Sentence) and not item.new_paragraph):
            yield Break("end")
            is_open = False
        if is_announced and isinstance(item, Sentence):
            yield Break("aside")
            is_open = True
        yield item
        is_announced = isinstance(item, Sentence) and not is_open and bool(words.QUOTES.search(item.text))
    yield from [Break("end")] if is_open else []


def _read(found: Sequence[Item], glossary: Glossary) -> Iterator[Event]:
    items, opened = list(_with_quotations(_with_printed(found))), list[Setting]()
    ignoring, last, box = False, "", Box()
    for k, item in enumerate(items):
        if isinstance(item, Sentence) and "algorithm" in opened:
            yield box.read(item)
            continue
        if isinstance(item, Sentence):
            following = next((other.text for other in items[k + 1 : k + 2] if isinstance(other, Sentence)), "")
            setting = opened[-1] if opened else ""
            is_case = words.OPENS_A_CASE.match(last) and len(last) < 16 and "⟦" not in last
            skipped, ignoring = ignored(item, is_pending=ignoring)
            yield Reader(item, following, glossary, "case" if is_case else setting).read(skipped)
            last = item.text
            continue
        if isinstance(item, Heading):
            opened, last = [], ""
        elif isinstance(item, Begin):
            opened.append(
                "assumption" if item.kind in ASSUMPTIONS else "definition" if item.kind == "definition" else ""
            )
            last = ""
        elif isinstance(item, End) or (isinstance(item, Break) and item.edge == "end"):
            del opened[-1:]
        elif isinstance(item, Break) and item.edge != "item":
            box = box if "algorithm" in opened else Box()
            is_assumed = (words.LEADS_A_LIST.search(last) and not last.endswith(".")) or "following assumptions" in last
            setting = "assumption" if is_assumed else (opened or [""])[-1]
            setting = "alternative" if words.ALTERNATIVES.search(last) else setting
            opened.append("algorithm" if item.edge == "box" else setting)
        yield item
