"""Limits at infinity of elementary functions, by dominant terms.

Each sum under a root, a logarithm or a fraction bar is divided by its dominant term, so that what is
left converges. A product of the *scales* x, log x and exp(u) is the exponential of a sum, whose
dominant term decides. Which term dominates is guessed from values far out, and then proved.
"""

from __future__ import annotations

from dataclasses import dataclass

from derive.kernel import Fact, discharge, generalize, normal, polynomial, same
from derive.prover.engine.algebra import tidy
from derive.prover.engine.library import infer, instance
from derive.terms.build import ONE, ZERO, add, max_, mul
from derive.terms.functions import exp, log
from derive.terms.term import Like, Op, Term, Var, abstract, as_term, rebuild
from derive.theory.functions import PRIMITIVES

from .canonical import equal, simplify
from .region import Region
from .sampling import Point
from .scalars import letters, monomials, nodes

_FAR = 2**64


@dataclass(frozen=True, slots=True)
class Limit:
    term: Term
    value: Term
    fact: Fact


class Tail:
    """The values of x from `start` on. What is proved here does not mention x."""

    def __init__(self, region: Region, start: Like = 3) -> None:
        self.x: Var = region.fresh()
        self.region, self.start = region, max_(start, 3)
        self.inner = region.supposing(self.x >= self.start)
        self._point = next(region.points, Point(0)).moved(self.x, _FAR)

    def curve(self, term: Term) -> Term:
        return abstract(self.x, term)

    def limit(self, term: Term) -> Limit | None:
        if any(self.x in letter.free and letter != self.x for letter in letters(term)):
            return None
        return self._as(term, self._sum(self._regular(simplify(self.inner, term).prop.args[1])))

    def _onwards(self, fact: Fact) -> Fact:
        return generalize(self.x, discharge(self.x >= self.start, fact))

    def _as(self, term: Term, found: Limit | None) -> Limit | None:
        if not found or same(term, found.term):
            return found
        if not (agree := equal(self.inner, term, found.term)):
            return None
        lemma = instance("limit_congruence", self.curve(term), self.curve(found.term), found.value, self.start)
        return Limit(term, found.value, infer(lemma, found.fact, self._onwards(agree)))

    def _live(self, term: Term) -> bool:
        return self.x in nodes(term)

    def _is_scale(self, atom: Term) -> bool:
        if atom.op == "exp":
            return self._dominant(atom.args[0]) != ONE
        return atom == self.x or (atom.op in ("div", "sqrt", "log") and self._is_scale(atom.args[-1]))

    def _scales(self, monomial: Term) -> list[Term]:
        return [
            atom for _, factors in polynomial(monomial) for atom in factors if self._live(atom) and self._is_scale(atom)
        ]

    def _logarithm(self, scale: Term) -> Term:
        if scale.op in ("div", "sqrt"):
            return self._logarithm(scale.args[-1]) / (-1 if scale.op == "div" else 2)
        return scale.args[0] if scale.op == "exp" else log(scale)

    def _exponent(self, scales: Term) -> Term:
        return normal(add(*map(self._logarithm, self._scales(scales))))

    def _dominant(self, term: Term, floor: bool = True) -> Term:
        """The largest product of scales in a sum. With `floor`, 1 if none of them grows."""
        found = [*([ONE] if floor else []), *(normal(mul(*self._scales(part))) for part in monomials(term))]
        return max(found, key=lambda scales: float(self._point.value(self._exponent(scales))), default=ONE)

    def _regular(self, term: Term) -> Term:
        if not self._live(term) or term == self.x:
            return term
        args = [self._regular(arg) for arg in term.args]
        if term.op in ("div", "sqrt", "log") and len(polynomial(args[-1])) > 1:
            scales = self._dominant(args[-1], floor=False)
            rest, exponent = tidy(args[-1] / scales), self._exponent(scales)
            if scales != ONE:
                changed = {"div": (ONE / scales) * (ONE / rest), "log": exponent + log(rest)}
                return normal(changed.get(term.op, exp(exponent / 2) * Op("sqrt", (rest,))))
        return normal(rebuild(term, args))

    def _constant(self, term: Term) -> Limit:
        return Limit(term, term, instance("limit_constant", term))

    def _joined(self, op: str, parts: list[Limit | None]) -> Limit | None:
        whole, *others = parts
        for part in others:
            if not (whole and part):
                return None
            lemma = instance(f"limit_{op}", self.curve(whole.term), self.curve(part.term), whole.value, part.value)
            value = normal(Op(op, (whole.value, part.value)))
            whole = Limit(Op(op, (whole.term, part.term)), value, infer(lemma, whole.fact, part.fact))
        return whole

    def _sum(self, term: Term) -> Limit | None:
        if not self._live(term):
            return self._constant(term)
        self.region.work.spend()
        groups: dict[tuple[Term, ...], list[Term]] = {}
        for number, factors in polynomial(term):
            constant = number * mul(*(atom for atom in factors if not self._live(atom)))
            groups.setdefault(tuple(filter(self._live, factors)), []).append(constant)
        return self._joined("add", [self._product(add(*constants), live) for live, constants in groups.items()])

    def _product(self, constant: Term, factors: tuple[Term, ...]) -> Limit | None:
        if waves := [atom for atom in factors if atom.op in ("sin", "cos")]:
            rest = self._product(constant, tuple(atom for atom in factors if atom not in waves))
            whole = mul(constant, *factors)
            small = rest and same(rest.value, ZERO) and self.inner.ask(abs(whole) <= abs(rest.term))
            if not (rest and small):
                return None
            lemma = instance("limit_squeeze", self.curve(whole), self.curve(rest.term), 0, self.start)
            return Limit(whole, ZERO, infer(lemma, rest.fact, self._onwards(small)))
        scales = [atom for atom in factors if self._is_scale(atom)]
        settled = [self._continuous(atom) for atom in factors if atom not in scales]
        decayed = [self._as(mul(*scales), self._of_scales(normal(mul(*scales))))] if scales else []
        return self._joined("mul", [self._constant(constant), *settled, *decayed])

    def _continuous(self, atom: Term) -> Limit | None:
        if atom.op in PRIMITIVES and (end := PRIMITIVES[atom.op].limit) is not None:
            lemma = instance("limit_composed", self.curve(atom.args[0]), lambda y: Op(atom.op, (y,)), end)
            growing = self._growth(atom.args[0])
            return growing and Limit(atom, as_term(end), infer(lemma, growing, instance(f"{atom.op}_limit")))
        inner = self._sum(atom.args[-1]) if atom.op in ("div", "exp", "log", "sqrt") else None
        if not inner:
            return None
        lemma = instance(f"limit_{'reciprocal' if atom.op == 'div' else atom.op}", self.curve(inner.term), inner.value)
        inside = self.region.holds(lemma.prop.args[1].args[0])
        term, value = (rebuild(atom, [*atom.args[:-1], arg]) for arg in (inner.term, inner.value))
        return inside and Limit(term, value, infer(lemma, inner.fact, inside))

    def _of_scales(self, scales: Term) -> Limit | None:
        for base in (self.x, log(self.x), log(log(self.x))):
            for name, term in (("decay_reciprocal", ONE / base), ("decay_log", log(base) / base)):
                if same(scales, term) and (growing := self._growth(base)):
                    return Limit(term, ZERO, infer(instance(name, self.curve(base)), growing))
        exponent = self._exponent(scales)
        if self._dominant(exponent) == ONE:
            return self._continuous(exp(exponent))
        growing = self._growth(-exponent)
        return growing and Limit(exp(exponent), ZERO, infer(instance("decay_exp", self.curve(-exponent)), growing))

    def _growth(self, term: Term) -> Fact | None:
        """That it tends to infinity."""
        self.region.work.spend()
        if (term := normal(term)) == self.x:
            return instance("growth_identity")
        if (scales := self._dominant(term)) == ONE:
            return None
        if scales == term:
            op, inner = ("log", term.args[0]) if term.op == "log" else ("exp", self._exponent(term))
            growing, like = self._growth(inner), log(inner) if op == "log" else exp(inner)
            fact = growing and infer(instance(f"growth_{op}", self.curve(inner)), growing)
        else:
            rest = self._sum(normal(tidy(term / scales)))
            if not (rest and (sign := self.region.holds(rest.value > 0)) and (growing := self._growth(scales))):
                return None
            lemma = instance("growth_scaled", self.curve(scales), self.curve(rest.term), rest.value)
            fact, like = infer(lemma, growing, rest.fact, sign), scales * rest.term
        if not fact or same(term, like):
            return fact
        agree = equal(self.inner, term, like)
        lemma = instance("growth_congruence", self.curve(term), self.curve(like), self.start)
        return agree and infer(lemma, fact, self._onwards(agree))
