r"""Short formulas that stand for more than can be computed with, such as `10^{10^{10}}`. Sizes are only estimated.

>>> from derive.reader import read_formula
>>> too_large(read_formula("10^{10^{10}}"))
'a number may have at most 100,000 digits'
"""

from __future__ import annotations

import sys
from contextlib import suppress
from math import comb, inf, lgamma, log, log10, prod
from typing import NamedTuple

from derive.terms.sorts import INT
from derive.terms.term import Named, Num, Term, subterms

MAX_DIGITS, MAX_DEGREE, MAX_TERMS, MAX_MONOMIALS = 100_000, 10_000, 1_000_000, 100_000
_EXPANDED_DEGREE, _EXPANDED_MONOMIALS = 64, 2000  # the normal form leaves a larger power as it is


def too_large(*terms: Term) -> str | None:
    """The limit that one of the terms is beyond."""
    for part in (part for term in terms for part in subterms(term)):
        if part.op in ("pow", "factorial", "binomial") and _digits(part) > MAX_DIGITS:
            return f"a number may have at most {MAX_DIGITS:,} digits"
        if part.op == "pow" and _value(part.args[0]) is None and abs(_value(part.args[1]) or 0) > MAX_DEGREE:
            return f"a power of an unknown may be at most {MAX_DEGREE:,}"
        if part.op in ("sum", "prod", "maxof", "minof"):
            low, high = (_value(limit) or 0 for limit in part.args[:2])
            if high - low > MAX_TERMS:
                return f"a sum or a product may have at most {MAX_TERMS:,} terms"
    return None


def _value(term: Term) -> float | None:
    """Of a term made of numerals; the largest float, if it is larger."""
    if isinstance(term, Named):
        return _value(term.value)
    if term.free or term.loose:
        return None
    values = [value for arg in term.args if (value := _value(arg)) is not None]
    if len(values) < len(term.args):
        return None
    try:
        found = float(term.value) if isinstance(term, Num) else _computed(term.op, values)
    except OverflowError:
        found = inf
    except (ZeroDivisionError, ValueError):
        return None
    return None if found is None else max(-sys.float_info.max, min(found, sys.float_info.max))


def _computed(op: str, values: list[float]) -> float | None:
    match op, values:
        case "add", _:
            return sum(values)
        case "mul", _:
            return prod(values)
        case "sub", [x, y]:
            return x - y
        case "neg", [x]:
            return -x
        case "div", [x, y]:
            return x / y
        case "pow", [x, y]:
            return float(abs(x) ** y)
        case "factorial", [x]:
            return float(10 ** _factorial_digits(x))
    return None


def _factorial_digits(n: float) -> float:
    with suppress(OverflowError):
        return lgamma(max(n, 0) + 1) / log(10)
    return inf


def _digits(term: Term) -> float:
    """Before the point or, for a tiny number, after it."""
    match term.op, [_value(arg) for arg in term.args]:
        case "pow", [float(x), float(y)] if x:
            return abs(y * log10(abs(x)))
        case "factorial", [float(n)]:
            return _factorial_digits(n)
        case "binomial", [float(n), float(k)] if (k := min(k, n - k)) > 0:
            return k * log10(n / k)
    return 0


class _Expansion(NamedTuple):
    monomials: int
    degree: int
    unknowns: frozenset[Term]


def is_too_long(term: Term) -> bool:
    """Whether multiplying out some product in it gives more than `MAX_MONOMIALS` terms."""
    known: dict[Term, _Expansion] = {}

    def expanded(part: Term) -> _Expansion:
        if part not in known:
            known[part] = _expansion(part, [expanded(arg) for arg in part.args])
        return known[part]

    expanded(term)
    return any(each.monomials > MAX_MONOMIALS for each in known.values())


def _expansion(term: Term, parts: list[_Expansion]) -> _Expansion:
    if isinstance(term, Num):
        return _Expansion(1, 0, frozenset())
    if isinstance(term, Named):
        return parts[0]
    unknowns = frozenset[Term]().union(*(each.unknowns for each in parts))
    if term.op in ("add", "sub", "neg"):
        count, degree = sum(each.monomials for each in parts), max(each.degree for each in parts)
    elif term.op == "mul":
        count, degree = prod(each.monomials for each in parts), sum(each.degree for each in parts)
    elif term.op == "div":
        return _Expansion(parts[0].monomials, parts[0].degree + 1, parts[0].unknowns | {term.args[1]})
    elif (power := _small_power(term)) and comb(parts[0].monomials + power - 1, power) <= _EXPANDED_MONOMIALS:
        count, degree = comb(parts[0].monomials + power - 1, power), parts[0].degree * power
    else:
        return _Expansion(1, 1, frozenset([term]))
    return _Expansion(min(count, comb(len(unknowns) + degree, degree), MAX_MONOMIALS + 1), degree, unknowns)


def _small_power(term: Term) -> int:
    power = term.args[1] if term.op == "pow" else None
    return (
        int(power.value) if isinstance(power, Num) and power.sort == INT and 0 < power.value <= _EXPANDED_DEGREE else 0
    )
