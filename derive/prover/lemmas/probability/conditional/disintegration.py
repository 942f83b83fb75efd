"""Conditional laws: what they inherit, what is constant under them, the tower rule and independence."""

from __future__ import annotations

from derive.prover.engine.tags import closure
from derive.prover.script import Script, lemma
from derive.terms.build import FALSE, ae, between, conj, eq, every, floor, implies, indicator, integrable, integral
from derive.terms.conditioning import conditional, filtration, given, interleaved, measurable, observed
from derive.terms.definitions import in_range, independent, is_probability, mutually_independent, unfold, update
from derive.terms.operators import A, B, C
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Space
from derive.terms.term import Term, Var, lam

from ...integrals import fn, mean, summable, surely
from ...letters import F, f, g, i, j, m, mu, n, p, phi
from ..independence import masked

law, E = is_probability(mu), Space("E")
Z, W, X, Y = Var("Z", Fun(A, B)), Var("W", Fun(A, C)), Var("X", Fun(A, E)), Var("Y", Fun(A, E))
z = Var("z", B)


def averaged(h: Term, information: Term = Z) -> Term:
    return fn(lambda x: integral(given(mu, information, x), h))


def knows(information: Term, h: Term) -> Term:
    return measurable(mu, information, h)


@closure()
@lemma("a conditional law is a law", (mu, Z, z), law, is_probability(conditional(mu, Z, z)))
def conditional_law(s: Script) -> None:
    s.use("conditional_mass", mu, Z, z)


@closure()
@lemma("a conditional mean is integrable", (mu, Z, f), law, integrable(mu, f), integrable(mu, averaged(f)))
def integrable_conditional(s: Script) -> None:
    s.use("disintegration", mu, Z, f)


@lemma("what is sure is conditionally sure", (mu, Z, p), law, ae(mu, p), surely(lambda x: ae(given(mu, Z, x), p)))
def conditional_surely(s: Script) -> None:
    fails = fn(lambda x: indicator(~p(x)))
    s.use("integral_vanishes", mu, fails)
    s.use("disintegration", mu, Z, fails)
    with s.almost(mu) as x:
        s.use("integral_nonnegative", given(mu, Z, x), fails)
    s.use("integral_null", mu, averaged(fails))
    with s.almost(mu) as x:
        s.use("integral_null", given(mu, Z, x), fails)
        s.have(ae(given(mu, Z, x), p))


# What is known


h = Var("h", Fun(E, C))


@lemma("a function of what is known", (mu, Z, X, h), knows(Z, X), knows(Z, fn(lambda x: h(X(x)))))
def measurable_image(s: Script) -> None:
    with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
        s.inside(s.have(eq(X(y), X(x))), h)


@lemma("finer information knows more", (mu, W, Z, X), law, knows(W, Z), knows(Z, X), knows(W, X))
def measurable_finer(s: Script) -> None:
    s.use("conditional_surely", mu, W, unfold(knows(Z, X)).args[1])
    with s.almost(mu) as x, s.almost(given(mu, W, x)) as y:
        cell = given(mu, Z, x)
        s.inside(s.have(eq(Z(y), Z(x))), lambda value: ae(conditional(mu, Z, value), fn(lambda v: eq(X(v), X(y)))))
        s.have(ae(cell, fn(lambda v: eq(X(v), X(y)))))
        s.use("conditional_mass", mu, Z, Z(x))
        with s.suppose(~eq(X(y), X(x))):
            with s.almost(cell) as v:
                s.inside(s.have(eq(X(v), X(y))), lambda value: eq(value, X(x)))
                s.have(FALSE)
            s.use("integral_vanishes", cell, lambda _: 1)
            s.have(FALSE)
        s.have(eq(X(y), X(x)))


@lemma(
    "what is surely equal to something known",
    (mu, Z, X, Y),
    law,
    surely(lambda x: eq(X(x), Y(x))),
    knows(Z, Y),
    knows(Z, X),
)
def measurable_equal(s: Script) -> None:
    s.use("conditional_surely", mu, Z, lambda x: eq(X(x), Y(x)))
    with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
        s.inside(s.have(eq(X(y), Y(y))), lambda value: eq(value, X(x)))
        s.inside(s.have(eq(X(x), Y(x))), lambda value: eq(Y(y), value))
        s.have(eq(X(y), X(x)))


@lemma("a filtration grows", (mu, F, i, j), law, filtration(mu, F), i <= j, knows(F(j), F(i)))
def filtration_grows(s: Script) -> None:
    grows = s.have(filtration(mu, F))
    s.use("conditional_fibre", mu, F(i))
    with s.induction(i, lambda k: knows(F(k), F(i)), upto=j) as k:
        s.at(grows, k)
        s.use("measurable_finer", mu, F(k + 1), F(k), F(i))


