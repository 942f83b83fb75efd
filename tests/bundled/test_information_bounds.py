"""The bounds on divergences, posteriors and finite classes: their numbers, and what their proofs rest on."""

from math import exp, log, sqrt

import pytest

import derive

PAC = {"n": 10000, "delta": "0.05", "KL": 5}


def test_the_two_sided_bound_has_its_reference_value():
    value = derive.evaluate("pac-bayes-two-sided", PAC, digits=40)
    assert (value.value, value.certified) == ("0.02510195478026528447897492723383830945177", True)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pac-bayes-no-log", sqrt((5 + log(20 * sqrt(2))) / 10000)),
        ("squared-gap", sqrt(2)),
        ("kl-nonnegative", 0.75 * log(1.5) + 0.25 * log(0.5)),
        ("donsker-varadhan", 5 + log(20)),
        ("pinsker", 0.1),
        ("catoni", (1 - exp(-0.3 * 0.02 - (5 + log(20)) / 10000)) / (1 - exp(-0.3))),
        ("finite-realisable", log(20000) / 10000),
        ("finite-agnostic", sqrt(log(40000) / 20000)),
        ("finite-erm", sqrt(2 * log(40000) / 10000)),
        ("occam", sqrt(log(20000) / 20000)),
    ],
)
def test_a_worked_number_has_the_textbook_constants(name, expected):
    assert float(derive.evaluate(name, example=True).value) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "needed", "shortcut"),
    [
        ("kl-nonnegative", "radon_nikodym", "kl_nonnegative"),
        ("donsker-varadhan", "jensen_log", "change_of_measure"),
        ("pinsker-means", "radon_nikodym", "subgaussian_transport"),
        ("pac-bayes-two-sided", "gaussian_integral", "layer_cake"),
    ],
)
def test_a_proof_takes_the_route_that_it_shows(name, needed, shortcut):
    theorem = derive.explain(name, timeout=300)
    assert (theorem.verdict, theorem.assumes) == ("proved", ())
    assert needed in (*theorem.lemmas, *theorem.axioms)
    assert shortcut not in theorem.lemmas
