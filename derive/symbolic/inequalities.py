"""Linear inequalities that are plain from declarations and hypotheses, such as n - 1 >= 0 from n > 0.

They only choose between two terms that mean the same, so it does no harm to miss one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil, floor

from derive.terms.build import ONE, conjuncts
from derive.terms.sorts import INT, is_number
from derive.terms.term import Num, Term, strip_names

Form = dict[Term, Fraction]  # coefficients; that of ONE is the constant
_DEPTH = 4


def _combined(*parts: tuple[Fraction | int, Form]) -> Form:
    total: Form = {}
    for factor, form in parts:
        for atom, coefficient in form.items():
            total[atom] = total.get(atom, Fraction(0)) + factor * coefficient
    return {atom: coefficient for atom, coefficient in total.items() if coefficient}


def _form(term: Term) -> Form:
    if isinstance(term, Num):
        return _combined((term.value, {ONE: Fraction(1)}))
    if term.op in ("add", "sub", "neg"):
        signs = {"add": [1] * len(term.args), "sub": [1, -1], "neg": [-1]}[term.op]
        return _combined(*zip(signs, map(_form, term.args), strict=True))
    if term.op == "mul" and len(term.args) == 2:
        for number, other in (term.args, term.args[::-1]):
            if isinstance(number, Num):
                return _combined((number.value, _form(other)))
    return {term: Fraction(1)}


def _nonnegative_forms(fact: Term) -> Iterator[Form]:
    if fact.op not in ("le", "lt", "ge", "gt", "eq") or not is_number(fact.args[0].sort):
        return
    high, low = fact.args if fact.op in ("ge", "gt") else fact.args[::-1]
    for a, b in [(high, low), (low, high)] if fact.op == "eq" else [(high, low)]:
        form = _form(a - b)
        constant = form.pop(ONE, Fraction(0))
        if all(atom.sort == INT and coefficient.denominator == 1 for atom, coefficient in form.items()):
            constant = Fraction(ceil(constant) - 1 if fact.op in ("lt", "gt") else floor(constant))
        yield {**form, ONE: constant}


def _bounds(atom: Term, known: list[Form], depth: int) -> list[Form]:
    if atom.op == "max":
        return [_form(atom - arg) for arg in atom.args]
    if atom.op == "mul":
        lows = (low for low in (1, 0) if all(_follows(_form(arg - low), known, depth) for arg in atom.args))
        return [_form(atom - low) for low in lows]
    return [_form(atom)] if atom.op == "abs" else []


def _follows(goal: Form, known: list[Form], depth: int) -> bool:
    """Whether goal >= 0, by cancelling one of its atoms against what is known."""
    atom = next((atom for atom in goal if atom != ONE), None)
    if atom is None or not depth:
        return atom is None and goal.get(ONE, 0) >= 0
    return any(
        _follows(_combined((1, goal), (-goal[atom] / form[atom], form)), known, depth - 1)
        for form in [*known, *_bounds(atom, known, depth - 1)]
        if form.get(atom, 0) * goal[atom] > 0
    )


def is_nonnegative(term: Term, facts: Iterable[Term]) -> bool:
    known = [form for fact in facts for part in conjuncts(strip_names(fact)) for form in _nonnegative_forms(part)]
    return _follows(_form(strip_names(term)), known, _DEPTH)
