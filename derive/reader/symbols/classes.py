r"""Classes, such as the F of `\sup_{f \in F}`, and the sets of coordinates in `\|v_S\|` and `\|v_{S^c}\|`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..leniency import note
from ..syntax.binders import parts
from ..syntax.probability.conditions import is_complement
from ..syntax.tree import Node, is_capital, join, rewritten, ungrouped, unmarked, walk

SAMPLES = ("S", "D", r"\mathcal{S}", r"\mathcal{D}")
_SUPPORTS = ("S", "J", r"\mathcal{S}")


def classes(trees: Sequence[Node]) -> dict[str, set[str]]:
    """The plain letters over which an extremum is taken, each with its variables. A sample or an estimate is none."""
    found: dict[str, set[str]] = {}
    for node in (node for tree in trees for node, _ in walk(tree)):
        for part in parts(node.args[1]) if node.kind == "bind" and node.text in ("sup", "inf") else ():
            if part.kind == "member" and part.args[1].text == "named" and (name := part.args[1].args[0]).is_letter:
                found.setdefault(name.text, set()).add(node.args[0].text)
    return {name: own for name, own in found.items() if unmarked(name) == name.rstrip("'") not in SAMPLES[:2]}


def _restriction(node: Node) -> tuple[Node, Node, bool] | None:
    """The vector, the set, and whether its complement is meant, if the node has the form of a restriction."""
    if node.kind not in ("symbol", "coordinate") or len(node.args) != 1 + (node.kind == "coordinate"):
        return None
    vector, below = node.args[0] if node.kind == "coordinate" else replace(node, args=()), node.args[-1]
    is_outside = below.kind == "power" and is_complement(below)
    name = below.args[0] if is_outside else below
    return (vector, name, is_outside) if name.kind == "symbol" and is_capital(name.text) else None


def with_restrictions(trees: Sequence[Node]) -> list[Node]:
    """v_S is v with 0 for its entries outside S. It takes v_{S^c}, (u - v)_S or |S| to show that S is no label."""
    nodes = [node for tree in trees for node, _ in walk(tree)]
    normed = {part for node in nodes if node.kind == "norm" for part, _ in walk(node.args[0])}
    found = {node: each for node in nodes if (each := _restriction(node))}
    counted = {node.args[0] for node in nodes if (node.kind, node.text) == ("call", "abs")}
    split = {name for _, name, is_outside in found.values() if is_outside}
    sets = {
        name: vector
        for node, (vector, name, _) in reversed(found.items())
        if node in normed and (name in split or (name.text in _SUPPORTS and (node.kind != "symbol" or name in counted)))
    }
    # X_S has some columns of X, and L_S(h) is a function: beside these, v_S has fewer entries or is a label.
    heads = {node.args[0] for node in nodes if node.kind == "apply"}
    for node, (vector, name, _) in found.items():
        if node in heads or (vector.is_letter and is_capital(vector.text)):
            sets.pop(name, None)
    found = {node: each for node, each in found.items() if each[1] in sets}
    summed = {node.args[0] for node in nodes if (node.kind, node.text) == ("set", "named")}

    def restricted(vector: Node, name: Node, *, is_outside: bool = False) -> Node:
        return Node("restricted", "outside" * is_outside, (vector, join("set", "named", name)), vector.span)

    def rule(node: Node) -> Node:
        if node in found:
            vector, name, is_outside = found[node]
            note(f"the subscript {name.span.text} is a set of coordinates")
            return replace(restricted(vector, name, is_outside=is_outside), span=node.span)
        if (node.kind, node.text) == ("call", "abs") and (name := node.args[0]) in sets.keys() - summed:
            return replace(restricted(sets[name], name), text="count", span=node.span)
        return node

    wholes = (ungrouped(vector) for vector, _, _ in found.values())
    vectors = {
        x: None for each in wholes for x in (each.args if each.kind == "terms" else [each]) if x.kind == "symbol"
    }
    return [*(rewritten(tree, rule) for tree in trees), *(join("property", "vector", x) for x in vectors)]
