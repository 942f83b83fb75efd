"""A mean as the integral of a tail: E X is the integral of P(X >= t) over t > 0."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, same
from derive.prover.engine.algebra import expand, tidy
from derive.prover.engine.context import Context
from derive.prover.engine.syntax import leaves, mentions, replace
from derive.terms.build import LEBESGUE, ONE
from derive.terms.definitions import space_of
from derive.terms.sorts import REAL
from derive.terms.term import Term, Var, abstract


def tail_facts(context: Context, mu: Term, f: Term) -> Iterator[Fact | None]:
    """If f is t -> P(X >= t) on the half-line, that it is integrable, with integral E X. A weight may multiply it."""
    t = context.fresh(REAL)
    for leaf in [leaf for leaf in leaves(f(t)) if leaf.op == "prob"] if mu == LEBESGUE else ():
        event = leaf.args[1](x := Var(f"{t.name}'", space_of(leaf.args[0])))
        if event.op in ("le", "lt") and event.args[0] == t and t not in event.args[1].free | leaf.args[0].free:
            name = "tail_integral" if event.op == "le" else "tail_integral_strict"
            size = abstract(x, event.args[1])
            weight = replace(f(t).args[1], leaf, ONE) if f(t).op == "ite" else ONE
            if same(weight, ONE):
                yield context.apply(name, leaf.args[0], size)
            elif (primitive := _primitive(weight, t)) is not None:
                yield context.apply(f"weighted_{name}", leaf.args[0], size, abstract(t, primitive), abstract(t, weight))


def _primitive(weight: Term, t: Var) -> Term | None:
    """An antiderivative of a multiple of a power or of an exponential."""
    parts = expand(weight, mentions([t]), deep=True)
    if len(parts) != 1:
        return None
    scale, core = parts[0].coefficient, parts[0].core
    if all(factor == t for factor in parts[0].factors):
        degree = len(parts[0].factors) + 1
        return tidy(scale / degree) * t**degree
    if core.op == "exp" and t not in (rate := tidy(core.args[0] / t)).free:
        return tidy(scale / rate) * core
    return None
