"""Which indices and points of a hypothesis are one value, seen in the verdicts."""

import pytest
import sympy

from derive import (
    KL,
    DeriveError,
    Eq,
    Max,
    Sum,
    Theorem,
    almost_surely,
    distribution,
    draw,
    finite_kl,
    for_all,
    function,
    indices,
    inf,
    integers,
    norm,
    point,
    reals,
    sample,
    sequence,
    space,
    subset,
    sup,
    there_is,
    vector,
)
from derive.checker.theorems.run import check
from derive.terms.printing import text
from derive.workers.pool import Pool

H = space("H")
n, m, x = integers("n", min=1), integers("m", min=0), reals("x")
(i, j), k, (h, g, best), z = indices("i j", 1, n), indices("k", 1, m), point("h g best", H), point("z")
a, L, F, f, fs = sequence("a", count=n), function("L", H), subset("F", H), function("f"), function("f", H, count=n)
(P, Q), v = distribution("P Q"), vector("v", dim=m)
X, S = draw("X", P), sample("S", P, count=n)
U, V = distribution("U V", H)
least = for_all(h, L(best) <= L(h))


@pytest.fixture(scope="module")
def pool():
    with Pool(jobs=1) as pool:
        yield pool


@pytest.mark.parametrize(
    ("given", "shows", "verdict"),
    [
        ([least], Eq(L(h), L(g)), "refuted"),
        ([least], L(best) <= L(g), "proved"),
        ([least, Eq(L(best), 0)], Eq(L(g), 0), "refuted"),
        ([least, Eq(L(best), 0)], L(g) >= 0, "proved"),
        ([there_is(j, a[i] < a[j])], a[i] < 0, "refuted"),
        ([for_all(j, a[j] <= a[i])], Sum(a[i], i) <= n * a[i], "proved"),
        ([Eq(L(best), inf(L(h), h))], Eq(L(h), L(g)), "refuted"),
        ([Eq(a[j], Max(a[i], over=i))], Eq(a[1], a[n]), "refuted"),
        ([F(h)], F(g), "refuted"),
        ([i < j, a[i] > 0], a[j] > 0, "proved"),
        ([], Sum(1, k) >= 1, "refuted"),
        ([], norm(v) >= abs(v[1]), "refuted"),
        ([almost_surely(X <= 1)], X <= 2, "proved"),
        ([almost_surely(z <= 1, z, P)], (X <= 2) & (S[i] <= 2), "proved"),
        ([for_all(i, almost_surely(S[i] <= 1))], S[i] <= 2, "proved"),
        ([almost_surely(z <= 1, z, Q)], X <= 2, "refuted"),
        ([], for_all(U, finite_kl(U, V) & (KL(U, V) >= 0)), "refuted"),
        ([sympy.Eq(sympy.binomial(top := integers("N"), 2), 1)], top >= 0, "refuted"),
    ],
    ids=str,
)
def test_verdicts(pool, given, shows, verdict):
    [file] = check([Theorem("T", given=given, shows=shows)], pool=pool).files
    assert file.theorems[0].verdict == verdict


@pytest.mark.parametrize(
    ("name", "is_one"),
    [
        *(
            (name, True)
            for name in [
                r"h^*",
                r"h^{\star}",
                r"\hat{h}",
                r"\widetilde{h}",
                r"\bar{h}",
                r"h^+",
                r"h_star",
                r"hstar",
                r"hhat",
                r"ĥ",
                r"h_0",
            ]
        ),
        *((name, False) for name in [r"h'", r"h_1", r"h_10", r"\theta", r"last", r"\mathbf{h}", r"\vec{h}"]),
    ],
)
def test_a_marked_symbol_is_one_value(name, is_one):
    [given] = Theorem("T", given=L(point(name, H)) <= 1, shows=x <= x).givens
    assert (given.op != "forall") == is_one


def test_a_steps_own_hypotheses_are_read_in_the_same_way():
    theorem = Theorem("T", shows=x <= x)
    theorem.step(L(g) >= 0, given=[least, Eq(L(best), 0)])
    assert list(map(text, theorem.outline().passages[0].given)) == ["L(best) ≤ L(h) for all h", "L(best) = 0"]


@pytest.mark.parametrize(
    "given",
    [
        [L(best) <= L(h)],
        [i < j, a[i] + 1 <= a[j]],
        [L(best) <= inf(L(h), h) + x],
        [z > 0, f(z) > 0],
        [(z > 0) & (f(z) > 0)],
        [for_all(j, a[i] <= a[j])],
    ],
    ids=str,
)
def test_what_could_be_about_one_value_or_all_is_refused(given):
    with pytest.raises(DeriveError, match="or one"):
        Theorem("T", given=given, shows=Sum(a[i], i) >= 0)
    theorem = Theorem("T", shows=x <= x)
    theorem.step(Sum(a[i], i) >= 0, given=given)
    with pytest.raises(DeriveError, match="or one"):
        theorem.outline()


def test_a_supremum_depends_on_the_declaration_of_its_symbol():
    top = sup(below := reals("t", max=x), below)
    assert sympy.diff(top, x) != 0
    assert text(Theorem("T", shows=top.subs(x, 1) <= 1).statement) == "sup_{t ≤ 1} t ≤ 1"


def test_an_index_that_the_statement_only_sums_over_is_every_index():
    theorem = Theorem("T", given=[for_all(h, fs[i](h) >= 0)], shows=Sum(fs[i](best), i) >= 0)
    assert {v.name for v in theorem.givens[-1].free} == {"f", "n"}
