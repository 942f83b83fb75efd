"""Random terms against the semantics of `small_models`. Each test also counts the cases that could have failed."""

import os
import pickle
from contextlib import suppress

import random_terms as letters
from random_terms import Terms
from small_models import Model, OutOfReach, counterexample, equal

from derive.kernel import arithmetic, assume, calculate, compare_coefficients, enclosure, normal
from derive.kernel.index import read_term, write_term
from derive.terms.build import TRUE, conjuncts, eq, implies
from derive.terms.sorts import INT, VECTOR, fits
from derive.terms.term import Num, abstract, strip_names, substitute, variable_for

# KERNEL_TRIALS=20 runs twenty times as many.
SCALE = int(os.environ.get("KERNEL_TRIALS", "1"))


def test_the_normal_form_keeps_values_and_sorts():
    compared = 0
    for seed in range(700 * SCALE):
        terms = Terms(seed)
        term = terms.real(3) if seed % 4 else terms.prop(3)
        form = normal(term)
        assert fits(form.sort, term.sort) and form.free <= term.free and not form.loose, term
        for model in map(Model, range(seed, seed + 4)):
            with suppress(OutOfReach):
                assert equal(model(term), model(form)), (seed, term, form)
                compared += form != term
    assert compared > 2000 * SCALE


def test_substitution_never_captures():
    x, i, a = letters.x, letters.i, letters.a
    for seed in range(300 * SCALE):
        terms, model = Terms(seed), Model(seed)
        term = terms.real(3)
        values = {x: terms.real(1), i: terms.integer(1), a: terms.vector(1)}
        with suppress(OutOfReach):
            meant = Model(seed, {variable: model(value) for variable, value in values.items()})
            assert equal(model(substitute(term, values)), meant(term)), (seed, term, values)
        assert abstract(x, term)(values[x]) == substitute(term, {x: values[x]})
        assert abstract(i, term)(i) == term


def test_terms_survive_storage():
    for seed in range(100):
        term = Terms(seed).prop(3)
        assert pickle.loads(pickle.dumps(term)) == term
        assert read_term(write_term(term)) == strip_names(term)


def test_arithmetic_gives_only_true_facts():
    """The fact must hold under its own hypotheses, which are only those of z3's core."""
    by_solver = 0
    for seed in range(300 * SCALE):
        terms = Terms(seed)
        givens = [terms.prop(terms.pick(0, 1, 1, 2)) for _ in range(6)]
        goal = terms.prop(terms.pick(1, 2))
        if fact := arithmetic(goal, [assume(given) for given in givens], effort=seed % 2):
            assert fact.prop == goal and fact.hyps <= set(givens)
            assert counterexample(implies(*fact.hyps, goal), 25) is None, (seed, fact)
            by_solver += len(fact.hyps) > 1
    assert by_solver > 15 * SCALE


def _opened(prop):
    while prop.op == "forall":
        prop = prop.args[0](variable_for(prop.args[0]))
    return prop


def test_sums_whose_coefficients_agree_are_equal():
    agreed = unequal = 0
    for seed in range(200 * SCALE):
        left, right = Terms(seed).sums()
        fact, model = compare_coefficients(left, right), Model(seed)
        if fact is None:
            continue
        premise, conclusion = fact.prop.args if fact.prop.op == "implies" else (TRUE, fact.prop)
        assert conclusion == eq(left, right) and not fact.hyps
        sizes = {size: Num(model(size)) for size in (letters.m, letters.n)}
        unequal += not model(conclusion)
        if all(arithmetic(_opened(part), effort=0) for part in conjuncts(substitute(premise, sizes))):
            assert model(conclusion), (seed, left, right)
            agreed += normal(substitute(conclusion, sizes)) != TRUE
    assert agreed > 20 * SCALE and unequal > 20 * SCALE


def test_the_numeric_oracle_agrees_with_junk_values():
    answered = 0
    for seed in range(300 * SCALE):
        terms, model = Terms(seed), Model(seed)
        term, prop = terms.real(2), terms.prop(3)
        values = {v: Num(model(v)) for v in term.free | prop.free if v.sort == INT or v == letters.y}
        values |= {v: abstract(letters.i, letters.i - 1) for v in term.free | prop.free if v.sort == VECTOR}
        low = model(letters.x) - terms.pick(0, 0, 1)
        box = enclosure(substitute(term, values), {letters.x: (low, low + terms.pick(0, 1, 2))})
        closed = substitute(prop, values | {letters.x: Num(low)})
        for fact in filter(None, (box, calculate(closed), calculate(~closed))):
            assert counterexample(fact.prop, 6) is None, (seed, fact)
            answered += 1
    assert answered > 150 * SCALE
