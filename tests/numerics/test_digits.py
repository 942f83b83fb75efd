from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from derive.errors import DeriveError
from derive.numerics import certified_value, digits
from derive.terms import definitions as d
from derive.terms.build import ONE, PI, deriv, floor, sum_
from derive.terms.functions import exp, log, sin, sqrt
from derive.terms.sorts import INT, REAL
from derive.terms.term import Num, lam
from derive.theory.laws import normal


@pytest.mark.parametrize(
    ("term", "count", "text"),
    [
        (PI, 30, "3.14159265358979323846264338328"),
        (-sqrt(2), 4, "-1.414"),
        (ONE / 4, 15, "0.25"),
        (ONE - 1, 15, "0"),
        (Num(1000), 15, "1000"),
        (Num(123456), 2, "1.2e+5"),
        (Num(Fraction(15, 100)), 1, "0.2"),
        (exp(log(2)), 5, "2"),
        (sin(PI / 7) / sin(6 * PI / 7), 5, "1.0000"),
        (log(1 + exp(-200)), 10, "1.383896527e-87"),
        (1 / (exp(exp(-300)) - 1), 5, "1.9424e+130"),
        (exp(-(10**6)), 5, "3.2968e-434295"),
        (floor(ONE / 10 * 30), 3, "3"),
        (d.binomial(10, 5) / d.factorial(3), 15, "42"),
        (sum_(1, 100, lam("k", INT, lambda k: 1 / k)), 10, "5.187377518"),
    ],
)
def test_values(term, count, text):
    value = certified_value(term, count)
    assert (value.value, value.certified) == (text, True)
    assert Decimal(value.lower) <= Decimal(text) <= Decimal(value.upper)


def test_more_digits_than_python_prints_of_an_integer():
    with localcontext(prec=6000):
        assert certified_value(sqrt(2), 6000).value == str(Decimal(2).sqrt())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.fractions(), st.integers(1, 25))
def test_rounding_is_correct_and_the_ends_hold_the_value(number, count):
    value = certified_value(Num(number), count)
    with localcontext(prec=count):
        assert Decimal(value.value) == Decimal(number.numerator) / number.denominator
    assert Fraction(value.lower) <= number <= Fraction(value.upper)


def test_a_hidden_zero_has_no_digit_to_certify():
    value = certified_value(sin(PI / 7) - sin(6 * PI / 7), 5)
    assert not value.certified and value.value.startswith("0e-")
    assert Decimal("-1e-1000") < Decimal(value.lower) <= 0 <= Decimal(value.upper) < Decimal("1e-1000")


def test_a_value_out_of_reach_is_not_certified():
    assert not certified_value(exp(exp(exp(100))), 5).certified


@pytest.mark.parametrize(
    ("term", "text"),
    [
        (d.series(1, lam("k", INT, lambda k: 1 / k**2)), "1.6449341"),
        (d.integral_between(0, 1, lam("x", REAL, lambda x: exp(-(x**2)))), "0.74682413"),
        (d.expect(normal(1, 4), lam("x", REAL, lambda x: x**2)), "5.0000000"),
    ],
)
def test_limits_are_certified(term, text):
    value = certified_value(term, 8)
    assert (value.value, value.certified) == (text, True)


def test_a_derivative_is_estimated_but_not_certified():
    value = certified_value(deriv(lam("x", REAL, exp), 1), 8)
    assert (value.value, value.lower, value.upper, value.certified) == ("2.7182818", "-inf", "inf", False)


@pytest.mark.parametrize(
    "term",
    [
        d.series(1, lam("k", INT, lambda k: 1 / k)),
        d.series(0, lam("k", INT, lambda k: Num(2) ** k)),
        d.series(0, lam("k", INT, lambda k: Num(-1) ** k)),
        d.integral_between(0, 1, lam("x", REAL, lambda x: 1 / x)),
    ],
)
def test_what_diverges_gets_no_estimate(term):
    assert certified_value(term, 8).value == "nan"


def test_an_estimate_is_cut_to_its_steady_digits():
    kinked = d.integral_between(
        0, 1, lam("x", REAL, lambda x: abs(3 * x - 1) * deriv(lam("y", REAL, lambda y: y + x), x))
    )
    value = certified_value(kinked, 15).value
    assert len(value) < 15
    assert abs(Fraction(value) - Fraction(5, 6)) < Fraction(1, 10 ** (len(value) - 3))


def test_digits_that_mpmath_contradicts_are_not_certified(monkeypatch):
    monkeypatch.setattr(digits, "approximate", lambda *_: Fraction(3))
    value = certified_value(PI, 5)
    assert (value.value, value.certified) == ("nan", False)


@pytest.mark.parametrize("count", [0, -1, 10**12, 2.5])
def test_a_bad_number_of_digits(count):
    with pytest.raises(DeriveError, match="number of digits"):
        certified_value(PI, count)
