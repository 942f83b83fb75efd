"""Witnesses for statements built as terms, and the ways in which a refuter can be fooled."""

import itertools
import pickle
import random
from fractions import Fraction as F

import pytest

from derive.refuter import find_model, find_undefined, refute
from derive.terms import definitions as d
from derive.terms.build import COUNTING, ae, between, eq, every, implies, integral, ite, maxof, sum_, sup, weight
from derive.terms.functions import exp, log, sqrt
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, SortError, Space, fun
from derive.terms.term import Num, Var, lam
from derive.theory.laws import bernoulli, rademacher
from derive.theory.properties import concave, convex, increasing, lipschitz

QUICK = 0.15
H, Z = Space("H"), Space("Z")
x, y, t, delta, radius = (Var(name, REAL) for name in ("x", "y", "t", r"\delta", "B"))
n, dim = Var("n", INT), Var("d", INT)
a, f = Var("a", VECTOR), Var("f", Fun(REAL, REAL))
P, Q, D = Var("P", Measure(H)), Var("Q", Measure(H)), Var("D", Measure(Z))
g, loss = Var("g", Fun(H, REAL)), Var(r"\ell", fun(H, Z, REAL))


def shown(witness):
    return {item.name.text: item.value.text for item in witness.values}


def sides(witness):
    return witness.left.text, witness.right.text


def total(count, body):
    return sum_(1, count, lam("i", INT, body))


def over_ball(body):
    return sup(lam("w", VECTOR, lambda w: d.norm(dim, w) <= radius), lam("w", VECTOR, body))


def for_posteriors(body):
    return lambda q: implies(d.is_probability(q) & d.finite_kl(q, P), body(q))


def test_the_witness_is_plain_and_shows_only_what_matters():
    witness = refute(x**2 >= x, [x >= 0, y > 7])
    assert shown(witness) == {"x": "1/2"} and sides(witness) == ("1/4", "1/2") and witness.exact
    assert witness.numbers[y] > 7
    assert pickle.loads(pickle.dumps(witness)).counterexample() == witness.counterexample()


def test_an_irrational_side_is_not_called_exact():
    witness = refute(exp(x) <= 2 * x + F(1, 2), [x >= 1])
    assert not witness.exact and sides(witness) == ("e ≈ 2.71828", "5/2")


def test_the_search_repeats_whatever_came_before():
    goal, givens = total(n, lambda i: a(i) ** 3) <= total(n, lambda i: a(i) ** 2) + 7, [n >= 2]
    first = refute(goal, givens)
    refute(exp(x) >= 1 + x + y**2, [])
    assert first is not None and refute(goal, givens) == first


def test_bad_arguments():
    with pytest.raises(SortError, match="not a proposition"):
        refute(x + 1, [])
    with pytest.raises(ValueError, match="effort"):
        refute(x > 0, [], effort=0)


def test_junk_values_are_no_counterexample_but_are_found_as_undefined():
    for goal, culprit in [(eq(x / x, 1), x / x), (eq(sqrt(x) ** 2, x), sqrt(x)), (eq(exp(log(x)), x), log(x))]:
        assert refute(goal, [], effort=QUICK) is None
        witness = find_undefined(goal, [])
        assert witness.undefined == culprit and witness.numbers[x] <= 0
        assert witness.counterexample().undefined is not None
        assert find_undefined(goal, [x > 0], effort=QUICK) is None


def test_an_empty_sample_is_found_and_shows_no_entries():
    points = Var("x", fun(INT, INT, REAL))
    lengths = total(n, lambda i: 1 + d.norm(dim, points(i)))
    assert shown(find_undefined(lengths / n >= 0, [dim >= 1])) == {"n": "0"}
    assert shown(refute(lengths >= 1, [dim >= 1])) == {"d": "1", "n": "0"}


def test_a_recurrence_that_doubles_the_digits_does_not_hang():
    step = d.in_range(1, n, lambda i: eq(a(i + 1), a(i) * (1 - a(i))))
    assert refute(a(n + 1) <= 1, [n >= 60, between(0, a(1), 1), step], effort=QUICK) is None


def test_a_given_must_be_defined():
    assert refute(x > 0, [log(x) <= 0], effort=QUICK) is None
    assert find_model([eq(1 / x, 0)], effort=QUICK) is None


def test_a_universal_given_is_not_confirmed_by_samples():
    narrow = every("z", REAL, lambda z: y * exp(-((10**9 * z - 314159265) ** 2)) <= 1)
    assert refute(y <= 1, [narrow], effort=QUICK) is None
    assert refute(y <= 0, [every("z", REAL, lambda z: z * z + 1 >= y)]).numbers[y] == 1


