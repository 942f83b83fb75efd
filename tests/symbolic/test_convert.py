from fractions import Fraction

import pytest
import sympy

from derive import (
    KL,
    Bernoulli,
    DeriveError,
    E,
    Eq,
    Integral,
    Max,
    Ne,
    Piecewise,
    Pr,
    Product,
    Sum,
    distribution,
    dot,
    draw,
    exp,
    for_all,
    function,
    indices,
    integers,
    let,
    log,
    norm,
    point,
    positives,
    rademacher,
    reals,
    sample,
    sequence,
    space,
    sqrt,
    sup,
    vector,
    vectors,
)
from derive.symbolic.convert import Converter
from derive.terms import build, definitions, functions
from derive.terms.domain import obligations
from derive.terms.sorts import INT, REAL, VECTOR
from derive.terms.term import Num, Var, lam, strip_names

x, y = reals("x y")
n, d = integers("n d", min=1)
i, j = indices("i j", 1, n)
a, w, u, rows = sequence("a", count=n), vector("w", dim=d), vector("u", dim=n), vectors("v", dim=d, count=n)
H = space("H")
h, (P, Q), f = point("h", H), distribution("P Q", H), function("f", H)
X, Y, N, A = Var("x", REAL), Var("y", REAL), Var("n", INT), Var("a", VECTOR)


def term(expr):
    return Converter().shaped(expr).term


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (x / x, X / X),
        (x - x, X - X),
        (0 * (1 / x), 0 * (1 / X)),
        (sqrt(x) ** 2, functions.sqrt(X) ** 2),
        (exp(log(x)), functions.exp(functions.log(X))),
        (y + x - 1, (Y + X) - 1),
        (2 * (x - 1), 2 * (X - 1)),
        (-x * y / 2, -X * Y / 2),
        (x**-2, 1 / X**2),
        (sympy.pi * x, build.PI * X),
        (sympy.Rational(1, 2) - x, Fraction(1, 2) - X),
        (x <= x, X <= X),
        (Eq(x, x), build.eq(X, X)),
        ((y > 0) & (x > 0), (Y > 0) & (X > 0)),
        (0.05 * x, Fraction(1, 20) * X),
        (Piecewise((1, x <= 0), (y, True)), build.ite(X <= 0, 1, Y)),
        (Sum(a[i], i), build.sum_(1, N, A)),
        (Product(a[i], (i, 5, 1)), build.prod(5, 1, A)),
        (Max(a[i], over=i), build.maxof(1, N, A)),
        (Sum(a[i], (i, 0, sympy.oo)), definitions.series(0, A)),
        (Integral(x, (x, y, sympy.oo)), definitions.integral_from(Y, lam("x", REAL, lambda t: t))),
        (Integral(x, (x, -sympy.oo, y)), definitions.integral_upto(Y, lam("x", REAL, lambda t: t))),
        (Integral(x, (x, 0, x)), definitions.integral_between(0, X, lam("t", REAL, lambda t: t))),
    ],
    ids=repr,
)
def test_a_formula_stays_as_written(written, expected):
    assert term(written) == expected


def test_a_cancelled_quotient_still_owes_its_divisor():
    assert [owed.condition for owed in obligations(term(x / x))] == [definitions.ne(X, 0)]


def test_sympys_own_expressions_get_their_quotients_and_differences_back():
    p, q = sympy.symbols("x y")
    assert term(1 - p) == 1 - X
    assert term(-3 * p / (2 * q**2)) == -(3 * X / (2 * Y**2))
    assert term(1 / sympy.sqrt(p)) == 1 / functions.sqrt(X)
    assert term(sympy.Max(p, 0) + sympy.E) in (build.max_(0, X) + functions.exp(1), functions.exp(1) + build.max_(0, X))
    assert term(sympy.Piecewise((p, p > 0), (0, True))) == build.ite(X > 0, X, 0)
    assert term(sympy.Symbol("delta_1")).name == r"\delta_1"


def test_sympys_own_sums_and_unknowns():
    k, top = sympy.Symbol("k"), sympy.Symbol("n", integer=True, positive=True)
    assert term(sympy.Sum(sympy.IndexedBase("a")[k], (k, 1, top))) == build.sum_(1, N, A)
    assert term(sympy.Function("g")(x)).args[1] == X


