"""The Kullback-Leibler divergence, and Donsker and Varadhan's change of measure."""

from __future__ import annotations

from derive.terms.build import ae, density, eq, integrable, integral, max_, weight
from derive.terms.definitions import finite_kl, is_probability, kl, log_density, over
from derive.terms.functions import exp, log

from ..engine.tags import closure, forward
from ..script import Script, lemma
from .letters import P, Q, f

comparable = is_probability(Q), is_probability(P), finite_kl(Q, P)
tilt, logarithm = over(P, lambda x: exp(f(x))), over(P, lambda x: log(f(x)))

ratio = over(P, lambda x: density(Q, P, x))
moved = over(P, lambda x: tilt(x) / ratio(x))


def reweigh(s: Script) -> None:
    """Under Q the density is positive, and exp f divided by it has at most the mean that exp f has under P."""
    s.use("integral_positive", P, tilt)
    s.use("radon_nikodym", Q, P)
    as_weight = s.have(eq(Q, weight(P, ratio)))
    s.note("weight_positive", P, ratio)
    s.inside(as_weight, lambda law: ae(law, over(P, lambda x: ratio(x) > 0)))
    s.have(ae(Q, over(P, lambda x: ratio(x) > 0)))
    s.inside(as_weight, lambda law: integrable(law, moved))
    s.inside(as_weight, lambda law: integral(law, moved))
    s.note("weight_integral", P, ratio, moved)
    s.use("domination", P, lambda x: max_(ratio(x), 0) * moved(x), tilt, 1)
    s.use("integral_monotone", P, lambda x: max_(ratio(x), 0) * moved(x), tilt)
    s.have(integrable(Q, moved))


@lemma(
    "the change of measure",
    (Q, P, f),
    *comparable,
    integrable(Q, f),
    integrable(P, tilt),
    (integral(Q, f) <= kl(Q, P) + log(integral(P, tilt))) & (integral(P, tilt) > 0),
)
def change_of_measure(s: Script) -> None:
    total = integral(P, tilt)
    reweigh(s)
    with s.almost(Q) as x:
        s.have(
            f(x) - log(ratio(x)) - log(total) <= moved(x) / total - 1,
            s.have(ratio(x) > 0),
            s.have(total > 0),
            s.use("log_tangent", total, moved(x)),
        )
    s.have(integral(Q, f) - integral(Q, log_density(Q, P)) - log(total) <= integral(Q, moved) / total - 1)
    s.have(integral(Q, moved) / total <= 1, s.have(integral(Q, moved) <= total), s.have(total > 0))


@lemma(
    "the change of measure, for a positive function",
    (Q, P, f),
    *comparable,
    ae(P, over(P, lambda x: f(x) > 0)),
    integrable(Q, logarithm),
    integrable(P, f),
    (integral(Q, logarithm) <= kl(Q, P) + log(integral(P, f))) & (integral(P, f) > 0),
)
def change_of_measure_log(s: Script) -> None:
    s.use("integral_congruence", P, f, lambda x: exp(log(f(x))))
    s.use("change_of_measure", Q, P, logarithm)


@forward(kl(Q, P))
@lemma("Gibbs' inequality", (Q, P), *comparable, kl(Q, P) >= 0)
def kl_nonnegative(s: Script) -> None:
    s.use("change_of_measure_log", Q, P, lambda _: 1)
    s.have(eq(log(1), 0))


@closure()
@lemma("a law has no divergence from itself", (P,), is_probability(P), finite_kl(P, P) & eq(kl(P, P), 0))
def kl_self_finite(s: Script) -> None:
    with s.fix(f.sort) as h:
        s.note("weight_integral", P, lambda _: 1, h)
    s.use("measure_extensionality", P, weight(P, over(P, lambda _: 1)))
    s.use("density_unique", P, P, lambda _: 1)
    s.note("integrable_zero", P)
    s.use("integral_congruence", P, log_density(P, P), lambda _: 0)


@lemma(
    "an exponential moment under P gives a mean under Q",
    (Q, P, f),
    *comparable,
    integrable(P, tilt),
    ae(Q, over(P, lambda x: f(x) >= 0)),
    integrable(Q, f),
)
def change_of_measure_finite(s: Script) -> None:
    reweigh(s)
    with s.almost(Q) as x:
        s.have(f(x) <= log(ratio(x)) + moved(x), s.have(ratio(x) > 0), s.use("log_tangent", 1, moved(x)))
    s.use("integrable_add", Q, log_density(Q, P), moved)
    s.use("integrable_dominated", Q, f, lambda x: log(ratio(x)) + moved(x), 1)
