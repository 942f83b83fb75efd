"""Transitivity and induction, derived by the kernel's rules. A mistake here raises `KernelError`.

The little arithmetic that they need comes from a worker, through `follows`: z3's limits are global, so it is kept out
of the caller's process.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor

from derive.authoring.outline import Instance, compose
from derive.errors import DeriveError
from derive.kernel import (
    AXIOMS,
    Fact,
    arithmetic,
    assume,
    axiom,
    discharge,
    generalize,
    instantiate,
    modus_ponens,
    specialize,
)
from derive.terms import build
from derive.terms.sorts import INT, PROP, widen
from derive.terms.term import Num, Op, Term, Var, abstract, fresh, lam, rebuild, subterms

from ..decide.instances import cut, discharged, for_all, parts

Follows = Callable[..., Fact]  # a goal, from the facts after it


def chained(follows: Follows, first: Fact, second: Fact) -> Fact:
    """From a ≤ b and b < c, a < c. It is proved of variables, so that one proof serves every chain."""
    sides = [side for fact in (first, second) for side in fact.prop.args[-2:]]
    terms = dict.fromkeys([*first.prop.args, *second.prop.args])
    letters = {t: Var(f"x_{k}", widen(t.sort) if t in sides else t.sort) for k, t in enumerate(terms)}
    links = [rebuild(fact.prop, [letters[arg] for arg in fact.prop.args]) for fact in (first, second)]
    law = discharged(links, follows(compose(links), *map(assume, links)))
    return modus_ponens(modus_ponens(instantiate(law, {x: t for t, x in letters.items()}), first), second)


def descent(instances: Sequence[Instance], givens: Sequence[Term]) -> tuple[Var, Term]:
    """The integer that is smaller in every use of a theorem by itself, and the hypothesis that bounds it below."""
    for bound in (part for given in givens for part in build.conjuncts(given) if part.op in ("ge", "gt", "le", "lt")):
        n, least = bound.args if bound.op in ("ge", "gt") else reversed(bound.args)
        if isinstance(n, Var) and n.sort == INT and isinstance(least, Num) and all(_lowers(i, n) for i in instances):
            return n, bound
    raise DeriveError(
        "circular reasoning: a theorem may use itself only as an induction hypothesis, as in .at(n=n - 1), "
        "with the same spaces, and always lowering the same integer, which has a least value"
    )


def _lowers(instance: Instance, n: Var) -> bool:
    value = dict(instance.values).get(n, n)
    step = value.args[1] if value.op == "sub" and value.args[0] == n else None
    return not instance.spaces and isinstance(step, Num) and step.value >= 1


@dataclass(frozen=True)
class Induction:
    """Strong induction on `n`, for all values of the other variables, from the kernel's axiom of simple induction."""

    follows: Follows
    premises: tuple[Term, ...]
    statement: Term
    n: Var
    bound: Term

    @cached_property
    def _body(self) -> Term:
        body = self.statement
        for premise in reversed(self.premises):
            body = Op("implies", (premise, body))
        return body

    @cached_property
    def _others(self) -> list[Var]:
        return [v for v in subterms(self._body) if isinstance(v, Var) and v != self.n]

    def _below(self, limit: Term) -> Term:
        """That the theorem holds at every integer below the limit."""
        theorem = abstract(self.n, build.forall(self._others, self._body))
        return build.every("m", INT, lambda m: build.implies(m < limit, theorem(m)))

    @cached_property
    def hypothesis(self) -> Term:
        return self._below(self.n)

    def at(self, values: Mapping[Var, Term]) -> Fact:
        """That the premises imply the statement at these values, from the induction hypothesis."""
        smaller = values.get(self.n, self.n)
        fact = modus_ponens(specialize(assume(self.hypothesis), smaller), self.follows(smaller < self.n))
        for variable in self._others:
            fact = specialize(fact, values.get(variable, variable))
        return fact

    def closed(self, fact: Fact) -> Fact:
        """The fact of the statement, without the induction hypothesis."""
        follows, n, taken = self.follows, self.n, self._body.free
        k, m, p = fresh("k", INT, taken), fresh("m", INT, taken), fresh("p", PROP, taken)
        bound = parts(*map(assume, self.premises)).get(self.bound) or assume(self.bound)
        least = Num(floor(next(side.value for side in self.bound.args if isinstance(side, Num))))

        def theorem(statement: Fact) -> Fact:
            return for_all(self._others, discharged(self.premises, statement))

        # Below the least value the premises cannot hold.
        anything = arithmetic(p, [follows(build.FALSE, bound, assume(n < least))])
        assert anything is not None  # at once, without z3
        vacuous = theorem(instantiate(anything, {p: self.statement}))
        base = generalize(n, discharge(n < least, vacuous))
        # If it holds below k, and n < k + 1, then it holds below n, and so at n.
        at_m = modus_ponens(specialize(assume(self._below(k)), m), follows(m < k, assume(m < n), assume(n < k + 1)))
        at_n = cut(theorem(fact), [generalize(m, discharge(m < n, at_m))])
        step = discharged([least <= k, self._below(k)], generalize(n, discharge(n < k + 1, at_n)))

        values = zip(AXIOMS["induction"].parameters, (least, lam("k", INT, self._below)), strict=True)
        always = modus_ponens(modus_ponens(instantiate(axiom("induction"), dict(values)), base), generalize(k, step))
        return cut(fact, [modus_ponens(specialize(always, n), follows(least <= n, bound))])
