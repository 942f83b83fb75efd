"""Densities, images, and the laws with two points."""

from __future__ import annotations

from derive.terms.build import COUNTING, ae, between, eq, every, image, integrable, integral, ite, max_, weight
from derive.terms.definitions import is_finite, is_probability, over, unfold
from derive.terms.operators import A, B
from derive.terms.sorts import INT, PROP, REAL, Fun
from derive.terms.term import Term, Var, lam
from derive.theory.laws import bernoulli, rademacher

from ..engine.tags import closure, forward
from ..script import Script, lemma
from .integrals import surely
from .letters import c, mu, nu, p, phi, u, w


@forward(weight(mu, w), group="support")
@lemma("a density is positive almost surely", (mu, w), ae(weight(mu, w), over(mu, lambda x: w(x) > 0)))
def weight_positive(s: Script) -> None:
    s.note("weight_ae", mu, w, lambda x: w(x) > 0)
    s.use("ae_all", mu, lambda x: ~(w(x) > 0) | (w(x) > 0))


@lemma("a density keeps null sets", (mu, w, p), ae(mu, p), ae(weight(mu, w), p))
def weight_inherits(s: Script) -> None:
    s.have(s.note("weight_ae", mu, w, p).prop.args[1])


@closure()
@lemma(
    "a density of mass 1",
    (mu, w),
    surely(lambda x: w(x) >= 0),
    integrable(mu, w),
    eq(integral(mu, w), 1),
    is_probability(weight(mu, w)),
)
def weight_mass(s: Script) -> None:
    s.note("weight_integral", mu, w, lambda _: 1)
    s.use("integral_congruence", mu, w, lambda x: max_(w(x), 0))


X, q = Var("X", Fun(A, B)), Var("q", Fun(B, PROP))


@closure()
@lemma("the image of a law is a law", (mu, X), is_probability(mu), is_probability(image(mu, X)))
def image_mass(s: Script) -> None:
    s.use("image_integral", mu, X, lambda _: 1)


@lemma(
    "a variable has the null sets of its law",
    (mu, X, nu, q),
    is_finite(mu),
    eq(image(mu, X), nu),
    ae(nu, q),
    surely(lambda x: q(X(x))),
)
def law_ae(s: Script) -> None:
    s.inside(s.have(eq(image(mu, X), nu)), lambda law: ae(law, q))
    s.use("image_ae", mu, X, q)


coin = unfold(bernoulli(c)).args[0]


@lemma(
    "two point masses", (c, u), between(0, c, 1), integrable(coin, u) & eq(integral(coin, u), c * u(1) + (1 - c) * u(0))
)
def two_points(s: Script) -> None:
    mass = coin.args[1]
    weighted = lam("k", INT, lambda k: max_(mass(k), 0) * u(k))
    s.note("weight_integral", COUNTING, mass, u)
    s.note("counting_integral", 0, 1, weighted)
    s.use("integral_congruence", COUNTING, weighted, lambda k: ite(between(0, k, 1), weighted(k), 0))


def state_two_point_law(name: str, law: Term, parameters: tuple[Var, ...], chance: Term, low: int) -> None:
    conditions = [between(0, chance, 1)] if parameters else []
    base, value = unfold(law).args

    def integrate(s: Script, f: Term) -> None:
        s.use("two_points", chance, lambda _: 1)
        s.use("two_points", chance, lambda k: f(value(k)))
        s.use("image_integral", base, value, f)

    def mean(s: Script) -> None:
        integrate(s, phi)

    def mass(s: Script) -> None:
        integrate(s, lam("x", REAL, lambda _: 1))

    def anything(s: Script) -> None:
        with s.fix(phi.sort) as f:
            integrate(s, f)
            s.have(integrable(law, f))

    def values(s: Script) -> None:
        s.use("two_points", chance, lambda _: 1)
        s.have(s.use("image_ae", base, value, lambda x: eq(x, 1) | eq(x, low)).prop.args[1])

    for proof, suffix, title, extra, claim, tags in (
        (mass, "mass", "mass", (), is_probability(law), [closure()]),
        (mean, "mean", "means", (phi,), eq(integral(law, phi), chance * phi(1) + (1 - chance) * phi(low)), []),
        (
            anything,
            "integrable",
            "integrable functions",
            (),
            every("f", phi.sort, lambda f: integrable(law, f)),
            [forward(law, group="finite_support")],
        ),
        (
            values,
            "values",
            "values",
            (),
            ae(law, lam("x", REAL, lambda x: eq(x, 1) | eq(x, low))),
            [forward(law, group="support")],
        ),
    ):
        proof.__name__ = f"{name}_{suffix}"
        lemma(f"the {title} of the {name.title()} law", (*parameters, *extra), *conditions, claim)(proof).tags.extend(
            tags
        )


state_two_point_law("bernoulli", bernoulli(c), (c,), c, 0)
state_two_point_law("rademacher", rademacher(), (), unfold(rademacher()).args[0].args[1](1).args[1], -1)
