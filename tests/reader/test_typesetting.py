"""A formula means what TeX sets, and is refused where that is not what its author meant."""

import pytest

from derive.reader import ReadError, TypesettingError, read_claim, read_link
from derive.terms.printing import text


def link(formula):
    return [text(reading.claim.goal) for reading in read_link(formula).readings]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\int_0^12x\,dx = 1", r"\int_0^{1} 2x\,dx = 1"),
        (r"\log_28 = 3", r"\log_{2} 8 = 3"),
        (r"\frac12 = 0.5", r"\frac{1}{2} = 0.5"),
        (r"0{,}125 = x", "0.125 = x"),
        (r"1{,}000 > 999", "1000 > 999"),
        (r"10\,000 > 999", "10000 > 999"),
        (r"{a + b \over c} = 1", r"\frac{a + b}{c} = 1"),
        (r"{n \choose k} = 1", r"\binom{n}{k} = 1"),
        (r"{(a + b)}^2 = 1", "(a + b)^2 = 1"),
        (r"{a + b} = c", "a + b = c"),
    ],
)
def test_what_tex_sets_is_read(written, plain):
    assert link(written) == link(plain)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("2^10 = 1024", "takes only “1”"),
        (r"\sqrt49 = 7", "takes only “4”"),
        ("e^-x > 0", "takes only “-”"),
        ("e^(2x) > 0", "takes only “(”"),
        ("a_12 > 0", "takes only “1”"),
        ("{a+b}^2 = 1", "braces do not show"),
        ("2{a+b} = 1", "braces do not show"),
        ("c - {a+b} = 1", "braces do not show"),
        ("{2x}^2 = 1", "braces do not show"),
        (r"a = 1 \over 2", "TeX stacks"),
        (r"(1 \over 2) + 1 = x", "TeX stacks"),
    ],
)
def test_a_page_that_says_something_else_is_not_read(formula, cause):
    with pytest.raises(TypesettingError, match=cause.replace("(", r"\(")):
        read_link(formula)


def test_a_typed_claim_has_no_page():
    assert text(read_claim("2^10 = e^(-x)").goal) == text(read_claim("2^{10} = e^{-x}").goal)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1,000 > 999", "comma"),
        ("0,5 < 1", "comma"),
        (r"n != n \cdot (n-1)!", "factorial"),
        (r"\mathcal{F} = \mathscr{F}", "look different"),
        (r"x^23 \ge 0", "takes only"),
        (r"x > 2 \implies x > 0 \implies x > 1", "parenthes"),
    ],
)
def test_two_readings_are_refused(formula, cause):
    with pytest.raises(ReadError, match=cause):
        read_claim(formula)


def test_an_arrow_to_the_left_is_the_converse():
    assert read_claim(r"x > 0 \Leftarrow x > 1").goal == read_claim(r"x > 1 \implies x > 0").goal
