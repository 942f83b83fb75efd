"""Gaussian integrals: the mass, the moment generating function and the moments of the standard normal density."""

from __future__ import annotations

from derive.prover.engine.asymptotic import Curve
from derive.prover.script import Script, lemma
from derive.terms.build import LEBESGUE, ONE, PI, eq, has_deriv
from derive.terms.functions import exp, sqrt
from derive.terms.sorts import REAL
from derive.terms.term import Like, Term

from ..letters import a, b, n, t, x
from .improper import area, curve, finite, has_area


def bell(x: Term) -> Term:
    return exp(-(x**2) / 2) / sqrt(2 * PI)


def moment(k: Like) -> Curve:
    return lambda x: x**k * bell(x)


def hump(x: Term) -> Term:
    return exp(-((a * x + b) ** 2) / 2)


@lemma("the Gaussian integral, shifted and scaled", (a, b), a > 0, has_area(hump, sqrt(2 * PI) / a))
def gaussian_affine(s: Script) -> None:
    positive = s.last
    moved = s.use("affine_substitution", lambda x: exp(-(x**2) / 2), a, b)
    whole = s.have(has_area(lambda x: abs(a) * hump(x), sqrt(2 * PI)), moved, s.note("gaussian_integral"))
    s.use("domination", LEBESGUE, hump, lambda x: abs(a) * hump(x), 1 / a)
    s.have(eq(area(hump), sqrt(2 * PI) / a), whole, positive)


@lemma(
    "the moment generating function of the normal law", (t,), has_area(lambda x: exp(t * x) * bell(x), exp(t**2 / 2))
)
def gaussian_mgf(s: Script) -> None:
    shifted, height = curve(lambda x: exp(-((x - t) ** 2) / 2)), exp(t**2 / 2) / sqrt(2 * PI)
    whole = s.use("gaussian_affine", 1, -t)
    scaled = s.use("integrable_scale", LEBESGUE, shifted, height)
    with s.almost(LEBESGUE) as x:
        laws = s.note("exp_add", t * x, -(x**2) / 2), s.note("exp_add", t**2 / 2, -((x - t) ** 2) / 2)
        product = s.have(eq(exp(t * x) * exp(-(x**2) / 2), exp(t**2 / 2) * shifted(x)), *laws)
        s.use("scale_equation", 1 / sqrt(2 * PI), *product.prop.args)
    equal = s.use("integral_congruence", LEBESGUE, lambda x: exp(t * x) * bell(x), lambda x: height * shifted(x))
    s.have(has_area(lambda x: exp(t * x) * bell(x), exp(t**2 / 2)), whole, scaled, equal, s.have(PI > 0))


@lemma("the normal density has mass 1", (), has_area(bell, 1))
def gaussian_mass(s: Script) -> None:
    s.have(PI > 0)
    s.note("gaussian_integral")
    s.use("integrable_scale", LEBESGUE, lambda x: exp(-(x**2) / 2), 1 / sqrt(2 * PI))


@lemma("a power against a Gaussian", (x, n), n >= 0, abs(x**n * exp(-(x**2) / 2)) <= exp(2 * n**2) * exp(-(x**2) / 8))
def gaussian_decay(s: Script) -> None:
    s.use("power_below_exp", x, abs(x), n)
    product = s.use("bound_mul", x**n, exp(-(x**2) / 2), exp(n * abs(x)), exp(-(x**2) / 2))
    order = s.have(
        exp(n * abs(x) - x**2 / 2) <= exp(2 * n**2 - x**2 / 8),
        s.have(n * abs(x) <= 2 * n**2 + 3 * x**2 / 8, s.have(n >= 0)),
    )
    laws = s.note("exp_add", n * abs(x), -(x**2) / 2), s.note("exp_add", 2 * n**2, -(x**2) / 8)
    s.have(abs(x**n * exp(-(x**2) / 2)) <= exp(2 * n**2) * exp(-(x**2) / 8), product, order, *laws)


