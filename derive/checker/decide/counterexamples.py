"""Asking the refuter, for an answer that can leave a worker as plain data."""

from __future__ import annotations

from collections.abc import Sequence

from derive.report import Counterexample
from derive.terms.term import Term


def is_false(goal: Term, givens: Sequence[Term], effort: float) -> bool:
    """Whether a counterexample is found. Making it fit to show would take longer than finding it."""
    from derive.refuter import fail_alike

    return fail_alike(goal, givens, [goal], effort=effort)[0]


def counterexample(goal: Term, givens: Sequence[Term]) -> Counterexample | None:
    from derive.refuter import refute

    witness = refute(goal, givens)
    return None if witness is None else witness.counterexample()


def undefined(goal: Term, givens: Sequence[Term]) -> Counterexample | None:
    from derive.refuter import find_undefined

    witness = find_undefined(goal, givens)
    return None if witness is None else witness.counterexample()
