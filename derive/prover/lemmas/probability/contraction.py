"""The contraction lemma (Ledoux and Talagrand 1991): the coordinates are replaced one at a time.

Redrawing one sign turns the mean of a supremum into the average of two suprema, and there the Lipschitz bound applies.
"""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import conjoin, separate
from derive.prover.engine.equality import follows, symmetric, transport
from derive.prover.script import Script, lemma
from derive.terms.build import (
    ae,
    between,
    conj,
    eq,
    every,
    image,
    implies,
    indicator,
    integral,
    ite,
    joint,
    product,
    sum_,
    sup,
)
from derive.terms.definitions import (
    bounded_above,
    exists,
    iid,
    in_range,
    is_probability,
    mutually_independent,
    ne,
    over,
    update,
)
from derive.terms.operators import A, B
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, fun
from derive.terms.term import Like, Term, Var, as_term, lam
from derive.theory.laws import rademacher
from derive.theory.properties import lipschitz

from ..integrals import itself
from ..letters import F, L, f, g, i, m, nu, p, phi
from ..samples import anything
from .independence import carry, curves, masked

D = Var("D", Fun(INT, Measure(REAL)))
coin, signs = rademacher(), product(m, D)
fair = in_range(1, m, lambda i: eq(D(i), coin))
q, event, value = Var("q", Fun(REAL, PROP)), Var("q", Fun(VECTOR, PROP)), Var("G", Fun(VECTOR, REAL))
G = Var("G", fun(INT, A, REAL))
Array = Callable[[Term, Term], Term]
Point = Callable[[Term], Term]


@lemma("what is sure of a sign", (q,), eq(ae(coin, q), q(1) & q(-1)))
def rademacher_surely(s: Script) -> None:
    with s.suppose(ae(coin, q)):
        s.use("integral_vanishes", coin, lambda z: indicator(~q(z)))
        s.use("rademacher_mean", lambda z: indicator(~q(z)))
        s.have(q(1) & q(-1))
    with s.suppose(q(1) & q(-1)), s.almost(coin) as z:
        s.know(follows(q(z), s.have(q(1) & q(-1)), s.have(eq(z, 1) | eq(z, -1))))


@lemma(
    "fair signs have a finite law",
    (m, D),
    m >= 0,
    fair,
    conj(in_range(1, m, lambda i: is_probability(D(i))), anything(signs)),
)
def rademacher_signs(s: Script) -> None:
    each = s.last
    with s.index(1, m) as k:
        equal = symmetric(s.at(each, k))
        facts = [transport(equal, claim, s.have(claim(coin))) for claim in (is_probability, anything)]
        s.know(conjoin(*facts))
    both = s.last
    with s.index(1, m) as k:
        s.know(separate(s.at(both, k))[1])
    s.use("product_integrable", m, D)


def redrawn(s: Script) -> Term:
    """The signs, with the one at i drawn again from a coin."""
    s.use("rademacher_signs", m, D)
    s.use("product_mass", m, D)
    resampled = s.use("product_resample", m, D, i)
    before, _, how = resampled.prop.args[1].args
    return s.know(transport(s.have(eq(D(i), coin)), lambda law: eq(signs, joint(before, law, how)), resampled)).prop


def summable(s: Script, *functions: Term) -> None:
    every_one = separate(s.use("rademacher_signs", m, D))[1]
    for function in functions:
        s.at(every_one, function)


def turned(sigma: Term, z: Like) -> Term:
    return update(sigma, i, as_term(z))


either = over(signs, lambda sigma: event(turned(sigma, 1)) & event(turned(sigma, -1)))


@lemma(
    "what is sure of signs is sure at both values of one",
    (m, D, i, event),
    fair,
    between(1, i, m),
    eq(ae(signs, event), ae(signs, either)),
)
def rademacher_redrawn_surely(s: Script) -> None:
    resampled = redrawn(s)
    s.inside(s.last, lambda law: ae(law, event))
    inner = s.use("joint_ae", *resampled.args[1].args, event).prop.args[1].args[1]
    with s.fix(VECTOR) as sigma:
        s.note("rademacher_surely", lambda z: event(turned(sigma, z)))
    s.inside(s.use("extensionality", inner, either), lambda claim: ae(signs, claim))


average = over(signs, lambda sigma: (value(turned(sigma, 1)) + value(turned(sigma, -1))) / 2)


