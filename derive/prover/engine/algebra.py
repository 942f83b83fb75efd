"""Rearranging terms to guess the next one. Unlike the normal form, it keeps subterms as they were written."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from derive.kernel import normal, polynomial
from derive.kernel.polynomial import Polynomial
from derive.terms.build import ONE, ZERO, add, mul
from derive.terms.definitions import dot, unfold
from derive.terms.sorts import INT
from derive.terms.term import Num, Term

from .syntax import plain


@dataclass(frozen=True, slots=True)
class Part:
    coefficient: Term
    factors: tuple[Term, ...]

    @property
    def core(self) -> Term:
        return plain(mul(*self.factors))

    @property
    def term(self) -> Term:
        return times(self.coefficient, self.core)


def times(left: Term, right: Term) -> Term:
    if isinstance(left, Num) and isinstance(right, Num):
        return Num(left.value * right.value)
    return right if left == ONE else left if right == ONE else left * right


def total(terms: Iterable[Term]) -> Term:
    return plain(add(*terms))


def small_power(term: Term) -> int | None:
    """The exponent of a power that is a short product."""
    exponent = term.args[1] if term.op == "pow" else None
    fits = isinstance(exponent, Num) and exponent.sort == INT and 0 <= exponent.value <= 8
    return int(exponent.value) if fits and isinstance(exponent, Num) else None


def expand(term: Term, live: Callable[[Term], object], *, deep: bool = False) -> list[Part]:
    """A sum of products of live factors, with like parts collected. `deep` opens powers and inner products."""
    collected: dict[Term, Part] = {}
    for part in _expanded(term, live, deep):
        key = normal(part.core)
        if key in collected:
            part = Part(tidy(collected[key].coefficient + part.coefficient), part.factors)
        collected[key] = part
    return [part for part in collected.values() if polynomial(part.coefficient)]


def _product(left: list[Part], right: list[Part]) -> list[Part]:
    return [Part(times(a.coefficient, b.coefficient), a.factors + b.factors) for a in left for b in right]


def _expanded(term: Term, live: Callable[[Term], object], deep: bool) -> list[Part]:
    def inner(part: Term) -> list[Part]:
        return _expanded(part, live, deep)

    op, args = term.op, term.args
    if not live(term):
        return [Part(term, ())]
    if op == "add":
        return [part for arg in args for part in inner(arg)]
    if op in ("sub", "neg"):
        return [*(inner(args[0]) if op == "sub" else []), *_product([Part(Num(-1), ())], inner(args[-1]))]
    if op == "mul":
        return reduce(_product, map(inner, args))
    if op == "div" and not live(args[1]):
        return [Part(part.coefficient / args[1], part.factors) for part in inner(args[0])]
    if op == "div" and args[0] != ONE:
        return _product(inner(args[0]), [Part(ONE, (ONE / args[1],))])
    if deep and op == "dot":
        return [Part(ONE, (plain(unfold(term)),))]
    if deep and (power := small_power(term)) is not None:
        base = args[0]
        if base.op == "norm" and power % 2 == 0:
            base, power = dot(*base.args, base.args[1]), power // 2
        return reduce(_product, [inner(base)] * power, [Part(ONE, ())])
    return [Part(ONE, (term,))]


def tidy(term: Term) -> Term:
    """Expand and cancel, as if no divisor were 0."""
    atoms: dict[Term, Term] = {}

    def cancel(value: Polynomial) -> Polynomial:
        parts = []
        for number, found in value:
            for inverse in [atom for atom in found if atom.op == "div"]:
                if inverse.args[1] in found:
                    found.remove(inverse)
                    found.remove(inverse.args[1])
            parts.append(Polynomial.of(number, *found))
        return Polynomial.total(parts)

    def reciprocal(divisor: Term) -> Polynomial:
        if divisor.op == "mul":
            return reduce(Polynomial.__mul__, map(reciprocal, divisor.args))
        if len(value := walk(divisor)) != 1:
            return Polynomial.of(1, ONE / plain(value.term()))
        ((number, found),) = value
        inverses = [walk(atom.args[1]) if atom.op == "div" else Polynomial.of(1, ONE / atom) for atom in found]
        return reduce(Polynomial.__mul__, inverses, Polynomial.of(1 / Num(number).value))

    def walk(node: Term) -> Polynomial:
        op, args = node.op, node.args
        if isinstance(node, Num):
            return Polynomial.of(node.value)
        if op == "add":
            return Polynomial.total(map(walk, args))
        if op in ("sub", "neg"):
            return walk(args[0] if op == "sub" else ZERO) - walk(args[-1])
        if op == "mul":
            return cancel(reduce(Polynomial.__mul__, map(walk, args)))
        if op == "div":
            return cancel(walk(args[0]) * reciprocal(args[1]))
        if (power := small_power(node)) is not None and args[0].op != "norm":
            return cancel(reduce(Polynomial.__mul__, [walk(args[0])] * power, Polynomial.of(1)))
        return Polynomial.of(1, atoms.setdefault(normal(node), node))

    return plain(walk(term).term())
