"""Densities, squared normals, bounded logarithms and countable unions: each claim beside a near miss."""

import pytest
from sympy import Rational, oo

from derive import (
    DeriveError,
    E,
    Eq,
    Normal,
    Pr,
    Sum,
    Theorem,
    almost_surely,
    between,
    density,
    distribution,
    draw,
    exp,
    finite_kl,
    for_all,
    function,
    integers,
    integrable,
    log,
    point,
    positives,
    reals,
    sequence,
    space,
    sqrt,
    there_is,
    weighted,
)
from derive.checker.decide.schedules import QUICK
from derive.checker.theorems.context import with_domains
from derive.prover import prove
from derive.symbolic.express import express

X, Y = space("X"), space("Y")
x, y = point("x", X), point("y", Y)
(P, Q), R = distribution("P Q", X), distribution("R", Y)
(f, w), g = function("f w", X), function("g", X, Y)
a, t, k, u = reals("a"), positives("t"), integers("k", min=0), sequence("u")
G, W = draw("G", Normal(0, 1)), draw("W", Normal(0, 2))
fs = function("F", k, X)

ratio, close = density(Q, P, x), finite_kl(Q, P)
tilted = weighted(w(x), x, P)
small = abs(f(x)) <= 1
series = Sum(u[k], (k, 0, oo))
rare = for_all(k, Pr(fs(k, x) > 1, x, P) <= 3 * u[k])
finite_series = series <= 1

# The rule; a claim and its givens; then a false claim and its givens. None repeats the first.
CASES = {
    "a mean through the density": (
        "radon_nikodym",
        (Eq(E(f(x), x, Q), E(ratio * f(x), x, P)), [close]),
        (Eq(E(f(x), x, P), E(ratio * f(x), x, Q)), None),
    ),
    "a density is positive under its own law alone": (
        None,
        (almost_surely(ratio > 0, x, Q), [close]),
        (almost_surely(ratio > 0, x, P), None),
    ),
    "a weight is its density": (
        None,
        (almost_surely(Eq(density(tilted, P, x), w(x)), x, P), [w(x) >= 0]),
        (almost_surely(Eq(density(tilted, P, x), 2 * w(x)), x, P), None),
    ),
    "integrable through a density": (
        None,
        (integrable(f(x) / ratio, x, Q), [close, small]),
        (integrable(f(x) * ratio, x, Q), None),
    ),
    "integrable under a weight": (
        None,
        (integrable(f(x), x, tilted), [w(x) >= 0, integrable(w(x) * f(x), x, P)]),
        (None, [w(x) >= 0, integrable(f(x), x, P)]),
    ),
    "a logarithm that splits": (
        None,
        (integrable(log(t * exp(f(x))), x, P), [integrable(f(x), x, P)]),
        (None, []),
    ),
    "a squared normal": (
        "expectation",
        (Eq(E(exp(a * G**2)), 1 / sqrt(1 - 2 * a)), [2 * a < 1]),
        (Eq(E(exp(a * W**2)), 1 / sqrt(1 - 2 * a)), None),
    ),
    "a squared normal at too high a rate": (
        None,
        (integrable(exp(G**2 / 3)), []),
        (integrable(exp(G**2 / 2)), None),
    ),
    "an inner normal mean": (
        None,
        (integrable(E(exp(f(x) * W)), x, P), [small]),
        (None, [integrable(f(x), x, P)]),
    ),
    "the other order": (
        None,
        (integrable(E(exp(f(x) * G), x, P)), [small]),
        (integrable(E(exp(f(x) * G**2), x, P)), None),
    ),
    "the logarithm of a bounded function": (
        None,
        (integrable(log(3 - 2 * f(x)), x, P), [between(-5, f(x), 1)]),
        (None, [-5 <= f(x), f(x) < Rational(3, 2)]),  # noqa: SIM300
    ),
    "the logarithm of a bounded mean": (
        None,
        (integrable(log(t + E(g(x, y), y, R)), x, P), [between(0, g(x, y), 2)]),
        (integrable(log(E(g(x, y), y, R)), x, P), None),
    ),
    "countably many events": (
        "union_bound",
        (Pr(there_is(k, fs(k, x) > 1), x, P) <= 3 * series, [rare, finite_series]),
        (Pr(there_is(k, fs(k, x) > 1), x, P) <= 2 * series, None),
    ),
    "not all of countably many events": (
        "union_bound",
        (Pr(~for_all(k, fs(k, x) <= 1), x, P) <= 3 * series, [rare, finite_series]),
        (Pr(~for_all(k, fs(k, x) <= 1), x, P) <= 3 * Sum(u[k], (k, 1, oo)), [rare, Sum(u[k], (k, 1, oo)) <= 1]),
    ),
}


def attempt(rule, claim, givens):
    theorem = Theorem("A case", shows=claim, given=givens)
    return prove(theorem.statement, with_domains(theorem.givens), rule, effort=QUICK)


@pytest.mark.parametrize(("rule", "true", "false"), CASES.values(), ids=CASES)
def test_a_claim_is_proved_and_its_near_miss_is_not(rule, true, false):
    proof = attempt(rule, *true)
    assert proof is not None
    assert rule is None or rule in proof.rules
    assert attempt(rule, *(old if new is None else new for old, new in zip(true, false, strict=True))) is None


@pytest.mark.parametrize("claim", [density(Q, R, x) > 0, finite_kl(Q, R)])
def test_two_laws_share_their_space(claim):
    with pytest.raises(DeriveError, match="different spaces"):
        Theorem("A misfit", shows=claim)


def test_a_density_takes_a_point_of_its_space():
    with pytest.raises(DeriveError, match="belongs here, but y is"):
        Theorem("A misfit", shows=density(Q, P, y) > 0)


def test_the_notation_goes_back_to_sympy():
    theorem = Theorem("There and back", shows=close & (ratio >= 0))
    assert theorem.vocabulary.claim(express(theorem.statement, theorem.vocabulary)) == theorem.statement
