"""Markov's inequality, and moments as integrals of tails."""

from __future__ import annotations

from collections.abc import Callable

from derive.terms.build import (
    LEBESGUE,
    ae,
    conj,
    eq,
    every,
    floor,
    has_deriv,
    implies,
    indicator,
    integrable,
    integral,
    ite,
    max_,
)
from derive.terms.definitions import is_probability, prob, restricted, some
from derive.terms.functions import exp, sqrt
from derive.terms.operators import A
from derive.terms.sorts import INT, PROP, REAL, fun
from derive.terms.term import Like, Term, Var, lam

from ..script import Script, lemma
from .integrals import fn, mean, summable, surely
from .letters import K, M, a, c, f, mu, p, phi, psi

law, nonnegative = is_probability(mu), surely(lambda x: f(x) >= 0)


@lemma(
    "Markov's inequality",
    (mu, p, f, c),
    law,
    surely(lambda x: (f(x) >= 0) & implies(p(x), c <= f(x))),
    integrable(mu, f),
    c * prob(mu, p) <= integral(mu, f),
)
def markov(s: Script) -> None:
    s.use("integral_monotone", mu, lambda x: c * indicator(p(x)), f)


def beyond(start: Like, h: Callable[[Term], Term]) -> Term:
    return lam("t", REAL, lambda t: ite(t > start, h(t), 0))


def antiderivative(start: Like) -> Term:
    """From `start` on, psi is non-negative and the derivative of phi."""
    return every("t", REAL, lambda t: implies(t >= start, has_deriv(phi, t, psi(t)) & (psi(t) >= 0)))


@lemma(
    "an integral over a half-line, from a bounded antiderivative",
    (phi, psi, a, M),
    antiderivative(a),
    every("t", REAL, lambda t: implies(t >= a, phi(t) <= M)),
    integrable(LEBESGUE, beyond(a, psi)) & (integral(LEBESGUE, beyond(a, psi)) <= M - phi(a)),
)
def half_line_bound(s: Script) -> None:
    def piece(k: Term) -> Term:
        return restricted(a, a + k, psi)

    with s.fix(INT, lambda k: k >= 0) as k:
        s.have(every("t", REAL, lambda t: implies((a <= t) & (t <= a + k), psi(t) >= 0)))
        s.use("fundamental_theorem", phi, psi, a, a + k)
        s.have(integrable(LEBESGUE, piece(k)) & (integral(LEBESGUE, piece(k)) <= M - phi(a)))
    with s.fix(REAL) as t, s.fix(REAL, lambda level: level < beyond(a, psi)(t)) as level:
        s.exhibit(some("n", INT, lambda k: (k >= 0) & (level < piece(k)(t))), max_(floor(t - a) + 1, 0))
    s.use("monotone_convergence", LEBESGUE, lam("n", INT, piece), beyond(a, psi), M - phi(a))


exceeds = Var("E", fun(REAL, A, PROP))
layers, composed = beyond(0, lambda t: psi(t) * prob(mu, exceeds(t))), fn(lambda x: phi(f(x)) - phi(0))


@lemma(
    "the layer-cake formula",
    (mu, f, phi, psi, exceeds),
    law,
    nonnegative,
    antiderivative(0),
    every("x", A, lambda x: ae(LEBESGUE, lam("t", REAL, lambda t: eq(exceeds(t, x), t <= f(x))))),
    eq(integrable(mu, composed), integrable(LEBESGUE, layers)) & eq(integral(mu, composed), integral(LEBESGUE, layers)),
)
def layer_cake(s: Script) -> None:
    agrees = s.last
    slab = lam("x", A, lambda x: lam("t", REAL, lambda t: ite((t > 0) & exceeds(t, x), psi(t), 0)))
    across = lam("t", REAL, lambda t: fn(lambda x: slab(x, t)))
    with s.almost(mu) as x:
        s.at(agrees, x)
        s.have(every("t", REAL, lambda t: implies((t >= 0) & (t <= f(x)), psi(t) >= 0)))
        s.use("fundamental_theorem", phi, psi, 0, f(x))
        s.use("integral_congruence", LEBESGUE, slab(x), restricted(0, f(x), psi))
        s.have(integrable(LEBESGUE, slab(x)) & eq(integral(LEBESGUE, slab(x)), composed(x)))
    s.use("integral_congruence", mu, lambda x: integral(LEBESGUE, slab(x)), composed)
    with s.almost(LEBESGUE) as t:
        s.use("integral_congruence", mu, across(t), lambda x: ite(t > 0, psi(t), 0) * indicator(exceeds(t, x)))
        s.have(eq(integral(mu, across(t)), layers(t)))
    s.use("integral_congruence", LEBESGUE, lambda t: integral(mu, across(t)), layers)
    with s.suppose(integrable(mu, composed)):
        s.use("tonelli", mu, LEBESGUE, slab)
    with s.suppose(integrable(LEBESGUE, layers)):
        s.use("tonelli", LEBESGUE, mu, across)
    s.note("integral_junk", mu, composed)
    s.note("integral_junk", LEBESGUE, layers)


