"""Samples whose coordinates have different laws, functions of a sample, and "there is"."""

import pytest

from derive import (
    DeriveError,
    E,
    Pr,
    Theorem,
    between,
    distribution,
    event,
    function,
    indices,
    integers,
    integrable,
    point,
    reals,
    replaced,
    sample,
    sequence,
    space,
    subset,
    there_is,
)
from derive.refuter import refute
from derive.symbolic.convert import Converter
from derive.symbolic.express import express
from derive.terms.printing import text

Z, n = space("Z"), integers("n", min=1)
i, z, c = indices("i", 1, n), point("z", Z), sequence("c", count=n)
D = distribution("D", Z, count=n)
S, T = sample("S", D, count=n), sample("T", D, count=n - 1)
f, g, s = function("f", S), function("g", Z), point("s", S)


def hypotheses(given):
    return [text(each) for each in Theorem("A bound", given=given, shows=E(f(S)) <= 1).givens]


def test_each_law_is_a_distribution_and_each_coordinate_has_its_own():
    assert hypotheses(between(0, g(S[i]), c[i]))[1:] == [
        "D_i is a distribution for all 1 ≤ i ≤ n",
        "0 ≤ g(S) ≤ c_i for D_i-almost all S for all 1 ≤ i ≤ n",
    ]


def test_a_hypothesis_about_a_replaced_coordinate_is_about_every_sample_index_and_point():
    given = Theorem("A bound", given=f(replaced(s, i, z)) - f(s) <= c[i], shows=E(f(S)) <= 1).givens[-1]
    assert sorted(variable.name for variable in given.free) == ["c", "f", "n"]


@pytest.mark.parametrize(
    "formula",
    [
        E(f(replaced(S, i, z)), z, D[i]),
        E(E(f(replaced(T, n, z)), z, D[n])),
        Pr(there_is(i, g(S[i]) > 0)),
        there_is(z, g(z) > 0, g(z) < 1),
        integrable(f(S) ** 2),
        Pr(event("A", Z, count=n)[1](S[1])),
    ],
)
def test_formulas_come_back_as_they_were(formula):
    words = Converter()
    term = words.shaped(formula).term
    assert words.shaped(express(term, words)).term == term


def test_there_is_keeps_the_range_of_its_index():
    assert text(Converter().claim(there_is(i, c[i] > 0))) == "∃ i ∈ {1, …, n} : c_i > 0"


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: f(T), "belongs here"),
        (lambda: f(replaced(T, i, z)), "belongs here"),
        (lambda: f(replaced(S, i, 1)), "a point of Z belongs here"),
        (lambda: f(replaced(S, 0, z)), "subscripts from 1"),
        (lambda: replaced(z, i, z), "a sample or a sequence belongs here"),
        (lambda: integrable(f(S) + g(T[1])), "several random symbols"),
        (lambda: sample("U", c, count=n), "a sequence of distributions belongs here"),
        (lambda: distribution("P", Z, count=n, depends_on=S), "not both"),
    ],
)
def test_parts_that_do_not_fit_are_refused(write, message):
    with pytest.raises(DeriveError, match=message):
        Converter().shaped(write())


def test_a_set_in_a_counterexample_is_shown_as_a_condition():
    x, K = reals("x"), subset("K")
    theorem = Theorem("Upwards", given=K(x), shows=K(x + 1))
    shown = {each.name.text: each.value.text for each in refute(theorem.statement, theorem.givens).values}
    assert shown["K(x)"].endswith("> 0)")
