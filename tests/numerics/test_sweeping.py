from decimal import Decimal

import pytest

from derive import Pr, Theorem, distribution, draw, exp, integers, positives, sqrt
from derive.checker.theorems.bounds import bound
from derive.checker.theorems.illustrations import quantity
from derive.numerics.sweeping import sweep

n, (t, c), X = integers("n", min=1), positives("t c"), draw("X", distribution("D"))


def curve(shows, given=(), **example):
    theorem = Theorem("A bound", shows=shows, given=given, example=example)
    return sweep(*quantity(theorem), bound(theorem).bounded)


def test_a_count_varies_over_decades_and_only_where_the_hypotheses_hold():
    found = curve(t <= c / sqrt(n), [n >= 50], n=400, c=2)
    assert (found.over.text, found.at, found.logarithmic) == ("n", "400", True)
    assert [(at, value.value) for at, value in found.rows if at != "1000"] == [
        ("100", "0.2"),
        ("400", "0.1"),
        ("10000", "0.02"),
    ]
    assert min(int(at) for at, _ in found.points) >= 50
    assert all(float(value.value) == pytest.approx(2 / int(at) ** 0.5, rel=1e-4) for at, value in found.points)


def test_an_exponential_tail_is_drawn_near_the_example():
    found = curve(Pr(t <= X) <= exp(-2 * n * t**2), n=100, t=0.1)
    assert not found.logarithmic and min(Decimal(value.value) for _, value in found.points) > Decimal("1e-9")


def test_with_no_count_the_threshold_varies():
    assert curve(Pr(t <= X) <= c / t, c=1, t=4).over.text == "t"


def test_one_side_of_an_inequality_in_the_same_numbers_is_not_drawn():
    assert curve(sqrt(t * c) <= (t + c) / 2, t=1, c=2) is None
