"""The bundled theorems as formulas in numbers."""

import math

import pytest

import derive
from derive.errors import DeriveError


@pytest.mark.parametrize(
    ("name", "values", "hypothesis"),
    [
        ("hoeffding", {"t": 1, "V": -1}, "V > 0"),
        ("mcdiarmid-moment", {"lambda": 1, "V": -1}, "V ≥ 0"),
        ("chebyshev", {"t": 1, "Var": -1}, "Var ≥ 0"),
        ("markov", {"t": 1, "mu": -1}, "μ ≥ 0"),
    ],
)
def test_a_value_that_a_defined_quantity_cannot_take_is_refused(name, values, hypothesis):
    with pytest.raises(DeriveError, match=f"the hypothesis {hypothesis} fails"):
        derive.evaluate(name, values)


def test_a_mean_of_either_sign_may_be_negative():
    value = derive.evaluate("mcdiarmid-confidence", {"E": -1, "c": 1, "n": 2, "delta": 0.5})
    assert float(value.value) == pytest.approx(math.sqrt(math.log(2)) - 1)


@pytest.mark.parametrize("values", [{}, {"n": 100}])
def test_the_error_says_what_a_name_stands_for(values):
    with pytest.raises(DeriveError, match=r"where V is ∑_\{i=1\}\^n \(b_i - a_i\)²"):
        derive.evaluate("hoeffding", values)


def test_the_error_writes_out_a_bound_that_has_a_name():
    with pytest.raises(DeriveError, match=r"log\(m/δ\)/n needs a value for delta, m, n"):
        derive.evaluate("finite-realisable")


def test_a_count_of_unknown_terms_is_no_sample_size():
    found = derive.invert("hoeffding")
    assert (found.sample_size, found.open) == (None, ())
    radius = derive.evaluate(found.confidence, {"V": 100, "delta": 0.05})
    assert float(radius.value) == pytest.approx(math.sqrt(50 * math.log(20)))


def test_a_step_size_that_a_definition_uses_is_chosen():
    best = derive.optimise("hedge", "eta", r"N \ge 2")
    regret = derive.evaluate(best.theorem, {"N": 100, "T": 10000})
    assert float(regret.value) == pytest.approx(math.sqrt(5000 * math.log(100)))
    assert best.optimal is not None


def lines(name, model, chain=0):
    return [float(line.value.value) for line in derive.tightness(name, model).chains[chain].lines]


def test_a_model_may_have_events():
    model = {"n": 2, "P": [0.5, 0.25, 0.25], "A": [[1, 0, 0], [1, 1, 0]]}
    assert lines("union-bound", model) == [0.75, 1.25]
    with pytest.raises(DeriveError, match=r"A\[1\]\[1\] must be 1 if"):
        derive.tightness("union-bound", {**model, "A": [[2, 0, 0], [1, 1, 0]]})


def test_a_model_has_the_densities_of_its_laws():
    model = {"P": [0.5, 0.5], "Q": [0.9, 0.1], "f": [1, 0]}
    top = 0.9 * math.log(1.8) + 0.1 * math.log(0.2) + math.log((math.e + 1) / 2)
    assert lines("donsker-varadhan", model, 1) == pytest.approx([0.9, 0.9, 0.9, top, top], rel=1e-5)
