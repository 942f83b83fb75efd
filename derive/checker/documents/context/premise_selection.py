r"""The earlier lines that are most likely to give a step, by the terms that they share with it.

This is the relevance filter of Meng and Paulson (2009): take the line that has the most known terms, and then know
its terms too. Here a term that two chosen lines share may also cancel.

>>> select(r"f(u) \le 2 c", [r"g(u) \le c", r"h(u) \le 1", r"f(u) \le 2 g(u)"])
[2, 0]
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import sqrt

from derive.reader.prose.uses import tree_of
from derive.reader.syntax.tree import Node, ungrouped, walk

_ARITHMETIC = ("terms", "product", "times", "quotient", "group", "chain", "number", "power", "omitted", "label")
_MOST_LINES, _LEAST_SCORE = 3, 0.5
_Term = tuple[Hashable, float]  # its form, and its weight


def select(step: str, lines: Sequence[str]) -> list[int]:
    """The places of a few lines; none, unless they have most of the terms that are on just one side of the step."""
    if (tree := tree_of(step)) is None or tree.kind != "chain":
        return []
    own, chosen = _terms(tree), list[int]()
    known, odd = set(own), set(own)  # `odd` has those that have not cancelled

    def score(k: int) -> float:
        terms = _terms(tree_of(lines[k]))
        return _weight(terms & known) / (_weight(terms) or 1) * sqrt(0.15 + _weight(terms & odd))

    while len(chosen) < min(_MOST_LINES, len(lines)):
        if score(best := max((k for k in range(len(lines)) if k not in chosen), key=score)) < _LEAST_SCORE:
            break
        chosen.append(best)
        known |= _terms(tree_of(lines[best]))
        odd ^= _terms(tree_of(lines[best]))
    covered = frozenset[_Term]().union(*(_terms(tree_of(lines[k])) for k in chosen))
    wanted = _terms(tree.args[0]) ^ _terms(tree.args[-1])
    return chosen if 3 * _weight(wanted & covered) >= 2 * _weight(wanted) else []


def _weight(terms: Iterable[_Term]) -> float:
    return sum(weight for _, weight in terms)


@lru_cache(maxsize=4096)
def _terms(tree: Node | None) -> frozenset[_Term]:
    nodes = (node for node, _ in (walk(tree) if tree else ()) if node.kind not in _ARITHMETIC)
    return frozenset((_form(node), 2 if node.kind != "symbol" else 1 if node.args else 0.5) for node in nodes)


def _form(node: Node) -> Hashable:
    """The term without its indices and limits, since a line may be used at others."""
    node = ungrouped(node)
    if node.kind == "symbol":
        return node.text, len(node.args)
    return node.kind, node.text, *map(_form, node.args[-1:] if node.kind == "range" else node.args)