def test_a_name_does_not_hide_a_random_symbol_from_its_expectation():
    s = rademacher("s", count=n)
    total = let("v", Sum(s[i] * a[i], i))
    assert {v.name for v in term(E(abs(total))).free} == {"n", "a"}
    assert strip_names(term(E(abs(total)))) == term(E(abs(Sum(s[i] * a[i], i))))


def test_an_argument_is_not_captured_by_a_binder_in_the_definition():
    row = let("r", Sum(a[i] * a[j], i), j)
    assert strip_names(term(Sum(row(i), i))) == term(Sum(a[i] * a[j], i, j))


def test_a_quantified_distribution_is_guarded():
    guard = term(sup(E(f(h), h, Q) - KL(Q, P), Q)).args[0](term(Q))
    assert guard == definitions.is_probability(term(Q)) & definitions.finite_kl(term(Q), term(P))


def test_a_quantified_number_keeps_its_declaration():
    t = positives("t")
    assert term(for_all(t, t >= x, t < 1)) == build.every("t", REAL, lambda t: build.implies((t > 0) & (t < 1), t >= X))


def test_a_law_that_depends_on_the_sample_is_integrated_inside_it():
    S = sample("S", Bernoulli(x), count=n)
    prior = distribution("R", H, depends_on=S)
    chosen = draw("g", prior(S))
    assert term(E(f(chosen))) == term(E(E(f(h), h, prior(S)), S))
    assert term(Pr(f(chosen) > 0)) == term(E(Pr(f(h) > 0, h, prior(S)), S))


def test_vectors_are_worked_by_coordinate():
    assert term((2 * w - Sum(a[i] * rows[i], i))[1]) == term(2 * w[1] - Sum(a[i] * rows[i][1], i))
    assert term(Ne(w, 0)) == ~definitions.vector_eq(term(d), term(w), lam("k", INT, lambda _: Num(0)))


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: w + 1, "cannot add a vector of dimension d and an integer"),
        (lambda: w + u, "cannot add a vector of dimension d and a vector of dimension n"),
        (lambda: w * w, r"write dot\(x, y\)"),
        (lambda: x / w, "cannot divide"),
        (lambda: w**2, "a scalar belongs here"),
        (lambda: w <= w, "cannot compare"),
        (lambda: dot(w, u), "u is a vector of dimension n"),
        (lambda: norm(x), "takes vectors"),
        (lambda: x[1], "has no subscripts"),
        (lambda: a[0], "from 1 to n"),
        (lambda: a[x], "an integer belongs here"),
        (lambda: x(1), "not a function"),
        (lambda: f(x), "a point of H belongs here"),
        (lambda: f(h, h), "takes 1 argument"),
        (lambda: E(x), "nothing is random"),
        (lambda: E(f(h), h), "no law of its own"),
        (lambda: E(x, x, P), "would stand for a point of H"),
        (lambda: Pr(x, x, Bernoulli(y)), "a relation belongs here"),
        (lambda: KL(P, Bernoulli(x)), "different spaces"),
        (lambda: Sum(x, n), "has no range"),
        (lambda: Sum(x, (i, 1, y)), "an integer belongs here"),
        (lambda: sympy.simplify(w / w), "cannot divide"),
        (lambda: sympy.expand(w * rows[i] - rows[i] * w), "cannot multiply two vectors"),
        (lambda: sympy.expand(Sum(rows[i], i) + 1 - Sum(rows[i], i)), "cannot add a vector"),
        (lambda: sympy.Subs(x + y, (x, y), (y, 1)), "replaced later"),
        (lambda: x * (1 / 3), "not an exact number"),
        (lambda: x + "y", "not the str"),
        (lambda: x + True, "already reduced it to True"),
        (lambda: x + reals("x"), "two different symbols"),
        (lambda: let("c", x) + let("c", y), "two different definitions"),
        (lambda: let("g", f(h), h)(x), "takes a point of H"),
        (lambda: Piecewise((1, x > 0)), "condition True"),
        (lambda: sympy.zeta(x), "not supported"),
        (lambda: sympy.Symbol("z") / 0, "zoo"),
        (lambda: sympy.Symbol("z", imaginary=True), "imaginary=True"),
    ],
)
def test_what_does_not_fit_is_refused(write, message):
    with pytest.raises(DeriveError, match=message):
        term(write())
