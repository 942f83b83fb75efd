"""The nearest true claim. The refuter sifts the neighbours of a false one, and the kernel must prove the survivor."""

from __future__ import annotations

from itertools import islice

from derive.formulas import formula
from derive.report import Repair
from derive.terms.term import Op, Term

from ..decide.loop import Question, decide
from ..decide.schedules import Round, Schedule
from .edits import Edit, neighbours

_MOST_EDITS, _MOST_PROOFS = 80, 6
_SIFTING, _PROVING = 0.03, Schedule((Round(prove=0.2),), "claimed")


def repair(goal: Term, stated: tuple[Term, ...]) -> Repair | None:
    from derive.refuter import find_undefined, refute

    proofs = 0
    for edit in islice(dict.fromkeys(neighbours(goal)), _MOST_EDITS):
        if edit.given in stated:
            continue
        givens = stated if edit.given is None else (*stated, edit.given)
        if refute(edit.goal, givens, effort=_SIFTING) or find_undefined(edit.goal, givens, effort=_SIFTING):
            continue
        if not _says_something(edit, stated):
            continue
        if decide([Question(edit.goal, givens)], _PROVING).verdict == "proved":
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
