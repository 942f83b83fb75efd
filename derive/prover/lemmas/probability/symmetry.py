"""Changes that leave the law of a sample alone: two samples trade coordinates, or fair signs are reversed.

Each is shown for one coordinate by drawing it again, and then for any set of them by induction.
"""

from __future__ import annotations

from collections.abc import Callable

from derive.prover.engine.equality import follows
from derive.prover.script import Script, lemma
from derive.terms.build import between, eq, every, implies, integral, ite
from derive.terms.definitions import iid, is_probability, over, update
from derive.terms.operators import A
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, fun
from derive.terms.term import Like, Term, Var, abstract, as_term, lam, spine
from derive.theory.laws import rademacher

from ..letters import M, P, i, n
from ..samples import SAMPLE

sample, signs = iid(n, P), iid(n, rademacher())
K = Var("K", fun(SAMPLE, SAMPLE, REAL))
G, chosen = Var("G", Fun(VECTOR, REAL)), Var("p", Fun(INT, PROP))
Pair = Callable[[Term, Term], Term]
bounded = every("S", SAMPLE, lambda S: every("T", SAMPLE, lambda T: abs(K(S, T)) <= M))
one = is_probability(P), between(1, i, n)


def mean(law: Term, body: Callable[[Term], Term]) -> Term:
    return integral(law, over(law, body))


def twice(law: Term, body: Pair) -> Term:
    """The mean over two independent draws."""
    return mean(law, lambda x: mean(law, lambda y: body(x, y)))


def redrawn(body: Pair) -> Pair:
    return lambda S, T: twice(P, lambda y, z: body(update(S, i, y), update(T, i, z)))


@lemma(
    "a mean over two samples, with one coordinate of each drawn again",
    (n, P, i, K, M),
    *one,
    bounded,
    eq(twice(sample, K), twice(sample, redrawn(K))),
)
def samples_redrawn(s: Script) -> None:
    s.have(is_probability(sample))
    before = s.use("product_redrawn", *sample.args, i, lambda S: integral(sample, K(S))).prop.args[1]
    with s.almost(sample) as S:
        with s.almost(P) as y:
            inner = s.use("product_redrawn", *sample.args, i, K(update(S, i, y))).prop
        assert isinstance(y, Var)
        s.use("integral_congruence", P, *(abstract(y, side) for side in inner.args))
        s.use("fubini", P, sample, lambda y, T: mean(P, lambda z: K(update(S, i, y), update(T, i, z))))
        s.have(eq(before.args[1](S), twice(sample, redrawn(K)).args[1](S)))
    s.use("integral_congruence", sample, before.args[1], twice(sample, redrawn(K)).args[1])


def traded(body: Pair, i: Term = i) -> Pair:
    def taking(S: Term, T: Term) -> Term:
        return lam("j", INT, lambda j: ite(eq(j, i), T(j), S(j)))

    return lambda S, T: body(taking(S, T), taking(T, S))


def agree(s: Script, left: Pair, right: Pair, law: Term) -> None:
    """The last claim says that two functions agree at all pairs: so do their means."""
    everywhere, sides = s.last, [twice(law, side).args[1] for side in (left, right)]
    with s.almost(law) as x:
        with s.almost(law) as y:
            s.at(everywhere, x, y)
        s.use("integral_congruence", law, *(side(x).args[1] for side in sides))
        s.have(eq(sides[0](x), sides[1](x)))
    s.use("integral_congruence", law, *sides)


@lemma(
    "two samples may trade a coordinate",
    (n, P, i, K, M),
    *one,
    bounded,
    eq(twice(sample, K), twice(sample, traded(K))),
)
def samples_trade_one(s: Script) -> None:
    s.use("samples_redrawn", n, P, i, K, M)
    s.use("samples_redrawn", n, P, i, lambda S, T: traded(K)(S, T), M)
    with s.fix(SAMPLE) as S, s.fix(SAMPLE) as T:

        def crossed(y: Term, z: Term) -> Term:
            return K(update(S, i, z), update(T, i, y))

        def again(y: Term, z: Term) -> Term:
            return traded(K)(update(S, i, y), update(T, i, z))

        with s.fix(A) as y, s.fix(A) as z:
            _same_arguments(s, again(y, z), crossed(y, z))
        agree(s, again, crossed, P)
        s.use("fubini", P, P, crossed)
        s.have(eq(redrawn(K)(S, T), redrawn(traded(K))(S, T)))
    agree(s, redrawn(K), redrawn(traded(K)), sample)


