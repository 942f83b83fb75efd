import pytest
import sympy

from derive import (
    KL,
    E,
    Sum,
    Theorem,
    almost_surely,
    between,
    distribution,
    for_all,
    function,
    indices,
    integers,
    point,
    positives,
    rademacher,
    reals,
    sample,
    sequence,
    space,
)
from derive.errors import DeriveError
from derive.symbolic.closure import Vocabulary
from derive.terms.printing import text

n, x = integers("n", min=1), reals("x")
i, j = indices("i j", 1, n)
a, z, f, D = sequence("a", count=n), point("z"), function("f"), distribution("D")
S = sample("S", D, count=n)


@pytest.mark.parametrize(
    ("given", "meaning"),
    [
        (a[i] >= 0, for_all(i, a[i] >= 0)),
        (f(z) > a[i], for_all(z, for_all(i, f(z) > a[i]))),
        (f(x) > 0, f(x) > 0),
        (i < j, i < j),
        (between(0, S[i], 1), almost_surely(between(0, z, 1), z, D)),
        (S[i] <= a[i], for_all(i, almost_surely(z <= a[i], z, D))),
        (S[i] <= S[j] + 1, almost_surely(for_all(i, for_all(j, S[i] <= S[j] + 1)))),
        (S[i] <= Sum(S[j], j), almost_surely(for_all(i, S[i] <= Sum(S[j], j)))),
        (f(z) <= Sum(S[j], j), for_all(z, almost_surely(f(z) <= Sum(S[j], j)))),
    ],
    ids=str,
)
def test_what_a_hypothesis_means(given, meaning):
    words = Vocabulary()
    assert words.hypothesis(words.claim(given)) == words.claim(meaning)


@pytest.mark.parametrize(
    ("assumptions", "stated"),
    [
        ({}, []),
        ({"positive": True}, ["k > 0"]),
        ({"nonpositive": True, "integer": True}, ["k ≤ 0"]),
        ({"negative": False}, ["k ≥ 0"]),
        ({"zero": False}, ["k ≠ 0"]),
        ({"odd": True}, ["k ≠ 0", "k = 2 ⌊k/2⌋ + 1"]),
    ],
)
def test_sympy_assumptions_become_hypotheses(assumptions, stated):
    k = sympy.Symbol("k", **assumptions)
    given = [text(hypothesis) for hypothesis in Theorem("T", shows=x <= k).givens]
    assert given == stated


def test_a_declaration_brings_the_declarations_that_it_mentions():
    top = integers("m", min=n)
    assert [text(given) for given in Theorem("T", shows=top >= 1).givens] == ["n ≥ 1", "m ≥ n"]


def guards(claim, **theorem):
    proof = Theorem("T", shows=x <= x + 1, **theorem)
    proof.step(claim)
    return [text(guard) for guard in proof.outline().passages[0].guards]


def test_a_variable_of_one_step_is_guarded_there_and_is_no_hypothesis():
    H = space("H")
    (P, Q), h, g = distribution("P Q", H), point("h", H), function("g", H)
    assert guards(positives("t") >= 0) == ["t > 0"]
    assert guards(E(g(h), h, Q) <= KL(Q, P)) == ["Q is a distribution", "KL(Q ‖ P) < ∞", "P is a distribution"]


def test_a_step_about_one_draw_is_about_the_values_that_it_can_take():
    assert guards(Sum(S[i], i) >= 0, given=S[i] >= 0) == ["S_i ≥ 0 for all 1 ≤ i ≤ n"]
    assert guards(rademacher("s") ** 2 <= 1) == ["s = -1 or s = 1"]


def givens_of(shows, given=()):
    return [text(each) for each in Theorem("T", shows=shows, given=given).givens]


def test_an_index_of_a_sample_is_general_wherever_else_it_stands():
    assert givens_of(E(S[1]) <= 1, S[i] <= i)[-1] == "S ≤ i for D-almost all S for all 1 ≤ i ≤ n"


def test_the_point_of_a_derivative_is_an_argument():
    assert givens_of(f(0) <= f(1), sympy.Derivative(f(z), z) >= 0) == ["f'(z) ≥ 0 for all z"]


@pytest.mark.parametrize(
    ("value", "meaning"),
    [
        (sympy.Function("g", positive=True)(x), ["g(x) > 0 for all x"]),
        (sympy.Function("g", real=True)(x), []),
        (sympy.Function("g", integer=True, nonnegative=True)(x), ["g(x) ≥ 0 for all x", "⌊g(x)⌋ = g(x) for all x"]),
        (sympy.IndexedBase("b", negative=True)[1], ["b_i < 0 for all i ∈ ℤ"]),
        (sympy.IndexedBase(sympy.Symbol("b"), nonzero=True)[1], ["b_i ≠ 0 for all i ∈ ℤ"]),
    ],
)
def test_assumptions_on_sympys_functions_become_hypotheses(value, meaning):
    assert givens_of(value + x >= 2) == meaning


def test_an_assumption_that_cannot_be_stated_is_refused():
    with pytest.raises(DeriveError, match="prime=True on g is not supported"):
        givens_of(sympy.Function("g", prime=True)(x) + x >= 2)


def test_a_sample_that_may_be_empty_says_nothing_of_its_law():
    k = integers("k", min=0)

    def read(count, *others):
        T = sample("T", D, count=count)
        return givens_of(E(T[1]) <= 1, [*others, T[indices("j", 1, count)] <= 1])[-1]

    assert read(k) == "k ≥ 1 ⟹ (T ≤ 1 for D-almost all T)"
    assert read(k + 1) == read(2 * k, k > 0) == "T ≤ 1 for D-almost all T"
