import pytest
import sympy

import derive
from derive import DeriveError, Eq, Theorem, exp, function, reals
from derive.authoring.loading import load
from derive.catalogue import bundled
from derive.prover import RULES
from derive.symbolic.convert import Converter
from derive.symbolic.express import express
from derive.terms.printing import text


def test_the_bundled_statements_and_steps_come_back_as_they_were():
    theorems = [theorem for name in bundled() for document in load(name) for theorem in document.theorems]
    for theorem in theorems:
        steps = [link.claim for passage in theorem.outline().passages for link in passage.links]
        for claim in [theorem.statement, *steps]:
            assert text(theorem.vocabulary.claim(express(claim, theorem.vocabulary))) == text(claim)


def test_derivatives():
    x, f = reals("x"), function("f")
    assert derive.prove(Eq(sympy.Derivative(x**3, x, 2), 6 * x)).verdict == "proved"
    assert derive.prove(Eq(sympy.Derivative(exp(2 * x), x), exp(2 * x)), repair=False).verdict == "refuted"
    words = Converter()
    slope = words.shaped(sympy.Subs(sympy.Derivative(f(x), x), x, 0)).term
    assert (slope.op, text(slope.args[1])) == ("deriv", "0")
    assert words.shaped(express(slope, words)).term == slope
    with pytest.raises(DeriveError, match="real symbol"):
        words.shaped(sympy.Derivative(f(x), (x, derive.integers("n"))))


def test_every_rule_can_be_named_by_its_key():
    x = reals("x")
    theorem = Theorem("T", shows=x <= x)
    for key in RULES:
        theorem.step(x <= x, by=key)
    assert [passage.links[0].by for passage in theorem.outline().passages] == list(RULES)
    with pytest.raises(DeriveError, match=r"the keys are .*chernoff"):
        theorem.step(x <= x, by="chernof")
