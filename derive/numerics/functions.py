"""Special functions. The logic has no terms for them, so each is a reserved function variable that only numerics reads.

The prover and the refuter never meet one: only a formula that is to be computed is read with these names.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from flint import arb, ctx

from derive.enclosures import reals
from derive.enclosures.reals import ONE, ZERO, Real, Unsure
from derive.errors import DeriveError
from derive.terms.build import TRUE, between, eq, floor
from derive.terms.functions import exp
from derive.terms.sorts import REAL, fun
from derive.terms.term import Like, Term, Var, spine, substitute

# The name in Arb, a name that the reader takes, and how it may be typed.
_TABLE = {
    "gamma": (r"\Gamma", r"\\?Gamma|Γ"),
    "erf": (r"\mathrm{Erf}", r"\\?erf"),
    "erfc": (r"\mathrm{Erfc}", r"\\?erfc"),
    "lambertw": ("W", r"W|W_0|LambertW"),
    "klinv": (r"\mathrm{klinv}", r"klinv|(?:kl|\\(?:operatorname|mathrm|text)\{kl\})\^\{-1\}"),
}
_RESERVED = {
    name: Var(label.replace("Erf", "erf"), fun(*[REAL] * (3 if name == "klinv" else 2)))
    for name, (label, _) in _TABLE.items()
}
_NAMES: dict[Term, str] = {variable: name for name, variable in _RESERVED.items()}
RESERVED = frozenset(_RESERVED.values())


def special(name: str, *arguments: Like) -> Term:
    return _RESERVED[name](*arguments)


def special_call(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    head, arguments = spine(term)
    return (_NAMES[head], arguments) if head in _NAMES and term.sort == REAL else None


def read_with_special(source: str, read: Callable[[str, Sequence[str]], Term]) -> Term:
    """`read` takes a formula and the names in it that are functions."""
    used = {}
    for name, (label, typed) in _TABLE.items():
        spelled = rf"(?:\\(?:operatorname|mathrm|text)\{{(?:{typed})\}}|(?<![A-Za-z\\_])(?:{typed}))"
        source, count = re.subn(spelled + r"(?=\s*(?:\\left|\\[bB]igg?l?)?\()", label.replace("\\", r"\\"), source)
        if count:
            used[label] = _RESERVED[name]
    term = read(source, list(used))
    found = {variable: used[variable.name] for variable in term.free if variable.name in used}
    for variable, reserved in found.items():
        if variable.sort != reserved.sort:
            raise DeriveError(f"{variable.name} takes {'two numbers' if 'kl' in variable.name else 'one number'}")
    return substitute(term, found)


def apply_special(name: str, *arguments: Real) -> Real:
    """Raises `Unsure` where the function may be undefined."""
    if name == "klinv":
        q, c = arguments
        if not (q.lo >= 0 and q.hi <= 1 and c.lo >= 0 and c.is_bounded):
            raise Unsure
        return Real(_kl_inverse(q.lo, c.lo).lo, _kl_inverse(q.hi, c.hi).hi)  # it increases in both
    (x,) = arguments
    if name == "gamma" and (n := x.integer) is not None:
        return reals.factorial(n - 1)
    return reals.apply(name, x)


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


def domain(name: str, *arguments: Term) -> Term:
    x = arguments[0]
    if name == "gamma":
        return (x > 0) | ~eq(floor(x), x)
    if name == "klinv":
        return between(0, x, 1) & (arguments[1] >= 0)
    return x >= -exp(-1) if name == "lambertw" else TRUE
