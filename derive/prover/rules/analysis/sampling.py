"""Seeded points that meet some conditions. They steer the search away from false subgoals, and prove nothing."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from math import isfinite
from random import Random
from typing import Any

from derive.kernel import normal
from derive.terms.sorts import INT
from derive.terms.term import Num, Term
from derive.theory.functions import FUNCTIONS

from .scalars import letters, linear_in

Ball = Any  # an interval of Arb's
_PRECISION = 192
_SCALES = (0.003, 0.1, 0.5, 1.0, 1.0, 2.0, 4.0, 30.0)
_EXTREMES = (0, 0, 1, 2**12, 2**40, -(2**12))
_ATTEMPTS, _EXTREME_ATTEMPTS, _TRIES = 48, 7, 12


class Point:
    """Values of letters. A letter that nothing constrains gets its value when first read: an extreme one if the
    seed is negative."""

    def __init__(self, seed: int, values: Mapping[Term, Ball] | None = None) -> None:
        self.seed, self.values = seed, dict(values or {})
        self._known = dict(self.values)

    def moved(self, letter: Term, value: Ball) -> Point:
        from flint import arb

        return Point(self.seed, {**self.values, letter: arb(value)})

    def value(self, term: Term) -> Ball:
        if (term := normal(term)) not in self._known:
            from flint import ctx

            with ctx.workprec(_PRECISION):
                self._value(term)
        return self._known[term]

    def sign(self, term: Term) -> int | None:
        """0 if it is too small to tell, and None if it is undefined."""
        value = self.value(term)
        return None if not value.is_finite() else 1 if value > 0 else -1 if value < 0 else 0

    def truth(self, prop: Term, *, sure: bool = False) -> bool | None:
        """A difference too small to tell counts as 0, unless the answer must be `sure`."""
        prop = normal(prop)
        if prop.op in ("le", "eq"):
            sign = self.sign(prop.args[0])
            if sure and sign == 0 and not self.value(prop.args[0]).is_exact():
                return None
            return None if sign is None else sign == 0 or (prop.op == "le" and sign < 0)
        if prop.op in ("not", "and"):
            parts = [self.truth(arg, sure=sure) for arg in prop.args]
            whole = False if False in parts else None if None in parts else True
            return whole if prop.op == "and" or whole is None else not whole
        return {"true": True, "false": False}.get(prop.op)

    def _value(self, term: Term) -> Ball:
        if term not in self._known:
            self._known[term] = self._computed(term)
        return self._known[term]

    def _computed(self, term: Term) -> Ball:
        from flint import arb

        op, args = term.op, term.args
        if isinstance(term, Num):
            return arb(term.value.numerator) / term.value.denominator
        if op in ("add", "mul", "div", "pow", "max"):
            combine = arb.max if op == "max" else getattr(operator, "truediv" if op == "div" else op)
            return reduce(combine, map(self._value, args))
        if op in FUNCTIONS:
            return getattr(self._value(args[0]), FUNCTIONS[op].arb)()
        if op == "ite":
            return self._value(args[1 if self.truth(args[0]) else 2])
        if op == "pi":
            return arb.pi()
        random = Random(hash((self.seed, term.rank)))
        return arb(random.choice(_EXTREMES) if self.seed < 0 else _near(random, term, [0.0]))


def _near(random: Random, letter: Term, marks: Sequence[float]) -> float:
    """A number near one of the marks, or between two."""
    mark, other = random.choice(marks), random.choice(marks)
    if mark != other:
        value = mark + (other - mark) * random.random() ** random.choice((1, 1, 3))
    else:
        value = mark + random.uniform(-1, 1) * random.choice(_SCALES) * max(1.0, abs(mark) / 8)
    return float(round(value)) if letter.sort == INT else value


def _boundaries(prop: Term) -> Iterator[Term]:
    if prop.op in ("le", "eq"):
        yield prop.args[0]
    for arg in prop.args if prop.op in ("not", "and") else ():
        yield from _boundaries(arg)


def _placed(random: Random, point: Point, letter: Term, conditions: Sequence[Term], extreme: bool) -> Point | None:
    from flint import ctx

    low, high, roots = point.moved(letter, 1), point.moved(letter, 2), []
    for boundary in (boundary for condition in conditions for boundary in _boundaries(condition)):
        line = linear_in(boundary, letter)
        with ctx.workprec(_PRECISION):
            if line:
                root = -point.value(line[1]) / point.value(line[0])
            else:  # a step of the secant method
                root = 1 - low.value(boundary) / (high.value(boundary) - low.value(boundary))
        roots += [root] if root.is_finite() and isfinite(float(root)) else []
    marks = [0.0, *map(float, roots)]
    special = [*_EXTREMES, *(roots if letter.sort != INT else ())] if extreme else []
    random.shuffle(special)
    for value in [*special, *(_near(random, letter, marks) for _ in range(_TRIES)), *roots]:
        if all(map((moved := point.moved(letter, value)).truth, conditions)):
            return moved
    return None


def sample(conditions: Sequence[Term], *, extreme: bool = False) -> Iterator[Point]:
    """Choose the letters one after another, each within the conditions that it completes.

    Extreme points prefer the ends of a range, 0, 1 and huge values, where inequalities tend to be tight.
    """
    normals = tuple(map(normal, conditions))
    for seed in range(-_EXTREME_ATTEMPTS, 0) if extreme else range(_ATTEMPTS):
        if point := _attempt(normals, seed):
            yield point


@lru_cache(maxsize=2048)  # a search comes back to the same region many times
def _attempt(conditions: tuple[Term, ...], seed: int) -> Point | None:
    order = list(dict.fromkeys(letter for condition in conditions for letter in letters(condition)))
    random, point = Random(seed), Point(seed)
    random.shuffle(order)
    completed: dict[Term, list[Term]] = {letter: [] for letter in order}
    for condition in filter(letters, conditions):
        completed[max(letters(condition), key=order.index)].append(condition)
    for letter, complete in completed.items():
        if not (placed := _placed(random, point, letter, complete, seed < 0)):
            return None
        point = placed
    return point
