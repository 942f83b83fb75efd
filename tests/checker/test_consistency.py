"""Vacuous proofs, in claims, proof files and documents."""

import pytest

import derive
from derive import Theorem, reals
from derive.checker import check

x, y = reals("x y")


def checked(theorem):
    return check([theorem], jobs=1).files[0].theorems[0]


def test_a_theorem_with_contradictory_hypotheses_is_open():
    report = checked(Theorem("T", shows=x <= -1, given=[x > 1, y > 0, x < 0]))
    assert (report.verdict, report.witnessed) == ("open", False)
    assert report.message.endswith("anything would follow: x > 1; x < 0")


def test_a_step_with_contradictory_hypotheses_of_its_own_is_open():
    theorem = Theorem("T", shows=x <= x + 1)
    theorem.step(x <= 1, given=[x > 2, x < 0])
    theorem.step(x >= 1, given=[x > 2])
    first, second, *_ = checked(theorem).steps
    assert (first.verdict, second.verdict, second.witnessed) == ("open", "proved", True)
    assert "contradict" in first.message


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        (r"\|x - y\|^2 < 0", [r"x, y \in \mathbb{R}^d", r"\|x\| = 1", r"\|y\| = 1", r"\langle x, y \rangle = 2"]),
        (r"\mathrm{Var}(X) < 0", [r"X \text{ random}", r"\mathbb{E}[X^2] = 1", r"\mathbb{E}[X] = 2"]),
        (r"\mathbb{E}[X] > 0", [r"X \sim \mathrm{Rademacher}", "X > 0"]),
    ],
)
def test_a_claim_with_contradictory_givens_is_open(claim, givens):
    found = derive.prove(claim, given=givens)
    assert (found.verdict, found.witnessed) == ("open", False)
    assert "contradict" in found.message