def test_a_given_about_all_integers_holds_beyond_the_window():
    descends = every("i", INT, lambda i: (a(i + 1) <= a(i) - 1) & (a(i) >= 0))
    assert find_model([descends], effort=QUICK) is None
    assert find_model([n >= 3, d.in_range(1, n, lambda i: (a(i + 1) <= a(i) - 1) & (a(i) >= 0))]) is not None
    assert refute(a(n + 50) >= 0, [every("i", INT, lambda i: a(i) >= 0)], effort=QUICK) is None


@pytest.mark.parametrize(
    ("given", "true", "false"),
    [
        (convex(f), f(x + y) + f(x - y) >= 2 * f(x), f(x + y) + f(x - y) <= 2 * f(x)),
        (concave(f), f(x + y) + f(x - y) <= 2 * f(x), f(x + y) + f(x - y) >= 2 * f(x)),
        (increasing(f), f(x + y**2) >= f(x), f(x + 1) > f(x)),
        (lipschitz(2, f), abs(f(x) - f(y)) <= 2 * abs(x - y), abs(f(x) - f(y)) <= abs(x - y)),
        (every("z", REAL, lambda z: between(0, f(z), 1)), f(x) - f(y) <= 1, f(x) - f(y) < 1),
    ],
)
def test_unknown_functions_have_the_property_everywhere(given, true, false):
    assert refute(true, [given], effort=QUICK * 2) is None
    assert "f(x)" in shown(refute(false, [given]))


def test_signs_are_not_scores():
    signs = d.iid(n, rademacher())
    points = Var("x", fun(INT, INT, REAL))

    def complexity(h):
        def best(s):
            return over_ball(lambda w: total(n, lambda i: s(i) * h(d.dot(dim, w, points(i)))))

        return d.expect(signs, lam("s", VECTOR, best)) / n

    givens = [n >= 1, dim >= 1, radius > 0, d.in_range(1, n, lambda i: d.norm(dim, points(i)) <= 1)]
    witness = refute(complexity(d.sign) <= radius / sqrt(n), givens)
    assert shown(witness) == {"d": "1", "n": "1", "B": "1/2", "x_1": "1"} and sides(witness) == ("1", "1/2")
    assert refute(complexity(lambda z: z) <= radius / sqrt(n), givens, effort=QUICK) is None


def test_an_empty_ball_is_undefined():
    goal = over_ball(lambda w: d.dot(dim, w, a)) >= 1 + radius
    assert find_undefined(goal, [dim >= 1]).numbers[radius] == -1
    assert refute(goal, [dim >= 1, radius < 0], effort=QUICK) is None


def test_a_supremum_over_laws_is_capped_only_by_proof():
    allowed = lam("Q", P.sort, lambda q: d.is_probability(q) & d.finite_kl(q, P))
    best = sup(allowed, lam("Q", P.sort, lambda q: d.expect(q, g) - d.kl(q, P)))
    moment, givens = log(d.expect(P, lam("h", H, lambda h: exp(g(h))))), [d.is_probability(P)]
    assert refute(best >= moment, givens, effort=QUICK * 2) is None
    assert refute(best <= moment, givens, effort=QUICK * 2) is None
    assert refute(best <= d.expect(P, g), givens) is not None
    assert refute(best >= moment + d.var(P, g), givens) is not None


def test_a_prior_that_depends_on_the_sample():
    prior = Var("P", Fun(Fun(INT, Z), Measure(H)))

    def gap(law):
        def at(s):
            return d.expect(law(s), lam("h", H, lambda h: d.expect(D, loss(h)) - total(n, lambda i: loss(h, s(i))) / n))

        return d.expect(d.iid(n, D), lam("S", Fun(INT, Z), at))

    givens = [n >= 1, d.is_probability(D)]
    assert refute(gap(lambda _: P) <= 0, [*givens, d.is_probability(P)], effort=QUICK) is None
    witness = refute(gap(prior) <= 0, [*givens, every("S", Fun(INT, Z), lambda s: d.is_probability(prior(s)))])
    assert shown(witness)["P(z_1)"] != shown(witness)["P(z_2)"]


def test_for_each_is_not_for_all():
    def small(z):
        return lambda q: d.expect(q, lam("h", H, lambda h: loss(h, z))) <= F(1, 2)

    each = every("h", H, lambda h: eq(d.expect(D, loss(h)), F(1, 4)) & every("z", Z, lambda z: loss(h, z) >= 0))
    event = lam("z", Z, lambda z: every("Q", P.sort, for_posteriors(small(z))))
    givens = [d.is_probability(P), d.is_probability(D), each]
    assert refute(d.prob(D, lam("z", Z, lambda z: small(z)(P))) >= F(1, 2), givens, effort=QUICK) is None
    assert refute(d.prob(D, event) >= F(1, 2), givens) is not None


def test_almost_surely_does_not_pass_to_another_law():
    givens = [d.is_probability(P), d.is_probability(Q), ae(P, lam("h", H, lambda h: eq(g(h), 0)))]
    assert refute(eq(d.expect(Q, g), 0), givens) is not None
    assert refute(eq(d.expect(Q, g), 0), [*givens, d.abs_continuous(Q, P)], effort=QUICK) is None


