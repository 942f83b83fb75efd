"""What the concentration proofs ask of the prover, on other terms, each beside a near miss that is not proved."""

import pytest
from sympy import Derivative, cos, sin

from derive import (
    E,
    Eq,
    Max,
    Piecewise,
    Pr,
    Product,
    Sum,
    almost_surely,
    between,
    distribution,
    draw,
    event,
    exp,
    for_all,
    function,
    indices,
    integers,
    integrable,
    point,
    rademacher,
    reals,
    replaced,
    sample,
    sequence,
    space,
    there_is,
)
from derive.checker.claims.batches import question_of
from derive.checker.decide.schedules import QUICK
from derive.prover import prove

Z, (n, m) = space("Z"), integers("n m", min=1)
(i, j), k = indices("i j", 1, n), indices("k", 1, m)
a, b, x = reals("a b x")
u, v = sequence("u v", count=n)
(y, z), P, D = point("y z", Z), distribution("P", Z), distribution("D", Z, count=n)
w, S, T = draw("w", P), sample("S", D, count=n), sample("T", D, count=n - 1)
f, s, g, h = function("f", S), point("s", S), function("g", Z), function("h", Z, count=n)
A, B = event("A", Z, count=n), event("B", S, count=m)
signs, fewer = rademacher("r", count=n), rademacher("q", count=n - 1)
numbers = sample("X", distribution("R", count=n), count=n)
F, fair = function("F", signs), rademacher("e")

count = Sum(Piecewise((2, A[i](z)), (0, True)), i)
slopes = [for_all(x, Eq(Derivative(cos(x), x), -sin(x))), for_all(x, Derivative(-sin(x), x) >= -1)]
moments = for_all(i, for_all(a, integrable(exp(a * h[i](w)))))


def changed(first, second):
    return f(replaced(replaced(s, *first), *second))


def peeled(law):
    return Eq(Pr(f(S) > a), E(Pr(f(replaced(T, n, z)) > a, z, law)))


def redrawn(law):
    return Eq(E(f(S)), E(E(f(replaced(S, 1, z)), z, law)))


def surely(claim):
    return almost_surely(claim, z, D[i])


# The rule, a claim and its givens, and a near miss with its givens.
CASES = {
    "peeling": ("conditioning", peeled(D[n]), [], peeled(D[1]), []),
    "peeling a sign": (
        "conditioning",
        Eq(E(F(signs)), E(E(F(replaced(fewer, n, fair)), fair))),
        [],
        Eq(E(F(signs)), E(F(replaced(fewer, n, 1)))),
        [],
    ),
    "drawing again": ("conditioning", redrawn(D[1]), [], redrawn(D[n]), []),
    "either order": (
        "replacement",
        Eq(changed((i, y), (j, z)), changed((j, z), (i, y))),
        [i < j],
        None,
        [i <= j],
    ),
    "the last value": (
        "replacement",
        Eq(changed((i, y), (i, z)), f(replaced(s, i, z))),
        [],
        Eq(changed((i, y), (i, z)), f(replaced(s, i, y))),
        [],
    ),
    "factor by factor": (
        "products",
        Product(u[i], i) <= Product(v[i] + 1, i),
        [u[i] >= 0, u[i] <= v[i]],
        None,
        [u[i] <= v[i]],
    ),
    "exponentials": (
        "products",
        Eq(Product(exp(a * u[i]), i), exp(a * Sum(u[i], i))),
        [],
        Product(exp(a * u[i]), i) < exp(a * Sum(u[i], i)),
        [],
    ),
    "one large term": (
        "terms",
        Piecewise((2, there_is(i, A[i](z))), (0, True)) <= count,
        [],
        Piecewise((3, there_is(i, A[i](z))), (0, True)) <= count,
        [],
    ),
    "taylor": (
        "taylor",
        cos(b) >= cos(0, evaluate=False) - b * sin(0, evaluate=False) - b**2 / 2,
        slopes,
        cos(b) >= 1 - b**2 / 4,
        slopes,
    ),
    "a union under a sample": (
        "union_bound",
        Pr(there_is(k, B[k](S))) <= m * a,
        [Pr(B[k](S)) <= a],
        Pr(there_is(k, B[k](S))) <= a,
        [Pr(B[k](S)) <= a],
    ),
    "an intersection under a sample": (
        "union_bound",
        Pr(for_all(k, B[k](S))) >= 1 - m * a,
        [Pr(B[k](S)) >= 1 - a],
        Pr(for_all(k, B[k](S))) >= 1 - a,
        [Pr(B[k](S)) >= 1 - a],
    ),
}

# What is integrable, its givens, and weaker givens under which it need not be.
FINITE = {
    "bounded differences": (
        exp(f(S) ** 2),
        [abs(f(s) - f(replaced(s, i, z))) <= b / n],
        [abs(f(s) - f(replaced(s, 1, z))) <= b / n],
    ),
    "independent factors": (Product(h[i](S[i]), i), [integrable(h[i](z), z, D[i])], [integrable(h[i](z), z, P)]),
    "an independent sum": (exp(2 * Sum(h[i](S[i]), i)), [surely(h[i](z) <= u[i])], [surely(h[i](z) >= u[i])]),
    "a range for each": (numbers[1] ** 2, [between(u[i], numbers[i], v[i])], [u[i] <= numbers[i]]),
    "bounded above": (exp(g(w) * a), [g(w) <= b, a > 1], [g(w) <= b, a < 1]),
    "a maximum": (exp(3 * Max(h[i](w), over=i)), [integrable(exp(3 * h[i](w)))], [integrable(exp(h[i](w)))]),
    "exponential moments": (h[1](w), [moments], [for_all(i, for_all(a, integrable(exp(a * h[i](w))), a > 0))]),
}


def attempt(claim, givens, rule=None):
    question = question_of(claim, givens)
    return prove(question.goal, question.givens, rule, effort=QUICK)


@pytest.mark.parametrize("name", CASES)
def test_a_rule_proves_its_claim_and_not_the_near_miss(name):
    rule, claim, givens, false, weaker = CASES[name]
    proof = attempt(claim, givens, rule)
    assert proof is not None
    assert rule in proof.rules
    assert attempt(claim if false is None else false, weaker, rule) is None


@pytest.mark.parametrize("name", FINITE)
def test_a_mean_is_finite_only_under_its_givens(name):
    body, givens, weaker = FINITE[name]
    assert attempt(integrable(body), givens) is not None
    assert attempt(integrable(body), weaker) is None
