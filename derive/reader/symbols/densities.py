"""The variables of densities, and the sums and integrals that run over all their values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..leniency import doubt, is_lenient
from ..syntax.clauses import declarations
from ..syntax.probability.densities import as_point
from ..syntax.tree import Node, omitted, rewritten, ungrouped, walk
from .shapes import is_bold


def variables_of(density: Node) -> tuple[Node, ...]:
    return density.args[0].args[-len(density.args[1].args) :]


def with_densities(trees: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The claim and its givens, and the declarations that their densities imply."""
    nodes = [node for tree in trees for node, _ in walk(tree)]
    if not (densities := [node for node in nodes if node.kind == "density"]):
        return list(trees), []
    variables = {x.text for density in densities for x in variables_of(density) if x.is_letter}
    arrays = {x.text for x, word, _ in declarations(trees[1:]) if word in ("vectors", "vector")}
    typed = [] if is_lenient() else [tree for tree in trees[1:] if not list(declarations([tree]))]
    computed = _computed(trees[0]).union(*map(_computed, typed))
    # A vector of which only densities are taken is any point, and needs no dimension.
    points = {name for name in variables - computed if is_bold(name) or name in arrays}
    families = {node.text for node in densities}
    _doubt_the_convention(densities)

    def rule(node: Node) -> Node:
        if node.kind == "symbol" and node.text in points:
            return replace(node, text=as_point(node.text))
        if node.kind in ("integral", "range") and _is_whole(node) and node.args[0].text in variables | renamed:
            return Node("against", node.text, (node.args[0], omitted(node.span), node.args[-1]), node.span)
        return node

    renamed = {rule(Node("symbol", name, (), trees[0].span)).text for name in points}
    kept = [tree for tree in trees[1:] if not _is_beside_the_point(tree, points, families)]
    declared = [Node("property", "function", node.args[0].args[:1], node.span) for node in densities]
    # The variables are of the kind that distributions are on, as if each were drawn from one.
    drawn = {rewritten(x, rule) for density in densities for x in variables_of(density) if x.is_letter}
    declared += [Node("draw", "", (x, replace(x, text=""), omitted(x.span)), x.span) for x in sorted(drawn, key=repr)]
    return [rewritten(tree, rule) for tree in [trees[0], *kept]], list(dict.fromkeys(declared))


def _doubt_the_convention(densities: Sequence[Node]) -> None:
    """In p(x) q(y | x) = p(y) q(x | y), x and y are values of one variable. And p(z) may be a marginal of p_θ(x, z)."""
    sets: dict[str, set[frozenset[str]]] = {}
    for node in densities:
        sets.setdefault(node.text, set()).add(frozenset(label.text for label in node.args[1].args))
    for node in densities:
        own = sets[node.text]
        is_symmetric = node.text.startswith("q") and len(own) > 2
        if is_symmetric or frozenset[str]().union(*own) not in own:
            doubt(f"the arguments of {node.text} are read as different variables, but may be values of one", node)
        if any(other != node.text and other[:1] == node.text[:1] for other in sets):
            doubt(f"{node.text[:1]} with and without a subscript are read as unrelated densities", node)


def _computed(tree: Node) -> set[str]:
    """The symbols that are more than arguments of functions."""
    nodes = [node for node, _ in walk(tree)]
    passed = {id(arg) for node in nodes if node.kind == "apply" for arg in node.args[1:]}
    return {node.text for node in nodes if node.kind in ("symbol", "mention") and id(node) not in passed}


def _is_beside_the_point(clause: Node, points: set[str], families: set[str]) -> bool:
    """Whether a given only says what a density or a point is, or is about the coordinates of a point."""
    said = [(x.text in families, word) for x, word, _ in declarations([clause]) if x.text in points | families]
    if any(word == "distribution" if is_family else word in ("vectors", "vector") for is_family, word in said):
        return True
    if is_lenient() and (used := points & _computed(clause)):
        doubt(f"{clause.span.text} is not used", *used)
        return True
    return False


def _is_whole(node: Node) -> bool:
    """Whether a sum or an integral is over all the values of its variable."""
    if node.kind == "range":
        return node.text == "sum" and all(part.kind == "omitted" for part in node.args[1:4])
    low, high = map(ungrouped, node.args[1:3])
    return not node.text and high.kind == "infinity" and low.kind == "terms" and low.args[0].kind == "infinity"
