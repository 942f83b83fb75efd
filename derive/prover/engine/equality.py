"""Replacing equals by equals."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Fact, KernelError, arithmetic, restate
from derive.terms.build import TRUE, eq
from derive.terms.sorts import INT, widen
from derive.terms.term import Term, lam

from .library import infer, instance


def follows(goal: Term, *facts: Fact) -> Fact:
    """A step of linear or propositional reasoning that the caller is sure of."""
    fact = arithmetic(goal, facts, effort=0) or arithmetic(goal, facts, effort=10)
    if fact is None:
        raise KernelError(f"{goal!r} does not follow")
    return fact


def transport(equation: Fact, predicate: Callable[[Term], Term], fact: Fact, *, integers: bool = False) -> Fact:
    """From a = b and p(a), p(b). With `integers`, p takes only those."""
    left, right = equation.prop.args
    sort = left.sort if integers else widen(left.sort)
    return infer(instance("leibniz", left, right, lam("z", sort, predicate)), equation, fact)


def congruent(equation: Fact, function: Callable[[Term], Term]) -> Fact:
    """From a = b, f(a) = f(b)."""
    start = function(equation.prop.args[0])
    return transport(
        equation,
        lambda z: eq(start, function(z)),
        follows(TRUE),
        integers=equation.prop.args[0].sort == INT == equation.prop.args[1].sort,
    )


def symmetric(equation: Fact) -> Fact:
    return restate(equation, eq(*reversed(equation.prop.args)))
