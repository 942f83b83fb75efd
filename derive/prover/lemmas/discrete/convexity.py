"""Jensen's inequality for a convex function of a vector, by induction on the number of points."""

from __future__ import annotations

from derive.prover.engine.equality import follows
from derive.prover.script import Script, lemma
from derive.terms.build import between, eq, every, implies, sum_
from derive.terms.sorts import INT, REAL, VECTOR, Fun
from derive.terms.term import Term, Var, lam

from ..finite import each, total
from ..letters import m, n
from .norms import X, w

f = Var("f", Fun(VECTOR, REAL))


def mixed(x: Term, y: Term, t: Term) -> Term:
    return lam("k", INT, lambda k: t * x(k) + (1 - t) * y(k))


def chord(x: Term, y: Term) -> Term:
    return every("t", REAL, lambda t: implies(between(0, t, 1), f(mixed(x, y, t)) <= t * f(x) + (1 - t) * f(y)))


def moment(upto: Term) -> Term:
    return lam("k", INT, lambda k: total(lambda i: w(i) * X(i, k), upto))


def mean(upto: Term) -> Term:
    return lam("k", INT, lambda k: moment(upto)(k) / sum_(m, upto, w))


def values(upto: Term) -> Term:
    return total(lambda i: w(i) * f(X(i)), upto)


def claim(upto: Term) -> Term:
    return sum_(m, upto, w) * f(mean(upto)) <= values(upto)


convexity = every("x", VECTOR, lambda x: every("y", VECTOR, lambda y: chord(x, y)))


@lemma(
    "Jensen's inequality for vectors",
    (m, n, w, X, f),
    convexity,
    each(lambda i: w(i) >= 0),
    eq(sum_(m, n, w), 1),
    f(moment(n)) <= values(n),
)
def jensen_for_vectors(s: Script) -> None:
    s.note("sum_empty", m, n, w)
    with s.induction(m - 1, claim, upto=n) as j:
        before, old, new = s.last, sum_(m, j, w), sum_(m, j + 1, w)
        signs = s.use("sum_nonnegative", m, j, w), s.have(w(j + 1) >= 0)
        mass, value = s.use("sum_last", m, j + 1, w), s.use("sum_last", m, j + 1, values(n).args[2])
        with s.suppose(new > 0):
            positive, share = s.have(new > 0), old / new
            with s.fix(INT) as k:
                terms = moment(j)(k).args[2]
                with s.suppose(old <= 0):
                    s.use("sum_above_terms", m, j, w)
                    s.use("sum_vanishes", m, j, terms)
                undone = s.know(follows(eq(old * mean(j)(k), moment(j)(k)), s.last))
                facts = s.use("scale_equation", 1 / new, *undone.prop.args), s.use("sum_last", m, j + 1, terms), mass
                s.know(follows(eq(mean(j + 1)(k), mixed(mean(j), X(j + 1), share)(k)), *facts, positive))
            moved = s.inside(s.use("extensionality", mean(j + 1), mixed(mean(j), X(j + 1), share)), f)
            s.know(follows(between(0, share, 1), *signs, mass, positive))
            below = s.at(s.have(convexity), mean(j), X(j + 1), share)
            s.know(follows(claim(j + 1), before, moved, below, mass, value, positive))
        s.know(follows(claim(j + 1), s.last, before, *signs, mass, value))
    s.have(claim(n))
    s.inside(s.have(eq(sum_(m, n, w), 1)), lambda z: f(lam("k", INT, lambda k: moment(n)(k) / z)))
