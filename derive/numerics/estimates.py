"""Estimates of what has no enclosure, such as a double integral.

Only the limits themselves are left to mpmath. Each gets an interval from two precisions, and the rest of the formula is
interval arithmetic, so a floor, a pole or a cancellation cannot magnify the error unseen.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import ctx

from derive.enclosures.evaluate import OutOfReach, Stack
from derive.enclosures.reals import Real, Unsure, fraction
from derive.terms.sorts import is_number
from derive.terms.term import Num, Term, rebuild, strip_names

from .approximate import approximate, is_closed_form
from .evaluation import Evaluation
from .integrals import MayDiverge

_ROUGHER = 24  # bits
_SAFETY = 16  # times the difference of the two precisions


def estimate(term: Term, precision: int) -> tuple[Fraction, Fraction] | None:
    """An interval in which the value probably lies."""
    with ctx.workprec(precision + _ROUGHER), suppress(Unsure, OutOfReach):
        value = _Estimation({}).number(strip_names(term), ())
        return fraction(value.lo), fraction(value.hi)
    return None


class _Estimation(Evaluation):
    def _enclosed(self, term: Term, stack: Stack) -> Real:
        try:
            return super()._enclosed(term, stack)
        except MayDiverge:
            raise
        except (Unsure, OutOfReach):
            takes_numbers = term.op == "ite" or all(is_number(arg.sort) for arg in term.args)
            if term.loose or takes_numbers or is_closed_form(term):
                raise
        limit = rebuild(term, [self._settled(arg) for arg in term.args])
        rough, fine = (approximate(limit, ctx.prec - k * _ROUGHER) for k in (2, 1))
        if rough is None or fine is None:
            raise Unsure
        error = _SAFETY * abs(rough - fine) + abs(fine) / 2 ** (ctx.prec - 2 * _ROUGHER + 4)
        if term.op == "deriv" and not fine:
            error += Fraction(1, 2 ** (ctx.prec // 3))
        elif not error * 50 < abs(fine):  # mpmath gives a divergent integral a value too
            raise Unsure
        return Real(Real.of(fine - error).lo, Real.of(fine + error).hi)

    def _settled(self, term: Term) -> Term:
        """With the constants that mpmath could get wrong put in. Raises `Unsure` if one has no value."""
        if term.loose or not is_number(term.sort):
            return rebuild(term, [self._settled(arg) for arg in term.args]) if term.args else term
        value = self.number(term, ())
        if not (value.is_exact or value.ball().rel_accuracy_bits() > ctx.prec - 3 * _ROUGHER):
            raise Unsure
        return Num(fraction(value.lo)) if value.is_exact or not is_closed_form(term) else term
