r"""A bar with no partner, respelled: that of `\left. F \right|_a^b` as a bracket, and that of a condition as `\mid`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..tex import joined
from ..text import Text
from .signs import SIZE, Atom, atoms

_SCRIPT = r"\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\w)"
_BOTH_ENDS = re.compile(rf"\s*(?:_{_SCRIPT}\s*\^|\^{_SCRIPT}\s*_)")
_LIST = re.compile(r"[^|]*_\{?([a-z])\}?\s*\|\s*_\s*\{\s*\1\s*=")  # a_i|_{i=1}^n
_ANY_SCRIPT = re.compile(r"\s*[_^]")
_UNSEEN, _BAR = re.compile(r"\\left\s*\."), re.compile(rf"(?:\\right\s*|{SIZE})?(?:\||\\r?vert)")
_Edit = tuple[int, int, str]


def with_lone_bars(text: Text) -> Text:
    parts, done = [], 0
    for start, end, new in sorted(_edits(text.string)) if re.search(r"\||vert", text.string) else ():
        parts += [text[done:start], text[start : max(end, start + 1)].replaced(new)]
        done = end
    return joined(text, [*parts, text[done:]]) if parts else text


def _edits(string: str) -> Iterator[_Edit]:
    found = atoms(string)
    for k, bar in (pair for pair in enumerate(found) if _BAR.fullmatch(pair[1].string)):
        is_evaluated = _BOTH_ENDS.match(string, bar.end)
        if bar.kind == "close":
            opener = next((x for x in reversed(found[:k]) if x.kind == "open" and x.depth == bar.depth), None)
            if opener is None or not _UNSEEN.fullmatch(opener.string):
                continue
            if is_evaluated:
                yield from ((opener.start, opener.end, "["), (bar.start, bar.end, "]"))
            elif bar.depth and not _ANY_SCRIPT.match(string, bar.end):
                yield from ((opener.start, opener.end, " "), (bar.start, bar.end, r" \mid "))
        elif is_evaluated and (first := _only_term(found[:k], bar.depth)) and not _LIST.match(string, first.start):
            yield from ((first.start, first.start, "["), (bar.start, bar.end, "]"))


def _only_term(before: list[Atom], depth: int) -> Atom | None:
    """The start of the term that ends here, if it opens its side. Of a sum, the bar may take all or the last term."""
    first = None
    for atom in reversed(before):
        if atom.depth < depth or (atom.depth == depth and (atom.relation or atom.string in ("&", r"\\"))):
            return first
        is_later = first is not None and first.depth == depth and first.string in "+-"
        if is_later or (atom.depth == depth and re.search(r"\||vert|\\int", atom.string)):
            return None
        first = atom
    return first
