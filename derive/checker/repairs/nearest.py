"""The nearest true claim. Of the edits of a false one, the first that is not refuted and is then proved."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from derive.formulas import formula
from derive.report import Repair
from derive.terms.term import Op, Term

from ..decide.counterexamples import is_false
from ..decide.loop import Question, decide
from ..decide.schedules import Round, Schedule
from .edits import Edit, neighbours

_MOST_EDITS, _MOST_PROOFS = 120, 6
_SIFTING, _PROVING = 0.03, Schedule((Round(prove=0.2),), "claimed")


def repair(goal: Term, stated: tuple[Term, ...]) -> Repair | None:
    return first_true(islice(neighbours(goal), _MOST_EDITS), stated, _SIFTING, _PROVING)


def first_true(edits: Iterable[Edit], stated: tuple[Term, ...], sifting: float, proving: Schedule) -> Repair | None:
    from derive.refuter import find_undefined

    proofs, seen = 0, set()
    for edit in edits:
        givens = stated if edit.given is None else (*stated, edit.given)
        if edit.given in stated or (edit.goal, givens) in seen:
            continue
        seen.add((edit.goal, givens))
        if is_false(edit.goal, givens, sifting) or not _says_something(edit, stated):
            continue
        if proving.definedness == "claimed" and find_undefined(edit.goal, givens, effort=sifting):
            continue
        if decide([Question(edit.goal, givens)], proving).verdict == "proved":
            return Repair(edit.message, formula(edit.goal), None if edit.given is None else formula(edit.given))
        if (proofs := proofs + 1) == _MOST_PROOFS:
            break
    return None


def _says_something(edit: Edit, givens: tuple[Term, ...]) -> bool:
    """Whether the new hypothesis can hold strictly: "true if x ≤ 0" is no repair where x ≥ 0 is given."""
    from derive.refuter import find_model

    if edit.given is None:
        return True
    strict = {"le": "lt", "ge": "gt"}.get(edit.given.op)
    inside = edit.given if strict is None else Op(strict, edit.given.args)
    return find_model([*givens, inside], effort=10 * _SIFTING) is not None
