"""Integrating over one coordinate of a sample while the others are held fixed."""

from __future__ import annotations

from derive.kernel import Fact, same
from derive.prover.engine.equality import follows
from derive.prover.engine.syntax import plain, replace
from derive.prover.engine.tags import rewrite
from derive.prover.script import Script, lemma
from derive.terms.build import FALSE, TRUE, ZERO, ae, between, eq, every, integrable, integral, product, sum_
from derive.terms.definitions import in_range, is_probability, ne, over, some, update
from derive.terms.operators import A
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, Var

from ...letters import D, i, j, n, u
from ...samples import SAMPLE, G, laws, sample

S, y, z = Var("S", SAMPLE), Var("y", A), Var("z", A)


def iterated(others: Term, index: Term) -> Term:
    inner = over(others, lambda S: integral(D(index), over(D(index), lambda z: G(update(S, index, z)))))
    return eq(integral(sample, G), integral(others, inner))


def _iterate(s: Script, split: Fact) -> None:
    s.inside(split, lambda law: integrable(law, G))
    s.inside(split, lambda law: integral(law, G))
    s.use("joint_integral", *split.prop.args[1].args, G)


@lemma("peeling the last coordinate", (n, D, G), n >= 1, laws, integrable(sample, G), iterated(product(n - 1, D), n))
def product_peeled(s: Script) -> None:
    s.use("product_mass", n - 1, D)
    s.have(is_probability(D(n)))
    _iterate(s, s.use("product_last", n, D))


@lemma("drawing one coordinate again", (n, D, i, G), between(1, i, n), laws, integrable(sample, G), iterated(sample, i))
def product_redrawn(s: Script) -> None:
    s.use("product_mass", n, D)
    s.have(is_probability(D(i)))
    _iterate(s, s.use("product_resample", n, D, i))


def _alike(s: Script, left: Term, right: Term, *indices: Term) -> None:
    """Entries need not be numbers, so arithmetic cannot take the cases: each test is given its value in turn."""

    def decide(claim: Term, tests: list[Term]) -> None:
        for holds, truth in ((tests[0], TRUE), (~tests[0], FALSE)) if tests else ():
            with s.suppose(holds):
                s.inside(s.have(eq(tests[0], truth)), lambda test: replace(claim, tests[0], test))
                decide(replace(claim, tests[0], truth), tests[1:])
                s.have(claim)
        if tests or same(*claim.args):
            s.have(claim)
        else:
            s.know(follows(claim, s.have(FALSE)))

    with s.fix(INT) as k:
        decide(eq(plain(left(k)), plain(right(k))), [eq(k, index) for index in indices])
    s.inside(s.use("extensionality", left, right), G)


twice, swapped = update(update(S, i, y), j, z), update(update(S, j, z), i, y)


@rewrite(rule="replacement", priority=1)
@lemma("a coordinate keeps its last value", (G, S, i, y, z), eq(G(update(update(S, i, y), i, z)), G(update(S, i, z))))
def replaced_again(s: Script) -> None:
    _alike(s, update(update(S, i, y), i, z), update(S, i, z), i)


@rewrite(rule="replacement", priority=1)
@lemma("two coordinates may be replaced in either order", (G, S, i, y, j, z), ne(i, j), eq(G(twice), G(swapped)))
def replaced_in_turn(s: Script) -> None:
    _alike(s, twice, swapped, i, j)


def within(k: Term, centre: Term, radius: Term) -> Term:
    return ae(product(k, D), over(sample, lambda S: between(centre - radius, G(S), centre + radius)))


@lemma(
    "a function with bounded differences is bounded",
    (n, D, G, u),
    n >= 0,
    laws,
    in_range(
        1, n, lambda i: every("S", SAMPLE, lambda S: every("z", A, lambda z: abs(G(update(S, i, z)) - G(S)) <= u(i)))
    ),
    within(n, integral(sample, G), 2 * sum_(1, n, u)),
)
def differences_bounded(s: Script) -> None:
    differences = s.last

    def near(k: Term) -> Term:
        return some("M", REAL, lambda centre: within(k, centre, sum_(1, k, u)))

    start = s.obtain(s.use("product_empty", 0, D))
    with s.almost(product(0, D)) as S:
        s.inside(s.have(eq(S, start)), G)
    s.exhibit(near(ZERO), G(start))
    with s.induction(0, near, upto=n) as k:
        centre = s.obtain(s.last)
        s.use("product_mass", k, D)
        s.have(is_probability(D(k + 1)))
        peeled, event = s.use("product_last", k + 1, D), within(k + 1, centre, sum_(1, k + 1, u)).args[1]
        s.inside(peeled, lambda law: ae(law, event))
        s.use("joint_ae", *peeled.prop.args[1].args, event)
        with s.almost(product(k, D)) as S, s.almost(D(k + 1)) as z:
            s.at(differences, k + 1, S, z)
            s.have(event(update(S, k + 1, z)))
        s.exhibit(near(k + 1), centre)
    centre, radius = s.obtain(s.have(near(n))), sum_(1, n, u)
    s.use("product_mass", n, D)
    s.use("integrable_bounded", sample, G, abs(centre) + radius)
    s.have(between(centre - radius, integral(sample, G), centre + radius))
    s.have(within(n, integral(sample, G), 2 * radius))
