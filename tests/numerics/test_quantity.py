from fractions import Fraction

import pytest

from derive.errors import DeriveError
from derive.numerics import Quantity, exact
from derive.terms.build import PI, eq
from derive.terms.functions import log, sin, sqrt
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Num, Var

n, delta = Var("n", INT), Var(r"\delta", REAL)
RADIUS = Quantity(
    sqrt(log(1 / delta) / (2 * n)), {"n": n, "delta": delta}, (n >= 1, (delta > 0) & (delta <= 1)), "radius.py", 7
)


def at(quantity, **values):
    return quantity.value({quantity.name_of(name): exact(name, value) for name, value in values.items()}, 40)


def test_a_value_within_the_hypotheses():
    value = at(RADIUS, n=1000, δ="0.05")
    assert (value.value, value.certified) == ("0.03870227560204949365707854351361273967729", True)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": 0, "delta": 1}, "the hypothesis n ≥ 1 fails at n = 0"),
        ({"n": 1, "delta": 2}, "the hypothesis δ ≤ 1 fails at delta = 2"),
        ({"n": 2.5, "delta": 1}, "n must be an integer, not 5/2"),
        ({"n": 1}, "needs a value for delta"),
        ({"N": 1}, r"unknown name N \(did you mean n\?\).* takes n, delta"),
    ],
)
def test_bad_values_are_named_with_the_place_of_the_theorem(values, message):
    with pytest.raises(DeriveError, match=rf"^radius\.py:7: .*{message}"):
        at(RADIUS, **values)


def test_an_undefined_term_is_named():
    with pytest.raises(DeriveError, match=r"1/δ is undefined at delta = 0: division by zero"):
        at(Quantity.of(RADIUS.term), n=1, delta=0)


def test_a_hypothesis_that_cannot_be_decided_withholds_the_certificate():
    assert not at(
        Quantity(delta, {"delta": delta}, (eq(sin(PI * delta / 7), sin(6 * PI * delta / 7)),)), delta=1
    ).certified


def test_a_sequence_is_no_input():
    with pytest.raises(DeriveError, match="depends on a, which is not a number"):
        at(Quantity.of(Var("a", VECTOR)(1)), a=1)


def test_a_worked_number_shows_the_values_in_place():
    worked = RADIUS.worked({"n": Num(50), "delta": Num(Fraction(1, 10))}, 4)
    assert [(item.name.latex, item.value.text) for item in worked.inputs] == [("n", "50"), (r"\delta", "0.1")]
    assert worked.substituted.latex == r"\sqrt{\frac{\log \frac{1}{0.1}}{2 \cdot 50}}"
    assert worked.value.value == "0.1517"
