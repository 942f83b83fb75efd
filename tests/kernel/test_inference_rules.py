"""Each rule where it applies, and where its side condition fails."""

import ast
import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
from small_models import Model

import derive
from derive import kernel
from derive.kernel import (
    Fact,
    KernelError,
    arithmetic,
    assume,
    axiom,
    calculate,
    choose,
    cite,
    compare_coefficients,
    conjoin,
    discharge,
    enclosure,
    exhibit,
    generalize,
    instantiate,
    instantiate_spaces,
    label,
    modus_ponens,
    restate,
    same,
    separate,
    smt,
    specialize,
)
from derive.terms.build import FALSE, TRUE, between, eq, floor, forall, implies, integral, ite, sum_
from derive.terms.definitions import exists_
from derive.terms.functions import exp, log, sqrt
from derive.terms.operators import A
from derive.terms.sorts import INT, PROP, REAL, VECTOR, Fun, Measure, SortError
from derive.terms.term import Bound, Named, Num, Var, abstract

x, y, i, j, n = Var("x", REAL), Var("y", REAL), Var("i", INT), Var("j", INT), Var("n", INT)
p, q, a, f, mu = Var("p", PROP), Var("q", PROP), Var("a", VECTOR), Var("f", Fun(REAL, REAL)), Var("mu", Measure(REAL))
u, v, ONE, LOOSE = Var("u", A), Var("v", A), Num(1), Bound(0, REAL)
nu = Var("nu", Measure(REAL))
b, size = Var("b", VECTOR), Var("size", Fun(VECTOR, REAL))
SOME = exists_(x, x > 0)
FORGED = SimpleNamespace(prop=FALSE, hyps=frozenset(), parents=(), sources=frozenset())


def true(goal, *givens):
    return arithmetic(goal, [assume(given) for given in givens])


def by_coefficients(left, right):
    implication = compare_coefficients(left, right)
    vanish = true(implication.prop.args[0].args[0](j))
    return vanish and modus_ponens(implication, generalize(j, vanish))


def whole(k):
    return eq(floor(k), k)


