"""True laws, at random terms that use the whole language: none may be refuted, and nothing may crash."""

import random
from fractions import Fraction as F

import pytest

from derive.refuter import find_undefined, refute
from derive.terms import definitions as d
from derive.terms.build import between, deriv, eq, every, floor, image, implies, ite, max_, maxof, prod, sum_, sup
from derive.terms.functions import exp, log, sin, sqrt
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, Space
from derive.terms.term import Num, Var, lam
from derive.theory.laws import bernoulli, normal, rademacher

H = Space("H")
x, y, n = Var("x", REAL), Var("y", REAL), Var("n", INT)
a, f, g = Var("a", VECTOR), Var("f", Fun(REAL, REAL)), Var("g", Fun(H, REAL))
P, D = Var("P", Measure(H)), Var("D", Measure(REAL))
GIVENS = [n >= 1, d.is_probability(P), d.is_probability(D)]


def law(rng):
    return rng.choice([D, D, rademacher(), bernoulli(F(1, 3)), image(P, g), normal(x, 2)])


def curve(rng, depth, scope):
    return lam("t", REAL, lambda t: number(rng, depth, [*scope, t, t]))


def number(rng, depth, scope):
    if depth <= 0:
        return rng.choice([*scope, *scope, Num(F(rng.randint(-2, 3), rng.choice([1, 2])))])

    def part():
        return number(rng, depth - rng.choice([1, 1, 2]), scope)

    def indexed():
        return lam("i", INT, lambda i: number(rng, depth - 1, [*scope, i, a(i)]))

    def inner():
        return curve(rng, depth - 1, scope)

    return rng.choice(
        [
            *[lambda: part() + part(), lambda: part() - part(), lambda: part() * part(), lambda: part() / part()] * 2,
            lambda: part() ** rng.choice([2, 3, -1, F(1, 3), y]),
            lambda: rng.choice([exp, log, sqrt, sin, abs, floor, d.sign, f, f])(part()),
            lambda: rng.choice([exp, log, sqrt, sin, abs, floor, d.sign, f, f])(part()),
            lambda: max_(part(), part()),
            lambda: ite(rng.choice([eq, d.ge, d.gt])(part(), part()), part(), part()),
            lambda: rng.choice([sum_, prod, maxof])(1, n, indexed()),
            lambda: d.expect(law(rng), inner()),
            lambda: d.integral_between(part(), part(), inner()),
            lambda: sup(lam("t", REAL, lambda t: abs(t) <= 1), inner()),
            lambda: deriv(inner(), part()),
            lambda: d.series(1, lam("k", INT, lambda k: number(rng, depth - 1, [*scope, k]) / Num(2) ** k)),
        ]
    )()


def true_statement(rng):
    u, v, mu, nu = curve(rng, 2, [x, y]), curve(rng, 1, [x]), law(rng), law(rng)

    def mean(measure, body):
        return d.expect(measure, lam("t", REAL, body))

    unit = lam("t", REAL, lambda t: between(0, t, 1))
    return rng.choice(
        [
            eq(mean(mu, lambda t: u(t) + y * v(t)), mean(mu, u) + y * mean(mu, v)),
            mean(mu, u) ** 2 <= mean(mu, lambda t: u(t) ** 2),
            eq(mean(mu, lambda s: mean(nu, lambda t: u(s) * v(t))), mean(mu, u) * mean(nu, v)),
            eq(d.prob(mu, lam("t", REAL, lambda t: u(t) <= y)) + d.prob(mu, lam("t", REAL, lambda t: u(t) > y)), 1),
            implies(between(0, y, 1), u(y) <= sup(unit, u)),
            d.integral_between(0, 1, u) <= sup(unit, u),
            eq(d.integral_between(0, y, u) + d.integral_between(y, 1, u), d.integral_between(0, 1, u)),
            implies(every("t", REAL, lambda t: u(t) <= v(t)), u(y) <= v(y)),
            eq(deriv(lam("t", REAL, lambda t: u(t) * v(t)), y), deriv(u, y) * v(y) + u(y) * deriv(v, y)),
            eq(sum_(1, n, lam("i", INT, lambda i: u(i + 1) - u(i))), u(n + 1) - u(1)),
            eq(d.expect(d.iid(n, mu), lam("s", VECTOR, lambda s: u(s(1)))), mean(mu, u)),
        ]
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_true_law_is_not_refuted(seed):
    goal = true_statement(random.Random(seed))
    assert refute(goal, GIVENS, effort=0.05) is None


@pytest.mark.parametrize("seed", range(30))
def test_what_is_given_is_neither_false_nor_undefined(seed):
    rng = random.Random(seed)
    left, right = (number(rng, 2, [x, y]) for _ in range(2))
    assert refute(left < right + 1, [*GIVENS, left <= right], effort=0.05) is None
    assert find_undefined(right >= left, [*GIVENS, left <= right], effort=0.05) is None
