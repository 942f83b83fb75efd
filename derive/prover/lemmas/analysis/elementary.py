"""Signs of products and quotients, and the laws of exp, log, roots, powers, sine and cosine."""

from __future__ import annotations

from functools import partial

from derive.kernel import calculate
from derive.prover.engine.tags import forward, rewrite
from derive.prover.script import Script, lemma, routine
from derive.terms.build import PI, between, conj, eq, every, has_deriv, implies
from derive.terms.definitions import ne
from derive.terms.functions import cos, exp, log, sin, sqrt
from derive.terms.sorts import REAL, Fun
from derive.terms.term import Term, Var, lam

from ..letters import a, b, c, n, phi, psi, x, y

state = partial(routine, __name__)


def alike(left: Term, right: Term) -> Term:
    """They have the same sign."""
    return eq(left <= 0, right <= 0) & eq(left < 0, right < 0)


state(
    "product_sign",
    "the sign of a product",
    (x, y),
    conj(implies(x > 0, alike(x * y, y)), implies(x < 0, alike(x * y, -y)), implies(eq(x, 0), eq(x * y, 0))),
)
state(
    "fraction_sign",
    "clearing a denominator",
    (a, b, c),
    conj(
        implies(c > 0, alike(a + b / c, a * c + b)),
        implies(c < 0, alike(a + b / c, -(a * c + b))),
    ),
)
state("square_sign", "the sign of a square", (x,), (x * x >= 0) & eq(eq(x * x, 0), eq(x, 0)))
state("exp_zero", "exp 0", (), eq(exp(0), 1))
state("log_one", "log 1", (), eq(log(1), 0))
state("log_exp", "log undoes exp", (x,), eq(log(exp(x)), x), tags=[rewrite(group="logarithms")])
state("log_order", "log preserves order", (x, y), x > 0, y > 0, alike(x - y, log(x) - log(y)))
state("sqrt_mul", "the root of a product", (x, y), x >= 0, eq(sqrt(x * y), sqrt(x) * sqrt(y)))
state("sqrt_div", "the root of a quotient", (x, y), y > 0, eq(sqrt(x / y), sqrt(x) / sqrt(y)))
state("sqrt_of_square", "the root of a square", (x,), eq(sqrt(x * x), abs(x)))


@lemma("exp of a negative", (x,), eq(exp(-x), 1 / exp(x)))
def exp_neg(s: Script) -> None:
    s.note("exp_add", x, -x)


@lemma("the root of exp", (x,), eq(sqrt(exp(x)), exp(x / 2)))
def sqrt_exp(s: Script) -> None:
    s.note("exp_add", x / 2, x / 2)


@lemma("the root as a power", (x,), x > 0, eq(exp(log(x) / 2), sqrt(x)))
def exp_half_log(s: Script) -> None:
    s.note("exp_add", log(x) / 2, log(x) / 2)


@lemma("exp is strictly convex", (x, y), ne(x, y), exp(x) * (1 + y - x) < exp(y))
def exp_strictly_convex(s: Script) -> None:
    middle = (x + y) / 2
    s.have(
        exp(x) * (1 + y - x) < exp(y),
        s.last,
        s.note("exp_tangent", x, middle),
        s.note("exp_tangent", middle, y),
    )


@lemma("the magnitude of a power", (x, y, n), n >= 0, abs(x) <= exp(y), abs(x**n) <= exp(n * y))
def power_below_exp(s: Script) -> None:
    small = s.last
    with s.induction(0, lambda k: abs(x**k) <= exp(k * y), upto=n) as k:
        step = s.use("bound_mul", x, x**k, exp(y), exp(k * y))
        s.have(abs(x ** (k + 1)) <= exp((k + 1) * y), step, small, s.use("pow_next", x, k), s.note("exp_add", y, k * y))


@lemma("the power rule", (x, n), n >= 0, has_deriv(lam("x", REAL, lambda x: x ** (n + 1)), x, (n + 1) * x**n))
def deriv_power(s: Script) -> None:
    def power(k: Term) -> Term:
        return lam("x", REAL, lambda x: x**k)

    s.use("deriv_affine", 1, 0, x)
    with s.induction(0, lambda k: has_deriv(power(k + 1), x, (k + 1) * x**k), upto=n) as k:
        slope = s.use("deriv_mul", lambda z: z, power(k + 1), x, 1, (k + 1) * x**k).prop.args[2]
        with s.fix(REAL, lambda z: abs(z - x) < 1) as z:
            s.have(eq(z * z ** (k + 1), z ** (k + 2)), s.use("pow_next", z, k + 1))
        s.use("deriv_local", lambda z: z * z ** (k + 1), power(k + 2), x, slope, 1)
        same_slope = s.have(eq(slope, (k + 2) * x ** (k + 1)), s.use("pow_next", x, k))
        s.use("leibniz", *same_slope.prop.args, lambda z: has_deriv(power(k + 2), x, z))


chi = Var(r"\chi", Fun(REAL, REAL))


def derivative_on(f: Term, g: Term) -> Term:
    return every("t", REAL, lambda t: implies(between(a, t, b), has_deriv(f, t, g(t))))


@lemma(
    "a concave function is least at an end",
    (phi, psi, chi, a, b, x),
    (a < x) & (x < b),
    derivative_on(phi, psi),
    derivative_on(psi, chi),
    every("t", REAL, lambda t: implies((a < t) & (t < b), chi(t) <= 0)),
    (phi(a) <= phi(x)) | (phi(b) <= phi(x)),
)
def concave_minimum(s: Script) -> None:
    bends = s.last
    left = s.obtain(s.use("mean_value", phi, psi, a, x))
    right = s.obtain(s.use("mean_value", phi, psi, x, b))
    middle = s.obtain(s.use("mean_value", psi, chi, left, right))
    s.at(bends, middle)
    for slope, width in ((chi(middle), right - left), (psi(left), x - a), (psi(right), b - x)):
        s.note("product_sign", width, slope)
    s.have((phi(a) <= phi(x)) | (phi(b) <= phi(x)))


@forward(sin(x))
@forward(cos(x))
@lemma("the Pythagorean identity", (x,), eq(sin(x) * sin(x), 1 - cos(x) * cos(x)))
def pythagoras(s: Script) -> None:
    s.note("cos_sub", x, x)
    s.note("sin_cos_values")


@lemma("cosine is even", (x,), eq(cos(-x), cos(x)))
def cos_neg(s: Script) -> None:
    s.note("cos_sub", 0, x)
    s.note("sin_cos_values")


@lemma("the cosine of a right angle", (), eq(cos(PI / 2), 0))
def cos_right_angle(s: Script) -> None:
    s.note("pythagoras", PI / 2)
    s.note("sin_cos_values")


@lemma("sine is odd", (x,), eq(sin(-x), -sin(x)))
def sin_neg(s: Script) -> None:
    right = [s.note("sin_cos_values"), s.note("cos_right_angle"), s.note("cos_neg", PI / 2)]
    below = calculate(sin(-PI / 2) < 0)
    assert below
    right.append(s.have(eq(sin(-PI / 2), -1), below, s.note("pythagoras", -PI / 2), *right))
    s.have(eq(sin(-x), -sin(x)), s.note("cos_sub", PI / 2, -x), s.note("cos_sub", x, -PI / 2), *right)


@lemma("the cosine of a sum", (x, y), eq(cos(x + y), cos(x) * cos(y) - sin(x) * sin(y)))
def cos_add(s: Script) -> None:
    s.note("cos_sub", x, -y)
    s.note("cos_neg", y)
    s.note("sin_neg", y)
