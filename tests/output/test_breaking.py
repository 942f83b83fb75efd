import re

import pytest

from derive.output.latex.breaking import pieces

SUM = " + ".join(f"x_{{{k}}}^{{a + b}}" for k in range(30))


def symbols(latex):
    return re.sub(r"\{\}|\s|\\left|\\right|\\bigg[lr]", "", latex)


@pytest.mark.parametrize(
    "latex",
    [SUM, rf"\exp\left({SUM}\right) \le 1", rf"\forall x,\; \left\{{\left({SUM}\right)^2 - 1\right\}} = -y"],
)
def test_a_long_formula_is_cut_into_balanced_pieces_and_loses_nothing(latex):
    parts = pieces(latex)
    assert len(parts) > 2
    assert symbols("".join(parts)) == symbols(latex)
    for part in parts:
        assert part.count("{") - part.count(r"\{") == part.count("}") - part.count(r"\}")
        assert part.count(r"\left") == part.count(r"\right")


@pytest.mark.parametrize(
    "latex",
    [
        r"a + b \le c",
        rf"\frac{{{SUM}}}{{2}}",
        rf"\begin{{cases}} {SUM} & x > 0 \\ 0 & x \le 0 \end{{cases}}",
        rf"\left[{SUM} \middle| y\right]",
    ],
)
def test_what_is_short_or_cannot_be_cut_stays_whole(latex):
    assert pieces(latex) == [latex]


def test_a_sign_stays_with_its_number():
    assert pieces(r"a \le -b", limit=1) == ["a", r"{} \le -b"]


def test_a_quantifier_is_a_better_place_to_cut_than_a_relation():
    assert pieces(r"a + b \le c \text{ for all } c", limit=12) == [r"a + b \le c", r"\text{ for all } c"]


@pytest.mark.parametrize(
    ("latex", "first"),
    [
        (r"(a + b + c) (d + e) - f", "(a + b + c) (d + e)"),
        (r"|a + b + c + d| + |e - f|", "|a + b + c + d|"),
        (r"\mathbb{P}(a + b \le c + d) \ge 1 - e", r"\mathbb{P}(a + b \le c + d)"),
    ],
)
def test_a_cut_outside_brackets_comes_first(latex, first):
    assert pieces(latex, limit=18)[0] == first


def test_only_the_bracket_that_is_too_wide_is_opened():
    whole = "".join(pieces(rf"\left(\frac{{1}}{{n}}\right)\left({SUM}\right)"))
    assert whole.startswith(r"\left(\frac{1}{n}\right)\biggl(")


def test_a_short_left_side_is_not_left_alone():
    assert pieces(rf"R \le {SUM}")[0].startswith(r"R \le x_{0}")
