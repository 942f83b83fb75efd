from decimal import Decimal
from fractions import Fraction

import pytest

from derive.errors import DeriveError
from derive.numerics import exact
from derive.terms.term import Num


@pytest.mark.parametrize(
    "given", ["0.05", ".05", "1/20", " 1 / 20 ", "5e-2", "5E−2", "+0.1/2", 0.05, Fraction(1, 20), Decimal("0.05")]
)
def test_spellings_of_one_twentieth(given):
    assert exact("delta", given) == Num(Fraction(1, 20))


@pytest.mark.parametrize("given", ["1e4", "10_000", "10000.0", 10000, 1e4])
def test_spellings_of_an_integer(given):
    assert exact("n", given) == Num(10000)


@pytest.mark.parametrize(
    "given", ["", "ten", "0,05", "10,000", "10 000", "nan", float("inf"), "1/0", "1e999999999", True, None]
)
def test_what_is_no_number_is_refused_by_name(given):
    with pytest.raises(DeriveError, match="delta"):
        exact("delta", given)
