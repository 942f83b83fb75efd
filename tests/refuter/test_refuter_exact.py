"""The rigorous evaluator, against mpmath and against known values."""

import random
from fractions import Fraction as F

import mpmath
import pytest

from derive.enclosures.reals import fraction, is_finite
from derive.refuter import questions
from derive.refuter.evaluate import asymptotics
from derive.refuter.evaluate.exact import Evaluation
from derive.refuter.graphs import binders
from derive.refuter.graphs import nodes as n
from derive.refuter.graphs.algebra import at
from derive.refuter.graphs.derivatives import derivative


@pytest.fixture(autouse=True)
def workspace():
    with n.scratch(), questions.precision(96), mpmath.workdps(40):
        yield


def mp(q):
    return mpmath.mpf(q.numerator) / q.denominator


def contains(real, value, slack=1e-25):
    slack = slack * abs(value)
    low, high = (mpmath.mpf(end.mid()) if not hasattr(end, "p") else mp(fraction(end)) for end in (real.lo, real.hi))
    return (not is_finite(real.lo) or low - slack <= value) and (not is_finite(real.hi) or value <= high + slack)


def fn(name):
    return lambda x: n.apply(name, x)


exp, log, sqrt, sin = map(fn, ("exp", "log", "sqrt", "sin"))


def total(name, x):
    return getattr(mpmath, name)(x) if x > 0 else mpmath.mpf(0)


def expression(rng, x, depth):
    """A random graph in x, and the same function on mpmath's numbers, junk values included."""
    if depth == 0 or rng.random() < 0.1:
        c = F(rng.randint(-4, 5) or 1, rng.choice([1, 2, 3]))
        return rng.choice([(x, lambda t: t), (x + c, lambda t: t + mp(c)), (n.num(c), lambda t: mp(c))])
    (a, f), (b, g) = expression(rng, x, depth - 1), expression(rng, x, depth - 1)
    return rng.choice(
        [
            lambda: (a + b, lambda t: f(t) + g(t)),
            lambda: (a - b, lambda t: f(t) - g(t)),
            lambda: (a * b, lambda t: f(t) * g(t)),
            lambda: (a / b, lambda t: f(t) / g(t) if abs(g(t)) > 0 else mpmath.mpf(0)),
            lambda: (a**2, lambda t: f(t) ** 2),
            lambda: (abs(a) ** F(-3, 2), lambda t: abs(f(t)) ** -1.5 if f(t) else mpmath.mpf(0)),
            lambda: (exp(-abs(a)), lambda t: mpmath.exp(-min(abs(f(t)), mpmath.mpf(10) ** 40))),
            lambda: (log(a), lambda t: total("log", f(t))),
            lambda: (sqrt(a), lambda t: total("sqrt", f(t))),
            lambda: (sin(a), lambda t: mpmath.sin(f(t))),
            lambda: (n.maximum(a, b), lambda t: max(f(t), g(t))),
        ]
    )()


def near(real, value):
    """`contains`, allowing for cancellation in mpmath's own arithmetic."""
    return contains(real, value) or any(
        contains(real, value + error) for error in (-1e-30, 1e-30, -value * (abs(value) < 1e-30))
    )


def test_graphs_keep_their_value_through_every_rewrite():
    rng, x = random.Random(1), n.variable()
    for _ in range(400):
        node, f = expression(rng, x, 3)
        point = F(rng.randint(-50, 50), 7) + F(1, 101)
        value = Evaluation().number(at(node, x, n.num(point)))
        assert near(value, f(mp(point))), node


def test_tails_enclose_every_later_value():
    rng, x, answered = random.Random(2), n.variable(), 0
    for _ in range(400):
        node, f = expression(rng, x, 3)
        if values := asymptotics.values(node, x, 20):
            answered += values.is_bounded
            assert all(near(values, f(mpmath.mpf(t))) for t in (20, 23.5, 100, 5000)), node
    assert answered > 100


def test_integrals_agree_with_mpmath():
    rng, x, answered = random.Random(3), n.variable(), 0
    for _ in range(40):
        node, f = expression(rng, x, 2)
        with mpmath.workdps(20):
            value, error = mpmath.quad(lambda t, f=f: f(t) * mpmath.exp(-t), [5, 6, 9, 20, 60, 200], error=True)
        found = Evaluation().number(binders.integral(x, node * exp(-x), n.num(5), n.ABOVE)[1])
        if found.is_bounded and error < 1e-14:
            answered += 1
            assert contains(found, value, 1e-8), node
    assert answered > 20


