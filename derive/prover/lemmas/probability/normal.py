"""The normal law: every one is the standard one, shifted and scaled."""

from __future__ import annotations

from derive.prover.engine.tags import closure
from derive.prover.script import Script, lemma
from derive.terms.build import LEBESGUE, PI, eq, image, integrable, integral, max_
from derive.terms.definitions import is_probability, unfold
from derive.terms.functions import exp, sqrt
from derive.terms.sorts import REAL
from derive.terms.term import Like, Term, lam
from derive.theory.laws import normal

from ..letters import a, b, c, f, mu, n, phi, t
from .independence import alike
from .subgaussian import capped, subgaussian

standard, law = normal(0, 1), normal(a, b)
moved = lam("z", REAL, lambda z: phi(a + t * z))


def density(law: Term) -> Term:
    return unfold(law).args[1]


@lemma("standardising a normal variable", (a, b, t, phi), t > 0, eq(t**2, b), alike(law, phi, standard, moved))
def normal_scaled(s: Script) -> None:
    scale = s.have((t > 0) & eq(t**2, b))
    s.note("weight_integral", LEBESGUE, density(law), phi)
    s.note("weight_integral", LEBESGUE, density(standard), moved)
    weighted = lam("x", REAL, lambda x: max_(density(law)(x), 0) * phi(x))
    s.use("affine_substitution", weighted, t, a)
    roots = s.have(eq(sqrt(2 * PI * b), t * sqrt(2 * PI)) & (sqrt(2 * PI) > 0), scale, s.have(PI > 0))
    with s.almost(LEBESGUE) as z:
        height = s.inside(s.have(eq(-((t * z) ** 2) / (2 * b), -(z**2) / 2), scale), exp)
        equal = s.have(eq(t * density(law)(t * z + a), density(standard)(z)), height, roots, scale)
        parts = abs(t) * max_(density(law)(t * z + a), 0), max_(density(standard)(z), 0)
        s.use("scale_equation", moved(z), *s.have(eq(*parts), equal, s.have(t > 0)).prop.args)
    s.use(
        "integral_congruence",
        LEBESGUE,
        lambda z: abs(t) * weighted(t * z + a),
        lambda z: max_(density(standard)(z), 0) * moved(z),
    )


@lemma(
    "a standard normal mean",
    (phi,),
    alike(standard, phi, LEBESGUE, lam("z", REAL, lambda z: phi(z) * density(standard)(z))),
)
def normal_standard(s: Script) -> None:
    s.note("weight_integral", LEBESGUE, density(standard), phi)
    positive = s.have(PI > 0)
    with s.almost(LEBESGUE) as z:
        height = density(standard)(z)
        s.use("scale_equation", phi(z), *s.have(eq(max_(height, 0), height), positive).prop.args)
    s.use(
        "integral_congruence",
        LEBESGUE,
        lambda z: max_(density(standard)(z), 0) * phi(z),
        lambda z: phi(z) * density(standard)(z),
    )


@closure()
@lemma("the normal law has mass 1", (a, b), b > 0, is_probability(law))
def normal_mass(s: Script) -> None:
    s.use("normal_scaled", a, b, sqrt(b), lambda _: 1)
    s.use("normal_standard", lambda _: 1)
    s.use("gaussian_mass")


tilt = lam("z", REAL, lambda z: exp(c * z))


@lemma(
    "the moment generating function of a normal variable",
    (a, b, c),
    b > 0,
    integrable(law, tilt) & eq(integral(law, tilt), exp(c * a + c**2 * b / 2)),
)
def normal_mgf(s: Script) -> None:
    rate, positive = c * sqrt(b), s.last
    scaled = s.use("normal_scaled", a, b, sqrt(b), tilt)
    facts = [s.use("normal_standard", lambda z: exp(rate * z)), s.use("gaussian_mgf", rate)]
    with s.almost(standard) as z:
        s.note("exp_add", c * a, rate * z)
    facts.append(
        s.use("integral_congruence", standard, lambda z: tilt(a + sqrt(b) * z), lambda z: exp(c * a) * exp(rate * z))
    )
    s.use("integrable_scale", standard, lambda z: exp(rate * z), exp(c * a))
    facts.append(s.inside(s.have(eq(rate**2 / 2, c**2 * b / 2), positive), exp))
    s.have(eq(integral(law, tilt), exp(c * a + c**2 * b / 2)), scaled, *facts, s.note("exp_add", c * a, c**2 * b / 2))


def power(k: Like) -> Term:
    return lam("z", REAL, lambda z: z**k)


@lemma("a normal variable has every moment", (n,), n >= 0, integrable(standard, power(n)))
def normal_integrable(s: Script) -> None:
    s.use("normal_standard", power(n))
    s.use("gaussian_integrable", n)


@lemma("the mean of a standard normal variable", (), eq(integral(standard, power(1)), 0))
def normal_mean(s: Script) -> None:
    s.use("normal_standard", power(1))
    s.use("gaussian_mean")


@lemma(
    "the moments of a normal variable",
    (n,),
    n >= 0,
    eq(integral(standard, power(n + 2)), (n + 1) * integral(standard, power(n))),
)
def normal_moment(s: Script) -> None:
    s.use("normal_standard", power(n))
    s.use("normal_standard", power(n + 2))
    s.use("gaussian_recursion", n)


@lemma(
    "a normal variable is sub-Gaussian",
    (mu, f, a, b),
    is_probability(mu),
    b > 0,
    eq(image(mu, f), normal(a, b)),
    subgaussian(f, a, b),
)
def subgaussian_normal(s: Script) -> None:
    with s.fix(REAL) as rate:
        s.use("law_mean", mu, f, normal(a, b), lambda z: exp(rate * z))
        s.use("normal_mgf", a, b, rate)
        s.have(capped(f, rate, exp(rate * a + rate**2 * b / 2)))
