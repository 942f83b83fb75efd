"""What is added to a claim never overrides, or widens, what its author wrote."""

import pytest

from derive.reader import ReadError, read_claim, read_link
from derive.terms.printing import text

F = r"f \text{ function}"


def texts(givens):
    return [text(given.term) for given in givens]


@pytest.mark.parametrize(
    ("given", "closed"),
    [
        (r"f(x^*) \le f(x)", "f(x^*) ≤ f(x) for all x"),
        (r"f(z) \le f(u) \text{ for all } u", "f(z) ≤ f(u) for all u"),
        (r"\forall w : f(z) \le f(w)", "f(z) ≤ f(w) for all w"),
        (r"f(x^* + 1) = 0", "f(x^* + 1) = 0"),
        (r"f(x') = 0", "f(x') = 0"),
    ],
)
def test_a_marked_letter_or_one_beside_a_quantifier_is_one_value(given, closed):
    assert texts(read_claim("f(0) = f(1)", [F, given]).stated) == [closed]
    assert texts(read_link("f(0) = f(1)", [F, given]).readings[0].claim.stated) == [closed]


@pytest.mark.parametrize("given", [r"|f(x) - f(x')| \le |x - x'|", r"f(x) \le f(a) \text{ for all } x \ge a"])
def test_a_letter_that_may_be_meant_for_all_values_serves_no_proof_and_no_counterexample(given):
    claim = read_claim("f(0) = f(1)", [F, given])
    assert [len(each.term.free) for each in (*claim.stated, *claim.wider)] == [2, 1]
    assert read_link("f(0) = f(1)", [F, given]).readings[0].doubts


def test_a_condition_on_two_like_letters_is_about_both():
    (given,) = read_claim(r"f(0) \le f(1)", [F, r"f(x) \le f(y) \text{ for all } x \le y"]).stated
    assert {x.name for x in given.term.free} == {"f"}


def test_an_index_that_a_quantifier_leaves_free_must_be_the_claims():
    with pytest.raises(ReadError, match="k is one index"):
        read_claim("a_1 = a_2", [r"a_i \le a_k \text{ for all } i"])


@pytest.mark.parametrize(
    ("given", "added"),
    [
        (r"n \in \mathbb{N}_0", []),
        (r"n \in \{0, 1, 2\}", []),
        (r"n \in [0, 5]", []),
        (r"n \ge -3", []),
        (r"n + 1 > 0", []),
        (r"|n| \le 5", []),
        ("n = 0", []),
        (r"n \text{ nonnegative}", []),
        (r"n \in \mathbb{Z}", ["n ≥ 1"]),
        (r"n \le 5", ["n ≥ 1"]),
        (r"n \ne 3", ["n ≥ 1"]),
        (r"n \text{ is a count}", ["n ≥ 1"]),
    ],
)
def test_an_upper_limit_starts_at_one_unless_a_given_says_how_low_it_goes(given, added):
    assert texts(read_claim(r"\sum_{k=0}^n k > 0", [given]).added) == added


def test_so_does_a_limit_with_an_index():
    claim = r"\sum_{i=1}^m \sum_{k=0}^{n_i} k > 0"
    assert texts(read_claim(claim).added) == ["m ≥ 1", "n_i ≥ 1 for all i ∈ ℤ"]
    assert texts(read_claim(claim, [r"n_i \ge 0"]).added) == ["m ≥ 1"]


def test_a_limit_that_another_integer_lets_be_zero_is_left_undecided():
    claim = read_claim(r"\sum_{k=0}^n k > 0", [r"m \in \mathbb{N}_0", r"n \ge m"])
    assert (texts(claim.added), texts(claim.wider)) == ([], ["n ≥ 1"])


@pytest.mark.parametrize(
    ("claim", "given", "is_variable"),
    [
        (r"e \ge 0", "e = y - z", True),
        (r"e \ge 1", "e > 0", True),
        (r"e \ge 1", r"|e| \le c", True),
        (r"\pi \ge 1", r"0 < \pi < 1", True),
        (r"\pi \ge 1", r"\pi \in [0, 1]", True),
        (r"e \ge 1", r"x \ge e", False),
        (r"\pi \ge 1", r"a + b = \pi", False),
    ],
)
def test_a_given_can_give_a_constant_another_meaning(claim, given, is_variable):
    assert bool(read_claim(claim, [given]).goal.free) == is_variable


def test_e_is_not_both_a_variable_and_the_constant():
    with pytest.raises(ReadError, match="another meaning"):
        read_claim(r"e^x \ge e", ["e = y - z"])


@pytest.mark.parametrize("given", ["y = f(a)", r"f(a) \le f(b)"])
def test_no_closure_makes_a_function_constant_unasked(given):
    assert texts(read_claim("f(0) = f(1)", [F, given]).stated) == [given.replace(r"\le", "≤")]


@pytest.mark.parametrize("given", ["f'(c) = 0", "f(a) = M", r"f(a) - f(x) \le 0", r"f(w) = \min_x f(x)"])
def test_a_point_is_not_every_argument(given):
    claim = read_claim("f(0) = f(1)", [F, given])
    assert len(claim.stated[0].term.free) == len(claim.wider[0].term.free) + 1


@pytest.mark.parametrize("claim", [r"n \ge 0 \implies \sum_{k=1}^n 1 \ge 1", r"n = 0 \implies \sum_{k=1}^n 1 = 1"])
def test_a_premise_can_say_how_low_a_limit_goes(claim):
    assert not read_claim(claim).added


@pytest.mark.parametrize(
    ("claim", "givens", "cause"),
    [
        ("a_1 = a_2", [r"a_k \ge a_i"], "all entries equal"),
        ("a_1 = a_2", [r"a_j = \max_{1 \le i \le n} a_i"], "all entries equal"),
        ("e > 0", ["y = z + e"], "variable or the constant"),
        ("i^2 = -1", [], "complex"),
        (r"e^{i t} > 0", [], "complex"),
        (r"\sum_{j=1}^n \delta_{ij} = 1", [], "Kronecker"),
        ("y' = 2x", ["y = x^2"], "derivative"),
        ("[2.5] = 2", [], "integer part"),
    ],
)
def test_what_custom_would_read_otherwise_is_refused(claim, givens, cause):
    with pytest.raises(ReadError, match=cause):
        read_claim(claim, givens)


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        (r"\mathbb{E}[e^{2X} + Y^2] \ge 0", [r"X \sim \mathrm{Exp}(1)", r"Y \text{ random}"]),
        (r"\mathbb{E}[e^{2 X_1}] + \sum_{i=1}^2 X_i^2 \ge 0", [r"X_1 \sim \mathrm{Exp}(1)", r"X_2 \sim N(0, 1)"]),
    ],
)
def test_a_mean_that_a_named_law_makes_diverge_is_not_taken_as_finite(claim, givens):
    assert not any("finite" in given.origin for given in read_claim(claim, givens).added)
