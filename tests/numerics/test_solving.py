from fractions import Fraction

import pytest

import derive
from derive.errors import DeriveError
from derive.numerics import solving


@pytest.mark.parametrize(
    ("formula", "name", "options", "expected"),
    [
        (r"1/\sqrt{n}", "n", {"at_most": 0.1}, "100"),
        (r"1/\sqrt{n}", "n", {"at_most": 5}, "1"),
        (r"1/\sqrt{n}", "n", {"at_most": "1e-20"}, str(10**40)),
        (r"1/\sqrt{n}", "n", {"at_most": 0.3, "integer": False, "digits": 4}, "11.12"),
        (r"1/(n - 3)^2", "n", {"at_most": 0.1}, "7"),
        (r"(n - 1000)^2", "n", {"at_most": 4}, "998"),
        (r"\min(|n - 77|, 1000/n)", "n", {"at_most": 0.5}, "77"),
        (r"\sum_{k=0}^{10} \binom{n}{k} 2^{-n}", "n", {"at_most": "1e-6"}, "56"),
        (r"-\sum_{k=1}^n 1/k", "n", {"at_most": -5}, "83"),
        (r"\log(n)/n", "n", {"at_most": 0.1, "start": 2}, "36"),
        ("1/x", "x", {"at_most": 2}, "0.5"),
        ("1/x", "x", {"at_most": 3, "integer": True}, "1"),
        ("x^2", "x", {"at_most": 2, "start": -5, "digits": 5}, "-1.4142"),
        ("-x", "x", {"at_most": 0, "start": -5}, "0"),
        (r"\log(1/x)", "x", {"at_most": 100, "digits": 5}, "3.7201e-44"),
        (r"\min(|x - 3.3|, 10/x)", "x", {"at_most": 0.01}, "3.29"),
    ],
)
def test_the_least_value(formula, name, options, expected):
    solution = derive.solve(formula, name, **options)
    assert (solution.value, solution.certified) == (expected, True)


def test_a_real_solution_is_rounded_up_so_that_it_meets_the_target():
    values = {"n": 10000, "KL": 5}
    solution = derive.solve("pac-bayes", "δ", values, at_most=0.03, digits=6)
    assert (solution.value, solution.certified) == ("0.0226441", True)
    assert Fraction(derive.evaluate("pac-bayes", {**values, "delta": solution.value}).upper) <= Fraction(3, 100)


def test_the_search_stays_within_the_hypotheses():
    assert derive.solve("pac-bayes", "n", {"delta": 1, "KL": 0}, at_most=100).value == "2"
    with pytest.raises(DeriveError, match="found no delta"):
        derive.solve("pac-bayes", "delta", {"n": 100, "KL": 5}, at_most=0.2)


def test_without_the_work_to_rule_out_the_rest_it_knows_only_of_the_neighbour(monkeypatch, in_process):
    monkeypatch.setattr(solving, "_MOST_BOXES", -1000)
    solution = derive.solve("1/n", "n", at_most=0.01)
    assert (solution.value, solution.certified) == ("100", False)
    assert "99 does not" in solution.message


def test_a_tie_that_cannot_be_settled_is_not_certified():
    solution = derive.solve(r"(\sin(1)^2 + \cos(1)^2)/n", "n", at_most=0.1)
    assert (solution.value, solution.certified) == ("11", False)


@pytest.mark.parametrize(
    ("target", "at_most", "least"),
    [(r"e^{-\log(n)}", 0.1, "10"), (r"1/\log_2(n + 1)", "1/3", "7"), (r"-\lfloor \log_{10} n \rfloor", -3, "1000")],
)
def test_a_tie_that_an_identity_settles(target, at_most, least):
    solution = derive.solve(target, "n", at_most=at_most)
    assert (solution.value, solution.certified) == (least, True)


@pytest.mark.parametrize(
    ("target", "name", "values", "options", "message"),
    [
        ("e^x", "x", {}, {}, "found no x from 0 on"),
        ("margin", "r", {"m": 4, "Lambda": 1}, {}, "none is the least"),
        ("1/n", "n", {"n": 3}, {}, "takes no value"),
        ("a/n", "n", {}, {}, "needs a value for a"),
        ("1/n", "m", {}, {}, "unknown name m"),
        ("pac-bayes", "n", {"delta": 2, "KL": 1}, {}, "δ ≤ 1 fails"),
        ("pac-bayes", "n", {"delta": 1, "KL": 1}, {"integer": False}, "is an integer"),
        ("1/x", "x", {}, {"digits": 0}, "number of digits"),
    ],
)
def test_refusals(target, name, values, options, message):
    with pytest.raises(DeriveError, match=message):
        derive.solve(target, name, values, at_most=0.5, **options)