U, V = Var("U", Fun(A, VECTOR)), Var("V", Fun(A, VECTOR))
both = fn(lambda x: interleaved(U(x), V(x)))
several = fn(lambda x: observed(m, n, lam("i", INT, lambda i: F(i, x))))


@lemma("both of two things are known", (mu, Z, U, V), knows(Z, both), knows(Z, U) & knows(Z, V))
def measurable_halves(s: Script) -> None:
    for odd, half in enumerate((U, V)):
        with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
            equal = s.have(eq(both(y), both(x)))
            with s.fix(INT) as k:
                place = s.have(eq(floor((2 * k + odd) / 2), k))
                entry = s.inside(equal, lambda u, k=k, odd=odd: u(2 * k + odd))  # type: ignore[misc]
                s.have(eq(half(y, k), half(x, k)), place, entry)
            s.use("extensionality", half(y), half(x))


@lemma("two known things are known together", (mu, Z, U, V), knows(Z, U), knows(Z, V), knows(Z, both))
def measurable_pair(s: Script) -> None:
    with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
        s.inside(s.have(eq(U(y), U(x))), lambda u: interleaved(u, V(y)))
        s.inside(s.have(eq(V(y), V(x))), lambda v: eq(both(y), interleaved(U(x), v)))
        s.have(eq(both(y), both(x)))


@lemma("each of several things is known", (mu, Z, m, n, F, i), between(m, i, n), knows(Z, several), knows(Z, F(i)))
def measurable_entry(s: Script) -> None:
    with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
        s.inside(s.have(eq(several(y), several(x))), lambda u: u(i))
        s.have(eq(F(i, y), F(i, x)))


@lemma(
    "several known things are known together",
    (mu, Z, m, n, F),
    in_range(m, n, lambda i: knows(Z, F(i))),
    knows(Z, several),
)
def measurable_several(s: Script) -> None:
    with s.almost(mu) as x, s.almost(given(mu, Z, x)) as y:
        with s.fix(INT) as k:
            s.have(eq(several(y, k), several(x, k)), s.have(implies(between(m, k, n), eq(F(k, y), F(k, x)))))
        s.use("extensionality", several(y), several(x))


# A conditional mean is characterised by its integrals against what is known


@lemma(
    "a bounded known factor passes through a conditional mean",
    (mu, Z, g, f),
    law,
    knows(Z, g),
    surely(lambda x: abs(g(x)) <= 1),
    integrable(mu, f),
    summable(lambda x: g(x) * averaged(f)(x)) & eq(mean(lambda x: g(x) * averaged(f)(x)), mean(lambda x: g(x) * f(x))),
)
def conditional_factor(s: Script) -> None:
    product = fn(lambda x: g(x) * f(x))
    s.use("integrable_times_bounded", mu, f, g, 1)
    s.use("disintegration", mu, Z, product)
    with s.almost(mu) as x:
        with s.almost(given(mu, Z, x)) as y:
            s.inside(s.have(eq(g(y), g(x))), lambda value: value * f(y))
        s.use("integral_congruence", given(mu, Z, x), product, lambda y: g(x) * f(y))
        s.have(eq(averaged(product)(x), g(x) * averaged(f)(x)), s.last)
    s.use("integral_congruence", mu, averaged(product), lambda x: g(x) * averaged(f)(x))


def against(h: Term, u: Term) -> Term:
    return mean(lambda x: h(Z(x)) * u(x))


def _test(s: Script, information: Term, h: Term) -> Term:
    """That h of the information is known and bounded."""
    s.use("conditional_fibre", mu, information)
    s.use("measurable_image", mu, information, information, h)
    return fn(lambda x: h(information(x)))


@lemma(
    "a conditional mean is unique",
    (mu, Z, f, g),
    law,
    integrable(mu, f),
    integrable(mu, g),
    every("q", Fun(B, PROP), lambda q: eq(*(against(lam("z", B, lambda z: indicator(q(z))), u) for u in (f, g)))),
    surely(lambda x: eq(averaged(f)(x), averaged(g)(x))),
)
def conditional_unique(s: Script) -> None:
    agree = s.last

    def at_most(u: Term, v: Term) -> None:
        larger = lam("z", B, lambda z: integral(conditional(mu, Z, z), u) > integral(conditional(mu, Z, z), v))
        test = _test(s, Z, lam("z", B, lambda z: indicator(larger(z))))
        excess = fn(lambda x: test(x) * averaged(u)(x) - test(x) * averaged(v)(x))
        facts = [s.at(agree, larger), *(s.use("conditional_factor", mu, Z, test, w) for w in (u, v))]
        lower = fn(lambda x: -test(x) * averaged(v)(x))
        s.use("integrable_scale", mu, lambda x: test(x) * averaged(v)(x), -1)
        facts.append(s.use("integral_add", mu, fn(lambda x: test(x) * averaged(u)(x)), lower))
        s.have(eq(integral(mu, excess), 0), *facts)
        s.use("integral_null", mu, excess)
        with s.almost(mu) as x:
            s.have(averaged(u)(x) <= averaged(v)(x))

    at_most(f, g)
    at_most(g, f)


