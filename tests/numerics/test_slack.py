import math
from fractions import Fraction
from itertools import product

import pytest

import derive
from derive import Bernoulli, E, Sum, Theorem, distribution, indices, integers, sample, sequence
from derive.errors import DeriveError
from derive.numerics.models import Model

COINS = {"N": 100, "D": "Bernoulli(1/2)", "delta": 0.05, "zeta": 1, "t": 0.1}
PAC = {"n": 4, "delta": 0.05, "D": [0.25, 0.75], "P": [0.5, 0.5], "ell": [[0, 1], [1, 0.5]], "h": 1, "t": 0.1}


def values(found, title):
    return [line.value.value for chain in found.chains if chain.title == title for line in chain.lines]


def test_a_hundred_coins_are_exact():
    tail = Fraction(sum(math.comb(100, k) for k in range(41)), 2**100)
    assert Fraction(values(derive.tightness("imbalance", COINS, digits=110), "step 1")[0]) == tail


def test_symmetry_changes_no_value(monkeypatch, in_process):
    model = {**PAC, "Q": [0.9, 0.1], "S": [1, 2, 2, 2]}
    merged = derive.tightness("pac-bayes", model, digits=20)
    monkeypatch.setattr(Model, "_arrays", lambda *_: None)
    assert merged == derive.tightness("pac-bayes", model, digits=20)
    assert [chain.title for chain in merged.chains] == ["step 1", "step 2", "steps 3-4", "step 5", "steps 6-10"]


def test_symmetry_is_used_beneath_another_expectation():
    first, exchanged, last = values(derive.tightness("pac-bayes", {**PAC, "n": 30}), "steps 3-4")
    assert first == exchanged and float(first) < float(last) == 30


@pytest.mark.parametrize("kind", ["weights", "index", "one coordinate"])
def test_coordinates_that_differ_are_not_merged(kind):
    n, D = integers("n", min=1), distribution("D")
    i, X, a = indices("i", 1, n), sample("X", D, count=n), sequence("a", count=n)
    body, value = {
        "weights": (Sum(a[i] * X[i], i), lambda x: x[0] + 5 * x[1] + x[2]),
        "index": (Sum(i * X[i], i), lambda x: x[0] + 2 * x[1] + 3 * x[2]),
        "one coordinate": (Sum(X[i], i) + X[1], lambda x: sum(x) + x[0]),
    }[kind]
    theorem = Theorem("A moment", shows=E(body**2) <= 100 + a[1])
    found = derive.tightness(theorem, {"n": 3, "D": {0: 0.5, 1: 0.5}, "a": [1, 5, 1]})
    assert Fraction(values(found, "statement")[0]) == Fraction(sum(value(x) ** 2 for x in product((0, 1), repeat=3)), 8)


def test_the_slack_shows_where_it_is_lost():
    model = {"m": 2, "d": 2, "x": "[[1, 0], [3/5, 4/5]]", "Lambda": 2, "r": 2}
    lines = derive.tightness("margin", model, digits=4).chains[1].lines
    assert [line.value.value for line in lines] == ["1.342"] * 4 + ["1.414"] * 2 + ["2.828"]
    assert [line.slack and float(line.slack.value) for line in lines] == [None, None, 0, 0, 0.07257, None, 1.414]


def test_a_false_step_has_negative_slack():
    x = derive.reals("x")
    assert derive.tightness(Theorem("Wrong", shows=x <= x**2), {"x": 0.5}).chains[0].lines[1].slack.value == "-0.25"


def test_a_supremum_that_is_not_linear_is_not_guessed():
    model = {"m": 1, "d": 1, "x": [[1]], "y": [1], "Lambda": 1, "r": 1, "rho": 1}
    assert derive.tightness("ramp-rademacher", model).chains[0].lines[0].value is None


def test_a_named_law_in_the_theorem():
    p, x = derive.positives("p", max=1), derive.point("x")
    theorem = Theorem("A mean", shows=E(x, x, Bernoulli(p)) <= 1)
    assert values(derive.tightness(theorem, {"p": 0.25}), "statement") == ["0.25", "1"]


@pytest.mark.parametrize(
    ("name", "model", "message"),
    [
        ("imbalance", {**COINS, "N": 10**4}, "too large to enumerate"),
        ("imbalance", {**COINS, "N": 10**12}, "too large to enumerate"),
        ("imbalance", {**COINS, "zeta": 0.5}, "hypothesis .* fails"),
        ("imbalance", {**COINS, "D": "{0: 1/2, 1: 1/3}"}, "hypothesis .* fails"),
        ("imbalance", {**COINS, "D": {0: 2, 1: -1}}, "not negative"),
        ("imbalance", {**COINS, "D": "Bernoulli(2)"}, "must lie in"),
        ("imbalance", {**COINS, "D": "coin"}, "is a law"),
        ("imbalance", {**COINS, "D": "[1/2, "}, "cannot read"),
        ("imbalance", {**COINS, "M": 1}, "unknown name M"),
        ("imbalance", {"N": 1}, "needs a value for D"),
        ("pac-bayes", {**PAC, "P": [1]}, "the space H has"),
        ("pac-bayes", {**PAC, "h": 3}, "one of the points"),
        ("pac-bayes", {**PAC, "ell": [[0, 2], [0, 0]]}, "hypothesis .* fails"),
        ("margin", {"m": 2, "d": 1, "x": [[1]], "Lambda": 1, "r": 1}, "x has 1 entries"),
    ],
)
def test_refusals(name, model, message):
    with pytest.raises(DeriveError, match=message):
        derive.tightness(name, model)


def test_a_law_that_lists_a_point_twice():
    with pytest.raises(derive.DeriveError, match="each point one mass"):
        derive.tightness("imbalance", {**COINS, "D": "{0: 1/2, 1: 1/4, 1: 1/2}"})
