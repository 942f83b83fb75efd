"""Integrals over the line and over a half-line: when they converge, and the fundamental theorem for them."""

from __future__ import annotations

from derive.prover.engine.asymptotic import Curve
from derive.prover.script import Script, lemma
from derive.terms.build import LEBESGUE, eq, every, floor, has_deriv, integrable, integral, max_
from derive.terms.definitions import approaches, differentiable, onwards, restricted, some
from derive.terms.functions import exp, log
from derive.terms.sorts import INT, REAL
from derive.terms.term import Like, Term, lam

from ..letters import L, M, N, a, b, c, phi, psi
from ..markov import beyond


def curve(f: Curve) -> Term:
    return lam("x", REAL, f)


def area(f: Curve) -> Term:
    return integral(LEBESGUE, curve(f))


def finite(f: Curve) -> Term:
    return integrable(LEBESGUE, curve(f))


def has_area(f: Curve, value: Like) -> Term:
    return finite(f) & eq(area(f), value)


def times(factor: Like, f: Curve) -> Term:
    return curve(lambda x: factor * f(x))


def window(radius: Term, f: Curve) -> Term:
    return restricted(-radius, radius, curve(f))


@lemma("a part of an integrable function", (psi, a, b), finite(psi), finite(restricted(a, b, psi)))
def integrable_piece(s: Script) -> None:
    s.use("domination", LEBESGUE, restricted(a, b, psi), psi, 1)


@lemma(
    "an integral is bounded as its parts are",
    (psi, N, M),
    finite(psi),
    onwards(N, lambda r: area(window(r, psi)) <= M),
    area(psi) <= M,
)
def exhaustion(s: Script) -> None:
    # Monotone convergence, for psi + |psi|.
    bounded, size, lifted = s.last, curve(lambda x: abs(psi(x))), curve(lambda x: psi(x) + abs(psi(x)))
    s.use("integrable_abs", LEBESGUE, psi)
    total = s.use("integral_add", LEBESGUE, psi, size)
    with s.fix(INT, lambda k: k >= 0) as k:
        plain, sized, both = (window(N + k, f) for f in (psi, size, lifted))
        for f in (psi, size):
            s.use("integrable_piece", f, -(N + k), N + k)
        facts = [
            s.at(bounded, N + k),
            s.use("integral_monotone", LEBESGUE, sized, size),
            s.use("integral_add", LEBESGUE, plain, sized),
            s.use("integral_congruence", LEBESGUE, both, lambda x: plain(x) + sized(x)),
        ]
        s.have(finite(both) & (area(both) <= M + area(size)), *facts)
    with s.fix(REAL) as x, s.fix(REAL, lambda level: level < lifted(x)) as level:
        reached = some("n", INT, lambda k: (k >= 0) & (level < window(N + k, lifted)(x)))
        s.exhibit(reached, max_(floor(abs(x) - N) + 1, 0))
    limit = s.use(
        "monotone_convergence", LEBESGUE, lam("n", INT, lambda k: window(N + k, lifted)), lifted, M + area(size)
    )
    s.have(area(psi) <= M, limit, total)


windows = approaches(lambda r: area(window(r, psi)), L)


@lemma("an integral is the limit of its parts", (psi, L), finite(psi), windows, eq(area(psi), L))
def improper_integral(s: Script) -> None:
    limit, gap = s.last, abs(area(psi) - L) / 2
    s.use("integrable_scale", LEBESGUE, psi, -1)
    with s.suppose(gap > 0):
        start = s.obtain(s.at(limit, gap))
        close = s.have(onwards(start, lambda r: abs(area(window(r, psi)) - L) <= gap))
        bounds = []
        for sign in (1, -1):
            signed = times(sign, psi)
            with s.fix(REAL, lambda r: r >= start) as r:
                equal = s.use("integral_congruence", LEBESGUE, window(r, signed), times(sign, window(r, psi)))
                s.have(area(window(r, signed)) <= sign * L + gap, equal, s.at(close, r))
            bounds.append(s.use("exhaustion", signed, start, sign * L + gap))
        s.have(eq(area(psi), L), *bounds)


