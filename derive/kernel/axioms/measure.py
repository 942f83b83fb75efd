"""The integral, "almost everywhere", and the constructors of measures. Every measure is sigma-finite."""

from __future__ import annotations

from derive.terms.build import (
    COUNTING,
    LEBESGUE,
    PI,
    ae,
    between,
    density,
    eq,
    every,
    has_deriv,
    image,
    implies,
    integrable,
    integral,
    ite,
    joint,
    max_,
    product,
    sum_,
    weight,
)
from derive.terms.definitions import (
    abs_continuous,
    differentiable,
    in_range,
    is_finite,
    is_probability,
    ne,
    over,
    restricted,
    some,
    update,
)
from derive.terms.functions import exp, sqrt
from derive.terms.operators import A, B, C
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Term, Var, lam

from .table import _state, variables

mu, rho = variables(r"\mu \rho", Measure(A))
nu = Var(r"\nu", Measure(B))
f, g, w = variables("f g w", Fun(A, REAL))
p, q = variables("p q", Fun(A, PROP))
a, b, c, M = variables("a b c M", REAL)
i, m, n = variables("i m n", INT)
F, G = variables("F G", Fun(REAL, REAL))


def _alike(left: Term, f: Term, right: Term, g: Term) -> Term:
    """Both integrals exist or neither does, and they are equal."""
    return eq(integrable(left, f), integrable(right, g)) & eq(integral(left, f), integral(right, g))


def _integrates(mu: Term, f: Term, value: Term) -> Term:
    return integrable(mu, f) & eq(integral(mu, f), value)


# Almost everywhere

events, terms = Var("p", fun(INT, A, PROP)), Var("f", fun(INT, A, REAL))
_state("ae_all", "what holds everywhere holds almost everywhere", (mu, p), every("x", A, p), ae(mu, p))
_state(
    "ae_implies",
    "two null sets have a null union",
    (mu, p, q),
    ae(mu, p),
    ae(mu, over(mu, lambda x: implies(p(x), q(x)))),
    ae(mu, q),
)
_state(
    "ae_countable",
    "countably many null sets have a null union",
    (mu, events),
    every("i", INT, lambda i: ae(mu, events(i))),
    ae(mu, over(mu, lambda x: every("i", INT, lambda i: events(i, x)))),
)

# The integral. That a scalar passes through it is part of the normal form.

_state(
    "integral_add",
    "the integral is additive",
    (mu, f, g),
    integrable(mu, f),
    integrable(mu, g),
    _integrates(mu, over(mu, lambda x: f(x) + g(x)), integral(mu, f) + integral(mu, g)),
)
_state("integrable_zero", "zero is integrable", (mu,), integrable(mu, over(mu, lambda _: 0)))
_state(
    "domination",
    "a dominated function is integrable",
    (mu, f, g, c),
    integrable(mu, g),
    ae(mu, over(mu, lambda x: abs(f(x)) <= c * abs(g(x)))),
    integrable(mu, f),
)
_state("integral_junk", "a divergent integral is 0", (mu, f), ~integrable(mu, f), eq(integral(mu, f), 0))
_state(
    "integral_monotone",
    "the integral is monotone",
    (mu, f, g),
    integrable(mu, f),
    integrable(mu, g),
    ae(mu, over(mu, lambda x: f(x) <= g(x))),
    integral(mu, f) <= integral(mu, g),
)
_state(
    "integral_null",
    "a non-negative function with integral 0 vanishes almost everywhere",
    (mu, f),
    integrable(mu, f),
    ae(mu, over(mu, lambda x: f(x) >= 0)),
    eq(integral(mu, f), 0),
    ae(mu, over(mu, lambda x: eq(f(x), 0))),
)
_state(
    "monotone_convergence",
    "monotone convergence",
    (mu, terms, g, M),
    every("n", INT, lambda n: implies(n >= 0, integrable(mu, terms(n)) & (integral(mu, terms(n)) <= M))),
    every("n", INT, lambda n: every("x", A, lambda x: implies(n >= 0, terms(n, x) <= terms(n + 1, x)))),
    every("n", INT, lambda n: every("x", A, lambda x: implies(n >= 0, terms(n, x) <= g(x)))),
    every(
        "x",
        A,
        lambda x: every("c", REAL, lambda c: implies(c < g(x), some("n", INT, lambda n: (n >= 0) & (c < terms(n, x))))),
    ),
    integrable(mu, g) & (integral(mu, g) <= M),
)

k = Var("f", fun(A, B, REAL))
rows = over(mu, lambda x: integral(nu, k(x)))
columns = over(nu, lambda y: integral(mu, over(mu, lambda x: k(x, y))))
_state(
    "tonelli",
    "Tonelli's theorem",
    (mu, nu, k),
    every("x", A, lambda x: every("y", B, lambda y: k(x, y) >= 0)),
    ae(mu, over(mu, lambda x: integrable(nu, k(x)))),
    integrable(mu, rows),
    ae(nu, over(nu, lambda y: integrable(mu, over(mu, lambda x: k(x, y)))))
    & _integrates(nu, columns, integral(mu, rows)),
)
_state(
    "measure_extensionality",
    "a measure is determined by its integrals",
    (mu, rho),
    every("f", Fun(A, REAL), lambda f: _alike(mu, f, rho, f)),
    eq(mu, rho),
)

# Densities