def _same_arguments(s: Script, left: Term, right: Term, *cases: Term) -> None:
    """One function at sequences that agree term by term, in the cases that are known to hold."""
    equal, known = [], [s.have(case) for case in cases]
    for before, after in zip(spine(left)[1], spine(right)[1], strict=True):
        with s.fix(INT) as j:
            # Arithmetic knows no equality of points, but it can show that no property tells them apart.
            with s.fix(Fun(after(j).sort, PROP)) as q:
                s.know(follows(implies(q(before(j)), q(after(j))), *known))
            s.at(s.last, lam("z", after(j).sort, lambda z: eq(before(j), z)))  # noqa: B023
        equal.append(s.use("extensionality", before, after))
    s.know(follows(eq(left, right), *equal))


def partly(k: Like, new: Callable[[Term], Term], old: Term) -> Term:
    """The sequence with new values at the chosen places among the first k."""
    return lam("j", INT, lambda j: ite(between(1, j, k) & chosen(j), new(j), old(j)))


def mixed(k: Like) -> Pair:
    return lambda S, T: K(partly(k, T, S), partly(k, S, T))


@lemma(
    "two samples may trade any of their coordinates",
    (n, P, chosen, K, M),
    is_probability(P),
    n >= 0,
    bounded,
    eq(twice(sample, K), twice(sample, mixed(n))),
)
def samples_trade(s: Script) -> None:
    def unchanged(before: Pair, after: Pair, *cases: Term) -> None:
        with s.fix(SAMPLE) as S, s.fix(SAMPLE) as T:
            _same_arguments(s, before(S, T), after(S, T), *cases)
        agree(s, before, after, sample)

    unchanged(K, mixed(0))
    with s.induction(0, lambda k: eq(twice(sample, K), twice(sample, mixed(k))), upto=n) as k:
        step = eq(twice(sample, mixed(k)), twice(sample, mixed(k + 1)))
        with s.suppose(chosen(k + 1)):
            s.use("samples_trade_one", n, P, k + 1, mixed(k), M)
            unchanged(traded(mixed(k), k + 1), mixed(k + 1), k >= 0, chosen(k + 1))
            s.have(step)
        with s.suppose(~chosen(k + 1)):
            unchanged(mixed(k), mixed(k + 1), ~chosen(k + 1))
            s.have(step)


def flipped(k: Like) -> Term:
    return over(signs, lambda sigma: G(partly(k, lambda j: -sigma(j), sigma)))


@lemma(
    "any of several fair signs may be reversed",
    (n, chosen, G),
    n >= 0,
    eq(integral(signs, G), integral(signs, flipped(n))),
)
def signs_reversed(s: Script) -> None:
    with s.almost(signs) as sigma:
        _same_arguments(s, G(sigma), flipped(0)(sigma))
    s.use("integral_congruence", signs, G, flipped(0))
    with s.induction(0, lambda k: eq(integral(signs, G), integral(signs, flipped(k))), upto=n) as k:
        averages = [
            s.use("rademacher_redrawn", *signs.args, k + 1, flipped(j)).prop.args[1].args[1] for j in (k, k + 1)
        ]
        with s.almost(signs) as sigma:
            for case, factor in ((chosen(k + 1), -1), (~chosen(k + 1), 1)):
                with s.suppose(case):
                    for z in (1, -1):
                        before, after = (update(sigma, k + 1, as_term(value)) for value in (factor * z, z))
                        _same_arguments(s, flipped(k)(before), flipped(k + 1)(after), k >= 0, case)
                    s.have(eq(averages[0](sigma), averages[1](sigma)))
            s.have(eq(averages[0](sigma), averages[1](sigma)))
        s.use("integral_congruence", signs, *averages)
