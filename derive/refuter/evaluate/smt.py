"""Graphs as problems for z3. What is not polynomial becomes a new variable, so only `unsat` is conclusive."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from threading import Event, Thread
from typing import Any

from derive.enclosures.reals import Unsure, fraction

from ..graphs import nodes as n
from ..graphs.algebra import walk
from ..graphs.nodes import Node
from ..work import meter
from .exact import Evaluation

_RESOURCE_LIMIT = 150_000
_BACKSTOP = 1.5  # seconds of CPU time: the resource limit does not bound every routine of z3
_PLAIN = ("num", "var", "cell", "add", "mul", "abs", "max", "ite", "sqrt", "floor", "true", "false", "and", "or", "not")


def _is_plain(node: Node) -> bool:
    if node.op == "pow":
        return node.args[1].op == "num" and node.args[1].data in range(-8, 9)
    return node.op in (*_PLAIN, *n.COMPARISONS, "null")


def is_algebraic(*roots: Node, within: int) -> bool:
    """Whether z3 sees exactly how these nodes depend on the leaves."""
    return all(_is_plain(node) for node in walk(*roots, within=within))


@contextmanager
def _backstop(interrupt: Callable[[], None]) -> Iterator[Event]:
    """z3's own timeout reads the wall clock, so on a busy machine it would lose witnesses that an idle one finds."""
    deadline, done, late = time.process_time() + _BACKSTOP, Event(), Event()

    def watch() -> None:
        while not done.wait(max(deadline - time.process_time(), 0.02)):
            if time.process_time() >= deadline:
                late.set()
                interrupt()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield late
    finally:
        done.set()
        watcher.join()


def solve(p: Node, unknowns: Sequence[Node], evaluation: Evaluation | None = None) -> list[Fraction] | bool | None:
    """False if nothing satisfies `p`; a candidate for the unknowns, which must still be checked; or None."""
    import z3

    context = z3.Context()
    translation = _Translation(z3, context, evaluation or Evaluation())
    solver = z3.Solver(ctx=context)
    solver.set("rlimit", _RESOURCE_LIMIT)
    solver.add(translation.of(p))
    variables = [translation.of(x) for x in unknowns]
    solver.add(*translation.facts)
    with _backstop(context.interrupt) as late:
        answer = solver.check()
    answer = z3.unknown if late.is_set() else answer  # an interrupted context may refuse to give its model
    meter.spend(120_000 if answer == z3.unknown else 8_000)
    if answer != z3.sat:
        return False if answer == z3.unsat else None
    values = [z3.simplify(solver.model().eval(x, model_completion=True)) for x in variables]
    rounded = [value.approx(30) if z3.is_algebraic_value(value) else value for value in values]
    if not all(z3.is_rational_value(value) and len(value.as_string()) < 1000 for value in rounded):
        return None
    return [Fraction(value.as_string()) for value in rounded]


class _Translation:
    def __init__(self, z3: Any, context: Any, evaluation: Evaluation) -> None:
        self.z3, self.context, self.evaluation = z3, context, evaluation
        self.facts: list[Any] = []
        self._done: dict[Node, Any] = {}

    def of(self, node: Node) -> Any:
        if node not in self._done:
            meter.spend(60 + 40 * len(node.args))
            self._done[node] = self._translate(node)
        return self._done[node]

    def _number(self, value: n.Rational) -> Any:
        if value.numerator.bit_length() + value.denominator.bit_length() > 4000:
            return self.z3.FreshReal(ctx=self.context)
        return self.z3.RealVal(str(value), self.context)

    def _variable(self, *, integer: bool) -> Any:
        return self.z3.ToReal(self.z3.FreshInt(ctx=self.context)) if integer else self.z3.FreshReal(ctx=self.context)

    def _translate(self, node: Node) -> Any:
        z3, op = self.z3, node.op
        if op in ("var", "cell"):
            return self._variable(integer=node.integer)
        if op == "num":
            return self._number(node.data)
        if op == "exists":
            return self._exists(node)
        if not _is_plain(node):
            return self._opaque(node)
        xs, zero = [self.of(arg) for arg in node.args], self._number(0)
        match op:
            case "true" | "false":
                return z3.BoolVal(op == "true", self.context)
            case "and" | "or" | "not":
                return getattr(z3, op.title())(*xs)
            case "le" | "lt" | "eq" | "ne":
                return getattr(xs[0], f"__{op}__")(xs[1])
            case "null":
                return xs[0] <= zero
            case "add":
                return z3.Sum(
                    self._number(node.data[0]), *(self._number(c) * x for x, c in zip(xs, node.data[1], strict=True))
                )
            case "mul":
                return z3.Product(*xs)
            case "pow":
                power = reduce(lambda a, b: a * b, xs[:1] * abs(node.args[1].data))
                return power if node.args[1].data > 0 else z3.If(xs[0] == zero, zero, 1 / power)
            case "abs":
                return z3.If(xs[0] >= zero, xs[0], -xs[0])
            case "max":
                return reduce(lambda a, b: z3.If(a >= b, a, b), xs)
            case "ite":
                return z3.If(*xs)
            case "floor":
                return z3.ToReal(z3.ToInt(xs[0]))
        root = self._variable(integer=False)
        self.facts += [root >= zero, root * root == z3.If(xs[0] >= zero, xs[0], zero)]
        return root

    def _exists(self, node: Node) -> Any:
        """A quantifier stays one if its variables meet nothing that needs a new variable."""
        z3, mask = self.z3, n.mask_of(node.bound)
        parts = list(walk(node.args[0], within=mask))
        if any(part.op == "sqrt" or part.integer or not _is_plain(part) for part in parts):
            return self._opaque(node)
        outer = {part: self._done.pop(part) for part in parts if part in self._done}
        result = z3.Exists([self.of(x) for x in node.bound], self.of(node.args[0]))
        for part in (*parts, *node.bound):
            self._done.pop(part, None)
        self._done.update(outer)
        return result

    def _opaque(self, node: Node) -> Any:
        z3 = self.z3
        if node.op in n.PROPOSITIONS:
            known = None if node.mask else self.evaluation.truth(node)
            return z3.FreshBool(ctx=self.context) if known is None else z3.BoolVal(known, self.context)
        x = self._variable(integer=False)
        if node.sign:
            self.facts.append(x > 0 if node.sign == n.POSITIVE else x >= 0)
        if node.op in ("exp", "log"):
            # Both lie on one side of their tangent at the point where they are exactly known, and increase.
            small, large = (self.of(node.args[0]), x) if node.op == "exp" else (x, self.of(node.args[0]))
            graph = z3.And(large >= 1 + small, (small < 0) == (large < 1), (small > 0) == (large > 1))
            self.facts.append(z3.Implies(large > 0, graph))
        if not node.mask:
            value = self.evaluation.number(node)
            for end, above in ((value.lo, True), (value.hi, False)):
                try:
                    self.facts.append(x >= self._number(fraction(end)) if above else x <= self._number(fraction(end)))
                except Unsure:
                    continue
        return x
