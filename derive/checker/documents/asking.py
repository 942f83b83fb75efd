"""Yes-or-no questions about a link or an edit of it, where its terms are defined."""

from __future__ import annotations

from collections.abc import Sequence

from derive.terms.domain import obligations
from derive.terms.term import Term

from ..decide.tasks import proof


def is_true(goal: Term, givens: Sequence[Term], effort: float) -> bool:
    return proof(goal, [*givens, *(owed.condition for owed in obligations(goal))], None, effort) is not None


def is_false(goal: Term, givens: Sequence[Term], effort: float) -> bool:
    """Whether a counterexample is found. Making it fit to show would take longer than finding it."""
    from derive.refuter import fail_alike

    return fail_alike(goal, givens, [goal], effort=effort)[0]