weighted = weight(mu, w)
_state(
    "weight_integral",
    "integration against a density",
    (mu, w, f),
    _alike(weighted, f, mu, over(mu, lambda x: max_(w(x), 0) * f(x))),
)
_state(
    "weight_ae",
    "the null sets of a density",
    (mu, w, p),
    eq(ae(weighted, p), ae(mu, over(mu, lambda x: implies(w(x) > 0, p(x))))),
)
_state(
    "radon_nikodym",
    "the Radon-Nikodym theorem",
    (rho, mu),
    abs_continuous(rho, mu),
    eq(rho, weight(mu, over(mu, lambda x: density(rho, mu, x)))) & ae(mu, over(mu, lambda x: density(rho, mu, x) >= 0)),
)
_state(
    "density_unique",
    "a density is unique almost everywhere",
    (rho, mu, w),
    eq(rho, weighted),
    ae(mu, over(mu, lambda x: eq(density(rho, mu, x), max_(w(x), 0)))),
)

# Laws of functions of one variable, and of two independent ones

X, h, r = Var("X", Fun(A, B)), Var("f", Fun(B, REAL)), Var("p", Fun(B, PROP))
_state(
    "image_integral",
    "integration against a law",
    (mu, X, h),
    is_finite(mu),
    _alike(image(mu, X), h, mu, over(mu, lambda x: h(X(x)))),
)
_state(
    "image_ae",
    "the null sets of a law",
    (mu, X, r),
    is_finite(mu),
    eq(ae(image(mu, X), r), ae(mu, over(mu, lambda x: r(X(x))))),
)

Z, h, r = Var("Z", fun(A, B, C)), Var("f", Fun(C, REAL)), Var("p", Fun(C, PROP))
pair = joint(mu, nu, Z)
_state(
    "joint_integrable",
    "integrability under a product of two measures",
    (mu, nu, Z, h),
    is_finite(mu),
    is_finite(nu),
    eq(
        integrable(pair, h),
        ae(mu, over(mu, lambda x: integrable(nu, over(nu, lambda y: h(Z(x, y))))))
        & integrable(mu, over(mu, lambda x: integral(nu, over(nu, lambda y: abs(h(Z(x, y))))))),
    ),
)
_state(
    "joint_integral",
    "integration against a product of two measures",
    (mu, nu, Z, h),
    is_finite(mu),
    is_finite(nu),
    integrable(pair, h),
    eq(integral(pair, h), integral(mu, over(mu, lambda x: integral(nu, over(nu, lambda y: h(Z(x, y))))))),
)
_state(
    "joint_ae",
    "the null sets of a product of two measures",
    (mu, nu, Z, r),
    is_finite(mu),
    is_finite(nu),
    eq(ae(pair, r), ae(mu, over(mu, lambda x: ae(nu, over(nu, lambda y: r(Z(x, y))))))),
)

# Samples

D = Var("D", Fun(INT, Measure(A)))
sample, laws = product(n, D), in_range(1, n, lambda i: is_probability(D(i)))


def _redrawn(before: Term, index: Term) -> Term:
    return joint(before, D(index), over(before, lambda s: over(mu, lambda x: update(s, index, x))))


_state("product_mass", "a product of laws is a law", (n, D), laws, is_probability(sample))
_state(
    "product_empty",
    "the empty product is a point mass",
    (n, D),
    n <= 0,
    some("s", Fun(INT, A), lambda point: ae(sample, over(sample, lambda s: eq(s, point)))),
)
_state(
    "product_last", "the last coordinate of a product", (n, D), n >= 1, laws, eq(sample, _redrawn(product(n - 1, D), n))
)
_state(
    "product_resample", "resampling a coordinate", (n, D, i), between(1, i, n), laws, eq(sample, _redrawn(sample, i))
)

# Counting measure and Lebesgue measure

sequence, q = Var("a", VECTOR), Var("p", Fun(INT, PROP))
_state(
    "counting_integral",
    "a finite sum is an integral",
    (m, n, sequence),
    _integrates(COUNTING, lam("i", INT, lambda i: ite(between(m, i, n), sequence(i), 0)), sum_(m, n, sequence)),
)
_state("counting_ae", "counting measure has no null point", (q, i), ae(COUNTING, q), q(i))
_state("lebesgue_point", "a point has no length", (a,), ae(LEBESGUE, lam("x", REAL, lambda x: ne(x, a))))
_state(
    "lebesgue_integrable",
    "a differentiable function is integrable on an interval",
    (F, a, b),
    every("x", REAL, lambda x: implies(between(a, x, b), differentiable(F, x))),
    integrable(LEBESGUE, restricted(a, b, F)),
)
_state(
    "fundamental_theorem",
    "the fundamental theorem of calculus",
    (F, G, a, b),
    a <= b,
    every("x", REAL, lambda x: implies(between(a, x, b), has_deriv(F, x, G(x)))),
    # The derivative of a monotone function is integrable.
    every("x", REAL, lambda x: implies(between(a, x, b), G(x) >= 0)) | integrable(LEBESGUE, restricted(a, b, G)),
    _integrates(LEBESGUE, restricted(a, b, G), F(b) - F(a)),
)
_state(
    "affine_substitution",
    "affine substitution",
    (F, a, b),
    ne(a, 0),
    _alike(LEBESGUE, F, LEBESGUE, lam("x", REAL, lambda x: abs(a) * F(a * x + b))),
)
_state(
    "gaussian_integral",
    "the Gaussian integral",
    (),
    _integrates(LEBESGUE, lam("x", REAL, lambda x: exp(-(x**2) / 2)), sqrt(2 * PI)),
)
