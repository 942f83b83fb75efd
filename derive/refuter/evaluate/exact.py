"""The rigorous value of a graph: an interval for a number, and True, False or None for a proposition."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from flint import arb

from derive.enclosures import reals
from derive.enclosures.reals import LINE, ONE, POSITIVE, ZERO, Real, Unsure
from derive.theory.functions import PRIMITIVES

from ..graphs import nodes as n
from ..graphs.algebra import substitution
from ..graphs.nodes import Node
from ..work import meter

Box = Mapping[Node, Real]
# How to evaluate each binder. The modules that know enter theirs here.
BINDERS: dict[str, Callable[[Node, Evaluation], Any]] = {}


def binder(*ops: str) -> Callable[[Callable[[Node, Evaluation], Any]], Callable[[Node, Evaluation], Any]]:
    def enter(function: Callable[[Node, Evaluation], Any]) -> Callable[[Node, Evaluation], Any]:
        BINDERS.update(dict.fromkeys(ops, function))
        return function

    return enter


def roughly(end: reals.End) -> float:
    """A float, to put things in order by."""
    return float(arb(end))


class Evaluation:
    """Values that hold at every point of a box. Nested evaluations share what does not depend on their variables."""

    def __init__(self, box: Box | None = None, outer: Evaluation | None = None) -> None:
        self._known: dict[Node, Any] = dict(box or {})
        self._mask, self._outer = n.mask_of(box or ()), outer

    def within(self, box: Box) -> Evaluation:
        return Evaluation(box, self)

    def number(self, node: Node) -> Real:
        value: Real = self._value(node)
        return value

    def truth(self, node: Node) -> bool | None:
        value: bool | None = self._value(node)
        return value

    def pinned(self, node: Node) -> Node | None:
        """The node with numbers for its free variables, if the box is a single point there."""
        values = {x: self.number(x).rational for x in n.leaves(node.mask)}
        numbers = {x: n.num(value) for x, value in values.items() if value is not None}
        return substitution(numbers)(node) if len(numbers) == len(values) else None

    def _value(self, node: Node) -> Any:
        if self._outer and not node.mask & self._mask:
            return self._outer._value(node)
        if node not in self._known:
            meter.spend(6 + 4 * len(node.args))
            try:
                self._known[node] = self._compute(node)
            except Unsure:
                self._known[node] = None if node.op in n.PROPOSITIONS else POSITIVE if node.sign else LINE
        return self._known[node]

    def _compute(self, node: Node) -> Any:
        op, args = node.op, node.args
        if op == "num":
            return Real.of(node.data)
        if op in _CONSTANTS:
            return _CONSTANTS[op]
        if op in BINDERS:
            return BINDERS[op](node, self)
        if op in ("and", "or"):
            settles, unsure = op == "or", False
            for arg in sorted(args, key=lambda arg: arg.op not in n.COMPARISONS):  # the cheap ones first
                answer = self.truth(arg)
                if answer is settles:
                    return settles
                unsure |= answer is None
            return None if unsure else not settles
        if op == "not":
            answer = self.truth(args[0])
            return None if answer is None else not answer
        if op == "ite":
            answer = self.truth(args[0])
            return reals.hull(*map(self.number, args[1:] if answer is None else [args[1 if answer else 2]]))
        return operate(node, [self.number(arg) for arg in args])


_CONSTANTS = {"true": True, "false": False, "maybe": None, "unknown": LINE, "infinity": LINE}


def operate(node: Node, xs: list[Real]) -> Any:
    op = node.op
    if op == "add":
        terms = (x if c == 1 else -x if c == -1 else x * Real.of(c) for x, c in zip(xs, node.data[1], strict=True))
        return sum(terms, Real.of(node.data[0]))
    if op == "mul":
        return reduce(Real.__mul__, xs)
    if op in ("le", "lt"):
        return reals.less(*xs, strict=op == "lt")
    if op == "null":
        return reals.less(xs[0], ZERO, strict=False)
    if op in ("eq", "ne"):
        answer = reals.equal(*xs)
        return answer if answer is None or op == "eq" else not answer
    if op in PRIMITIVES:
        return _function(op, xs[0])
    return _OPERATIONS[op](*xs)


def _function(name: str, x: Real) -> Real:
    if name in ("log", "sqrt") and x.hi <= 0:
        return ZERO
    if name == "log" and not x.lo > 0:
        return Real(LINE.lo, reals.maximum(reals.apply(name, Real(x.hi, x.hi)), ZERO).hi)
    return reals.apply(name, reals.maximum(x, ZERO) if name == "sqrt" else x)


def _power(base: Real, exponent: Real) -> Real:
    if base.integer == 0 and (exponent.lo > 0 or exponent.hi < 0):
        return ZERO
    if exponent.floor().hi < exponent.lo:  # no integer: below 0 the power is the junk value
        if base.hi <= 0:
            return ZERO
        base = reals.maximum(base, ZERO)
    if base.lo == 0 and exponent.hi < 0:
        return POSITIVE
    if base.lo == -1 and base.hi == -1 and exponent.integer is None:
        return Real(base.lo, ONE.hi)
    return base**exponent


def _entropy(x: Real) -> Real:
    """x log x falls until 1/e and then rises."""

    def at(end: Any) -> Real:
        point = Real(end, end)
        return ZERO if end <= 0 else point * reals.apply("log", point) if reals.is_finite(end) else POSITIVE

    bottom = reals.apply("exp", -ONE)
    return reals.hull(at(x.lo), at(x.hi), *([-bottom] if reals.equal(x, bottom) is not False else []))


def _whole(x: Real) -> int:
    if (value := x.integer) is None:
        raise Unsure
    return value


_OPERATIONS: dict[str, Callable[..., Real]] = {
    "pi": reals.pi,
    "abs": abs,
    "max": reals.maximum,
    "floor": Real.floor,
    "pow": _power,
    "entropy": _entropy,
    "factorial": lambda k: reals.factorial(max(_whole(k), 0)),
    "binomial": lambda m, k: reals.binomial(_whole(m), _whole(k)) if _whole(m) >= 0 else ZERO,
}