@lemma(
    "the mean over one of several signs",
    (m, D, i, value),
    fair,
    between(1, i, m),
    eq(integral(signs, value), integral(signs, average)),
)
def rademacher_redrawn(s: Script) -> None:
    resampled = redrawn(s)
    summable(s, value)
    carry(s, resampled, value)
    inner = s.use("joint_integral", *resampled.args[1].args, value).prop.args[1].args[1]
    with s.almost(signs) as sigma:
        s.note("rademacher_mean", lambda z: value(turned(sigma, z)))
    s.use("integral_congruence", signs, inner, average)


def shifted(z: Like, term: Callable[[Term], Term]) -> Term:
    return over(p, lambda h: g(h) + z * term(h))


straight, bent = ([shifted(z, term) for z in (1, -1)] for term in (lambda h: L * f(h), lambda h: phi(f(h))))


@lemma(
    "the contraction lemma for one sign",
    (p, g, f, phi, L),
    lipschitz(L, phi),
    exists(p),
    *(bounded_above(p, side) for side in straight),
    conj(
        *(bounded_above(p, side) for side in bent),
        sup(p, bent[0]) + sup(p, bent[1]) <= sup(p, straight[0]) + sup(p, straight[1]),
    ),
)
def contraction_pair(s: Script) -> None:
    cap, gentle = sup(p, straight[0]) + sup(p, straight[1]), s.have(lipschitz(L, phi))
    with s.fix(A, p) as h, s.fix(A, p) as k:
        below = [s.use("sup_upper", p, side, point) for side in straight for point in (h, k)]
        s.have(bent[0](h) + bent[1](k) <= cap, s.at(gentle, f(h), f(k)), *below)
    pairs, member = s.last, s.obtain(s.have(exists(p)))
    with s.fix(A, p) as k:
        with s.fix(A, p) as h:
            s.at(pairs, h, k)
        s.exhibit(bounded_above(p, bent[0]), cap - bent[1](k))
        s.use("sup_least", p, bent[0], cap - bent[1](k))
        s.have(bounded_above(p, bent[0]) & (bent[1](k) <= cap - sup(p, bent[0])))
    s.at(s.last, member)
    s.exhibit(bounded_above(p, bent[1]), cap - sup(p, bent[0]))
    s.use("sup_least", p, bent[1], cap - sup(p, bent[0]))


def correlation(sigma: Term, array: Array) -> Term:
    return over(p, lambda h: sum_(1, m, lam("i", INT, lambda i: sigma(i) * array(i, h))))


def finite(array: Array, law: Term = signs, point: Point = itself) -> Term:
    return ae(law, over(law, lambda x: bounded_above(p, correlation(point(x), array))))


def complexity(array: Array, law: Term = signs, point: Point = itself) -> Term:
    return integral(law, over(law, lambda x: sup(p, correlation(point(x), array))))


def rewrite(s: Script, before: Term, after: Term) -> None:
    """The last claim says that two functions agree: so do their suprema."""
    equal = s.use("extensionality", before, after)
    s.inside(equal, lambda function: bounded_above(p, function))
    s.inside(equal, lambda function: sup(p, function))


@lemma(
    "the contraction lemma for one coordinate",
    (m, D, i, p, F, G, f, phi, L),
    fair,
    between(1, i, m),
    lipschitz(L, phi),
    exists(p),
    every("h", A, lambda h: eq(F(i, h), L * f(h)) & eq(G(i, h), phi(f(h)))),
    every("h", A, lambda h: every("j", INT, lambda j: implies(ne(j, i), eq(G(j, h), F(j, h))))),
    finite(F),
    finite(G) & (complexity(G) <= complexity(F)),
)
def contraction_step(s: Script) -> None:
    averages = []
    for array in (F, G):
        s.use("rademacher_redrawn_surely", m, D, i, finite(array).args[1])
        averages.append(s.use("rademacher_redrawn", m, D, i, complexity(array).args[1]).prop.args[1].args[1])

    def both(sigma: Term, array: Array) -> Term:
        return conj(*(bounded_above(p, correlation(turned(sigma, z), array)) for z in (1, -1)))

    s.have(ae(signs, over(signs, lambda sigma: both(sigma, F))))
    with s.almost(signs) as sigma:
        others = lam("h", A, lambda h: lam("j", INT, lambda j: ite(eq(j, i), 0, sigma(j) * F(j, h))))
        rest = over(p, lambda h: sum_(1, m, others(h)))
        for array, term in ((F, over(p, lambda h: L * f(h))), (G, over(p, lambda h: phi(f(h))))):
            for z in (1, -1):
                before, after = correlation(turned(sigma, z), array), over(p, lambda h: rest(h) + z * term(h))  # noqa: B023
                with s.fix(A) as h:
                    point = lam("j", INT, lambda _: z * term(h))  # noqa: B023
                    split = s.use("sum_with_point", 1, m, others(h), point, i)
                    s.have(
                        eq(before(h), after(h)),
                        split,
                        s.use("sum_congruence", 1, m, before(h).args[2], split.prop.args[0].args[2]),
                    )
                rewrite(s, before, after)
        s.use("contraction_pair", p, rest, f, phi, L)
        s.have(both(sigma, G) & (averages[1](sigma) <= averages[0](sigma)))
    s.have(ae(signs, over(signs, lambda sigma: both(sigma, G))))
    summable(s, *averages)
    s.use("integral_monotone", signs, averages[1], averages[0])


