"""Summing out many finite sources at once, when the body sees them only through sums and maxima.

We carry the law of the partial results from one source to the next. Equal results are one node, so the
mean of n coins takes n + 1 cases and not 2^n.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..graphs import nodes as n
from ..graphs.algebra import at, substitution
from ..graphs.nodes import ONE, ZERO, Node

_MOST_STATISTICS = 4
State = tuple[Node | None, ...]


def _statistics(body: Node, mask: int) -> list[Node] | None:
    """The sums and maxima, of one piece for each source, through which the body depends on the sources."""
    found: list[Node] = []
    seen, stack = set(), [body]
    while stack:
        node = stack.pop()
        if node in seen or not node.mask & mask:
            continue
        seen.add(node)
        if (node.mask & mask).bit_count() == 1 or node.bound:
            return None
        if node.op in ("add", "max") and all((arg.mask & mask).bit_count() <= 1 for arg in node.args):
            found.append(node)
        else:
            stack.extend(node.args)
    return found if len(found) <= _MOST_STATISTICS else None


def _piece(statistic: Node, mask: int, wanted: int) -> Node | None:
    """The part that depends on just the wanted source, or on none."""
    if statistic.op == "max":
        args = [arg for arg in statistic.args if arg.mask & mask == wanted]
        return n.maximum(*args) if args else None
    constant, terms = n.linear(statistic)
    return n.combination((term for term in terms if term[0].mask & mask == wanted), 0 if wanted else constant)


def _joined(statistic: Node, a: Node | None, b: Node | None) -> Node | None:
    if a is None or b is None:
        return a or b
    return a + b if statistic.op == "add" else n.maximum(a, b)


def convolved(body: Node, masses: Mapping[Node, Sequence[Node]]) -> Node | None:
    """The sum of the body over all values of these variables, each weighted by its masses."""
    mask = n.mask_of(masses)
    if (statistics := _statistics(body, mask)) is None:
        return None
    # Each weight is kept as a sum of monomials in the masses, so that equal ones merge.
    law: dict[State, dict[Node, n.Rational]] = {tuple(_piece(s, mask, 0) for s in statistics): {ONE: 1}}
    for x, weights in masses.items():
        pieces = [_piece(s, mask, x.mask) for s in statistics]
        following: dict[State, dict[Node, n.Rational]] = {}
        for k, mass in enumerate(weights):
            steps = [piece and at(piece, x, n.num(k)) for piece in pieces]
            for state, monomials in law.items() if mass is not ZERO else ():
                weight = following.setdefault(tuple(map(_joined, statistics, state, steps)), {})
                for monomial, count in monomials.items():
                    key, factor = (monomial, count * mass.data) if mass.op == "num" else (monomial * mass, count)
                    weight[key] = weight.get(key, 0) + factor
        law = following
    cases = []
    for state, monomials in law.items():
        values = {statistic: value or ZERO for statistic, value in zip(statistics, state, strict=True)}
        cases.append(n.combination(monomials.items()) * substitution(values)(body))
    return n.add(*cases)
