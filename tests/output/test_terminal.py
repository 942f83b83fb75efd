from dataclasses import replace

from made_reports import BROKEN, FILE, SOUND, WITNESS, formula

from derive.output.terminal.reports import explanation_text, report_text
from derive.report import Report


def text_of(file, **options):
    return report_text(Report((file,)), **options)


def test_a_report_shows_each_fault_once_at_its_line():
    assert text_of(FILE).splitlines() == [
        "Two bounds",
        "bounds.py:2  note: a name is misspelt  [an editor's remark, not machine-found]",
        "bounds.py:11  error: step 1 is false  [A broken bound; source line 71]",
        "  a ≤ b",
        "  left = 1, right = 1/2   at a = 1, b = 1/2   (exact; the hypotheses hold)",
        "  repair: double the right side",
        "  should read: a ≤ 2b",
        "bounds.py:12  step 2 is open: no rule applies  [A broken bound]",
        "  b ≤ d",
        "  proved   A sound bound  (2 steps)",
        "           assumes: Hoeffding's lemma",
        "  open     A broken bound  (2 steps)",
        "           step 1 is false",
        "",
        "2 theorems (1 proved, 1 open), 4 steps (1 proved, 1 refuted, 1 open, 1 assumed): 1 error, 0 warnings",
    ]


def test_a_false_step_is_shown_even_without_a_finding():
    text = text_of(replace(FILE, findings=()))
    assert "bounds.py:11  step 1 is false" in text
    assert "left = 1, right = 1/2" in text


def test_proved_steps_are_shown_on_request():
    assert "Jensen" not in text_of(FILE)
    assert "proved by Jensen's inequality" in text_of(FILE, steps=True)


def test_a_side_that_is_only_bounded_is_not_called_equal():
    witness = replace(WITNESS, left=formula(r"\ge 1", "≥ 1"), exact=False)
    text = explanation_text(replace(BROKEN, verdict="refuted", counterexample=witness))
    assert "left ≥ 1, right = 1/2   at a = 1, b = 1/2   (checked in interval arithmetic;" in text


def test_an_undefined_term_is_named():
    witness = replace(WITNESS, left=None, right=None, undefined=formula("1/(a - 1)"))
    assert "1/(a - 1) is undefined   at a = 1" in explanation_text(replace(BROKEN, counterexample=witness))


def test_an_explanation_lists_what_lies_beneath():
    text = explanation_text(SOUND)
    for part in ("Hypotheses\n  n > 0", "c := 1/n", "Lemmas\n  Markov's", "Axioms\n  Tonelli's", "≈ 0.3162277660"):
        assert part in text
