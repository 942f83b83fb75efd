"""Slips with bound variables, which change what a formula says without making it unreadable."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..syntax.tree import Node, letters, names, subscript_letters, walk


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    message: str
    name: str


def _bound(side: Node) -> set[str]:
    """The variables of the sums, extrema and expectations. Those of integrals may by custom be reused."""
    binders = [node for node, _ in walk(side) if node.kind in ("range", "bind", "draw")]
    return {node.args[0].text for node in binders if node.text != "lim" and node.args[0].text in letters(node.args[-1])}


def _free(node: Node) -> set[str]:
    r"""The free letters, less those under a `\sup_\theta` with no other θ, which may be its parts."""
    idle = [part for part, _ in walk(node) if part.kind == "bind" and part.args[0].text not in names(part.args[-1])]
    return letters(node).difference(*map(letters, idle))


def notices(written: Node, link: Node) -> Iterator[Notice]:
    """The link is the written one, with its expectations resolved."""
    sides = link.args if link.kind == "chain" else (link,)
    bound, free = [_bound(side) for side in sides], [_free(side) for side in sides]
    averaged = set[str]().union(*(names(part.args[0]) for part, _ in walk(written) if part.kind == "over"))
    # In \sup_{|u_j| \le B_w}, j may stand for every index, and w be part of a name.
    loose = (subscript_letters(part.args[1]) for part, _ in walk(link) if part.kind == "bind")
    for name in sorted(set[str]().union(*bound).difference(averaged, *loose)):
        if any(name in inner & outer for inner, outer in zip(bound, free, strict=True)):
            yield Notice(
                "escaped-variable", f"{name} is used outside the sum, extremum or expectation that binds it", name
            )
        elif any(name in outer for outer in free):
            yield Notice("free-and-bound", f"{name} is free on one side and bound on the other", name)