everywhere = every("x", REAL, lambda x: has_deriv(phi, x, psi(x)))


@lemma(
    "the fundamental theorem of calculus on the line",
    (phi, psi, L),
    finite(psi),
    everywhere,
    approaches(lambda x: phi(x) - phi(-x), L),
    eq(area(psi), L),
)
def line_integral(s: Script) -> None:
    with s.fix(REAL, lambda r: r >= 0) as r:
        s.use("integrable_piece", psi, -r, r)
        s.have(eq(area(window(r, psi)), phi(r) - phi(-r)), s.use("fundamental_theorem", phi, psi, -r, r))
    s.use("limit_congruence", lambda r: area(window(r, psi)), lambda x: phi(x) - phi(-x), L, 0)
    s.use("improper_integral", psi, L)


tail = beyond(a, psi)


@lemma(
    "the fundamental theorem of calculus on a half-line",
    (phi, psi, a, L),
    finite(tail),
    onwards(a, lambda x: has_deriv(phi, x, psi(x))),
    approaches(lambda x: phi(x) - phi(a), L),
    eq(area(tail), L),
)
def half_line_integral(s: Script) -> None:
    with s.fix(REAL, lambda r: r >= abs(a)) as r:
        s.use("domination", LEBESGUE, restricted(a, r, psi), tail, 1)
        value = s.use("fundamental_theorem", phi, psi, a, r)
        equal = s.use("integral_congruence", LEBESGUE, window(r, tail), restricted(a, r, psi))
        s.have(eq(area(window(r, tail)), phi(r) - phi(a)), value, equal)
    s.use("limit_congruence", lambda r: area(window(r, tail)), lambda x: phi(x) - phi(a), L, abs(a))
    s.use("improper_integral", tail, L)


@lemma(
    "the limit comparison test for integrals",
    (psi, a, c, L),
    c > 0,
    onwards(a, lambda x: differentiable(psi, x)),
    approaches(lambda x: psi(x) * x * exp(c * log(x)), L),
    finite(tail),
)
def integral_comparison_test(s: Script) -> None:
    first = s.obtain(s.at(s.last, 1))
    start, power = max_(first, a, 1), curve(lambda x: c * exp(-c * log(x)) / x)
    close = s.have(onwards(first, lambda x: abs(psi(x) * x * exp(c * log(x)) - L) <= 1))
    s.use("lebesgue_integrable", psi, a, start)
    s.use("half_line_bound", lambda x: -exp(-c * log(x)), power, start, 0)
    with s.almost(LEBESGUE) as x:
        with s.suppose(x > start):
            signs = s.have((x >= 1) & (c > 0))
            rate = exp(-c * log(x)) / x
            scaled = s.have(abs(psi(x) * x * exp(c * log(x))) <= abs(L) + 1, s.at(close, x))
            s.have(abs(rate) <= rate, signs)
            product = s.use("bound_mul", psi(x) * x * exp(c * log(x)), rate, abs(L) + 1, rate)
            inverse = s.have(eq(x * exp(c * log(x)) * rate, 1), signs, s.note("exp_neg", c * log(x)))
            undone = s.use("scale_equation", psi(x), *inverse.prop.args)
            factor = s.use("scale_equation", (abs(L) + 1) * rate, *s.have(eq(c / c, 1), signs).prop.args)
            s.have(abs(psi(x)) <= (abs(L) + 1) / c * power(x), product, undone, factor, scaled)
        s.have(abs(beyond(start, psi)(x)) <= (abs(L) + 1) / c * beyond(start, power)(x), s.last)
    s.use("integrable_dominated", LEBESGUE, beyond(start, psi), beyond(start, power), (abs(L) + 1) / c)
    s.use("integrable_add", LEBESGUE, restricted(a, start, psi), beyond(start, psi))
    s.use("integral_congruence", LEBESGUE, tail, lambda x: restricted(a, start, psi)(x) + beyond(start, psi)(x))
