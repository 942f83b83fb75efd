"""What is integrable when exponentials are."""

from __future__ import annotations

from derive.prover.script import Script, lemma
from derive.terms.build import integrable, maxof, sum_
from derive.terms.definitions import in_range
from derive.terms.functions import exp
from derive.terms.sorts import INT
from derive.terms.term import Term, lam

from ..integrals import fn, summable
from ..letters import F, f, m, mu, n, phi


@lemma(
    "a variable with exponential moments has a mean",
    (mu, f),
    summable(lambda x: exp(f(x))),
    summable(lambda x: exp(-f(x))),
    integrable(mu, f),
)
def integrable_by_exponentials(s: Script) -> None:
    both = s.use("integrable_add", mu, lambda x: exp(f(x)), lambda x: exp(-f(x))).prop.args[1]
    s.use("integrable_dominated", mu, f, both, 1)


def largest(x: Term) -> Term:
    return maxof(m, n, lam("i", INT, lambda i: F(i, x)))


@lemma(
    "a function of a finite maximum is integrable",
    (mu, m, n, F, phi),
    m <= n,
    in_range(m, n, lambda i: integrable(mu, fn(lambda x: phi(F(i, x))))),
    summable(lambda x: phi(largest(x))),
)
def integrable_at_maximum(s: Script) -> None:
    sizes = fn(lambda x: sum_(m, n, lam("i", INT, lambda i: abs(phi(F(i, x))))))
    with s.almost(mu) as x:
        above = s.use("sum_above_terms", *sizes(x).args)
        s.at(above, s.obtain(s.use("max_attained", *largest(x).args)))
        s.have(abs(phi(largest(x))) <= sizes(x))
    s.use("integrable_dominated", mu, lambda x: phi(largest(x)), sizes, 1)
