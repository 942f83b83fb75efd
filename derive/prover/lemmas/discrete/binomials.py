"""Factorials, binomial coefficients and the binomial theorem."""

from __future__ import annotations

from collections.abc import Callable

from derive.prover.engine.tags import forward, rewrite
from derive.prover.script import Script, lemma
from derive.terms.build import ONE, between, conj, eq, implies, sum_
from derive.terms.definitions import binomial, factorial
from derive.terms.sorts import INT
from derive.terms.term import Like, Term, Var, lam

from ..letters import n, u, x, y

k = Var("k", INT)
counting = lam("i", INT, lambda i: i)
C, inside = binomial(n, k), between(0, k, n)


@lemma("the factorial of zero", (), eq(factorial(0), 1))
def factorial_zero(s: Script) -> None:
    s.use("prod_empty", 1, 0, counting)


@lemma("the recursion of the factorial", (n,), n >= 1, eq(factorial(n), n * factorial(n - 1)))
def factorial_last(s: Script) -> None:
    s.use("prod_last", 1, n, counting)


@forward(factorial(n))
@lemma("a factorial is at least 1", (n,), factorial(n) >= 1)
def factorial_positive(s: Script) -> None:
    s.note("prod_empty", 1, n, counting)
    s.use("factorial_zero")
    with s.induction(0, lambda j: factorial(j) >= 1, upto=n) as j:
        s.use("factorial_last", j + 1)


@rewrite(group="binomials")
@lemma("a binomial coefficient by factorials", (n, k), inside, eq(C, factorial(n) / (factorial(k) * factorial(n - k))))
def binomial_quotient(s: Script) -> None:
    """By definition."""


@rewrite(group="binomials")
@lemma("a binomial coefficient out of range", (n, k), ~inside, eq(C, 0))
def binomial_outside(s: Script) -> None:
    """By definition."""


@forward(C)
@lemma(
    "the sign and the ends of a row",
    (n, k),
    conj(C >= 0, eq(inside, C > 0), implies(inside & (eq(k, 0) | eq(k, n)), eq(C, 1))),
)
def binomial_range(s: Script) -> None:
    s.use("factorial_zero")
    signs = [s.use("factorial_positive", size) for size in (n, k, n - k)]
    s.have(eq(inside, C > 0) & (C >= 0), *signs)
    for end in (0 * ONE, n):
        with s.suppose(inside & eq(k, end)):
            s.have(eq(binomial(n, end), 1))
            s.use("leibniz", end, k, lam("i", INT, lambda i: eq(binomial(n, i), 1)))


@lemma("Pascal's rule", (n, k), n >= 0, eq(binomial(n + 1, k + 1), C + binomial(n, k + 1)))
def pascal(s: Script) -> None:
    s.have(eq(binomial(n + 1, k + 1), C + binomial(n, k + 1)), by="recursion")


@lemma("the absorption identity", (n, k), k >= 0, eq((k + 1) * binomial(n, k + 1), n * binomial(n - 1, k)))
def absorption(s: Script) -> None:
    s.have(eq((k + 1) * binomial(n, k + 1), n * binomial(n - 1, k)), by="recursion")


def terms(top: Term, g: Callable[[Term], Like] = lambda _: 1) -> Term:
    return lam("i", INT, lambda i: g(i) * binomial(top, i) * x**i * y ** (top - i))


def expansion(top: Term, g: Callable[[Term], Like] = lambda _: 1) -> Term:
    return sum_(0, top, terms(top, g))


@lemma("the binomial theorem", (n, x, y), n >= 0, eq(expansion(n), (x + y) ** n))
def binomial_theorem(s: Script) -> None:
    zero = 0 * ONE
    s.use("binomial_range", 0, 0)
    s.have(eq(expansion(zero), 1), by="recursion")
    with s.induction(0, lambda j: eq(expansion(j), (x + y) ** j), upto=n) as j:
        before, old, new = s.last, terms(j), terms(j + 1)
        with s.index(0, j) as i:
            steps = [s.use("pascal", j, i), s.use("pow_next", x, i), s.note("pow_next", y, j - i - 1)]
            shifted = s.have(
                eq(binomial(j, i + 1) * y ** (j - i), y * binomial(j, i + 1) * y ** (j - i - 1)),
                steps[2],
                s.note("binomial_outside", j, i + 1),
            )
            s.have(eq(new(i + 1), x * old(i) + y * old(i + 1)), *steps[:2], shifted)
        facts = [s.use("sum_congruence", 0, j, lambda i: new(i + 1), lambda i: x * old(i) + y * old(i + 1))]
        facts += [s.use("sum_shift", 0, j, new), s.use("sum_first", 0, j + 1, new), s.use("sum_telescopes", 0, j, old)]
        facts += [
            s.have(eq(top, value), s.note("binomial_range", *top.args), s.have(j >= 0))
            for top, value in ((binomial(j, 0), 1), (binomial(j + 1, 0), 1), (binomial(j, j + 1), 0))
        ]
        recursion = s.have(eq(expansion(j + 1), (x + y) * expansion(j)), *facts, s.use("pow_next", y, j))
        s.have(eq(expansion(j + 1), (x + y) ** (j + 1)), recursion, before, s.use("pow_next", x + y, j))


weighted, reduced = terms(n, lambda i: i * u(i)), terms(n - 1, lambda i: u(i + 1))


@lemma("the moments of a binomial sum", (n, x, y, u), eq(sum_(0, n, weighted), n * x * sum_(0, n - 1, reduced)))
def binomial_moment(s: Script) -> None:
    with s.index(0, n - 1) as i:
        s.have(eq(weighted(i + 1), n * x * reduced(i)), s.use("absorption", n, i), s.use("pow_next", x, i))
    facts = [s.use("sum_congruence", 0, n - 1, lambda i: weighted(i + 1), lambda i: n * x * reduced(i))]
    facts += [s.use("sum_shift", 0, n - 1, weighted), s.note("sum_first", 0, n, weighted)]
    facts += [s.note("sum_empty", 0, n, weighted), s.note("sum_empty", 0, n - 1, reduced)]
    s.have(eq(sum_(0, n, weighted), n * x * sum_(0, n - 1, reduced)), *facts)
