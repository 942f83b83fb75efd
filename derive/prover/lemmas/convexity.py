"""Jensen's inequality, by a supporting line at the mean."""

from __future__ import annotations

from functools import partial

from derive.terms.build import eq, every, integrable, integral, sup
from derive.terms.definitions import bounded_above, exists, is_probability, some
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import REAL
from derive.terms.term import Term, lam
from derive.theory.properties import convex, lipschitz

from ..engine.tags import bound
from ..script import Script, lemma, routine
from .integrals import fn, mean, summable, surely
from .letters import L, a, b, c, f, g, mu, phi, x, y

state = partial(routine, __name__)
law, finite, Ef = is_probability(mu), integrable(mu, f), integral(mu, f)


@lemma(
    "a supporting line at the mean",
    (mu, f, g, c, a, b),
    law,
    finite,
    integrable(mu, g),
    eq(Ef, c),
    surely(lambda z: a + b * (f(z) - c) <= g(z)),
    a <= integral(mu, g),
)
def supporting_line(s: Script) -> None:
    s.have(a + b * (Ef - c) <= integral(mu, g))


@bound("jensen", priority=8)
@lemma(
    "Jensen's inequality for exp",
    (mu, f),
    law,
    finite,
    summable(lambda z: exp(f(z))),
    exp(Ef) <= mean(lambda z: exp(f(z))),
)
def jensen_exp(s: Script) -> None:
    with s.almost(mu) as z:
        s.use("exp_tangent", Ef, f(z))
    s.use("supporting_line", mu, f, lambda z: exp(f(z)), Ef, exp(Ef), exp(Ef))


positive = surely(lambda z: f(z) > 0)


@bound("jensen", priority=8)
@lemma(
    "Jensen's inequality for log",
    (mu, f),
    law,
    positive,
    finite,
    summable(lambda z: log(f(z))),
    (mean(lambda z: log(f(z))) <= log(Ef)) & (Ef > 0),
)
def jensen_log(s: Script) -> None:
    s.use("integral_positive", mu, f)
    with s.almost(mu) as z:
        s.use("log_tangent", Ef, f(z))
    s.use("supporting_line", mu, f, lambda z: -log(f(z)), Ef, -log(Ef), -1 / Ef)


@bound("jensen", priority=8)
@lemma(
    "Jensen's inequality for 1/x",
    (mu, f),
    law,
    positive,
    finite,
    summable(lambda z: 1 / f(z)),
    (1 / Ef <= mean(lambda z: 1 / f(z))) & (Ef > 0),
)
def jensen_reciprocal(s: Script) -> None:
    s.use("integral_positive", mu, f)
    s.use("supporting_line", mu, f, lambda z: 1 / f(z), Ef, 1 / Ef, -1 / Ef**2)


@bound("jensen", priority=8)
@lemma(
    "Jensen's inequality for the square",
    (mu, f),
    law,
    summable(lambda z: f(z) ** 2),
    finite & (Ef**2 <= mean(lambda z: f(z) ** 2)),
)
def jensen_square(s: Script) -> None:
    s.use("integral_cauchy_schwarz", mu, f, lambda _: 1)


@bound("jensen", priority=8)
@lemma(
    "Jensen's inequality for the root",
    (mu, f),
    law,
    surely(lambda z: f(z) >= 0),
    finite,
    summable(lambda z: sqrt(f(z))) & (mean(lambda z: sqrt(f(z))) <= sqrt(Ef)),
)
def jensen_sqrt(s: Script) -> None:
    s.use("integral_congruence", mu, f, lambda z: sqrt(f(z)) ** 2)
    s.use("jensen_square", mu, lambda z: sqrt(f(z)))


state(
    "jensen_abs",
    "the triangle inequality for integrals",
    (mu, f),
    finite,
    abs(Ef) <= mean(lambda z: abs(f(z))),
    tags=[bound("jensen", priority=8)],
)


@lemma(
    "scaling the argument of a Lipschitz function",
    (L, phi, c),
    L >= 0,
    abs(c) <= 1,
    lipschitz(L, phi),
    lipschitz(L, lam("x", REAL, lambda x: phi(c * x))),
)
def lipschitz_scaled(s: Script) -> None:
    with s.fix(REAL) as first, s.fix(REAL) as second:
        s.use("bound_mul", c, first - second, 1, abs(first - second))
        s.have(abs(phi(c * first) - phi(c * second)) <= L * abs(first - second))


def slope(low: Term, high: Term) -> Term:
    return (phi(high) - phi(low)) / (high - low)


@lemma("the chords of a convex function", (phi, x, c, y), convex(phi), x < c, c < y, slope(x, c) <= slope(c, y))
def chords(s: Script) -> None:
    share = (y - c) / (y - x)
    chord = s.at(s.have(convex(phi)), x, y, share)
    order = s.have((x < c) & (c < y))
    middle = s.have(eq(share * x + (1 - share) * y, c), order)
    below = s.have(phi(c) <= share * phi(x) + (1 - share) * phi(y), chord, s.inside(middle, phi))
    cleared = s.have((y - x) * phi(c) <= (y - c) * phi(x) + (c - x) * phi(y), below, order)
    s.have(slope(x, c) <= slope(c, y), cleared, order)


supported = some("s", REAL, lambda b: every("y", REAL, lambda y: phi(c) + b * (y - c) <= phi(y)))


@lemma("a convex function has a supporting line", (phi, c), convex(phi), supported)
def subgradient(s: Script) -> None:
    left, slopes = lam("x", REAL, lambda x: x < c), lam("x", REAL, lambda x: slope(x, c))
    best = sup(left, slopes)
    s.exhibit(exists(left), c - 1)
    with s.fix(REAL, left) as z:
        s.use("chords", phi, z, c, c + 1)
    s.exhibit(bounded_above(left, slopes), slope(c, c + 1))
    with s.fix(REAL) as point:
        claim = phi(c) + best * (point - c) <= phi(point)
        with s.suppose(point < c):
            s.have(claim, s.have(point < c), s.use("sup_upper", left, slopes, point))
        with s.suppose(c < point):
            with s.fix(REAL, left) as z:
                s.use("chords", phi, z, c, point)
            s.have(claim, s.have(c < point), s.use("sup_least", left, slopes, slope(c, point)))
        s.have(claim)
    s.exhibit(supported, best)


flipped = lam("x", REAL, lambda z: -phi(z))  # convex if phi is concave


@bound("jensen", phi(Ef), convex(phi), priority=8)
@bound("jensen", mean(lambda z: phi(f(z))), convex(phi), priority=8)
@bound("jensen", phi(Ef), convex(flipped), at={phi: flipped}, priority=8)
@bound("jensen", mean(lambda z: phi(f(z))), convex(flipped), at={phi: flipped}, priority=8)
@lemma(
    "Jensen's inequality",
    (mu, f, phi),
    law,
    convex(phi),
    finite,
    summable(lambda z: phi(f(z))),
    phi(Ef) <= mean(lambda z: phi(f(z))),
)
def jensen_convex(s: Script) -> None:
    tangent = s.obtain(s.use("subgradient", phi, Ef))
    s.use("supporting_line", mu, f, fn(lambda z: phi(f(z))), Ef, phi(Ef), tangent)
