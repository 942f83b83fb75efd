"""Formulas that parse, but should be refused all the same."""

from __future__ import annotations

from collections.abc import Sequence

from ..terms.term import Term
from .leniency import doubt, is_lenient, tolerate
from .source import Span
from .syntax import SCOPE_STARTS, TOO_DEEP, Node, letters, subscript_letters, walk

MAX_TERM_DEPTH, MAX_TERM_SIZE = 100, 20_000
# Symbols that look like one another, so that using both is more likely a slip than a choice.
_CLASHES = {r"\varepsilon": (r"\epsilon",), r"\mathrm{KL}": ("K", "L")}


def check_size(term: Term, span: Span) -> Term:
    """Everything downstream recurses on terms, and some of it walks shared parts again."""
    measured: dict[int, tuple[int, int]] = {}
    stack = [term]
    while stack:
        waiting = [arg for arg in stack[-1].args if id(arg) not in measured]
        if waiting:
            stack += waiting
            continue
        node = stack.pop()
        parts = [measured[id(arg)] for arg in node.args]
        measured[id(node)] = 1 + max((depth for depth, _ in parts), default=0), 1 + sum(size for _, size in parts)
    depth, size = measured[id(term)]
    if depth > MAX_TERM_DEPTH or size > MAX_TERM_SIZE:
        span.refuse(TOO_DEEP if depth > MAX_TERM_DEPTH else "this formula is too large")
    return term


def check_names(claim: Node, given: Sequence[Node]) -> None:
    nodes = [node for tree in [claim, *given] for node, _ in walk(tree)]
    names = {node.text for node in nodes if node.kind == "symbol"}
    for node in nodes:
        if node.kind == "symbol" and names.intersection(_CLASHES.get(node.text, ())):
            twin = next(name for name in _CLASHES[node.text] if name in names)
            tolerate(node.span, f"{node.span.text} and {twin} are easily confused; spell one symbol in one way")
            doubt(f"{node.span.text} and {twin} may be one symbol")
    # After y = x^2, the y under d/dx or under an integral over x would silently be a constant.
    defined = {
        clause.args[0].text: letters(clause.args[1])
        for clause in given
        if (clause.kind, clause.text) == ("chain", "=") and clause.args[0].is_letter
    }
    sources = {clause.args[0].text: clause.span for clause in given if (clause.kind, clause.text) == ("chain", "=")}
    for node in nodes:
        if node.kind == "derivative" or node.kind in SCOPE_STARTS:
            x = node.args[0].text
            if node.kind == "derivative" and node.args[0].is_letter and x in subscript_letters(node.args[-1]):
                node.span.refuse(f"{x} varies here, so it cannot be a subscript; write a function of {x}")
            for name in sorted(letters(node.args[-1]) - {x}):
                if x in defined.get(name, ()):
                    place = sources[name] if is_lenient() else node.span  # a document can do without the given
                    place.refuse(f"{name} is given in terms of {x}, which varies here; write {name} out")
