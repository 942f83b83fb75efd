"""The regret of gradient descent with a fixed step."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.script import Script, lemma
from derive.terms.build import eq, sum_
from derive.terms.definitions import dot, in_range, norm, vector_eq
from derive.terms.sorts import INT, VECTOR, Fun
from derive.terms.term import Term, Var, lam

from ..letters import c, d, m, n, u

w, g = Var("w", Fun(INT, VECTOR)), Var("g", Fun(INT, VECTOR))


def gap(t: Term) -> Term:
    return lam("k", INT, lambda k: w(t, k) - u(k))


gains = lam("t", INT, lambda t: dot(d, g(t), gap(t)))
sizes = lam("t", INT, lambda t: norm(d, g(t)) ** 2)
height = lam("t", INT, lambda t: norm(d, gap(t)) ** 2)
claim = sum_(m, n, gains) <= height(m) / (2 * c) + c / 2 * sum_(m, n, sizes)


@lemma(
    "the regret of gradient descent",
    (d, m, n, w, g, u, c),
    (c > 0) & (m <= n),
    in_range(m, n - 1, lambda t: vector_eq(d, w(t + 1), lam("k", INT, lambda k: w(t, k) - c * g(t, k)))),
    claim,
)
def gradient_regret(s: Script) -> None:
    step = lam("t", INT, lambda t: 2 * c * gains(t) - c**2 * sizes(t) - (height(t) - height(t + 1)))
    with s.index(m, n - 1) as t:
        s.have(eq(step(t), 0), by="substitution")
    facts = [s.use("sum_vanishes", m, n - 1, step), s.use("sum_telescopes", m, n - 1, height)]
    facts += [s.use("sum_last", m, n, terms) for terms in (gains, sizes)]
    # The last step need not be taken: its end is only a square.
    facts.append(s.have(norm(d, lam("k", INT, lambda k: gap(n)(k) - c * g(n, k))) ** 2 >= 0))
    s.have(2 * c * sum_(m, n, gains) <= height(m) + c**2 * sum_(m, n, sizes), *facts)
    s.know(follows(claim, s.last, s.have(c > 0)))
