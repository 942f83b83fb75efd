"""The concentration inequalities as a user meets them: applied to other variables, and with spoiled constants."""

import pytest

from derive import (
    E,
    Pr,
    Sum,
    Theorem,
    between,
    check,
    distribution,
    exp,
    function,
    indices,
    integers,
    library,
    point,
    positives,
    replaced,
    sample,
    sequence,
)
from derive.checker.theorems.context import with_domains
from derive.refuter import refute

n, t = integers("n", min=1), positives("t")
i, z = indices("i", 1, n), point("z")


def verdict(theorem):
    [report] = check(theorem, jobs=1, timeout=600).files[0].theorems
    return report.verdict, list(report.assumes)


def test_hoeffding_applies_to_numbers_with_their_own_laws_and_ranges():
    D, b = distribution("D", count=n), sequence("b", count=n)
    X, V = sample("X", D, count=n), Sum(b[i] ** 2, i)
    theorem = Theorem(
        "Amounts",
        given=[between(0, X[i], b[i]), V > 0],
        shows=Pr(Sum(X[i] - E(z, z, D[i]), i) >= t) <= exp(-2 * t**2 / V),
    )
    assert verdict(theorem.qed(using=library("hoeffding").at(X=lambda i, x: x, a=0))) == ("proved", [])


def test_mcdiarmid_gives_the_lower_tail_of_a_stable_statistic():
    P = distribution("P")
    S = sample("S", P, count=n)
    f, s = function("f", S), point("s", S)
    stable = abs(f(replaced(s, i, z)) - f(s)) <= 1 / n
    theorem = Theorem("Stable", given=stable, shows=Pr(E(f(S)) - f(S) >= t) <= exp(-2 * n * t**2))
    negated = library("mcdiarmid").at(D=lambda i: P, c=1 / n, f=lambda s: -f(s))
    assert verdict(theorem.qed(using=negated)) == ("proved", [])


@pytest.mark.parametrize(
    "name", ["markov", "chebyshev", "chernoff", "union-bound", "hoeffding-lemma", "hoeffding", "bernstein", "mcdiarmid"]
)
def test_nine_tenths_of_a_bound_is_refuted(name):
    theorem = library(name)
    left, right = theorem.statement.args
    assert refute(left <= 9 * right / 10, with_domains(theorem.givens)) is not None
