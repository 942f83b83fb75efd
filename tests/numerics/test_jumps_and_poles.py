"""No digit is printed that may be wrong, where floors, signs, comparisons and poles meet an inexact number."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest

import derive
from derive.enclosures import enclose
from derive.errors import DeriveError
from derive.numerics import certified_value
from derive.numerics.identities import rational_value
from derive.terms.build import PI, floor
from derive.terms.functions import cos, exp, log, sin, sqrt
from derive.terms.term import Num

ONE = r"(\sin(1)^2 + \cos(1)^2)"  # which no rule finds
EIGHTH = r"(\int_0^1 \int_0^y x y dx dy)"  # which has only an estimate


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\lceil \log_2 8 \rceil", 3),
        (r"\lfloor \log_{10} 1000 \rfloor", 3),
        (r"\lceil \log_{1.5} 2.25 \rceil", 2),
        (r"\lceil \log_2 \log_2 256 \rceil", 3),
        (r"\lceil \log_2 (2^{5000} + 1) \rceil", 5001),
        (r"\lfloor 2^{\log_2 3} \rfloor", 3),
        (r"\lfloor (1 + \sqrt{2})(\sqrt{2} - 1) \rfloor", 1),
        (r"10 + 5 \lfloor \log 6 - \log 2 - \log 3 \rfloor", 10),
        (r"\operatorname{sign}(\sin(\pi))", 0),
        (r"\mathbb{1}[\sqrt{2} \sqrt{3} \le \sqrt{6}]", 1),
        (r"\mathbb{1}[\sqrt{2} \sqrt{3} < \sqrt{6}]", 0),
        (r"10^{100} \cos(\pi/2)", 0),
        (r"0^{\sin(\pi)}", 1),
        (r"(-1)^{\log_2 8}", -1),
        (r"\lceil \log_2 8 \rceil!", 6),
        (r"\sum_{k=1}^{20} \lfloor 2 \sin(k \pi/6) \rfloor", 1),
        *((rf"\sum_{{k=1}}^{{{n}}} \lceil \log_2 k \rceil", sum(map(int.bit_length, range(n)))) for n in (100, 2000)),
    ],
)
def test_an_identity_settles_it(formula, expected):
    value = derive.evaluate(formula)
    assert (value.value, value.certified) == (str(expected), True)


@pytest.mark.parametrize(
    "formula", [r"\tan(\pi/2)", r"\cot(\pi)", r"\log(\sin(\pi))", r"\sin(\pi)/\sin(\pi)", r"\Gamma(\log_2(1/2))"]
)
def test_a_pole_is_an_error(formula):
    with pytest.raises(DeriveError, match="is undefined"):
        derive.evaluate(formula)


@pytest.mark.parametrize(
    "formula",
    [
        rf"\lfloor {ONE} \rfloor",
        rf"\operatorname{{sign}}({ONE} - 1)",
        rf"\mathbb{{1}}[{ONE} \le 1]",
        rf"1/({ONE} - 1)",
        rf"\sqrt{{{ONE} - 1}}",
        rf"\lceil 3 {ONE} \rceil!",
        r"\lceil \int_0^1 2x dx \rceil",
        r"\sin(10^{30000})",
        r"(e^{10^{-30000}} - 1) 10^{30000}",
        r"\sum_{k=1}^{10} \sin(k \pi)/\sin(k \pi)",
        r"1 + \int_{-\infty}^\infty x/(1 + x^2) dx",
        r"1 + \int_{-1}^1 x/(1 - x^2) dx",
        r"\int_0^\infty e^{-x}/(x - 100)^2 dx",
        r"\int_0^{200} e^{-x}/(x - 100)^2 dx",
        r"\int_{-1}^2 (1 + 10^{-60}/x^2) dx",
        r"\int_1^\infty (e^{-x} + 10^{-60}/x) dx",
        r"\sum_{k=1}^\infty (-1)^k (0.1 + 100/k)",
        r"\sum_{k=1}^\infty (2^{-k} + 10^{-60}/k)",
        r"\sum_{k=0}^\infty k!/(-100000)^k",
        r"\left.\frac{d}{dx} |x| \right|_{x=0}",
        r"\lfloor \left.\frac{d}{dx} e^x \right|_{x=0} \rfloor",
        rf"\left.\frac{{d}}{{dx}} \lceil x {ONE} \rceil x \right|_{{x=1}}",
    ],
)
def test_what_stays_undecided_has_no_digit(formula):
    value = derive.evaluate(formula, digits=6)
    assert (value.value, value.certified) == ("nan", False)


def test_the_digits_that_a_jump_cannot_change_are_kept():
    value = derive.evaluate(rf"123401 + \lfloor {ONE} \rfloor")
    assert (value.value, Decimal(value.lower), Decimal(value.upper)) == ("1.2340e+5", 123401, 123402)


def test_an_estimate_takes_the_exact_constants():
    value = derive.evaluate(r"\int_0^1 \int_0^y \lceil \log_2 8 \rceil x y dx dy", digits=4)
    assert (value.value, value.certified) == ("0.3750", False)
    assert derive.evaluate(rf"1/(8 {EIGHTH} - 1)", digits=4).value == "nan"


@pytest.mark.parametrize(
    ("formula", "expected", "certified"),
    [
        (r"\int_{-1}^2 \sin(x)/x dx", "2.551496", True),
        (r"\int_{-1}^2 1/\sqrt{|x|} dx", "4.828427", True),
        (r"\sum_{k=1}^\infty \sin(k)/k", "1.070796", False),
        (r"\sum_{k=1}^\infty \sum_{j=1}^\infty 2^{-j} 3^{-j k}", "0.2869938", False),
    ],
)
def test_what_converges_keeps_its_value(formula, expected, certified):
    value = derive.evaluate(formula, digits=7)
    assert (value.value, value.certified) == (expected, certified)


def random_term(generator, depth):
    if not depth:
        return generator.choice([PI, PI / 6, PI / 4, *map(Num, (-2, -1, 0, 1, 2, 3, 4, 6, 8, Fraction(1, 2)))])
    a, b = (random_term(generator, generator.randrange(depth)) for _ in range(2))
    makers = [lambda: a + b, lambda: a - b, lambda: a * b, lambda: a / b, lambda: a**b, lambda: log(a) / log(b)]
    return generator.choice([*makers, *(lambda f=f: f(a) for f in (log, exp, sqrt, sin, cos)), lambda: sqrt(a**2)])()


def test_each_identity_agrees_with_a_plain_enclosure():
    generator, found = random.Random(5), 0
    for term in (random_term(generator, 4) for _ in range(2000)):
        if (ends := enclose(term, {}, 200)) and (value := rational_value(term, lambda _: None)) is not None:
            assert ends.lower <= value <= ends.upper, term
            found += ends.lower != ends.upper
    assert found > 20


@pytest.mark.parametrize("base", [2, 3, 6, 10])
def test_whole_logarithms_and_their_neighbours(base):
    for power in range(1, 70, 7):
        for step in (-1, 0, 1):
            value = certified_value(floor(log(base ** (power + 1) + step) / log(base)), 15)
            assert (value.value, value.certified) == (str(power + 1 - (step < 0)), True)
