"""Random variables on one space: their laws, and what independence says of the means of products."""

from __future__ import annotations

from derive.prover.script import Script, lemma
from derive.terms.build import ae, between, eq, every, image, indicator, integrable, integral, ite, prod, product
from derive.terms.definitions import in_range, independent, is_probability, mutually_independent, ne, over, unfold
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Term, Var, lam

from ..integrals import fn, mean, summable
from ..letters import F, f, g, i, j, mu, n, phi, psi

law, rho = is_probability(mu), Var(r"\rho", Measure(REAL))
of_f, of_g = fn(lambda x: phi(f(x))), fn(lambda x: psi(g(x)))


def alike(left: Term, f: Term, right: Term, g: Term) -> Term:
    return eq(integrable(left, f), integrable(right, g)) & eq(integral(left, f), integral(right, g))


def carry(s: Script, equation: Term, h: Term) -> None:
    """Equal measures treat h alike."""
    fact = s.have(equation)
    s.inside(fact, lambda measure: integrable(measure, h))
    s.inside(fact, lambda measure: integral(measure, h))


@lemma("a mean depends only on the law", (mu, f, rho, phi), law, eq(image(mu, f), rho), alike(mu, of_f, rho, phi))
def law_mean(s: Script) -> None:
    carry(s, eq(image(mu, f), rho), phi)
    s.use("image_integral", mu, f, phi)


@lemma(
    "variables with one law have the same means",
    (mu, f, g, phi),
    law,
    eq(image(mu, f), image(mu, g)),
    alike(mu, of_f, mu, fn(lambda x: phi(g(x)))),
)
def law_shared(s: Script) -> None:
    s.use("law_mean", mu, f, image(mu, g), phi)
    s.use("image_integral", mu, g, phi)


both = fn(lambda x: of_f(x) * of_g(x))


@lemma(
    "the mean of a product of two independent variables",
    (mu, f, g, phi, psi),
    law,
    independent(mu, f, g),
    integrable(mu, of_f),
    integrable(mu, of_g),
    integrable(mu, both) & eq(integral(mu, both), integral(mu, of_f) * integral(mu, of_g)),
)
def independent_product(s: Script) -> None:
    first, second, itself = image(mu, f), image(mu, g), lam("z", REAL, lambda z: z)
    times = lam("y", REAL, lambda y: lam("z", REAL, lambda z: phi(y) * psi(z)))
    joined = s.at(s.have(independent(mu, f, g)), times).prop
    carry(s, joined, itself)
    for variable, curve in ((f, phi), (g, psi), (both, itself)):
        s.use("image_mass", mu, variable)
        s.use("image_integral", mu, variable, curve)
    size = integral(second, lam("z", REAL, lambda z: abs(psi(z))))
    sizes = lam("y", REAL, lambda y: integral(second, lam("z", REAL, lambda z: abs(times(y, z)))))
    s.have(integrable(first, phi) & integrable(second, psi))
    with s.almost(first) as y:
        s.use("integral_congruence", second, lambda z: abs(times(y, z)), lambda z: abs(phi(y)) * abs(psi(z)))
        s.have(eq(sizes(y), size * abs(phi(y))))
    s.use("integral_congruence", first, sizes, lambda y: size * abs(phi(y)))
    s.use("integrable_scale", first, lambda y: abs(phi(y)), size)
    s.have(s.use("joint_integrable", first, second, times, itself).prop.args[1].args[0])
    s.use("joint_integral", first, second, times, itself)


mutual, marginals = mutually_independent(mu, n, F), lam("i", INT, lambda i: image(mu, F(i)))
sample, G = product(n, marginals), Var("G", Fun(VECTOR, REAL))


def masked(S: Term, count: Term = n) -> Term:
    return lam("i", INT, lambda i: ite(between(1, i, count), S(i), 0))


def values(x: Term) -> Term:
    return lam("i", INT, lambda i: F(i, x))


@lemma(
    "independent variables have the product law",
    (mu, n, F, G),
    law,
    mutual,
    every("S", VECTOR, lambda S: eq(G(masked(S)), G(S))),
    alike(mu, fn(lambda x: G(values(x))), sample, G),
)
def independent_sample(s: Script) -> None:
    unmasked = s.last
    s.use("product_mass", n, marginals)
    left, right = unfold(mutual).args
    carry(s, eq(left, right), G)
    for measure, point in ((mu, values), (sample, lambda S: S)):
        s.use("image_integral", measure, over(measure, lambda x, point=point: masked(point(x))), G)  # type: ignore[misc]
        with s.almost(measure) as x:
            s.at(unmasked, point(x))
        s.use("integral_congruence", measure, lambda x: G(masked(point(x))), lambda x: G(point(x)))  # noqa: B023