def state_tail_integral(name: str, above: Callable[[Term, Term], Term]) -> None:
    tails = beyond(0, lambda t: prob(mu, fn(lambda x: above(t, x))))

    def proof(s: Script) -> None:
        with s.fix(A) as x:
            s.note("lebesgue_point", f(x))
            s.have(ae(LEBESGUE, lam("t", REAL, lambda t: eq(above(t, x), t <= f(x)))))
        s.use("layer_cake", mu, f, lambda t: t, lambda _: 1, above)

    proof.__name__ = name
    claim = integrable(LEBESGUE, tails) & eq(integral(mu, f), integral(LEBESGUE, tails))
    lemma("the tail integral", (mu, f), law, nonnegative, integrable(mu, f), claim)(proof)


state_tail_integral("tail_integral", lambda t, x: t <= f(x))
state_tail_integral("tail_integral_strict", lambda t, x: t < f(x))


def tail(size: Callable[[Term], Term], power: int) -> Term:
    return every("t", REAL, lambda t: implies(t > 0, prob(mu, fn(lambda x: t <= size(x))) <= K * exp(-a * t**power)))


def moment(size: Callable[[Term], Term]) -> Term:
    return summable(lambda x: exp(c * size(x))) & (mean(lambda x: exp(c * size(x))) <= 1 + K * c / (a - c))


rates = conj(K >= 0, c >= 0, c < a)


@lemma("the moment of an exponential tail", (mu, f, K, a, c), law, rates, nonnegative, tail(f, 1), moment(f))
def exponential_moment(s: Script) -> None:
    bound, signs = s.last, s.have(rates)
    majorant = lam("t", REAL, lambda t: K * c * exp((c - a) * t))
    weighted = beyond(0, lambda t: c * exp(c * t) * prob(mu, fn(lambda x: t <= f(x))))
    s.use("half_line_bound", lambda t: -K * c / (a - c) * exp((c - a) * t), majorant, 0, 0)
    with s.almost(LEBESGUE) as t:
        chance = s.use("prob_range", mu, lambda x: t <= f(x))
        with s.suppose(t > 0):
            scaled = s.have(
                c * exp(c * t) * prob(mu, fn(lambda x: t <= f(x))) <= c * exp(c * t) * K * exp(-a * t),
                s.at(bound, t),
                signs,
            )
            s.have(weighted(t) <= majorant(t), scaled, s.have(t > 0), s.note("exp_add", c * t, -a * t))
        s.have((weighted(t) >= 0) & (weighted(t) <= beyond(0, majorant)(t)), s.last, chance, signs)
    s.use("integrable_dominated", LEBESGUE, weighted, beyond(0, majorant), 1)
    s.use("integral_monotone", LEBESGUE, weighted, beyond(0, majorant))
    s.use("layer_cake", mu, f, lambda t: exp(c * t), lambda t: c * exp(c * t), lambda t, x: t <= f(x))
    s.use("integral_add", mu, lambda x: exp(c * f(x)) - exp(0), lambda _: exp(0))


@lemma(
    "the moment of a Gaussian tail",
    (mu, f, K, a, c),
    law,
    rates,
    tail(lambda x: abs(f(x)), 2),
    moment(lambda x: f(x) ** 2),
)
def subgaussian_moment(s: Script) -> None:
    bound = s.last
    with s.fix(REAL, lambda t: t > 0) as t:
        s.at(bound, sqrt(t))
        s.have(prob(mu, fn(lambda x: t <= f(x) ** 2)) <= K * exp(-a * t))
    s.use("exponential_moment", mu, lambda x: f(x) ** 2, K, a, c)
