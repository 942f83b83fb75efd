"""The rules of inference, applied at random and mostly amiss. Whatever the kernel accepts must hold in small models.

Quantifiers range over a sort variable or the truth values, so the models decide them exactly.
"""

import random
from collections import Counter
from contextlib import suppress
from functools import cache

from small_models import Model

from derive import kernel
from derive.terms.build import eq, forall, implies
from derive.terms.definitions import exists_
from derive.terms.operators import A
from derive.terms.sorts import PROP, Fun, SortError, fun
from derive.terms.term import Var, abstract, subterms

u, v, g = Var("u", A), Var("v", A), Var("g", Fun(A, A))
p, r, q = Var("p", Fun(A, PROP)), Var("r", fun(A, A, PROP)), Var("q", PROP)
MODELS = [Model(seed) for seed in range(24)]


class Derivation:
    """Each method is named after a rule, and makes up its arguments."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.facts = [kernel.assume(self.prop()) for _ in range(3)]

    def pick(self, *options):
        return self.rng.choice(options)

    def fact(self):
        return self.pick(*self.facts[-5:])

    def letter(self):
        return self.pick(u, v)

    def point(self):
        return self.pick(u, u, v, v, g(u))

    def prop(self):
        x, y = self.point(), self.point()
        atom = self.pick(p(x), ~p(x), r(x, y), ~eq(x, y), q)
        return self.pick(atom, atom, atom & p(y), atom | q, exists_(self.letter(), atom), forall(self.letter(), atom))

    def assume(self):
        return kernel.assume(self.prop())

    def restate(self):
        fact = self.fact()
        return kernel.restate(fact, self.pick(~~fact.prop, fact.prop & fact.prop, self.prop()))

    def discharge(self):
        fact = self.fact()
        return kernel.discharge(self.pick(self.prop(), *fact.hyps), fact)

    def modus_ponens(self):
        fact, other = self.fact(), self.prop()
        guesses = [kernel.assume(each) for each in (implies(fact.prop, other), fact.prop | other)]
        return kernel.modus_ponens(self.pick(self.fact(), *guesses), self.pick(fact, fact, self.fact()))

    def conjoin(self):
        return kernel.conjoin(self.fact(), self.fact())

    def separate(self):
        return self.pick(*kernel.separate(self.fact()))

    def generalize(self):
        return kernel.generalize(self.pick(u, v, q), self.fact())

    def specialize(self):
        return kernel.specialize(self.fact(), self.pick(self.point(), self.point(), self.prop()))

    def exhibit(self):
        fact, x = self.fact(), self.letter()
        claim = self.pick(exists_, exists_, forall)(x, self.pick(fact.prop, fact.prop, self.prop()))
        return kernel.exhibit(claim, self.pick(x, x, self.point()), fact)

    def choose(self):
        fact, x = self.fact(), self.letter()
        existence = kernel.assume(exists_(self.pick(x, self.letter()), self.pick(self.prop(), *fact.hyps)))
        return kernel.choose(existence, x, self.pick(fact, kernel.exhibit(exists_(x, fact.prop), x, fact)))

    def instantiate(self):
        values = self.pick({u: self.point()}, {u: v, v: u}, {q: self.prop()}, {p: abstract(u, self.prop())})
        return kernel.instantiate(self.fact(), values)

    def instantiate_spaces(self):
        return kernel.instantiate_spaces(self.fact(), {A: PROP})


RULES = [name for name in vars(Derivation) if name in kernel.__all__]


@cache
def truths(prop):
    return [bool(model(prop)) for model in MODELS]


def test_every_fact_holds_wherever_its_hypotheses_do():
    made = Counter()
    for seed in range(150):
        derivation = Derivation(seed)
        for rule in derivation.rng.choices(RULES, k=25):
            with suppress(kernel.KernelError, SortError):
                fact = getattr(derivation, rule)()
                cases = [holds for holds, *met in zip(*map(truths, (fact.prop, *fact.hyps)), strict=True) if all(met)]
                assert all(cases), (seed, rule, fact)
                made[rule] += bool(cases)
                derivation.facts += [fact] if len(list(subterms(fact.prop))) < 16 else []
    assert min(made[rule] for rule in RULES) >= 10, made
