"""The numeric oracle: statements about particular numbers, decided in interval arithmetic."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from derive.terms.build import between, conj, implies
from derive.terms.term import Num, Term, Var

from .fact import Fact, _infer


def calculate(prop: Term) -> Fact | None:
    """A proposition without variables, if it is true."""
    from derive.enclosures import decide

    return _infer("calculate", prop) if not (prop.free or prop.loose) and decide(prop) is True else None


def enclosure(term: Term, box: Mapping[Var, tuple[Fraction, Fraction]], precision: int = 64) -> Fact | None:
    """That the term lies between two rationals, wherever its variables lie in the box."""
    from derive.enclosures import enclose

    inside = conj(*(between(Num(low), variable, Num(high)) for variable, (low, high) in box.items()))
    interval = enclose(term, box, precision) if term.free <= box.keys() and not term.loose else None
    if interval is None:
        return None
    return _infer("enclosure", implies(inside, between(Num(interval.lower), term, Num(interval.upper))))
