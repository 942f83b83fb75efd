"""What notes say of a theorem's symbols and of its worked number."""

from dataclasses import replace
from statistics import NormalDist

import pytest
from made_reports import FILE, SOUND

from derive import (
    DeriveError,
    E,
    Sum,
    Theorem,
    distribution,
    dot,
    indices,
    integers,
    library,
    norm,
    positives,
    rademacher,
    sample,
    sqrt,
    sup,
    vector,
    vectors,
)
from derive.checker.theorems.illustrations import illustrated
from derive.output.notes.handout import Handout
from derive.output.notes.page import notes_html
from derive.output.notes.tex import notes_latex

m, d = integers("m d", min=1)
i, (r, c) = indices("i", 1, m), positives("r c")


def test_bound_vectors_and_samples_are_declared_but_not_those_of_the_proof():
    x, (w, u), s = vectors("x", dim=d, count=m), vector("w u", dim=d), rademacher("s", count=m)
    theorem = Theorem("A bound", shows=E(sup(Sum(s[i] * dot(w, x[i]), i), w, norm(w) <= 1)) <= r)
    theorem.step(norm(u) >= 0)
    report = illustrated(SOUND, theorem)
    assert {each.text for each in report.integers} == {"m", "d"}
    assert [each.text for each in report.declarations] == ["w, x_i ∈ ℝ^(d)", "s_1, …, s_m are independent fair signs"]


def test_a_sample_says_whether_its_draws_share_a_law():
    for law, words in ((distribution("D"), "draws from D"), (distribution("D", count=m), "with S_i ∼ D_i")):
        theorem = Theorem("A mean", shows=E(Sum(sample("S", law, count=m)[i], i)) <= r)
        assert [each.text for each in illustrated(SOUND, theorem).declarations] == [
            f"S_1, …, S_m are independent {words}"
        ]


def test_numbers_in_a_worked_product_stay_decimal_and_apart():
    theorem = Theorem("A root", shows=r <= 2 * c * sqrt(m), example={"c": 0.05, "m": 3})
    assert illustrated(SOUND, theorem).example.substituted.latex == r"2 \cdot 0.05 \cdot \sqrt{3}"


def test_a_vector_is_declared_with_the_index_of_the_statement():
    t, x = indices("t", 1, m), vectors("x", dim=d, count=m)
    theorem = Theorem("Lengths", shows=Sum(norm(x[t]), t) >= 0)
    assert [each.text for each in illustrated(SOUND, theorem).declarations] == ["x_t ∈ ℝ^(d)"]


def test_the_author_may_choose_what_a_figure_varies():
    def curve(**options):
        theorem = Theorem("A root", shows=r <= 1 / (c * sqrt(m)), example={"c": 2, "m": 400}, **options)
        return illustrated(SOUND, theorem).curve

    assert (curve().over.text, curve(vary="c").over.text, curve(vary=False)) == ("m", "c", None)
    with pytest.raises(DeriveError, match="one of the example's names, not 'n'"):
        curve(vary="n")


def test_a_list_is_shown_entry_by_entry_and_an_event_as_a_set():
    worked = illustrated(SOUND, library("union-bound")).example
    assert [f"{each.name.text} = {each.value.text}" for each in worked.inputs[2:]] == [
        "A_1 = {x : x ≥ 2}",
        "A_2 = {x : |x| ≥ 3}",
    ]
    assert float(worked.value.value) == pytest.approx(NormalDist().cdf(-2) + 2 * NormalDist().cdf(-3))


def test_a_norm_that_is_an_input_gets_no_further_brackets():
    w, u = vector("w u", dim=d)
    theorem = Theorem("A square", shows=r <= norm(w - u) ** 2, example={"norm": 2})
    assert illustrated(SOUND, theorem).example.formula.latex == r"\|w - u\|^2"


@pytest.mark.parametrize("notes", [notes_latex, notes_html])
def test_a_lower_bound_is_at_least_its_number_and_is_rounded_down(notes):
    def shown(statement):
        report = illustrated(SOUND, Theorem("A root", shows=statement, example={"m": 2}))
        return notes(Handout((replace(FILE, theorems=(report,), findings=()),)))

    # √2 = 1.414… in the sentence, and √10 = 3.162… in the table.
    lower, upper = shown(m >= sqrt(m)), shown(sqrt(m) / 2 <= sqrt(m))
    assert all(part in lower for part in ("is at least", "1.41", "3.16")) and "3.17" not in lower
    assert all(part in upper for part in ("is at most", "1.42", "3.17")) and "is at least" not in upper
