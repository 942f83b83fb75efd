"""Equal arguments give equal values, whatever their sort."""

import pytest

import derive
from derive import E, Eq, Sum, distribution, function, indices, integers, norm, point, space, subset, vector
from derive.checker.claims.batches import question_of
from derive.prover import prove

n, d = integers("n d", min=1)
i, Z = indices("i", 1, n), space("Z")
(u, v, w), (x, y, z), (P, Q) = vector("u v w", dim=d), point("x y z", Z), distribution("P Q", Z)
f, g, K = function("f", u), function("g", u, dim=d), subset("K", u)
h, loss, each = function("h", Z), function(r"\ell", u, Z), function("F", u, count=n)

# A claim, the equations that it needs, and its other givens.
CASES = [
    (Eq(f(u), f(v)), [Eq(u, v)], []),
    (Eq(f(u + w), f(v + w)), [Eq(u, v)], []),
    (Eq(f(u), f(w)), [Eq(u, v), Eq(v, w)], []),
    (f(v) <= 1, [Eq(u, v)], [f(u) <= 1]),
    (Eq(g(u), g(v)), [Eq(u, v)], []),
    (Eq(norm(g(u)), norm(g(v))), [Eq(u, v)], []),
    (Eq(f(g(u)), f(g(v))), [Eq(u, v)], []),
    (Eq(Sum(each[i](u), i), Sum(each[i](v), i)), [Eq(u, v)], []),
    (Eq(E(loss(u, z), z, P), E(loss(v, z), z, P)), [Eq(u, v)], []),
    (K(v), [Eq(u, v)], [K(u)]),
    (Eq(h(x), h(y)), [Eq(x, y)], []),
    (Eq(h(x), h(z)), [Eq(x, y), Eq(z, y)], []),
    (Eq(E(h(z), z, P), E(h(z), z, Q)), [Eq(P, Q)], []),
]


def is_proved(claim, givens):
    question = question_of(claim, givens)
    return prove(question.goal, question.givens, effort=0.25) is not None


@pytest.mark.parametrize(("claim", "equations", "others"), CASES, ids=str)
def test_it_follows_from_the_equations_and_not_without_one(claim, equations, others):
    assert is_proved(claim, [*equations, *others])
    assert not is_proved(claim, [*equations[1:], *others])


def test_a_false_claim_about_equal_vectors_is_still_refuted():
    assert derive.prove(Eq(f(u), f(w)), given=[Eq(u, v)], repair=False).verdict == "refuted"


def test_a_theorem_about_equal_vectors_applies_to_a_known_function():
    general = derive.Theorem("Equal values", given=[Eq(u, v)], shows=Eq(f(u), f(v)))
    special = derive.Theorem("Equal distances", given=[Eq(u, v)], shows=Eq(norm(u - w), norm(v - w)))
    special.step(Eq(norm(u - w), norm(v - w)), using=general.at(f=lambda a: norm(a - w)))
    report = derive.check(general, special, jobs=1)
    assert [theorem.verdict for file in report.files for theorem in file.theorems] == ["proved", "proved"]
