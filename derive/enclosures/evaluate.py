"""Enclose a term, or decide a formula, whose variables are numbers or boxes.

An answer also vouches that the term is defined, in the sense of `terms/domain.py`, at every point of the box.

    >>> from derive.terms.build import PI
    >>> decide(PI < Fraction(22, 7))
    True
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from flint import ctx

from derive.terms.definitions import DEFINITIONS, unfold
from derive.terms.sorts import PROP, is_number
from derive.terms.term import App, Bound, Named, Num, Term, Var
from derive.theory.functions import PRIMITIVES

from . import reals
from .reals import ONE, ZERO, Real, Unsure

_MOST_TERMS = 200_000  # of all the sums, products and maxima in one evaluation
_PRECISIONS = (64, 256, 2048, 16384)
_FOLDS: dict[str, Callable[[Real, Real], Real]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "max": reals.maximum,
    "min": reals.minimum,
}
_UNARY: dict[str, Callable[[Real], Real]] = {"neg": operator.neg, "abs": abs, "floor": Real.floor}

Stack = tuple[Real, ...]  # the values of the bound variables, innermost first


@dataclass(frozen=True, slots=True)
class Interval:
    lower: Fraction
    upper: Fraction


class OutOfReach(Exception):
    """No precision would help."""


def enclose(term: Term, values: Mapping[Var, Fraction | tuple[Fraction, Fraction]], precision: int) -> Interval | None:
    """Bounds on `term` over a box, computed with `precision` bits. None if it may be undefined there."""
    box = {}
    for variable, value in values.items():
        low, high = value if isinstance(value, tuple) else (value, value)
        if low > high:
            raise ValueError(f"the interval of {variable.name} is empty")
        box[variable] = Real(Real.of(low).lo, Real.of(high).hi)
    try:
        with ctx.workprec(max(precision, 2)):
            result = Enclosing(box).number(term, ())
        return Interval(reals.fraction(result.lo), reals.fraction(result.hi))
    except (Unsure, OutOfReach):
        return None


def decide(prop: Term) -> bool | None:
    """The truth of a closed formula about numbers. None if we cannot tell, or if a term is undefined."""
    for precision in _PRECISIONS:
        evaluation = Enclosing({})
        try:
            with ctx.workprec(precision):
                if (answer := evaluation.truth(prop, ())) is not None:
                    return answer
        except Unsure:
            pass
        except OutOfReach:
            break
        if evaluation.terms * precision > _MOST_TERMS:
            break
    return None


class Enclosing:
    def __init__(self, box: Mapping[Var, Real]) -> None:
        self.known: dict[Term, Real] = dict(box.items())
        self.unfolded: dict[Term, Term] = {}
        self.terms = 0

    def number(self, term: Term, stack: Stack) -> Real:
        if term.loose:
            return self._number(term, stack)
        if term not in self.known:
            self.known[term] = self._number(term, stack)
        return self.known[term]

    def _number(self, term: Term, stack: Stack) -> Real:
        op, args = term.op, term.args
        if isinstance(term, Num):
            return Real.of(term.value)
        if isinstance(term, Bound):
            return stack[term.index]
        if op in _FOLDS:
            return reduce(_FOLDS[op], (self.number(arg, stack) for arg in args))
        if op in _UNARY:
            return _UNARY[op](self.number(args[0], stack))
        if op in PRIMITIVES:
            return reals.apply(op, self.number(args[0], stack))
        if op == "pi":
            return reals.pi()
        if op == "ite":
            condition = self.truth(args[0], stack)
            branches = args[1:] if condition is None else [args[1 if condition else 2]]
            return reals.hull(*(self.number(branch, stack) for branch in branches))
        if op == "factorial":
            return reals.factorial(self._integer(args[0], stack))
        if op == "binomial":
            return reals.binomial(self._integer(args[0], stack), self._integer(args[1], stack))
        if op in ("sum", "prod", "maxof"):
            return self._over_range(term, stack)
        return self.number(self._meaning(term), stack)

    def _integer(self, term: Term, stack: Stack) -> int:
        value = self.number(term, stack).integer
        if value is None:
            raise Unsure
        return value

    def _over_range(self, term: Term, stack: Stack) -> Real:
        low, high = (self._integer(limit, stack) for limit in term.args[:2])
        self.terms += max(high - low + 1, 0)
        if self.terms > _MOST_TERMS or (term.op == "maxof" and low > high):
            raise OutOfReach
        values = (self.number(term.args[2].args[0], (Real.of(i), *stack)) for i in range(low, high + 1))
        if term.op == "maxof":
            return reduce(reals.maximum, values)
        return sum(values, ZERO) if term.op == "sum" else reduce(operator.mul, values, ONE)

    def _meaning(self, term: Term) -> Term:
        """The term without the name or the defined operator at its head."""
        if isinstance(term, Named):
            return term.value
        if term not in self.unfolded:
            if isinstance(term, App):
                self.unfolded[term] = self._meaning(term.args[0])(term.args[1])
            elif term.op in DEFINITIONS:
                self.unfolded[term] = unfold(term)
            else:
                raise OutOfReach
        return self.unfolded[term]

    def truth(self, prop: Term, stack: Stack) -> bool | None:
        op, args = prop.op, prop.args
        if prop.sort != PROP:
            raise OutOfReach
        if op in ("true", "false"):
            return op == "true"
        if op in ("le", "lt", "eq") and is_number(args[0].sort):
            x, y = (self.number(arg, stack) for arg in args)
            return reals.equal(x, y) if op == "eq" else reals.less(x, y, strict=op == "lt")
        if op == "not":
            answer = self.truth(args[0], stack)
            return None if answer is None else not answer
        if op == "implies":
            return self.truth(~args[0] | args[1], stack)
        if op == "ite":
            condition = self.truth(args[0], stack)
            answers = {self.truth(arg, stack) for arg in (args[1:] if condition is None else [args[2 - condition]])}
            return answers.pop() if len(answers) == 1 else None
        if op in ("and", "or"):
            # From left to right: a part that settles the matter excuses the later ones from being defined.
            settles, unsure = op == "or", False
            for arg in args:
                answer = self.truth(arg, stack)
                if answer is settles:
                    return settles
                unsure |= answer is None
            return None if unsure else not settles
        return self.truth(self._meaning(prop), stack)
