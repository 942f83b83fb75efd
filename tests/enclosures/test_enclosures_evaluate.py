import random
from fractions import Fraction as F

import mpmath
import pytest

from derive.enclosures import Interval, decide, enclose
from derive.terms import definitions as d
from derive.terms.build import PI, eq, floor, ite, max_, maxof, min_, prod, sum_
from derive.terms.functions import cos, exp, log, sin, sqrt
from derive.terms.sorts import INT, REAL
from derive.terms.term import Named, Num, Var, lam
from derive.theory.functions import tanh

x, y = Var("x", REAL), Var("y", REAL)
TWO = Num(2)


def index(body):
    return lam("i", INT, body)


@pytest.mark.parametrize(
    "prop",
    [
        eq(Num(1) / 3 * 3, 1),
        eq(sqrt(F(4, 9)), F(2, 3)),
        eq(Num(8) ** F(-2, 3), F(1, 4)),
        eq(Num(0) ** 0, 1),
        eq(Num(0) ** F(1, 2), 0),
        eq(Num(-2) ** 3, -8),
        eq(Num(-1) ** (10**30 + 1), -1),
        eq(exp(0) + log(1) + cos(0) + sin(0), 2),
        eq(floor(-PI), -4),
        eq(d.ceil(PI), 4),
        eq(sum_(5, 1, index(lambda i: i)), 0),
        eq(sum_(1, 3, index(lambda i: sum_(1, i, index(lambda j: i * j)))), 25),
        eq(sum_(1, 3, index(lambda i: d.minof(i, 4, index(lambda j: j + d.sign(i - 2))))), 6),
        eq(prod(1, 5, index(lambda i: i)), d.factorial(5)),
        eq(d.binomial(10, 3) + d.binomial(3, 5), 120),
        eq(Named("f", lam("t", REAL, lambda t: t * t))(3), 9),
        log(1 + exp(-200)) > 0,
        exp(-(10**12)) > 0,
        exp(PI * sqrt(163)) < 640320**3 + 744,
        (TWO < 1) | (tanh(100) < 1),
        ~((TWO < 0) & (log(-TWO) < 1)),
    ],
)
def test_decides(prop):
    assert decide(prop) is True
    assert decide(~prop) is False


@pytest.mark.parametrize(
    "term",
    [
        0 * (1 / Num(0)),
        log(0),
        sqrt(-1),
        Num(-8) ** F(1, 3),
        Num(0) ** -1,
        d.factorial(-1),
        d.binomial(-1, 2),
        maxof(2, 1, index(lambda i: i)),
        sum_(1, 10**9, index(lambda i: i)),
        x,
    ],
)
def test_no_answer_for_what_is_undefined_or_out_of_reach(term):
    assert enclose(term, {}, 64) is None
    assert decide(term <= 10**30) is None


def test_a_tie_is_not_decided_by_rounding():
    assert decide(sqrt(2) * sqrt(2) <= 2) is None
    assert decide(sqrt(2) * sqrt(2) < 2) is None


def test_boxes_keep_exact_ends():
    assert enclose(sqrt(1 - 3 * x), {x: (F(0), F(1, 3))}, 64) == Interval(F(0), F(1))
    assert enclose(x**2, {x: (F(-1), F(2))}, 64) == Interval(F(0), F(4))
    assert enclose(1 / x, {x: (F(0), F(1))}, 64) is None


def test_ten_thousand_digits():
    result = enclose(sqrt((5 + log(200000)) / 19998), {}, 33300)
    assert result.upper - result.lower < F(1, 10**10000)
    assert int(result.lower * 10**20) == 2933239968437006433


def random_term(rng, depth):
    if depth == 0:
        k = F(rng.randint(-4, 4), rng.choice([1, 3]))
        return rng.choice([(x, lambda p: p[0]), (y, lambda p: p[1]), (Num(k), lambda p: number(k))])
    (a, f), (b, g) = random_term(rng, depth - 1), random_term(rng, depth - 1)
    return rng.choice(
        [
            (a + b, lambda p: f(p) + g(p)),
            (a - b, lambda p: f(p) - g(p)),
            (a * b, lambda p: f(p) * g(p)),
            (a / b, lambda p: f(p) / g(p)),
            (abs(a) ** sin(b), lambda p: abs(f(p)) ** mpmath.sin(g(p))),
            (a**3, lambda p: f(p) ** 3),
            (a**-2, lambda p: f(p) ** -2),
            (exp(a), lambda p: mpmath.exp(f(p))),
            (log(a), lambda p: mpmath.log(f(p))),
            (sqrt(a), lambda p: mpmath.sqrt(f(p))),
            (max_(a, b), lambda p: max(f(p), g(p))),
            (min_(a, b), lambda p: min(f(p), g(p))),
            (ite(x < y, a, b), lambda p: f(p) if p[0] < p[1] else g(p)),
        ]
    )


def number(q):
    return mpmath.mpf(q.numerator) / q.denominator


def test_enclosures_contain_the_values_of_another_library():
    rng, checked = random.Random(0), 0
    with mpmath.workdps(80):
        for _ in range(600):
            term, value = random_term(rng, 3)
            box = [tuple(sorted(F(rng.randint(-6, 9), 3) for _ in range(2))) for _ in range(2)]
            if result := enclose(term, {x: box[0], y: box[1]}, rng.choice([8, 53])):
                for t in (0, F(1, 7), 1):
                    v = value([number(low + t * (high - low)) for low, high in box])
                    slack = (1 + abs(v)) * mpmath.mpf(10) ** -30
                    assert number(result.lower) - slack <= v <= number(result.upper) + slack, term
                checked += 1
    assert checked > 150