def hybrid(k: Like) -> Term:
    return lam("i", INT, lambda i: over(p, lambda h: ite(i <= k, curves(i, F(i, h)), L * F(i, h))))


def contracted(i: Term, h: Term) -> Term:
    return curves(i, F(i, h))


conditions = m >= 1, L >= 0, in_range(1, m, lambda i: lipschitz(L, curves(i))), exists(p)


@lemma(
    "the contraction lemma, for a product of fair laws",
    (m, D, p, F, curves, L),
    *conditions,
    fair,
    finite(F),
    complexity(contracted) <= L * complexity(F),
)
def contraction_product(s: Script) -> None:
    gentle = s.context.stating("forall")[0]
    with s.almost(signs) as sigma:
        plain, scaled = correlation(sigma, F), correlation(sigma, hybrid(0))
        with s.fix(A, p) as h:
            equal = s.use("sum_congruence", 1, m, scaled(h).args[2], lambda i: L * sigma(i) * F(i, h))
            s.have(scaled(h) <= L * sup(p, plain), equal, s.use("sup_upper", p, plain, h), s.have(L >= 0))
        s.exhibit(bounded_above(p, scaled), L * sup(p, plain))
        s.use("sup_least", p, scaled, L * sup(p, plain))
        s.have(bounded_above(p, scaled) & (sup(p, scaled) <= L * sup(p, plain)))
    start = complexity(hybrid(0)).args[1], over(signs, lambda sigma: L * sup(p, correlation(sigma, F)))
    summable(s, *start)
    s.use("integral_monotone", signs, *start)
    with s.induction(0, lambda k: finite(hybrid(k)) & (complexity(hybrid(k)) <= L * complexity(F)), upto=m) as k:
        s.at(gentle, k + 1)
        s.use("contraction_step", m, D, k + 1, p, hybrid(k), hybrid(k + 1), F(k + 1), curves(k + 1), L)
    with s.almost(signs) as sigma:
        before, after = correlation(sigma, hybrid(m)), correlation(sigma, contracted)
        with s.fix(A) as h:
            s.use("sum_congruence", 1, m, before(h).args[2], after(h).args[2])
        rewrite(s, before, after)
    s.use("integral_congruence", signs, complexity(hybrid(m)).args[1], complexity(contracted).args[1])


tosses = iid(m, coin)


@lemma(
    "the contraction lemma",
    (m, p, F, curves, L),
    *conditions,
    finite(F, tosses),
    complexity(contracted, tosses) <= L * complexity(F, tosses),
)
def contraction(s: Script) -> None:
    s.use("contraction_product", *tosses.args, p, F, curves, L)


sigmas = Var(r"\sigma", fun(INT, B, REAL))


def drawn(x: Term) -> Term:
    return lam("i", INT, lambda i: sigmas(i, x))


@lemma(
    "the contraction lemma, for random variables",
    (nu, m, sigmas, p, F, curves, L),
    is_probability(nu),
    mutually_independent(nu, m, sigmas),
    in_range(1, m, lambda i: eq(image(nu, sigmas(i)), coin)),
    *conditions,
    finite(F, nu, drawn),
    complexity(contracted, nu, drawn) <= L * complexity(F, nu, drawn),
)
def contraction_variables(s: Script) -> None:
    marginals = lam("i", INT, lambda i: image(nu, sigmas(i)))
    for array in (contracted, F):
        with s.fix(VECTOR) as sigma:
            before, after = correlation(masked(sigma, m), array), correlation(sigma, array)
            with s.fix(A) as h:
                s.use("sum_congruence", 1, m, before(h).args[2], after(h).args[2])
            rewrite(s, before, after)
            s.have(eq(sup(p, before), sup(p, after)) & eq(bounded_above(p, before), bounded_above(p, after)))
        s.use("independent_sample", nu, m, sigmas, complexity(array).args[1])
    s.use("independent_surely", nu, m, sigmas, finite(F).args[1])
    s.use("contraction_product", m, marginals, p, F, curves, L)
