"""Taylor's theorem at 0, from a stated first derivative and a stated bound on the second."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import same
from derive.terms.sorts import REAL
from derive.terms.term import Term, Var, abstract

from ..engine.context import Batches, Context
from ..engine.instantiation import patterns
from ..engine.library import instance
from ..engine.rules import move
from ..engine.syntax import surface


def _derivatives(context: Context) -> Iterator[tuple[str, int, Term, Term]]:
    """Each comparison of f'(y) with g(y) for all y: its relation, 1 if f' is on its left and else -1, f and g."""
    for pattern in (pattern for fact in context.facts for pattern in patterns(fact)):
        claim, (y, *others) = pattern.conclusion, pattern.variables
        for sign in (1, -1) if claim.op in ("eq", "le") and not others else ():
            slope, value = claim.args[::sign]
            if slope.op == "deriv" and slope.args[1] == y and y not in slope.args[0].free:
                yield claim.op, sign, slope.args[0], abstract(y, value)


@move("taylor")
def taylor(context: Context, goal: Term) -> Batches:
    known = list(_derivatives(context))
    letters = [part for part in surface(goal) if isinstance(part, Var) and part.sort == REAL]
    for _, _, f, slope in (each for each in known if each[0] == "eq"):
        for _, sign, g, cap in (each for each in known if each[0] == "le"):
            if not same(g, slope) or cap.args[0].loose:
                continue
            for x in (letter for letter in letters if letter not in f.free):
                fact = context.apply(("taylor_below", "taylor_above")[sign < 0], f, slope, cap.args[0], x)
                yield [context.credit("taylor", fact), instance("exp_zero"), instance("log_one")]
