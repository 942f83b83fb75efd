"""The reference values of the three sources, and long values against computations that share no code with Arb."""

from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from mpmath import mp

import derive
from derive.quantities import bayes_error, rademacher_complexity

PAC = {"n": 10000, "delta": "0.05", "KL": 5}
BAYES_ERROR, PAIRWISE = "0.2816750981565389256973815244746671368589", "0.3731003437815972660711632387087691654125"


def certified(target, values=None, **options):
    value = derive.evaluate(target, values, **options)
    assert value.certified
    return value.value


@pytest.mark.parametrize(
    ("target", "values", "expected"),
    [
        ("pac-bayes", PAC, "0.02933239968437006433428702075439164773708"),
        (r"\sqrt{\frac{KL + \log((2n-1)/\delta)}{2(n-1)}}", PAC, "0.02991735275791640006943836293524711919913"),
        (r"\sqrt{\frac{KL + \log(\sqrt{n}/\delta)}{2(n-1)}}", PAC, "0.02510195478026528447897492723383830945177"),
        ("hoeffding-one-sided", {"N": 1000, "delta": 0.05, "zeta": 1}, "0.03870227560204949365707854351361273967729"),
    ],
)
def test_the_bounds(target, values, expected):
    assert certified(target, values, digits=40) == expected


def test_the_least_sample():
    solution = derive.solve("pac-bayes", "n", {"delta": 0.05, "KL": 5}, at_most=0.05)
    assert (solution.value, solution.certified) == ("3216", True)


def test_the_bayes_error_from_the_theorem():
    assert certified("bayes-error", example=True, bounded=True, digits=40) == BAYES_ERROR


def test_the_bayes_error_and_its_bound_from_arrays():
    error, bound = bayes_error([0.5, 0.25, 0.25], [-1, 0, 2], digits=40)
    assert (error.value, bound.value, error.certified, bound.certified) == (BAYES_ERROR, PAIRWISE, True, True)


def test_how_often_the_theorem_as_written_fails():
    model = {"N": 100, "D": "Bernoulli(1/100)", "delta_1": 0.05, "zeta": 1}
    holds = derive.tightness("imbalance", model, as_written=True, digits=30).chains[0].lines[0].value
    assert holds.certified
    assert abs(1 - Fraction(holds.value) - Fraction(99, 100) ** 100) < Fraction(1, 10**29)
    assert certified("0.99^{100}", digits=3) == "0.366"


def test_the_rademacher_complexity_against_its_bound():
    model = {"m": 10, "d": 1, "x": [[1]] * 10, "Lambda": 1, "r": 1}
    left, right = derive.tightness("margin", model, digits=10).chains[0].lines
    assert Fraction(left.value.value) == Fraction(rademacher_complexity([[1]] * 10).value) == Fraction(63, 256)
    assert right.value.value == "0.3162277660"


def test_a_thousand_digits_against_decimal():
    with localcontext(prec=1020):
        expected = ((5 + Decimal(200_000).ln()) / 19998).sqrt()
    with localcontext(prec=1000):
        assert certified("pac-bayes", PAC, digits=1000) == str(+expected)


@pytest.mark.parametrize(
    ("target", "digits", "expected"),
    [
        (r"\sqrt{(5 + \log 200000)/19998}", 10_000, lambda: mp.sqrt((5 + mp.log(200_000)) / 19998)),
        (r"\sum_{k=0}^\infty 1/k!", 1000, lambda: mp.e),
        (r"\sum_{k=1}^\infty k^{-2}", 1000, lambda: mp.pi**2 / 6),
        (r"\int_0^1 \frac{4}{1+x^2} dx", 300, lambda: mp.pi),
        (r"W(1)", 1000, lambda: mp.lambertw(1)),
    ],
)
def test_long_values_against_mpmath(target, digits, expected):
    with mp.workdps(digits + 20):
        assert certified(target, digits=digits) == mp.nstr(+expected(), digits, strip_zeros=False)


def test_ten_thousand_digits_of_the_theorem():
    assert certified("pac-bayes", PAC, digits=10_000) == certified(r"\sqrt{(5 + \log 200000)/19998}", digits=10_000)