@lemma("the normal law has every moment", (n,), n >= 0, finite(moment(n)))
def gaussian_integrable(s: Script) -> None:
    s.use("gaussian_affine", ONE / 2, 0)
    with s.almost(LEBESGUE) as x:
        s.use("gaussian_decay", x, n)
    s.use(
        "integrable_dominated", LEBESGUE, lambda x: x**n * exp(-(x**2) / 2), lambda x: exp(-(x**2) / 8), exp(2 * n**2)
    )
    s.use("integrable_scale", LEBESGUE, lambda x: x**n * exp(-(x**2) / 2), 1 / sqrt(2 * PI))


@lemma("the moments of the normal law", (n,), n >= 0, eq(area(moment(n + 2)), (n + 1) * area(moment(n))))
def gaussian_recursion(s: Script) -> None:
    # Integration by parts: the boundary term is at most a constant over x.
    def edge(x: Term) -> Term:
        return x ** (n + 1) * exp(-(x**2) / 2)

    scale, height = 1 / sqrt(2 * PI), exp(2 * (n + 2) ** 2)
    primitive, slope = curve(lambda x: scale * edge(x)), curve(lambda x: (n + 1) * moment(n)(x) - moment(n + 2)(x))
    for k, factor in ((n, n + 1), (n + 2, -1)):
        s.use("gaussian_integrable", k)
        s.use("integrable_scale", LEBESGUE, curve(moment(k)), factor)
    added = s.use("integral_add", LEBESGUE, lambda x: (n + 1) * moment(n)(x), lambda x: -moment(n + 2)(x))
    with s.fix(REAL) as x:
        s.use("pow_next", x, n + 1)
        s.use("scale_equation", bell(x), x ** (n + 2), x * x ** (n + 1))
        s.have(has_deriv(primitive, x, slope(x)))
    with s.fix(REAL, lambda x: x >= 1) as x:
        far, sides = s.have(x >= 1), []
        for y in (x, -x):
            s.use("pow_next", y, n + 1)
            moved = s.use("scale_equation", exp(-(x**2) / 2), y ** (n + 2), y * y ** (n + 1))
            flat = s.have(height * exp(-(x**2) / 8) <= height, far)
            s.have(abs(y * edge(y)) <= height, s.use("gaussian_decay", y, n + 2), moved, flat)
            product = s.use("bound_mul", y * edge(y), 1 / x, height, 1 / x)
            undone = s.use("scale_equation", edge(y), *s.have(eq(x / x, 1), far).prop.args)
            sides.append(s.have(abs(edge(y)) <= height / x, product, undone))
        s.have(abs(edge(x) - edge(-x)) <= abs(2 * height / x), *sides)
    s.use("growth_identity")
    s.use("decay_reciprocal", lambda x: x)
    for constant in (2 * height, scale):
        s.use("limit_constant", constant)
    s.use("limit_mul", lambda _: 2 * height, lambda x: 1 / x, 2 * height, 0)
    s.use("limit_squeeze", lambda x: edge(x) - edge(-x), lambda x: 2 * height / x, 0, 1)
    s.use("limit_mul", lambda _: scale, lambda x: edge(x) - edge(-x), scale, 0)
    s.have(eq(area(moment(n + 2)), (n + 1) * area(moment(n))), s.use("line_integral", primitive, slope, 0), added)


@lemma("the mean of the normal law", (), has_area(moment(1), 0))
def gaussian_mean(s: Script) -> None:
    s.use("gaussian_integrable", 1)
    s.use("affine_substitution", curve(moment(1)), -1, 0)


def state_moment(name: str, order: int, value: int, earlier: str) -> None:
    def proof(s: Script) -> None:
        s.use(earlier)
        s.use("gaussian_integrable", order)
        s.use("gaussian_recursion", order - 2)

    proof.__name__ = f"gaussian_{name}"
    lemma(f"the {name} moment of the normal law", (), has_area(moment(order), value))(proof)


state_moment("second", 2, 1, "gaussian_mass")
state_moment("third", 3, 0, "gaussian_mean")
state_moment("fourth", 4, 3, "gaussian_second")