@pytest.mark.parametrize(
    ("body", "low", "high", "value"),
    [
        (lambda x: sqrt(x) ** -1, 0, 1, lambda: 2),
        (log, 0, 1, lambda: -1),
        (lambda x: abs(x) ** F(-1, 2), -1, 4, lambda: 6),
        (lambda x: (x**2 + 1) ** -1, None, None, lambda: mpmath.pi),
        (lambda x: exp(-((x - 100) ** 2)), 0, None, lambda: mpmath.sqrt(mpmath.pi)),
        (lambda x: n.ite(n.le(exp(x), n.num(2)), n.ONE, n.ZERO), 0, 1, lambda: mpmath.log(2)),
        (lambda x: n.ite(n.lt(x, sqrt(n.num(2))), x, n.ZERO), 0, None, lambda: 1),
    ],
)
def test_known_integrals(body, low, high, value):
    x = n.variable()
    ends = n.BELOW if low is None else n.num(low), n.ABOVE if high is None else n.num(high)
    finite, result = binders.integral(x, body(x), *ends)
    found = Evaluation().number(result)
    assert Evaluation().truth(finite) is True
    assert contains(found, value()) and not contains(found, value() * 1.001)


@pytest.mark.parametrize(
    ("body", "low", "high"),
    [
        (lambda x: x**-2, -1, 1),
        (lambda x: x**-1, -1, 1),
        (lambda x: (x * log(x)) ** -1, 2, None),
        (lambda x: x, None, None),
    ],
)
def test_divergent_integrals_have_no_value(body, low, high):
    x = n.variable()
    finite, value = binders.integral(
        x, body(x), n.BELOW if low is None else n.num(low), n.ABOVE if high is None else n.num(high)
    )
    assert Evaluation().truth(finite) is False
    assert not Evaluation().number(value).is_bounded


@pytest.mark.parametrize(
    ("body", "value"),
    [
        (lambda k: k**-2, lambda: mpmath.zeta(2)),
        (lambda k: k ** F(-11, 10), lambda: mpmath.zeta(mpmath.mpf(11) / 10)),
        (lambda k: k**-1 - (k + 1) ** -1, lambda: 1),
        (lambda k: n.num(-1) ** k / k, lambda: -mpmath.log(2)),
        (lambda k: n.num(-3) ** k / n.factorial(k), lambda: mpmath.exp(-3) - 1),
        (lambda k: k * n.num(F(9, 10)) ** k, lambda: 90),
        (lambda k: n.binomial(k * 2, k) / n.num(8) ** k, lambda: mpmath.sqrt(2) - 1),
    ],
)
def test_known_series(body, value):
    k = n.variable(integer=True)
    finite, result = binders.series(k, body(k), n.ONE)
    found = Evaluation().number(result)
    assert Evaluation().truth(finite) is True
    assert contains(found, value()) and not contains(found, value() * 1.01)


@pytest.mark.parametrize(
    "body", [lambda k: k**-1, lambda k: n.num(-1) ** k, lambda k: log(k**-1 + 1), lambda k: n.num(-2) ** k / k**3]
)
def test_divergent_series(body):
    k = n.variable(integer=True)
    assert Evaluation().truth(binders.series(k, body(k), n.ONE)[0]) is False


def test_a_sum_too_long_to_add_up():
    k = n.variable(integer=True)
    found = Evaluation().number(binders.over_range("sum", k, k**-1, n.ONE, n.num(10**12)))
    assert contains(found, mpmath.harmonic(10**12)) and not contains(found, 30)


def test_a_sequence_that_only_stays_bounded_is_not_said_to_converge():
    k = n.variable(integer=True)
    assert Evaluation().truth(binders.limit(k, sin(k))[0]) is None
    assert Evaluation().truth(binders.limit(k, n.num(-1) ** k)[0]) is False
    assert contains(Evaluation().number(binders.limit(k, (k**-1 + 1) ** k)[1]), mpmath.e)


def test_derivatives_agree_with_mpmath():
    rng, x, answered = random.Random(4), n.variable(), 0
    for _ in range(150):
        node, f = expression(rng, x, 3)
        exists, value = derivative(node, x, n.num(F(131, 97)))
        if Evaluation().truth(exists):
            answered += 1
            assert near(Evaluation().number(value), mpmath.diff(f, mp(F(131, 97)))), node
    assert answered > 60


def test_a_kink_has_no_derivative_and_a_smoothed_one_has():
    x = n.variable()
    assert derivative(abs(x), x, n.ZERO)[0] is n.FALSE
    assert derivative(x * abs(x), x, n.ZERO) == (n.TRUE, n.ZERO)


def test_a_supremum_sees_a_spike_that_samples_miss():
    x = n.variable()
    spike = exp(-((x * 10**6 - 314159) ** 2))
    found = Evaluation().number(binders.supremum([x], n.le(abs(x), n.ONE), spike)[1])
    assert contains(found, 1)
    assert Evaluation().truth(binders.forall([x], n.le(spike, n.num(F(1, 2))))) is not True


def test_an_unbounded_or_empty_supremum_is_not_given_a_value():
    x = n.variable()
    bounded, value = binders.supremum([x], n.TRUE, x)
    assert Evaluation().truth(bounded) is False and contains(Evaluation().number(value), 0)
    assert contains(Evaluation().number(binders.supremum([x], n.lt(exp(x), x), x**2 + 5)[1]), 0)
