"""What Rademacher arguments need, on terms that the library does not have: each claim beside a near miss."""

import pytest

import derive
from derive import (
    DeriveError,
    E,
    Eq,
    Max,
    Pr,
    Sum,
    bounded,
    distribution,
    dot,
    exp,
    for_all,
    function,
    indices,
    integers,
    log,
    norm,
    point,
    positives,
    rademacher,
    replaced,
    sample,
    sequence,
    space,
    sqrt,
    subset,
    sup,
    vector,
)
from derive.checker.claims.batches import question_of
from derive.checker.decide.schedules import QUICK
from derive.prover import prove
from derive.refuter import refute
from derive.terms.domain import obligations
from derive.terms.printing import text

n, d = integers("n d", min=1)
(i, j), u, L = indices("i j", 1, n), sequence("u", count=n), positives("L")
H, Z = space("H"), space("Z")
h, z, (a, b) = point("h", H), point("z", Z), point("a b")
G, (D, P) = subset("G", H), distribution("D P", Z)
s = rademacher("s", count=n)
(S, T), U = sample("S T", D, count=n), sample("U", P, count=n)
f, k, phi, loss = function("f", Z), function("k", H), function(r"\varphi"), function(r"\ell", H, Z)
x, w = function("x", Z, dim=d), vector("w", dim=d)
small = [abs(f(z)) <= 1]


def proof(claim, givens=(), by=None):
    question = question_of(claim, givens)
    return prove(question.goal, question.givens, by, effort=QUICK)


def is_refuted(claim, givens=()):
    question = question_of(claim, givens)
    return refute(question.goal, question.givens) is not None


def gap(first, second, weight=1):
    return E(exp(Sum(weight * (f(first[i]) - f(second[i])), i)))


@pytest.mark.parametrize(
    ("claim", "givens", "false"),
    [
        (Eq(gap(S, T), gap(T, S)), small, Eq(gap(S, U), gap(U, S))),
        (Eq(gap(S, T), gap(S, T, s[i])), small, Eq(gap(S, T), gap(S, T, 2 * s[i]))),
        (
            Eq(E(Max(s[i] * u[i], over=i)), E(Max(-s[i] * u[i], over=i))),
            [],
            Eq(E(Max(s[i] * u[i], over=i)), -E(Max(s[i] * u[i], over=i))),
        ),
    ],
    ids=["all coordinates", "coordinates chosen by signs", "reversed signs"],
)
def test_symmetry_proves_only_what_keeps_the_law(claim, givens, false):
    assert "symmetry" in proof(claim, givens, "symmetry").rules
    assert is_refuted(false, givens)
    assert proof(false, givens, "symmetry") is None


def test_a_sum_changes_by_the_replaced_term():
    change = Sum(u[i] * f(replaced(S, j, z)[i]), i) - Sum(u[i] * f(S[i]), i)
    assert proof(Eq(change, u[j] * (f(z) - f(S[j]))), by="sums")
    assert proof(Eq(change, u[j] * f(z)), by="sums") is None


def test_a_function_is_bounded_only_where_it_is_said_to_be():
    assert proof(bounded(k(h) ** 2 + 1, h, G(h)), [bounded(k(h), h, G(h))])
    assert proof(bounded(k(h) ** 2 + 1, h), [bounded(k(h), h, G(h))]) is None
    assert proof(bounded(1 / k(h), h, G(h)), [bounded(k(h), h, G(h))]) is None


def test_a_lipschitz_function_of_a_bounded_one_is_bounded():
    slope = abs(phi(a) - phi(b)) <= L * abs(a - b)
    assert proof(bounded(phi(k(h)), h), [slope, abs(k(h)) <= 3])
    assert proof(bounded(phi(k(h)), h), [slope]) is None
    assert proof(bounded(phi(k(h)), h), [abs(k(h)) <= 3]) is None


def test_a_subset_has_members_but_need_not_be_everything():
    capped = [G(h) >> (k(h) <= 1)]
    question = question_of(sup(k(h), h, G(h)) <= 1, capped)
    assert all(prove(owed.condition, question.givens) for owed in obligations(question.goal))
    assert proof(sup(k(h), h, G(h)) <= 1, capped)
    assert is_refuted(k(h) <= 1, capped)


def test_a_subset_is_printed_as_a_set():
    question = question_of(sup(k(h), h, G(h)) <= 1, [])
    assert text(question.goal) == "sup_{h ∈ G} k(h) ≤ 1"
    assert "G is not empty" in map(text, question.givens)


def test_memberships_and_events_join_as_relations():
    other = subset("K", H)
    assert proof((G(h) & other(h)) >> (G(h) | ~other(h)))
    assert is_refuted((G(h) | other(h)) >> G(h))
    with pytest.raises(DeriveError, match="a relation belongs here"):
        derive.Theorem("Not a relation", shows=k(h) & G(h))


def test_a_function_may_have_vectors_as_values():
    assert proof(dot(w, x(z)) <= norm(w), [norm(x(z)) <= 1])
    assert is_refuted(dot(w, x(z)) <= 1, [norm(x(z)) <= 1])
    with pytest.raises(DeriveError, match="dimension"):
        derive.Theorem("Two dimensions", shows=dot(vector("v", dim=n), x(z)) <= 1)


def test_two_events_overlap():
    first, second = for_all(h, loss(h, S[1]) <= 1, G(h)), sup(loss(h, S[1]), h) >= 0
    assert proof(Pr(first & second) >= Pr(first) + Pr(second) - 1)
    assert is_refuted(Pr(first & second) >= Pr(first) + Pr(second))


def test_the_constants_of_the_library_matter():
    largest_gap = E(sup(E(loss(h, z), z, D) - Sum(loss(h, S[i]), i) / n, h, G(h)))
    complexity = E(sup(Sum(s[i] * loss(h, S[i]), i) / n, h, G(h)))
    assert is_refuted(largest_gap <= complexity / 2, [abs(loss(h, z)) <= 1])
    rows, r = derive.vectors("v", dim=d, count=n), indices("r", 1, d)
    signs = rademacher("t", count=d)
    assert is_refuted(E(Max(Sum(signs[r] * rows[j][r], r), over=j)) <= sqrt(log(n)), [norm(rows[j]) <= 1])