@lemma(
    "the tower rule",
    (mu, Z, W, f),
    law,
    knows(W, Z),
    integrable(mu, f),
    surely(lambda x: eq(averaged(f)(x), averaged(averaged(f, W))(x))),
)
def conditional_tower(s: Script) -> None:
    s.use("integrable_conditional", mu, W, f)
    with s.fix(Fun(B, PROP)) as q:
        test = lam("z", B, lambda z: indicator(q(z)))
        s.use("measurable_image", mu, W, Z, test)
        s.use("conditional_factor", mu, W, lambda x: test(Z(x)), f)
        s.have(eq(against(test, f), against(test, averaged(f, W))), s.last)
    s.use("conditional_unique", mu, Z, f, averaged(f, W))


def unmoved(u: Term, information: Term = Z) -> Term:
    return surely(lambda x: eq(averaged(u, information)(x), integral(mu, u)))


def _uncorrelated(q: Term) -> Term:
    return eq(mean(lambda x: indicator(q(Z(x))) * f(x)), mean(lambda x: indicator(q(Z(x)))) * integral(mu, f))


@lemma(
    "what is uncorrelated with all that is known",
    (mu, Z, f),
    law,
    integrable(mu, f),
    every("q", Fun(B, PROP), _uncorrelated),
    unmoved(f),
)
def conditional_uncorrelated(s: Script) -> None:
    s.use("conditional_unique", mu, Z, f, lambda _: integral(mu, f))
    with s.almost(mu) as x:
        s.use("conditional_mass", mu, Z, Z(x))
        s.have(unmoved(f).args[1](x))


of_f = fn(lambda x: phi(f(x)))


@lemma(
    "conditioning on an independent variable",
    (mu, f, g, phi),
    law,
    independent(mu, f, g) | independent(mu, g, f),
    integrable(mu, of_f),
    unmoved(of_f, g),
)
def conditional_independent(s: Script) -> None:
    with s.fix(Fun(REAL, PROP)) as q:
        test = lam("z", REAL, lambda z: indicator(q(z)))
        s.have(summable(lambda x: test(g(x))))
        s.note("independent_product", mu, f, g, phi, test)
        s.note("independent_product", mu, g, f, test, phi)
        s.have(eq(mean(lambda x: test(g(x)) * of_f(x)), mean(lambda x: test(g(x))) * integral(mu, of_f)))
    s.use("conditional_uncorrelated", mu, g, of_f)


of_one, earlier = fn(lambda x: phi(F(i, x))), fn(lambda x: observed(m, j, lam("i", INT, lambda i: F(i, x))))


@lemma(
    "conditioning on other independent variables",
    (mu, n, F, i, m, j, phi),
    law,
    mutually_independent(mu, n, F),
    conj(i >= 1, i <= n, m >= 1, j <= n, ~between(m, i, j)),
    integrable(mu, of_one),
    unmoved(of_one, earlier),
)
def conditional_others(s: Script) -> None:
    places = s.have((m >= 1) & (j <= n) & ~between(m, i, j))

    def unchanged(S: Term, other: Term, test: Term) -> None:
        with s.fix(INT) as k:
            s.have(eq(observed(m, j, other)(k), observed(m, j, S)(k)), places)
        s.inside(s.use("extensionality", observed(m, j, other), observed(m, j, S)), test)

    with s.fix(Fun(VECTOR, PROP)) as q:
        test = lam("z", VECTOR, lambda z: indicator(q(z)))
        with s.fix(VECTOR) as S:
            unchanged(S, masked(S), test)
        with s.fix(VECTOR) as S, s.fix(REAL) as value:
            unchanged(S, update(S, i, value), test)
        product = s.use("independent_factor", mu, n, F, i, phi, lambda S: test(observed(m, j, S)))
        chance = mean(lambda x: test(earlier(x)))
        s.have(eq(mean(lambda x: test(earlier(x)) * of_one(x)), chance * integral(mu, of_one)), product)
    s.use("conditional_uncorrelated", mu, earlier, of_one)