# For each rule: a use, the fact that it gives as (hypotheses, proposition), and misuses.
RULES = {
    "assume": (lambda: assume(p), ({p}, p), lambda: assume(x), lambda: assume(LOOSE > 0), lambda: assume(True)),
    "cite": (
        lambda: cite("folklore", p),
        (set(), p),
        lambda: cite("folklore", x),
        lambda: cite("folklore", SimpleNamespace(sort=PROP, loose=0)),
    ),
    "label": (lambda: label("name", assume(p)), ({p}, p), lambda: label("name", FORGED)),
    "restate": (
        lambda: restate(assume(x < y), y - x > 0),
        ({x < y}, y - x > 0),
        lambda: restate(assume(x <= y), y - x > 0),
        lambda: restate(FORGED, FALSE),
    ),
    "discharge": (
        lambda: discharge(p, conjoin(assume(p), assume(q))),
        ({q}, implies(p, p & q)),
        lambda: discharge(x, assume(p)),
        lambda: discharge(LOOSE > 0, assume(p)),
    ),
    "modus_ponens": (
        lambda: modus_ponens(assume(implies(p, q)), assume(p)),
        ({implies(p, q), p}, q),
        lambda: modus_ponens(assume(implies(p, q)), assume(q)),
        lambda: modus_ponens(assume(p | q), assume(p)),
        lambda: modus_ponens(assume(implies(FALSE, q)), FORGED),
    ),
    "conjoin": (lambda: conjoin(assume(p), assume(q)), ({p, q}, p & q), lambda: conjoin(assume(p), FORGED)),
    "separate": (lambda: separate(assume(p & q))[1], ({p & q}, q), lambda: separate(assume(p | q))),
    "generalize": (
        lambda: generalize(x, true(x * x + y > 0, y > 0)),
        ({y > 0}, forall(x, x * x + y > 0)),
        lambda: generalize(y, true(x * x + y > 0, y > 0)),
        lambda: generalize(ONE, true(ONE > 0)),
    ),
    "specialize": (
        lambda: specialize(generalize(i, true(whole(i))), n + 1),
        (set(), whole(n + 1)),
        lambda: specialize(generalize(i, true(whole(i))), ONE / 2),
        lambda: specialize(assume(SOME), y),
        lambda: specialize(assume(forall(x, x > 0)), LOOSE),
    ),
    "exhibit": (
        lambda: exhibit(SOME, ONE, true(ONE > 0)),
        (set(), SOME),
        lambda: exhibit(SOME, -ONE, true(ONE > 0)),
        lambda: exhibit(forall(x, x > 0), ONE, true(ONE > 0)),
        lambda: exhibit(exists_(i, eq(2 * i, 1)), ONE / 2, true(TRUE)),
        lambda: exhibit(exists_(x, eq(x, x)), LOOSE, true(TRUE)),
    ),
    "choose": (
        lambda: choose(assume(exists_(x, f(x) > 0)), y, exhibit(SOME, f(y), assume(f(y) > 0))),
        ({exists_(x, f(x) > 0)}, SOME),
        lambda: choose(assume(SOME), y, assume(y > 0)),  # the witness escapes
        lambda: choose(assume(SOME), y, true(FALSE, y > 0, y < 0)),  # more is assumed of it
        lambda: choose(assume(exists_(x, x > y)), y, true(FALSE, y > y)),  # it is not new
        lambda: choose(assume(exists_(x, eq(2 * x, 1))), i, true(FALSE, eq(2 * i, 1))),  # it is taken for an integer
        lambda: choose(assume(forall(x, x > 0)), y, assume(p)),
    ),
    "instantiate": (
        lambda: instantiate(true(x * x + y > 0, y > 0), {x: y}),
        ({y > 0}, y * y + y > 0),
        lambda: instantiate(assume(y > 0), {y: -ONE}),
        lambda: instantiate(true(whole(i)), {i: x}),
        lambda: instantiate(true(x * x >= 0), {x: LOOSE}),
        lambda: instantiate(true(x * x >= 0), {x * x: -ONE}),
    ),
    "instantiate_spaces": (
        lambda: instantiate_spaces(true(eq(u, u)), {A: INT}),
        (set(), eq(Var("u", INT), Var("u", INT))),
        lambda: instantiate_spaces(assume(forall([u, v], eq(u, v))), {A: INT}),
    ),
    "axiom": (lambda: axiom("exp_range"), (set(), exp(x) > 0), lambda: axiom("choice")),
    "arithmetic": (
        lambda: true(x / x > 0, p, x > 0),
        ({x > 0}, x / x > 0),
        lambda: true(x / x > 0, x >= 0),
        lambda: true(x >= 1, x > 0),
        lambda: true(eq(f(x), f(y)), x <= y),
        lambda: true(eq(x, y), eq(f(x), f(y))),
        lambda: true(eq(x, x + 1)),
        lambda: true(eq(integral(mu, f), integral(nu, f))),
        lambda: true(eq(integral(mu, f), integral(nu, f)), eq(mu, nu) | p),
        lambda: arithmetic(p, [FORGED]),
    ),
    "compare_coefficients": (
        lambda: by_coefficients(sum_(1, 2, a), a(1) + a(2)),
        (set(), eq(sum_(1, 2, a), a(1) + a(2))),
        lambda: by_coefficients(sum_(1, n, a), sum_(1, n - 1, a) + a(n)),  # the range may be empty
        lambda: compare_coefficients(LOOSE, ONE),
    ),
    "calculate": (
        lambda: calculate(log(2) < 1),
        (set(), log(2) < 1),
        lambda: calculate(log(3) < 1),
        lambda: calculate(x < 1),
        lambda: calculate(LOOSE < 1),
        lambda: calculate(log(0) < -1),
        lambda: calculate(eq(sqrt(2) ** 2, 2 + Num(10) ** -9000)),  # closer than any precision tried
    ),
    "enclosure": (
        lambda: enclosure(1 / x, {x: (Fraction(1), Fraction(2))}),
        (set(), implies(between(1, x, 2), between(Fraction(1, 2), 1 / x, 1))),
        lambda: enclosure(1 / x, {x: (Fraction(0), Fraction(2))}),
        lambda: enclosure(x + y, {x: (Fraction(1), Fraction(2))}),
    ),
}


