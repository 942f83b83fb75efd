"""What the one record of arctan gives."""

import pytest
import sympy

import derive
from derive.reader import read_formula
from derive.symbolic.convert import Converter
from derive.terms.printing import latex, text


def test_it_is_read_and_printed():
    term = read_formula(r"\arctan x")
    assert term == read_formula("atan(x)") == Converter().shaped(sympy.atan(derive.reals("x"))).term
    assert (latex(term), text(term)) == (r"\arctan x", "arctan x")


@pytest.mark.parametrize(
    ("formula", "digits"),
    [
        (r"4 \arctan(1)", "3.1415926535897932385"),
        (r"\int_0^3 \arctan(x) \, dx", "2.5958447706977404355"),  # 3 arctan 3 - log(10)/2
    ],
)
def test_it_is_evaluated(formula, digits):
    found = derive.evaluate(formula, digits=20)
    assert (found.value, found.certified) == (digits, True)


@pytest.mark.parametrize(
    ("verdict", "claim"),
    [
        ("proved", r"\frac{d}{dx} \arctan(x^2) = \frac{2x}{1 + x^4}"),
        ("refuted", r"\frac{d}{dx} \arctan x = \frac{1}{\sqrt{1 + x^2}}"),
        ("proved", r"\int_0^1 \arctan(x) \, dx = \frac{\pi}{4} - \frac{\log 2}{2}"),
        ("proved", r"\int_{-\infty}^\infty \frac{1}{1 + x^2} \, dx = \pi"),
        ("refuted", r"\arctan x \le x"),
    ],
)
def test_claims(verdict, claim):
    assert derive.prove(claim, repair=False).verdict == verdict
