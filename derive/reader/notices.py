"""Slips with bound variables, which change what a formula says without making it unreadable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .syntax import Node, letters, walk


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    message: str


def _bound(side: Node) -> set[str]:
    """The variables of the sums, extrema and expectations. Those of integrals may by custom be reused."""
    binders = [node for node, _ in walk(side) if node.kind in ("range", "bind", "draw")]
    return {node.args[0].text for node in binders if node.text != "lim" and node.args[0].text in letters(node.args[-1])}


def notices(link: Node) -> Iterator[Notice]:
    sides = link.args if link.kind == "chain" else (link,)
    bound, free = [_bound(side) for side in sides], [letters(side) for side in sides]
    for name in sorted(set[str]().union(*bound)):
        if any(name in inner & outer for inner, outer in zip(bound, free, strict=True)):
            yield Notice("escaped-variable", f"{name} is used outside the sum, extremum or expectation that binds it")
        elif any(name in outer for outer in free):
            yield Notice("free-and-bound", f"{name} is free on one side and bound on the other")
