"""The textbook bounds on factorials and binomial coefficients."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.engine.tags import forward
from derive.prover.script import Script, lemma
from derive.terms.build import ONE, between, eq, implies, sum_
from derive.terms.definitions import binomial, factorial
from derive.terms.functions import exp, log
from derive.terms.sorts import INT
from derive.terms.term import Num, Term, lam

from ..letters import n, x, y
from .binomials import C, expansion, inside, k


def stirling(j: Term) -> Term:
    return j * log(j) - j + 1


@forward(factorial(n), group="estimates")
@lemma("the log of a factorial", (n,), n >= 1, between(stirling(n), log(factorial(n)), stirling(n) + log(n)))
def log_factorial_bounds(s: Script) -> None:
    def claim(j: Term) -> Term:
        return between(stirling(j), log(factorial(j)), stirling(j) + log(j))

    s.have(eq(factorial(1), 1), by="recursion")
    with s.induction(1, claim, upto=n) as j:
        before, size = s.last, s.have(j >= 1)
        s.use("factorial_positive", j)
        grown = s.have(
            eq(log(factorial(j + 1)), log(j + 1) + log(factorial(j))),
            s.use("log_mul", j + 1, factorial(j)),
            s.use("factorial_last", j + 1),
        )
        below = s.have(j * (log(j + 1) - log(j)) <= 1, s.use("log_tangent", j, j + 1), size)
        above = s.have((j + 1) * (log(j + 1) - log(j)) >= 1, s.use("log_tangent", j + 1, j), size)
        s.have(claim(j + 1), before, grown, below, above)


@forward(factorial(n), group="estimates")
@lemma("a factorial is above (n/e)^n", (n,), n >= 1, (n / exp(1)) ** n < factorial(n))
def factorial_above_power(s: Script) -> None:
    ratio = s.have(eq(log(n / exp(1)), log(n) - 1), s.use("log_div", n, exp(1)), s.have(eq(log(exp(1)), 1)))
    less = s.have(n * log(n / exp(1)) < log(factorial(n)), ratio, s.use("log_factorial_bounds", n))
    s.have((n / exp(1)) ** n < factorial(n), less, s.use("pow_exp", n / exp(1), n), s.use("factorial_positive", n))


@forward(C, group="estimates")
@lemma("a binomial coefficient is below n^k/k!", (n, k), inside, C * factorial(k) <= n**k)
def binomial_below_power(s: Script) -> None:
    s.use("binomial_range", n, 0)
    s.use("factorial_zero")
    with s.induction(0, lambda j: binomial(n, j) * factorial(j) <= n**j, upto=k) as j:
        before, old, new = s.last, binomial(n, j) * factorial(j), binomial(n, j + 1) * factorial(j + 1)
        step = s.have(eq(new, (n - j) * old), by="recursion")
        sign = s.have(old >= 0, s.use("binomial_range", n, j), s.use("factorial_positive", j))
        scaled = s.know(follows((n - j) * old <= n * n**j, before, sign, s.have(between(0, j, n))))
        s.know(follows(new <= n ** (j + 1), scaled, step, s.use("pow_next", n, j)))


@forward(C, group="estimates")
@lemma("a binomial coefficient is above (n/k)^k", (n, k), between(1, k, n), (n / k) ** k <= C)
def binomial_above_power(s: Script) -> None:
    order = s.last
    s.use("binomial_range", n - k, 0)
    with s.induction(0, lambda j: (n / k) ** j <= binomial(n - k + j, j), upto=k) as j:
        old, new = binomial(n - k + j, j), binomial(n - k + j + 1, j + 1)
        place = s.have(between(1, j + 1, k))
        s.have(between(0, n / k, (n - k + j + 1) / (j + 1)), place, order)
        step = s.have(eq(new, (n - k + j + 1) / (j + 1) * old), s.use("absorption", n - k + j + 1, j), place)
        s.have(old >= 0, s.use("binomial_range", n - k + j, j))
        s.use("product_of_bounds", n / k, (n - k + j + 1) / (j + 1), (n / k) ** j, old)
        s.have((n / k) ** (j + 1) <= new, s.last, step, s.use("pow_next", n / k, j))


row = lam("i", INT, lambda i: binomial(n, i))
head = sum_(0, k, row)


@forward(C, group="estimates")
@forward(head, group="estimates")
@lemma("the sum of a row", (n, k), inside, between(C, head, Num(2) ** n))
def binomial_row(s: Script) -> None:
    with s.fix(INT) as i:
        s.have(row(i) >= 0, s.use("binomial_range", n, i))
    s.at(s.use("sum_above_terms", 0, k, row), k)
    s.use("sum_prefix", 0, k, n, row)
    s.have(eq(sum_(0, n, row), Num(2) ** n), by="binomial")


@forward(C, group="estimates")
@forward(head, group="estimates")
@lemma("the bound in the Sauer-Shelah lemma", (n, k), between(1, k, n), head <= (exp(1) * n / k) ** k)
def binomial_partial_sum(s: Script) -> None:
    order, x = s.last, k / n
    share = s.have((x > 0) & (x <= 1), order)
    terms = lam("i", INT, lambda i: row(i) * x**i * ONE ** (n - i))
    with s.index(0, n) as i:
        signs = s.use("binomial_range", n, i), s.use("pow_of_one", 1, n - i), s.have(x**i > 0, share)
        with s.suppose(i <= k):
            small = s.have(x ** (k - i) <= 1, share, s.last, s.use("pow_range", x, k - i))
            falls = s.know(follows(x**k <= x**i, small, s.use("pow_add", x, i, k - i), signs[2]))
            s.have(x**k * row(i) <= terms(i), falls, *signs[:2])
        s.have((terms(i) >= 0) & implies(i <= k, x**k * row(i) <= terms(i)), s.last, *signs)
    facts = [s.use("sum_nonpositive", 0, k, lambda i: x**k * row(i) - terms(i)), s.use("sum_prefix", 0, k, n, terms)]
    scaled = s.have(x**k * head <= (x + 1) ** n, *facts, s.use("binomial_theorem", n, x, 1))
    facts = [s.use("pow_monotone", x + 1, exp(x), n), s.use("pow_of_exp", x, n), s.use("pow_of_exp", 1, k)]
    capped = s.have(x**k * head <= exp(1) ** k, scaled, *facts, s.inside(s.have(eq(n * x, k), order), exp))
    base = exp(1) * n / k
    split = s.use("pow_of_product", base, x, k), s.inside(s.have(eq(base * x, exp(1)), order), lambda z: z**k)
    product = s.know(follows(x**k * head <= x**k * base**k, capped, *split))
    s.know(follows(head <= base**k, product, s.have(x**k > 0, share)))


@lemma(
    "one term of the binomial theorem", (n, k, x, y), inside, x >= 0, y >= 0, C * x**k * y ** (n - k) <= (x + y) ** n
)
def binomial_term(s: Script) -> None:
    summands = expansion(n).args[2]
    with s.index(0, n) as i:
        signs = s.use("binomial_range", n, i), s.have(x**i >= 0), s.have(y ** (n - i) >= 0)
        s.know(follows(summands(i) >= 0, *signs))
    s.know(
        follows(
            summands(k) <= (x + y) ** n,
            s.at(s.use("sum_above_terms", 0, n, summands), k),
            s.use("binomial_theorem", n, x, y),
        )
    )