def test_every_rule_has_a_row():
    not_rules = {"AXIOMS", "Fact", "KernelError", "gave_up", "normal", "polynomial", "same"}
    assert RULES.keys() == set(kernel.__all__) - not_rules
    assert all(len(row) > 2 for row in RULES.values())


@pytest.mark.parametrize("name", RULES)
def test_a_rule_applies(name):
    use, expected, *_ = RULES[name]
    fact = use()
    assert (fact.hyps, fact.prop) == expected


@pytest.mark.parametrize(("name", "k"), [(name, k) for name, row in RULES.items() for k in range(2, len(row))])
def test_a_misused_rule_gives_no_fact(name, k):
    if name in ("arithmetic", "compare_coefficients", "calculate", "enclosure"):  # an oracle may just decline
        try:
            assert RULES[name][k]() is None
        except KernelError as error:
            assert str(error) in ("a premise is not a fact", "not a proposition")
    else:
        with pytest.raises(KeyError if name == "axiom" else (KernelError, SortError)):
            RULES[name][k]()


def test_instantiation_does_not_capture():
    larger = exhibit(exists_(y, y > x), x + 1, true(x + 1 > x))
    assert instantiate(larger, {x: y}).prop == exists_(x, x > y)


@pytest.mark.parametrize(
    "forge",
    [
        lambda _: Fact(),
        lambda _: type("Mine", (Fact,), {}),
        lambda fact: setattr(fact, "hyps", frozenset()),
        lambda fact: delattr(fact, "hyps"),
        copy.copy,
        pickle.dumps,
    ],
)
def test_only_rules_make_facts(forge):
    with pytest.raises(KernelError):
        forge(assume(FALSE))


def test_a_fact_lists_what_it_rests_on():
    fact = arithmetic(exp(x) > y, [label("mine", axiom("exp_range")), cite("folklore", y < 0), cite("idle", p)])
    assert (fact.axioms, fact.lemmas, fact.cited) == ({"exp_range"}, {"mine"}, {"folklore"})


def total(index, low, high, body):
    return sum_(low, high, abstract(index, body))


@pytest.mark.parametrize(
    ("term", "alike", "unlike"),
    [
        (x * y / y, x * (y / y), x),
        (sqrt(x) ** 2, x ** Fraction(1, 2) * sqrt(x), x),
        (x**-1 * x**2, x * x / x, x),
        (1 / x**-2, x * x, ONE),
        (1 / x ** Fraction(3, 2), (x ** Fraction(3, 2)) ** -1, 1 / x),
        (x ** Fraction(3, 2), x ** (ONE + Fraction(1, 2)), x**3),
        (x ** Fraction(3, 2), x ** (ONE + Fraction(1, 2)), sqrt(x)),
        (
            total(i, 1, n, Named("row", abstract(i, total(j, 0, n, a(i + j))))(i)),
            total(i, 1, n, total(j, 0, n, a(i + j))),
            total(i, 1, n, total(j, 0, n, a(j + j))),
        ),
        (  # the free i is no index
            total(j, 1, 2, total(n, 1, 3, a(i + j + n))),
            total(n, 1, 3, total(j, 1, 2, a(i + j + n))),
            total(j, 1, 2, total(n, 1, 3, a(j + j + n))),
        ),
        (size(Named("v", ite(p, a, b))), ite(p, size(a), size(b)), size(a)),
        (total(i, 1, n, x), x * total(i, 1, n, 1), n * x),
        (total(i, 1, n, total(j, 0, n, a(i - j))), total(j, 0, n, total(i, 1, n, a(i - j))), total(i, 1, n, a(0))),
        (
            total(i, 1, n, total(j, 1, i, a(j))),
            total(j, 1, n, total(i, 1, j, a(i))),
            total(j, 1, i, total(i, 1, n, a(j))),
        ),
        (integral(mu, abstract(x, y * x)), y * integral(mu, abstract(x, x)), x * integral(mu, abstract(x, y))),
        (
            integral(mu, abstract(x, f(x) + x)),
            integral(mu, abstract(y, y + f(y))),
            integral(mu, f) + integral(mu, abstract(x, x)),
        ),
    ],
)
def test_the_normal_form_uses_only_laws_that_have_no_conditions(term, alike, unlike):
    assert same(term, alike) and not same(term, unlike)


