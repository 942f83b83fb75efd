"""Identities between sums of symbolic length, each beside a near miss."""

import pytest

from derive.kernel import arithmetic, assume, compare_coefficients
from derive.terms.build import conjuncts, max_, sum_
from derive.terms.sorts import INT, VECTOR
from derive.terms.term import Var, abstract, variable_for

i, j, n, a, b = Var("i", INT), Var("j", INT), Var("n", INT), Var("a", VECTOR), Var("b", VECTOR)
PEAK = max_(i, a(i))


def total(body, low=1, high=n):
    return sum_(low, high, abstract(i, body))


def below(body):
    """Over the pairs with j < i."""
    return total(sum_(1, i - 1, abstract(j, body)))


def agree(left, right):
    for claim in conjuncts(compare_coefficients(left, right).prop.args[0]):
        while claim.op == "forall":
            claim = claim.args[0](variable_for(claim.args[0]))
        if not arithmetic(claim, [assume(n >= 0)], effort=5):
            return False
    return True


@pytest.mark.parametrize(
    ("left", "right", "near_miss"),
    [
        (total(a(i + 1) - a(i)), a(n + 1) - a(1), a(n) - a(1)),
        (total(a(i)), total(a(n + 1 - i)), total(a(n - i))),
        (total(a(i)) ** 2, total(a(i) ** 2) + 2 * below(a(i) * a(j)), total(a(i) ** 2) + below(a(i) * a(j))),
        (
            total(a(i)) * total(b(i)),
            total(a(i) * b(i)) + below(a(i) * b(j) + a(j) * b(i)),
            total(a(i) * b(i)) + 2 * below(a(i) * b(j)),
        ),
        (below(a(j)), total((n - i) * a(i)), total((n - i - 1) * a(i))),
        (total(PEAK, 1, 2 * n), total(PEAK) + total(PEAK, n + 1, 2 * n), total(PEAK) + total(PEAK, n, 2 * n)),
        (total(a(i) ** a(i + 1)), total(a(i - 1) ** a(i), 2, n + 1), total(a(i) ** a(i + 2))),
        (total(sum_(1, 2 * i, a)), total(sum_(0, 2 * i - 1, abstract(j, a(j + 1)))), total(sum_(1, 3 * i, a))),
        (total(i), total(i, 0), total(i, 2)),
    ],
)
def test_coefficients_agree_only_for_equal_sums(left, right, near_miss):
    assert agree(left, right)
    assert not agree(left, near_miss)