event = Var("q", Fun(VECTOR, PROP))


@lemma(
    "what is sure of independent variables is sure under the product law",
    (mu, n, F, event),
    law,
    mutual,
    every("S", VECTOR, lambda S: eq(event(masked(S)), event(S))),
    ae(mu, fn(lambda x: event(values(x)))),
    ae(sample, event),
)
def independent_surely(s: Script) -> None:
    unmasked, fails = s.context.stating("forall")[0], lam("S", VECTOR, lambda S: indicator(~event(S)))
    s.use("product_mass", n, marginals)
    with s.fix(VECTOR) as S:
        s.have(eq(fails(masked(S)), fails(S)), s.at(unmasked, S))
    s.use("independent_sample", mu, n, F, fails)
    s.use("integral_vanishes", mu, lambda x: fails(values(x)))
    s.use("integral_null", sample, fails)


curves = Var(r"\varphi", fun(INT, REAL, REAL))
factors = fn(lambda x: prod(1, n, lam("i", INT, lambda i: curves(i, F(i, x)))))
means = lam("i", INT, lambda i: mean(lambda x: curves(i, F(i, x))))


@lemma(
    "the mean of a product of independent variables",
    (mu, n, F, curves),
    law,
    n >= 0,
    mutual,
    in_range(1, n, lambda i: summable(lambda x: curves(i, F(i, x)))),
    integrable(mu, factors) & eq(integral(mu, factors), prod(1, n, means)),
)
def independent_factors(s: Script) -> None:
    each = s.last
    with s.fix(VECTOR) as S:
        s.use("prod_congruence", 1, n, lambda i: curves(i, masked(S)(i)), lambda i: curves(i, S(i)))
    s.use("independent_sample", mu, n, F, lambda S: prod(1, n, lam("i", INT, lambda i: curves(i, S(i)))))
    with s.index(1, n) as k:
        s.at(each, k)
        s.use("image_integral", mu, F(k), curves(k))
        s.have(integrable(marginals(k), curves(k)) & eq(integral(marginals(k), curves(k)), means(k)))
    s.use("product_factors", n, marginals, curves)
    s.use("prod_congruence", 1, n, lambda i: integral(marginals(i), curves(i)), means)


one, other = fn(lambda x: phi(F(i, x))), fn(lambda x: psi(F(j, x)))
pair, apart = fn(lambda x: one(x) * other(x)), integral(mu, one) * integral(mu, other)
two = law, mutual, between(1, i, n), between(1, j, n), integrable(mu, one), integrable(mu, other)


@lemma(
    "two of several independent variables",
    (mu, n, F, i, j, phi, psi),
    ne(i, j),
    *two,
    integrable(mu, pair) & eq(integral(mu, pair), apart),
)
def independent_pair(s: Script) -> None:
    s.use("independent_sample", mu, n, F, lambda S: phi(S(i)) * psi(S(j)))
    s.use("image_integral", mu, F(i), phi)
    s.use("image_integral", mu, F(j), psi)
    s.use("product_marginal", n, marginals, j, psi)
    s.use("product_mean", n, marginals, j, psi)
    s.use("product_factor", n, marginals, i, phi, lambda S: psi(S(j)))


diagonal = fn(lambda x: phi(F(i, x)) * psi(F(i, x)))
excess = integral(mu, diagonal) - integral(mu, one) * mean(lambda x: psi(F(i, x)))


@lemma(
    "two of several independent variables, or one twice",
    (mu, n, F, i, j, phi, psi),
    *two,
    integrable(mu, diagonal),
    integrable(mu, pair) & eq(integral(mu, pair), apart + indicator(eq(i, j)) * excess),
)
def independent_or_same(s: Script) -> None:
    s.note("independent_pair", mu, n, F, i, j, phi, psi)
    with s.suppose(eq(i, j)):
        equal = s.have(eq(i, j))
        s.inside(equal, lambda k: summable(lambda x: one(x) * psi(F(k, x))))
        s.inside(equal, lambda k: mean(lambda x: one(x) * psi(F(k, x))))
        s.inside(equal, lambda k: mean(lambda x: psi(F(k, x))))
        s.have(integrable(mu, pair) & eq(integral(mu, pair), apart + excess))