def test_linear_arithmetic_knows_that_integers_are_apart():
    assert arithmetic(i + 1 <= j, [assume(i < j)], effort=0)
    assert not arithmetic(i + 1 <= x, [assume(i < x)], effort=0)
    assert same(floor(i * j + 1), i * j + 1) and not same(floor(i / 2), i / 2)


@pytest.mark.parametrize("term", [1 / x, x**2, ite(x > 0, 5, 0), ite((x > 0) & (x < 9), 0, 5), ite(x < 2, 0, 5)])
def test_an_enclosure_holds_throughout_its_box(term):
    fact = enclosure(term, {x: (Fraction(-1), Fraction(2))})
    assert (fact is None) == (term == 1 / x)
    assert fact is None or all(Model(values={x: Fraction(k, 2)})(fact.prop) for k in range(-2, 5))


def test_arithmetic_reads_numbers_of_any_length():
    huge = Num(2) ** 20_000
    assert true(x > 1, x > huge) and not true(x > huge + 1, x > huge)


@pytest.mark.parametrize("output", ["", "unknown", "sat", '(error "line 1")\nunsat', "unsat (error)"])
def test_only_a_clean_unsat_is_believed(monkeypatch, output):
    solver = SimpleNamespace(Z3_eval_smtlib2_string=lambda *_: output, Z3Exception=OSError)
    monkeypatch.setattr(smt, "_z3", lambda: (solver, SimpleNamespace(ref=lambda: None)))
    monkeypatch.setattr(smt, "_core", smt._core.__wrapped__)
    assert true(x > 0, x > 1) is None


@pytest.mark.parametrize("core", ["()", '(error "no core")'])
def test_without_a_core_every_premise_is_kept(monkeypatch, core):
    solver = SimpleNamespace(Z3_eval_smtlib2_string=lambda _, s: core if s == "(get-unsat-core)" else "unsat")
    monkeypatch.setattr(smt, "_z3", lambda: (solver, SimpleNamespace(ref=lambda: None)))
    monkeypatch.setattr(smt, "_core", smt._core.__wrapped__)
    assert true(x > 0, p, x > 1).hyps == {p, x > 1}


def test_a_core_of_nlsat_is_confirmed(monkeypatch):
    run, scripts = smt._run, [""]

    def forgetful(script):
        scripts.append(script)
        return ["f1"] if script == "(get-unsat-core)" and "nlsat" in scripts[-2] else run(script)

    monkeypatch.setattr(smt, "_run", forgetful)
    monkeypatch.setattr(smt, "_core", smt._core.__wrapped__)
    assert true(x**3 > 0, x > 0).hyps == {x > 0}


def test_no_question_is_left_behind_for_the_next(monkeypatch):
    """Whether z3 found a contradiction, gave up, or met an error."""
    monkeypatch.setattr(smt, "_core", smt._core.__wrapped__)
    assert true(p, x * y > 0, x * y < 0)
    assert not true(q, x * y > 0)
    with monkeypatch.context() as starved:
        starved.setattr(smt, "_WORK", 1)
        assert not true(p, x * x < 0)
    assert not true(q, x > 0)
    assert smt._run("(assert false)(assert nonsense)") == ["unknown"]
    assert not true(q, x > 0)
    assert true(x * x > 1, p, x > 1).hyps == {x > 1}


def test_threads_do_not_get_each_others_cores():
    def hypotheses(k):
        givens = [y > k, p, q]
        givens.insert(k % 4, x > k + 1)
        return true(x > k, *givens).hyps

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(hypotheses, range(60))) == [{x > k + 1} for k in range(60)]


def test_nothing_outside_the_kernel_makes_a_fact_or_an_axiom():
    package = Path(derive.__file__).parent
    users = set()
    for path in [*package.rglob("*.py"), *package.with_name("proofs").rglob("*.py")]:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        words = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
        if words & {"_infer", "_state", "_axioms"}:
            users.add(path.relative_to(package.parent).parts[:2])
    assert users == {("derive", "kernel")}
