"""Limits of sequences, and series."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import between, conj, eq, every, floor, implies, limit, max_, sum_, sup
from derive.terms.definitions import bounded_above, converges, exists, some, tends
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Like, Term, Var, lam

from ...asymptotic import approaches
from ...script import Script, lemma
from ..letters import L, N, c, j, m, phi, psi, u, v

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
