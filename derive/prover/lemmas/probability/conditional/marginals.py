"""The laws of several variables on one space, and events that imply each other."""

from __future__ import annotations

from collections.abc import Callable

from derive.prover.script import Script, lemma
from derive.terms.build import ae, conj, eq, image, implies, integrable, integral
from derive.terms.definitions import is_probability, prob
from derive.terms.sorts import INT, PROP, REAL, Fun, Sort
from derive.terms.term import Term, Var, lam

from ...integrals import fn, surely
from ...letters import F, mu, p

law, q = is_probability(mu), Var("q", p.sort)


def both(binder: Callable[[Term, Term], Term], sort: Sort) -> tuple[Term, Term]:
    """A binder under the law of F_i, and the same on the outcomes, each as a function of i and the integrand."""
    return (
        lam("i", INT, lambda i: lam("h", Fun(REAL, sort), lambda h: binder(image(mu, F(i)), h))),
        lam("i", INT, lambda i: lam("h", Fun(REAL, sort), lambda h: binder(mu, fn(lambda x: h(F(i, x)))))),
    )


PAIRS = both(integral, REAL), both(integrable, REAL), both(ae, PROP)


@lemma("means under the laws of several variables", (mu, F), law, conj(*(eq(*pair) for pair in PAIRS)))
def marginal_laws(s: Script) -> None:
    for (left, right), sort in zip(PAIRS, (REAL, REAL, PROP), strict=True):
        with s.fix(INT) as i:
            with s.fix(Fun(REAL, sort)) as h:
                s.have(
                    eq(left(i, h), right(i, h)), s.use("image_ae" if sort == PROP else "image_integral", mu, F(i), h)
                )
            s.use("extensionality", left(i), right(i))
        s.use("extensionality", left, right)


@lemma("a smaller event", (mu, p, q), law, surely(lambda x: implies(p(x), q(x))), prob(mu, p) <= prob(mu, q))
def event_inclusion(s: Script) -> None:
    return
