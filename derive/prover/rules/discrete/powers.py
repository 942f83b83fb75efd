"""The laws of whole powers, which hold for bases of any sign."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from derive.kernel import Fact, polynomial, same
from derive.prover.engine.algebra import tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import surface, unique
from derive.prover.engine.uses import applications
from derive.prover.tactics.backward import by_rewrite
from derive.terms.build import ONE, mul
from derive.terms.term import Num, Term

from .lowering import folded, is_whole_power
from .rewriting import by_rewriting, directly, is_discrete, rewritten, stated


def _factored(base: Term) -> Term:
    """A base as a product or a quotient, where it is one."""
    if isinstance(base, Num) and base.value.denominator > 1:
        return Num(base.value.numerator) / base.value.denominator
    if isinstance(base, Num):
        prime = next((p for p in (2, 3, 5) if base.value % p == 0 and abs(base.value) > p), None)
        return base if prime is None else Num(prime) * Num(base.value / prime)
    return Num(-1) * base.args[0] if base.op == "neg" and not isinstance(base.args[0], Num) else base


def _spread(context: Context, term: Term, _: Sequence[Term]) -> Fact | None:
    """Towards products of powers whose bases and exponents are simple."""
    if not is_whole_power(term):
        return None
    context, base, n = context.arithmetic_only(), _factored(term.args[0]), term.args[1]
    (number, atoms), *others = polynomial(n)
    first = tidy(mul(Num(number), *atoms))
    fact = None
    if same(base, ONE):
        fact = context.apply("pow_of_one", base, n)
    elif any(applications("rewrite", "powers", base**n)):
        fact = by_rewrite(context, "powers", base**n)
    elif others:
        fact = context.apply("pow_add", base, first, folded(n - first))
    elif number < 0:
        fact = instance("pow_negative", base, tidy(-n))
    elif number > 1:
        fact = context.apply("pow_repeated", base, Num(number), mul(*atoms))
    return fact and stated(fact, term, fact.prop.args[1])


def _sizes(context: Context, goal: Term) -> list[Fact | None]:
    found = unique(part for part in surface(goal) if is_whole_power(part))[:6]
    facts = [instance("pow_range", *term.args) for term in found]
    for first, second in permutations(found, 2) if goal.op != "eq" else ():
        (x, m), (y, n) = first.args, second.args
        facts += [instance("pow_monotone", x, y, n)] if same(m, n) else []
    return [context.credit("powers", fact) for fact in facts]


@move("powers", "pow")
def powers(context: Context, goal: Term) -> Batches:
    found = unique(part for part in surface(goal) if is_whole_power(part))
    if not found or not is_discrete(goal):
        return
    sizes = _sizes(context, goal)
    if goal.op != "eq":
        sizes += [context.credit("powers", instance("pow_above_tangent_at_one", *term.args)) for term in found[:2]]
    yield [directly(context.add(*sizes), goal)]
    if equation := rewritten(context, goal, _spread, lambda _: False):
        inner = context.add(*_sizes(context, equation.prop.args[1])).arithmetic_only()
        yield [context.credit("powers", by_rewriting(inner, goal, equation))]
