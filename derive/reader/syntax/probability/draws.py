r"""What the subscript of an expectation lists: in `_{(x, y) \sim D, \sigma}`, x and y with the law D, and σ."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ...leniency import Record, leniently
from ...spans import ReadError
from ..binders import COUNTERS, INDEX_LETTERS
from ..cursor import CLOSERS
from ..tree import Node

if TYPE_CHECKING:
    from ..parser import Parser

_BARS = ("|", r"\mid")
_FROM = (r"\sim", r"\iid", r"\in", "=", *_BARS)


def listed(p: Parser, end: int) -> Iterator[Node]:
    """A node of kind `drawn` for each symbol from here to `end`, and its law as a `source`, which has an atom's form.

    It is `open` if it is one of a run, as in z_{1:n}.
    """
    waiting: list[Node] = []
    is_run = any(token.text in (r"\dots", ":") for token in p.tokens[p.position : end])
    while p.position < end:
        token, first = p.peek(), p.position
        if p.accept(*_FROM):
            is_given = token.text in _BARS
            while p.position < end and not p.at(*(",", ";") * (not is_given), *CLOSERS.values()):
                p.position += p.bracket_end()
            start = first + (token.text in _FROM[:2])
            said = [replace(p.opaque(start), kind="source")] if start < p.position else []
            text = " ".join(each.text for each in p.tokens[start : p.position] if each.text not in ("{", "}"))
            if token.text in ("=", r"\in") and waiting[-1:] and waiting[-1].text in COUNTERS:
                waiting.pop()  # it only says which of them are drawn
                text, said = "", []
            yield from (Node("drawn", text, (x, *said), x.span, is_run) for x in waiting)
            waiting = []
        elif token.kind in ("name", "accent") and not p.at(".", ahead=1) and p.last.text != ".":  # as in "r.v.s"
            is_size = p.position > 1 and r"\dots" in (p.last.text, p.peek(-2).text) and token.text in INDEX_LETTERS
            x = _symbol(p)
            waiting += [] if is_size and x.is_letter else [x]
        else:
            p.position += p.bracket_end(1) if p.at("_", "^") else 1
    yield from (Node("drawn", "", (x,), x.span, is_run) for x in waiting)


def _symbol(p: Parser) -> Node:
    first = p.position
    with leniently(Record()), suppress(ReadError):
        return p.symbol()
    p.position = first + 1
    return Node("symbol", p.last.text, (), p.last.span)
