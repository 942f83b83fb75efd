"""The symbols of a claim that were taken for something other than a real number, though no given says so."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.terms.printing import text
from derive.terms.sorts import INT
from derive.terms.term import Term

from ..leniency import is_lenient
from ..symbols.table import size_letters
from ..syntax.clauses import declarations
from ..syntax.tree import Node, walk
from .scope import Scope


def inferred_kinds(scope: Scope, claim: Node, given: Sequence[Node], goal: Term) -> Iterator[str]:
    """An integer that only counts or indexes goes without saying, and a lenient reading records its own guesses."""
    symbols = scope.symbols
    declared = {symbols.key(x) for x, _, _ in declarations(given)}
    sizes = {name for tree in (claim, *given) for name in size_letters(tree)}
    numbers = _outside_subscripts(claim) - sizes - symbols.stated_integers
    kinds = {"a vector": {*symbols.vectors}, "a matrix": {*symbols.matrices}, "a random variable": symbols.random}
    for key, x in scope.variables.items():
        if x not in goal.free:
            continue
        if x.sort == INT and key.name in numbers:
            yield f"{text(x)} is taken for an integer"
        elif key not in declared and not is_lenient():
            yield from (f"{text(x)} is taken for {kind}" for kind, keys in kinds.items() if key in keys)


def _outside_subscripts(tree: Node) -> set[str]:
    nodes = [node for node, _ in walk(tree)]
    below = {id(part) for node in nodes if node.kind == "symbol" for arg in node.args for part, _ in walk(arg)}
    return {node.text for node in nodes if node.is_letter and id(node) not in below}
