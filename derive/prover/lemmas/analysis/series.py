"""Limits of sequences, and series."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Fact
from derive.prover.script import Script, lemma
from derive.terms.build import ZERO, between, conj, eq, every, floor, has_deriv, implies, limit, max_, sum_, sup
from derive.terms.definitions import approaches, bounded_above, converges, exists, factorial, some, tends
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Like, Term, Var, lam

from ..letters import L, N, c, j, m, n, phi, psi, u, v, x

h = Var("h", VECTOR)


def from_index(start: Like, claim: Callable[[Term], Term]) -> Term:
    return every("n", INT, lambda n: implies(n >= start, claim(n)))


def within(a: Term, value: Term, radius: Term) -> Term:
    return some("N", INT, lambda start: from_index(start, lambda n: abs(a(n) - value) <= radius))


@lemma("a sequence with a limit converges", (u, L), tends(u, L), converges(u) & eq(limit(u), L))
def limit_exists(s: Script) -> None:
    s.exhibit(converges(u), L)
    s.use("limit_value", u, L)


@lemma(
    "a geometric sequence tends to 0",
    (phi, psi, u, c, j, L, N),
    abs(c) < 1,
    approaches(phi, L),
    every("y", REAL, lambda y: implies(y < 0, approaches(lambda x: psi(x) * exp((x + j) * y), 0))),
    from_index(N, lambda n: eq(u(n), phi(n) + psi(n) * c ** (n + j))),
    tends(u, L),
)
def limit_geometric(s: Script) -> None:
    form, rate, small = s.last, log((1 + abs(c)) / 2), s.have(abs(c) < 1)
    decay = s.have(every("y", REAL, lambda y: implies(y < 0, approaches(lambda x: psi(x) * exp((x + j) * y), 0))))
    s.have((rate < 0) & (abs(c) <= exp(rate)), small)
    limits = s.at(decay, rate), s.have(approaches(phi, L))
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        facts = [s.at(fact, radius / 2) for fact in limits]
        firsts = [s.obtain(fact) for fact in facts]
        start = floor(max_(*firsts, N, -j)) + 1
        with s.fix(INT, lambda n: n >= start) as n:
            near = [s.at(s.have(fact.prop.args[0](first)), n) for fact, first in zip(facts, firsts, strict=True)]
            size = exp((n + j) * rate)
            s.use("power_below_exp", c, rate, n + j)
            product = s.use("bound_mul", psi(n), c ** (n + j), abs(psi(n)), size)
            scaled = s.have(eq(abs(psi(n)) * size, abs(psi(n) * size)), s.note("exp_range", (n + j) * rate))
            s.have(abs(u(n) - L) <= radius, s.at(form, n), product, scaled, *near)
        s.exhibit(within(u, L, radius), start)


partial_sums = lam("n", INT, lambda n: sum_(m, n, u))


def low(n: Term) -> Term:
    return sum_(m, n - 1, u) + h(n)


def high(n: Term) -> Term:
    return sum_(m, n - 1, u) + v(n)


@lemma(
    "a series between two telescoping ones",
    (u, h, v, m, j),
    m <= j,
    tends(h, 0),
    tends(v, 0),
    from_index(j, lambda k: between(h(k) - h(k + 1), u(k), v(k) - v(k + 1))),
    conj(converges(partial_sums), low(j) <= limit(partial_sums), limit(partial_sums) <= high(j)),
)
def series_between(s: Script) -> None:
    steps, nulls = s.last, [s.have(tends(a, 0)) for a in (h, v)]
    with s.fix(INT, lambda i: i >= j) as i, s.induction(i, lambda k: (low(i) <= low(k)) & (high(k) <= high(i))) as k:
        s.at(steps, k)
        s.use("sum_last", m, k, u)
    monotone = s.last
    with s.fix(INT, lambda i: i >= j) as i, s.fix(INT, lambda k: k >= j) as k:
        with s.suppose(low(i) > high(k)) as crossed:
            facts = [s.at(null, (low(i) - high(k)) / 4) for null in nulls]
            firsts = [s.obtain(fact) for fact in facts]
            far = max_(i, k, *firsts)
            near = [s.at(s.have(fact.prop.args[0](first)), far) for fact, first in zip(facts, firsts, strict=True)]
            s.have(low(i) <= high(k), s.at(monotone, i, far), s.at(monotone, k, far), s.have(crossed), *near)
        s.have(low(i) <= high(k), s.last)
    ordered, later, lows = s.last, lam("n", INT, lambda n: n >= j), lam("n", INT, low)
    value = sup(later, lows)
    s.exhibit(exists(later), j)
    with s.fix(INT, lambda k: k >= j) as k:
        with s.fix(INT, lambda i: i >= j) as i:
            s.at(ordered, i, k)
        s.exhibit(bounded_above(later, lows), high(k))
        s.have(
            between(low(k), value, high(k)),
            s.use("sup_upper", later, lows, k),
            s.use("sup_least", later, lows, high(k)),
        )
    caught = s.last
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        facts = [s.at(null, radius) for null in nulls]
        firsts = [s.obtain(fact) for fact in facts]
        with s.fix(INT, lambda n: n >= max_(j, *firsts)) as n:
            near = [s.at(s.have(fact.prop.args[0](first)), n + 1) for fact, first in zip(facts, firsts, strict=True)]
            s.have(abs(partial_sums(n) - value) <= radius, s.at(caught, n + 1), *near)
        s.exhibit(within(partial_sums, value, radius), max_(j, *firsts))
    s.use("limit_exists", partial_sums, value)
    s.at(caught, j)


def term(x: Term, k: Term) -> Term:
    return x**k / factorial(k)


def taylor(x: Term, n: Term) -> Term:
    return sum_(0, n, lam("k", INT, lambda k: term(x, k)))


def next_factorial(s: Script, k: Term) -> Fact:
    return s.have(eq(factorial(k + 1), (k + 1) * factorial(k)), s.use("prod_last", 1, k + 1, lambda i: i))


@lemma("factorials outgrow every exponential", (c, n), n >= 0, exp(n * c - exp(c)) <= factorial(n))
def factorial_above_exp(s: Script) -> None:
    with s.induction(1, lambda k: exp(k * log(k) - k) <= factorial(k)) as k:
        before, size = s.have(exp(k * log(k) - k) <= factorial(k)), s.have(k >= 1)
        step = s.have(exp((k + 1) * log(k + 1) - k - 1) <= (k + 1) * exp(k * log(k) - k), size, by="calculus")
        s.use("product_sign", k + 1, factorial(k) - exp(k * log(k) - k))
        s.have(exp((k + 1) * log(k + 1) - k - 1) <= factorial(k + 1), s.last, before, step, size, next_factorial(s, k))
    stirling = s.last
    with s.suppose(n >= 1) as positive:
        young = s.have(exp(n * c - exp(c)) <= exp(n * log(n) - n), s.have(positive), by="calculus")
        s.have(exp(n * c - exp(c)) <= factorial(n), young, s.at(stirling, n))
    with s.suppose(eq(n, 0)):
        s.use("prod_empty", 1, n, lambda i: i)
        s.have(exp(n * c - exp(c)) <= factorial(n))


@lemma(
    "the derivative of a Taylor polynomial of exp",
    (x, n),
    n >= 0,
    has_deriv(lam("x", REAL, lambda x: taylor(x, n)), x, taylor(x, n) - term(x, n)),
)
def taylor_derivative(s: Script) -> None:
    def smooth(k: Term) -> Term:
        return has_deriv(lam("x", REAL, lambda x: taylor(x, k)), x, taylor(x, k) - term(x, k))

    def moved(k: Term, known: Fact) -> None:
        """From a derivative of the polynomial with its last term written out."""
        f, _, slope = known.prop.args
        with s.fix(REAL, lambda z: abs(z - x) < 1) as z:
            s.have(eq(f(z), taylor(z, k)), s.use("sum_last", 0, k, lambda i: term(z, i)))
        s.use("deriv_local", f, lambda z: taylor(z, k), x, slope, 1)
        equal = s.have(eq(slope, taylor(x, k) - term(x, k)))
        s.use("leibniz", *equal.prop.args, lambda z: has_deriv(lam("x", REAL, lambda x: taylor(x, k)), x, z))

    moved(ZERO, s.use("deriv_affine", 0, term(x, ZERO), x))
    with s.induction(0, smooth, upto=n) as k:
        s.use("factorial_above_exp", 0, k)
        ratio = s.have(eq((k + 1) / factorial(k + 1), 1 / factorial(k)), s.last, next_factorial(s, k), s.have(k >= 0))
        s.use("scale_equation", x**k, *ratio.prop.args)
        s.use("sum_last", 0, k + 1, lambda i: term(x, i))
        last = s.have(has_deriv(lam("x", REAL, lambda x: term(x, k + 1)), x, term(x, k)))
        slope = taylor(x, k) - term(x, k)
        moved(k + 1, s.use("deriv_add", lambda z: taylor(z, k), last.prop.args[0], x, slope, term(x, k)))


@lemma(
    "the remainder of the series of exp",
    (x, n),
    n >= 0,
    abs(taylor(x, n) - exp(x)) <= exp(3 * abs(x) + exp(abs(x) + 1) - n),
)
def taylor_remainder(s: Script) -> None:
    # The mean value theorem, for exp(x - t) times the polynomial at t.
    f, rate = (lam("t", REAL, lambda t, g=g: exp(x - t) * g(t, n)) for g in (taylor, term))  # type: ignore[misc]
    size = 2 * abs(x) + exp(abs(x) + 1) - n
    with s.fix(REAL) as t:
        s.have(has_deriv(lam("t", REAL, lambda t: exp(x - t)), t, -exp(x - t)))
        slope = s.use("taylor_derivative", t, n).prop.args[2]
        s.use("deriv_mul", lambda t: exp(x - t), lambda t: taylor(t, n), t, -exp(x - t), slope)
        s.have(has_deriv(f, t, -rate(t)))
    with s.fix(REAL, lambda t: abs(t) <= abs(x)) as t:
        floor_ = n * (abs(x) + 1) - exp(abs(x) + 1)
        large = s.use("factorial_above_exp", abs(x) + 1, n)
        s.have(abs(1 / factorial(n)) <= exp(-floor_), large, s.note("exp_neg", floor_))
        s.use("power_below_exp", t, abs(x), n)
        s.use("bound_mul", t**n, 1 / factorial(n), exp(n * abs(x)), exp(-floor_))
        s.have(abs(term(t, n)) <= exp(n * abs(x) - floor_), s.last, s.note("exp_add", n * abs(x), -floor_))
        s.have(abs(exp(x - t)) <= exp(2 * abs(x)), s.have(abs(t) <= abs(x)))
        s.use("bound_mul", exp(x - t), term(t, n), exp(2 * abs(x)), exp(n * abs(x) - floor_))
        s.have(abs(rate(t)) <= exp(size), s.last, s.note("exp_add", 2 * abs(x), n * abs(x) - floor_))
    small = s.last
    s.use("prod_empty", 1, 0, lambda i: i)
    with s.induction(0, lambda k: eq(taylor(ZERO, k), 1), upto=n) as k:
        s.use("pow_next", 0, k)
        s.use("scale_equation", 1 / factorial(k + 1), ZERO ** (k + 1), 0)
    ends = [s.use("scale_equation", exp(x), taylor(ZERO, n), 1), s.use("scale_equation", taylor(x, n), exp(0), 1)]
    claim = abs(taylor(x, n) - exp(x)) <= exp(abs(x) + size)
    for low, high in ((ZERO, x), (x, ZERO)):
        with s.suppose(low < high):
            t = s.obtain(existence := s.use("mean_value", f, lambda t: -rate(t), low, high))
            value = s.have(existence.prop.args[0](t))
            s.at(small, t)
            s.have(abs(x) <= exp(abs(x)), s.note("exp_sign", abs(x)))
            s.use("bound_mul", x, rate(t), exp(abs(x)), exp(size))
            s.have(claim, s.last, value, *ends, s.note("exp_add", abs(x), size))
    with s.suppose(eq(x, 0)) as zero:
        s.have(claim, s.inside(s.have(zero), lambda z: taylor(z, n)), s.have(zero), s.have(eq(taylor(ZERO, n), 1)))


@lemma(
    "the series of exp",
    (u, c, x, m),
    m >= 0,
    from_index(m, lambda k: eq(u(k), c * term(x, k))),
    converges(partial_sums) & eq(limit(partial_sums), c * (exp(x) - taylor(x, m - 1))),
)
def series_of_exp(s: Script) -> None:
    form, rest = s.last, lam("k", INT, lambda k: c * (exp(x) - taylor(x, k - 1)))
    level = 3 * abs(x) + exp(abs(x) + 1) + 1
    with s.fix(REAL, lambda radius: radius > 0) as radius:
        share = radius / (abs(c) + 1)
        start, positive = floor(max_(level - log(share), 1)) + 1, s.have(share > 0)
        scaled = s.have(abs(c) * share <= radius, s.have(radius > 0))
        with s.fix(INT, lambda k: k >= start) as k:
            far = s.have(exp(level - k) <= share, s.have(level - k <= log(share)), positive)
            s.have(abs(exp(x) - taylor(x, k - 1)) <= share, far, s.use("taylor_remainder", x, k - 1))
            s.have(abs(rest(k)) <= radius, scaled, s.use("bound_mul", c, exp(x) - taylor(x, k - 1), abs(c), share))
        s.exhibit(within(rest, ZERO, radius), start)
    s.have(tends(rest, 0), s.last)
    with s.fix(INT, lambda k: k >= m) as k:
        step = s.use("scale_equation", c, *s.use("sum_last", 0, k, lambda i: term(x, i)).prop.args)
        s.have(between(rest(k) - rest(k + 1), u(k), rest(k) - rest(k + 1)), step, s.at(form, k))
    s.use("series_between", u, rest, rest, m, m)
