"""Dependence is checked, not trusted. Each argument is proved when it is sound, and lost when it is not."""

import pytest

from derive import (
    E,
    Eq,
    Max,
    Pr,
    Sum,
    Theorem,
    between,
    distribution,
    dot,
    exchange,
    exp,
    for_all,
    function,
    hoeffding,
    independence,
    indices,
    integers,
    norm,
    point,
    positives,
    rademacher,
    sample,
    space,
    vectors,
    with_probability,
)
from derive.checker.theorems.run import check
from derive.workers.pool import Pool

n, d = integers("n d", min=1)
t, zeta, delta = positives(r"t \zeta \delta")
i, j = indices("i j", 1, n)
H, Z = space("H"), space("Z")
h, z, loss = point("h", H), point("z", Z), function(r"\ell", H, Z)
D = distribution("D", Z)
S = sample("S", D, count=n)
bounded = between(0, loss(h, z), 1)
gap = E(loss(h, z), z, D) - Sum(loss(h, S[i]), i) / n


def prior(dependent):
    """Each hypothesis has a gap of mean 0. So has one drawn from a prior, unless the prior has seen the sample."""
    P = distribution("P", H, depends_on=S)(S) if dependent else distribution("P", H)
    theorem = Theorem("The mean gap", given=bounded, shows=Eq(E(E(gap, h, P), S), 0))
    with theorem.chain(E(E(gap, h, P), S)) as c:
        c.eq(E(E(gap, S), h, P), by=exchange)
        c.eq(0)
    return theorem


def hoeffding_range(dependent):
    x, law = point("x"), distribution("D")
    X = sample("X", law, count=n)
    width = Max(X[i], over=i) if dependent else zeta
    shows = Pr(E(x, x, law) - Sum(X[i], i) / n >= t * width) <= exp(-2 * n * t**2)
    return Theorem("The tail", given=between(0, X[i], zeta), shows=shows).qed(by=hoeffding)


def signs(dependent):
    """Either way each sign is fair. The dependent ones are all the same."""
    x, s = vectors("x", dim=d, count=n), rademacher("s", count=n)
    first, second = (s[1], s[1]) if dependent else (s[i], s[j])
    shows = Eq(E(Sum(first * second * dot(x[i], x[j]), j, i)), Sum(norm(x[i]) ** 2, i))
    return Theorem("The cross terms", shows=shows).qed(by=independence)


def quantifiers(swapped):
    """One event that serves every Q serves each Q, but not the other way round."""
    Q = distribution("Q", H)
    small = E(gap, h, Q) <= t
    each = for_all(Q, with_probability(1 - delta, small))
    every = with_probability(1 - delta, for_all(Q, small))
    given, shows = (each, every) if swapped else (every, each)
    return Theorem("The order of quantifiers", given=[bounded, given], shows=shows)


ARGUMENTS = [prior, hoeffding_range, signs, quantifiers]


@pytest.fixture(scope="module")
def verdict():
    with Pool(jobs=2) as pool:
        yield lambda theorem: check([theorem], pool=pool).files[0].theorems[0].verdict


@pytest.mark.parametrize("argument", ARGUMENTS)
def test_the_sound_argument_is_proved(argument, verdict):
    assert verdict(argument(False)) == "proved"


@pytest.mark.parametrize("argument", ARGUMENTS)
def test_the_dependent_argument_is_not(argument, verdict):
    assert verdict(argument(True)) in ("refuted", "open")


@pytest.mark.parametrize("argument", [prior, hoeffding_range, signs])
def test_and_it_has_a_counterexample(argument, verdict):
    assert verdict(argument(True)) == "refuted"
