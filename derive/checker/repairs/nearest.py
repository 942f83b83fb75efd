"""The nearest true claim. The refuter sifts the neighbours of a false one, and the kernel must prove the survivor."""

from __future__ import annotations

from itertools import islice

from derive.formulas import formula
from derive.report import Repair
from derive.terms.term import Op, Term

from ..claims.answering import Attempt, Question
from .edits import Edit, neighbours

_MOST_EDITS, _MOST_PROOFS = 80, 6
_SIFTING, _PROVING = 0.03, 0.2  # efforts


def repair(question: Question) -> Repair | None:
    from derive.refuter import find_undefined, refute

    proofs = 0
    for edit in islice(dict.fromkeys(neighbours(question.goal)), _MOST_EDITS):
        if edit.given in question.givens:
            continue
        givens = question.givens if edit.given is None else (*question.givens, edit.given)
        if refute(edit.goal, givens, effort=_SIFTING) or find_undefined(edit.goal, givens, effort=_SIFTING):
            continue
        if not _says_something(edit, question.givens):
            continue
        if Attempt(Question(edit.goal, givens)).advance(_PROVING):
            return Repair(edit.message, formula(edit.goal), None if edit.given is None else formula(edit.given))
        if (proofs := proofs + 1) == _MOST_PROOFS:
            break
    return None


def _says_something(edit: Edit, givens: tuple[Term, ...]) -> bool:
    """A new hypothesis must leave room: not rule out every case, nor all but a boundary."""
    from derive.refuter import find_model

    if edit.given is None:
        return True
    strict = {"le": "lt", "ge": "gt"}.get(edit.given.op)
    inside = edit.given if strict is None else Op(strict, edit.given.args)
    return find_model([*givens, inside], effort=10 * _SIFTING) is not None
