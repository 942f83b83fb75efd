"""A result as a later step may use it: generalised, or at other values of its variables.

A step is put to the prover before the results that it uses are proved. So an instance is first only stated, and is
derived by the kernel's rules afterwards. A wrong statement costs the proof, and cannot make one.

    >>> from derive.terms.sorts import REAL
    >>> x = Var("x", REAL)
    >>> generalised(x > 0, [x > 0], frozenset()).derived(assume(x > 0))
    |- forall((x => implies(gt(#0, 0), gt(#0, 0))))
    >>> generalised(x > 0, [], frozenset()).derived(assume(x > 0))
    Traceback (most recent call last):
    derive.kernel.fact.KernelError: the variable is not arbitrary
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from derive.authoring.outline import Instance
from derive.kernel import (
    Fact,
    arithmetic,
    assume,
    conjoin,
    discharge,
    generalize,
    instantiate,
    instantiate_spaces,
    modus_ponens,
    restate,
    separate,
)
from derive.terms import build
from derive.terms.instances import applied
from derive.terms.sorts import PROP, Sort, Space, replace_spaces
from derive.terms.term import Term, Var, strip_names, substitute, substitute_spaces, subterms


@dataclass(frozen=True, eq=False)
class Result:
    """`condition -> conclusion`, for all values of the variables that are not kept."""

    premises: tuple[Term, ...]  # the hypotheses of its source that went into the condition
    condition: Term
    conclusion: Term
    kept: frozenset[Var]
    values: Mapping[Var, Term] = field(default_factory=dict)
    spaces: Mapping[Space, Sort] = field(default_factory=dict)
    is_applied: bool = False

    @cached_property
    def _variables(self) -> list[Var]:
        body = build.implies(self.condition, self.conclusion)
        return [v for v in subterms(body) if isinstance(v, Var) and v not in self.kept]

    @cached_property
    def statement(self) -> Term:
        closed = build.forall(self._variables, build.implies(self.condition, self.conclusion))
        return applied(closed) if self.is_applied else closed

    def derived(self, source: Fact) -> Fact:
        """The statement, from the fact of the step or the theorem."""
        fact = discharged(self.premises, source)
        return self.concluded(instantiate(instantiate_spaces(fact, self.spaces) if self.spaces else fact, self.values))

    def concluded(self, implication: Fact) -> Fact:
        """The statement, from an implication that is already at the values."""
        fact, known = implication, parts(assume(self.condition))
        for _ in self.premises:
            fact = modus_ponens(fact, _assembled(fact.prop.args[0], known))
        fact = discharged([self.condition] * (self.condition != build.TRUE), restate(fact, self.conclusion))
        fact = for_all(self._variables, fact)
        return modus_ponens(instantiate(_MARKING, {_P: fact.prop}), fact) if self.is_applied else fact


# Proved once of a variable, since `restate` would work out the normal form of each statement.
_P = Var("p", PROP)
_MARKING = discharge(_P, restate(assume(_P), applied(_P)))


def generalised(claim: Term, premises: Iterable[Term], kept: frozenset[Var]) -> Result:
    return Result(premises := tuple(premises), build.conj(*premises), claim, kept)


def instantiated(instance: Instance, premises: Sequence[Term], conclusion: Term, kept: frozenset[Var]) -> Result:
    spaces = dict(instance.spaces)
    values = {Var(v.name, replace_spaces(v.sort, spaces)): value for v, value in instance.values}

    def at_values(term: Term) -> Term:
        return strip_names(substitute(substitute_spaces(term, spaces) if spaces else term, values))

    guards = [guard for guard in instance.guards if not guard.free <= kept]
    owed = [part for premise in [*guards, *map(at_values, premises)] for part in build.conjuncts(premise)]
    # With no premise the implication is still written, so that the conclusion's own quantifiers stay closed.
    condition = build.conj(*dict.fromkeys(owed)) if owed else ~build.FALSE
    return Result(tuple(premises), condition, at_values(conclusion), kept, values, spaces, is_applied=True)


def in_general(premises: Sequence[Term], conclusion: Term) -> Result:
    """A theorem, for all values of all its variables."""
    return instantiated(Instance(None), premises, conclusion, frozenset())


def discharged(premises: Sequence[Term], fact: Fact) -> Fact:
    for premise in reversed(premises):
        fact = discharge(premise, fact)
    return fact


def for_all(variables: Sequence[Var], fact: Fact) -> Fact:
    for variable in reversed(variables):
        fact = generalize(variable, fact)
    return fact


def cut(fact: Fact, lemmas: Iterable[Fact]) -> Fact:
    """The fact without those of its hypotheses that the lemmas prove."""
    proved = {lemma.prop: lemma for lemma in lemmas if lemma.prop in fact.hyps}
    fact = discharged(list(proved), fact)
    for lemma in proved.values():
        fact = modus_ponens(fact, lemma)
    return fact


def parts(*facts: Fact) -> dict[Term, Fact]:
    """The facts and their conjuncts, by proposition."""
    conjuncts = [part for fact in facts if fact.prop.op == "and" for part in separate(fact)]
    return (parts(*conjuncts) if conjuncts else {}) | {fact.prop: fact for fact in facts}


def _assembled(premise: Term, known: Mapping[Term, Fact]) -> Fact:
    """What is not known stays a hypothesis."""
    if premise in known:
        return known[premise]
    if premise.op == "and":
        return conjoin(*(_assembled(part, known) for part in premise.args))
    if (bare := strip_names(premise)) != premise:
        return _assembled(bare, known)
    return (arithmetic(premise) if premise == build.TRUE else None) or assume(premise)
