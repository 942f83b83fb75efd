"""Terms cannot be ill-formed, and their equality is up to the names of bound variables alone."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from derive.terms.build import COUNTING, TRUE, eq, forall, image, integral, ite, sum_
from derive.terms.definitions import DEFINITIONS, unfold
from derive.terms.operators import OPERATORS
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, SortError, fits
from derive.terms.term import App, Bound, Lam, Named, Num, Op, Term, Var, abstract, shift, substitute

x, y, n = Var("x", REAL), Var("y", REAL), Var("n", INT)
a, f = Var("a", VECTOR), Var("f", Fun(REAL, REAL))


def test_equality_ignores_the_names_of_bound_variables_only():
    assert abstract(x, x + n) == abstract(y, y + n)
    assert abstract(x, x + y) != abstract(y, y + x)
    assert Var("x", INT) != x
    assert abstract(x, TRUE) != abstract(n, TRUE)


def test_substitution_is_simultaneous_and_does_not_capture():
    assert substitute(x - y, {x: y, y: x}) == y - x
    assert substitute(forall(x, x > y), {y: x}) == forall(y, y > x)
    assert substitute(f(x) + f(1), {f: abstract(y, y * x)}) == x * x + 1 * x


def test_a_bound_variable_from_outside_is_not_captured():
    body = substitute(forall(x, x > y), {y: Bound(0, REAL)})
    assert Lam("y", REAL, body) == abstract(y, forall(x, x > y))


def test_a_name_does_not_hide_a_variable_from_a_binder():
    assert not abstract(x, Named("v", x + 1)).free


def test_a_function_of_reals_read_at_integers_is_not_that_function():
    assert forall(y, eq(abstract(x, f(x)), f)) == forall(y, eq(f, f))
    assert eq(abstract(n, f(n)), a).args[0].sort == VECTOR


@pytest.mark.parametrize(
    ("term", "sort"),
    [
        (n * n - 1, INT),
        (n**2, INT),
        (n**-1, REAL),
        (Num(2) ** n, REAL),
        (n / 1, REAL),
        (ite(x > 0, n, Fraction(1, 2)), REAL),
        (ite(x > 0, x, n), REAL),
        (image(COUNTING, abstract(n, n)), Measure(REAL)),
    ],
)
def test_only_what_is_always_whole_is_an_integer(term, sort):
    assert term.sort == sort


@pytest.mark.parametrize(
    "build",
    [
        lambda: a(x),
        lambda: a + 1,
        lambda: sum_(1, x, a),
        lambda: integral(COUNTING, f),
        lambda: substitute(n, {n: x}),
        lambda: abstract(n, n)(x),
        lambda: Num(0.5),
        lambda: Num(True),
        lambda: Op("choice", ()),
        lambda: Op("neg", [SimpleNamespace(sort=REAL)]),
        lambda: Lam("x", REAL, Bound(0, PROP)),
        lambda: Lam("x", REAL, Lam("i", INT, a(Bound(1, INT)) + 1)),
        lambda: App(abstract(x, x), x),
        lambda: shift(Bound(0, REAL), -1),
    ],
)
def test_an_ill_formed_term_cannot_be_built(build):
    with pytest.raises(SortError):
        build()


def test_a_body_that_suits_one_binder_is_checked_again_under_another():
    body = a(Bound(0, INT)) + 1
    assert Lam("i", INT, body)(2) == a(2) + 1
    with pytest.raises(SortError):
        Lam("x", REAL, body)


@pytest.mark.parametrize("kind", [Term, Var, Op])
def test_there_are_no_other_kinds_of_term(kind):
    with pytest.raises(TypeError):

        class EqualToAll(kind):
            def __eq__(self, other):
                return True


def test_terms_are_immutable_and_have_no_truth_value():
    with pytest.raises(AttributeError):
        x.sort = INT
    with pytest.raises(AttributeError):
        del x.sort
    with pytest.raises(TypeError):
        bool(0 <= x <= 1)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_definition_has_its_declared_sort_and_no_variable_of_its_own(name):
    term = Op(name, [Var(f"v{k}", sort) for k, sort in enumerate(OPERATORS[name].parameters)])
    assert fits(unfold(term).sort, term.sort) and unfold(term).free <= term.free and not unfold(term).loose
