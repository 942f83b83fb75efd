"""Functions that are computed directly, since their definitions lose digits or cannot be evaluated."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from flint import arb, ctx

from derive.enclosures import reals
from derive.enclosures.reals import ONE, ZERO, Real, Unsure


def _kl_inverse_between(q: Real, c: Real) -> Real:
    if not (q.lo >= 0 and q.hi <= 1 and c.lo >= 0 and c.is_bounded):
        raise Unsure
    return Real(_kl_inverse(q.lo, c.lo).lo, _kl_inverse(q.hi, c.hi).hi)  # it increases in both


def _kl_inverse(mean: Any, budget: Any) -> Real:
    """The largest p with kl(q ‖ p) <= c, by interval Newton steps, with bisection where they are slow."""
    if budget == 0 or mean == 1:
        return Real(mean, mean)
    q, c = arb(mean), arb(budget)
    if mean == 0:
        return Real.around(-(-c).expm1())
    low, high = q.upper(), arb(1)  # the root lies above `low`, unless it is still this first value
    first = low
    for _ in range(ctx.prec + 64):
        p, width = ((low + high) / 2).mid(), high - low
        excess = q * (q / p).log() + (1 - q) * ((1 - q) / (1 - p)).log() - c
        if not (low < p < high and (excess > 0 or excess < 0 or low is not first)):
            break
        box = low.union(high)
        step = p - excess * box * (1 - box) / (box - q) if low is not first and high < 1 else arb.nan()
        low, high = (low, p) if excess > 0 else (p, high) if excess < 0 else (low, high)
        if step.is_finite():
            low, high = max(low, step.lower()), min(high, step.upper())
        if not high - low < width * 0.75:
            break
    return reals.minimum(reals.maximum(Real(mean if low is first else low, high), ZERO), ONE)


DIRECT: dict[str, Callable[..., Real]] = {"erfc": partial(reals.apply, "erfc"), "klinv": _kl_inverse_between}
