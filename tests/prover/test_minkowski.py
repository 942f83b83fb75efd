"""No code names Minkowski's inequality: the prover finds it by its tag."""

import pytest

from derive.prover import prove
from derive.reader import read_claim


def length(entries, order="p"):
    return rf"(\sum_{{i=1}}^n |{entries}|^{order})^{{1/{order}}}"


def attempt(claim, order, effort=0.25):
    read = read_claim(claim, [order])
    return prove(read.goal, read.givens, effort=effort)


@pytest.mark.parametrize(
    "claim",
    [
        rf"{length('a_i + b_i')} \le {length('a_i')} + {length('b_i')}",
        rf"{length('x_i - z_i', 3)} - {length('y_i - z_i', 3)} \le {length('x_i - y_i', 3)}",
        rf"\exp({length('a_i - b_i')}) \le \exp({length('a_i')} + {length('b_i')})",
    ],
)
def test_it_is_found(claim):
    proof = attempt(claim, "p > 1")
    assert proof.rules[0] == "triangle"
    assert "minkowski" in proof.fact.lemmas


@pytest.mark.parametrize(("entries", "order"), [("a_i + b_i", "p > 0"), ("a_i + 2 b_i", "p > 1")])
def test_its_conditions_are_owed(entries, order):
    assert attempt(rf"{length(entries)} \le {length('a_i')} + {length('b_i')}", order, 0.05) is None
