"""Independence beyond a product of two: one variable against a function of the others, and iterated means."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.script import Script, lemma
from derive.terms.build import ae, between, conj, eq, every, image, integrable, integral
from derive.terms.definitions import independent, update
from derive.terms.sorts import REAL, VECTOR, fun
from derive.terms.term import Var, lam

from ...integrals import fn
from ...letters import F, f, g, i, mu, n, phi
from ..independence import G, carry, law, marginals, masked, mutual, one, values

others = fn(lambda x: G(values(x)))
both = fn(lambda x: one(x) * others(x))


@lemma(
    "one of several independent variables, and a function of the others",
    (mu, n, F, i, phi, G),
    every("S", VECTOR, lambda S: eq(G(masked(S)), G(S))),
    every("S", VECTOR, lambda S: every("z", REAL, lambda z: eq(G(update(S, i, z)), G(S)))),
    conj(law, mutual, between(1, i, n)),
    integrable(mu, one),
    integrable(mu, others),
    integrable(mu, both) & eq(integral(mu, both), integral(mu, one) * integral(mu, others)),
)
def independent_factor(s: Script) -> None:
    unmasked = s.context.stating("forall")[0]
    with s.fix(VECTOR) as S:
        entry = s.inside(s.have(eq(masked(S)(i), S(i))), phi)
        s.know(follows(eq(phi(masked(S)(i)) * G(masked(S)), phi(S(i)) * G(S)), entry, s.at(unmasked, S)))
    s.use("independent_sample", mu, n, F, lambda S: phi(S(i)) * G(S))
    s.use("independent_sample", mu, n, F, G)
    s.use("image_integral", mu, F(i), phi)
    s.use("product_factor", n, marginals, i, phi, G)


H = Var("H", fun(REAL, REAL, REAL))
together, rows = fn(lambda x: H(f(x), g(x))), fn(lambda x: fn(lambda y: H(f(x), g(y))))
means = fn(lambda x: integral(mu, rows(x)))


@lemma(
    "conditioning on one of two independent variables",
    (mu, f, g, H),
    law,
    independent(mu, f, g),
    integrable(mu, together),
    conj(
        ae(mu, fn(lambda x: integrable(mu, rows(x)))),
        integrable(mu, means),
        eq(integral(mu, together), integral(mu, means)),
    ),
)
def independent_iterated(s: Script) -> None:
    first, second, itself = image(mu, f), image(mu, g), lam("z", REAL, lambda z: z)
    carry(s, s.at(s.have(independent(mu, f, g)), H).prop, itself)
    for variable in (f, g):
        s.use("image_mass", mu, variable)
    s.use("image_integral", mu, together, itself)
    finite, sizes = s.use("joint_integrable", first, second, H, itself).prop.args[1].args
    s.have(finite & sizes)
    s.use("joint_integral", first, second, H, itself)
    inner = lam("y", REAL, lambda y: integral(second, H(y)))
    with s.almost(first) as y:
        s.have(abs(inner(y)) <= sizes.args[1](y), by="jensen")
    s.use("integrable_dominated", first, inner, sizes.args[1], 1)
    s.use("image_integral", mu, f, inner)
    s.use("image_ae", mu, f, finite.args[1])
    s.have(ae(mu, fn(lambda x: finite.args[1](f(x)))))
    with s.almost(mu) as x:
        s.use("image_integral", mu, g, H(f(x)))
        s.have(integrable(mu, rows(x)) & eq(inner(f(x)), means(x)))
    s.use("integral_congruence", mu, lambda x: inner(f(x)), means)
