"""Means through a density: the Radon-Nikodym derivative, and the square of a normal variable."""

from __future__ import annotations

from derive.prover.script import Script, lemma, routine
from derive.terms.build import LEBESGUE, PI, ae, between, density, eq, integrable, integral, max_, weight
from derive.terms.definitions import abs_continuous, over
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import REAL
from derive.terms.term import lam

from ..letters import P, Q, a, b, c, f, w, x
from .independence import alike
from .normal import standard

ratio = over(P, lambda z: density(Q, P, z))
positive = over(P, lambda z: ratio(z) > 0)


@lemma("the Radon-Nikodym derivative is positive almost surely", (Q, P), abs_continuous(Q, P), ae(Q, positive))
def density_positive(s: Script) -> None:
    s.use("radon_nikodym", Q, P)
    s.inside(s.have(eq(Q, weight(P, ratio))), lambda law: ae(law, positive))
    s.note("weight_positive", P, ratio)


weighted = over(P, lambda z: ratio(z) * f(z))


@lemma("a mean through the Radon-Nikodym derivative", (Q, P, f), abs_continuous(Q, P), alike(Q, f, P, weighted))
def density_integral(s: Script) -> None:
    s.use("radon_nikodym", Q, P)
    as_weight = s.have(eq(Q, weight(P, ratio)))
    s.inside(as_weight, lambda law: integrable(law, f))
    s.inside(as_weight, lambda law: integral(law, f))
    s.note("weight_integral", P, ratio, f)
    s.use("integral_congruence", P, lambda z: max_(ratio(z), 0) * f(z), weighted)


@lemma(
    "a mean under a non-negative density",
    (P, w, f),
    ae(P, over(P, lambda z: w(z) >= 0)),
    alike(weight(P, w), f, P, over(P, lambda z: w(z) * f(z))),
)
def weight_mean(s: Script) -> None:
    s.note("weight_integral", P, w, f)
    s.use("integral_congruence", P, lambda z: max_(w(z), 0) * f(z), lambda z: w(z) * f(z))


routine(
    __name__,
    "bound_log",
    "a logarithm between two others",
    (x, a, b),
    (a > 0) & (b > 0),
    between(a, x, b) | between(b, x, a),
    abs(log(x)) <= abs(log(a)) + abs(log(b)),
)

square = lam("z", REAL, lambda z: exp(c * z**2))


@lemma(
    "the moment generating function of the square of a normal variable",
    (c,),
    2 * c < 1,
    integrable(standard, square) & eq(integral(standard, square), 1 / sqrt(1 - 2 * c)),
)
def normal_square_mgf(s: Script) -> None:
    scale, whole = sqrt(1 - 2 * c), sqrt(2 * PI)
    signs = s.have((scale > 0) & eq(scale**2, 1 - 2 * c), s.last)
    bell = lam("z", REAL, lambda z: exp(-((scale * z) ** 2) / 2))
    facts = [s.use("normal_standard", square), s.use("gaussian_affine", scale, 0), s.have(whole > 0, s.have(PI > 0))]
    with s.almost(LEBESGUE) as z:
        equal = s.inside(s.have(eq(-((scale * z) ** 2) / 2, c * z**2 - z**2 / 2), signs), exp)
        product = s.have(eq(square(z) * exp(-(z**2) / 2), bell(z)), equal, s.note("exp_add", c * z**2, -(z**2) / 2))
        s.inside(product, lambda value: value / whole)
    facts.append(
        s.use(
            "integral_congruence", LEBESGUE, lambda z: square(z) * exp(-(z**2) / 2) / whole, lambda z: bell(z) / whole
        )
    )
    s.use("integrable_scale", LEBESGUE, bell, 1 / whole)
    s.have(eq(integral(standard, square), 1 / scale), signs, *facts)