def test_an_infinite_divergence_is_undefined_and_not_negative():
    givens = [d.is_probability(P), d.is_probability(Q)]
    assert refute(d.kl(Q, P) >= 0, givens, effort=QUICK) is None
    assert find_undefined(d.kl(Q, P) >= 0, givens).reason == "an infinite divergence"


def test_densities_over_a_base_measure():
    base, p = Var(r"\nu", Measure(H)), Var("p", Fun(H, REAL))
    givens = [every("h", H, lambda h: p(h) >= 0), eq(integral(base, p), 1)]
    assert (
        refute(
            eq(d.expect(weight(base, p), g), integral(base, lam("h", H, lambda h: g(h) * p(h)))), givens, effort=QUICK
        )
        is None
    )
    assert refute(every("h", H, lambda h: p(h) <= 1), givens) is not None


def test_a_law_on_all_the_integers():
    geometric = weight(COUNTING, lam("k", INT, lambda k: ite(k >= 1, Num(F(1, 2)) ** k, 0)))
    mean = integral(geometric, lam("k", INT, lambda k: k))
    assert refute(mean <= F(199, 100), []) is not None
    assert refute(eq(mean, 2), []) is None


def test_the_tail_integral_is_exact():
    law = Var("D", Measure(REAL))
    tail = d.integral_from(0, lam("t", REAL, lambda t: d.prob(law, lam("z", REAL, lambda z: z >= t))))
    mean = d.expect(law, lam("z", REAL, lambda z: z))
    assert refute(tail <= mean, [d.is_probability(law)]).left.text == "0"
    assert (
        refute(eq(tail, mean), [d.is_probability(law), ae(law, lam("z", REAL, lambda z: z >= 0))], effort=QUICK) is None
    )


@pytest.mark.parametrize("seed", range(8))
def test_means_over_many_coins_agree_with_enumeration(seed):
    rng = random.Random(seed)
    count, p, c = rng.randint(3, 7), F(rng.randint(1, 4), 5), rng.randint(1, 4)

    def body(s):
        top = maxof(1, count, lam("i", INT, lambda i: i * s(i)))
        return abs(total(count, lambda i: s(i) * i) - c) * top + s(1) * s(2) + (total(count, s) - 1) ** 2

    expected = F(0)
    for s in itertools.product((0, 1), repeat=count):
        weighted = [i * v for i, v in enumerate(s, 1)]
        value = abs(sum(weighted) - c) * max(weighted) + s[0] * s[1] + (sum(s) - 1) ** 2
        expected += value * p ** sum(s) * (1 - p) ** (count - sum(s))
    mean = d.expect(d.iid(count, bernoulli(p)), lam("s", VECTOR, body))
    assert refute(d.ne(mean, expected), []) is not None
    assert refute(eq(mean, expected), []) is None


def test_a_function_of_a_vector_reads_its_coordinates_and_no_more():
    b, size = Var("b", VECTOR), Var("size", Fun(VECTOR, REAL))
    for length in (2, dim, dim + 1):
        givens = [n >= 3, dim >= 1, d.norm(length, a) >= 0, d.in_range(1, length, lambda i: eq(a(i), b(i)))]
        assert refute(size(a) <= size(b), givens, effort=QUICK) is None
    assert refute(size(a) <= size(b), [n >= 3, eq(a(1), b(1))], effort=QUICK) is None
    assert refute(size(a) <= size(b), [d.norm(2, a) >= 0, eq(a(1), b(1))], effort=QUICK)


def test_a_function_of_a_sample_reads_no_draw_past_its_end():
    s, r, score = Var("s", Fun(INT, Z)), Var("r", Fun(INT, Z)), Var("score", Fun(Fun(INT, Z), REAL))
    givens = [n >= 2, dim >= 1, d.is_probability(d.iid(dim, D))]
    assert refute(score(s) <= score(r), [*givens, d.in_range(1, dim, lambda i: eq(s(i), r(i)))], effort=QUICK) is None
    assert refute(score(s) <= score(r), [*givens, eq(s(1), r(1))])


def test_sequences_do_not_differ_past_their_end():
    b = Var("b", VECTOR)
    assert refute(eq(a, b), [n >= 1, d.in_range(1, n, lambda i: eq(a(i), b(i)))], effort=QUICK) is None
    assert refute(eq(a, b), [n >= 1], effort=QUICK)
    assert refute(a(1) < b(1), [eq(a, b)], effort=QUICK)


@pytest.mark.parametrize("given", [eq(x**2, 4), eq(abs(x + 1), 3), eq(x**2 - 3 * x, -2), eq(x**2, y**2) & eq(y, 2)])
def test_both_roots_of_an_equation_are_tried(given):
    assert shown(refute(eq(x, 2), [given], effort=QUICK))["x"] in ("-2", "-4", "1")
