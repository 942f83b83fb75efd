"""Signs that a false link is a slip of the pen, and not a truth about symbols that something unread constrains.

If one small edit makes the link true, then the link as written can hold only where the edit changes nothing. For a
sign or a factor that means a term is zero, which an author who knew it would have dropped: a strong sign. For a power
or a limit it means x² = x or a_0 = 0, which happens. A weakened inequality says less still.
"""

from __future__ import annotations

from itertools import islice

from derive.formulas import formula
from derive.reader import Claim
from derive.reader.prose import Weight
from derive.report import Repair
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.rewriting import replace
from derive.terms.term import Named, Term, Var, strip_names, subterms

from ..decide.counterexamples import is_false
from ..decide.loop import is_true
from ..decide.schedules import Round, Schedule
from ..repairs.edits import REVERSED, Edit, extent, slips, weakenings
from ..repairs.nearest import first_true
from .effort import GLANCE
from .questions import Slip

_MOST_EDITS, _MOST_WEAKENINGS, _MOST_PROOFS = 150, 16, 4


def find_slip(claim: Claim, refuting: float, effort: float, against: Weight) -> Slip:
    """The goal was refuted with the effort `refuting`. A sign lighter than `against` is not looked for."""
    from derive.refuter import find_undefined

    goal, givens, best, proofs = claim.goal, claim.hypotheses, Slip(), 0
    owed = {each.condition for each in obligations(goal)}
    for edit, weight in _survivors(goal, givens, refuting, against):
        if (weight <= best.weight and best.repair) or is_false(edit.goal, givens, refuting):
            continue
        is_new = not owed.issuperset(each.condition for each in obligations(edit.goal))
        if is_new and find_undefined(edit.goal, (*givens, *owed), effort=refuting):
            continue
        if is_true(edit.goal, claim.givens, 2 * effort):
            best = Slip(max(weight, best.weight), Repair(edit.message, formula(edit.goal)))
        elif is_false(edit.goal, givens, 2 * max(refuting, 0.15)):
            continue
        elif goal.op not in REVERSED and weight - 1 > best.weight:
            best = Slip(Weight(weight - 1), best.repair)
        if best.weight >= Weight.FAIR or (proofs := proofs + 1) == _MOST_PROOFS:
            break
    is_computed = goal.op == "eq" and not any(isinstance(side, Var | Named) for side in goal.args)  # not a new value
    may_never_hold = best.weight < Weight.STRONG and is_computed and not is_false(~goal, givens, GLANCE.refute)
    if may_never_hold and is_true(~goal, claim.givens, effort / 2):
        return Slip(Weight.STRONG, best.repair)
    if best.repair or best.weight < against:
        return best
    weaker = islice(weakenings(goal), _MOST_WEAKENINGS)  # a repair that is no sign of a slip
    return Slip(best.weight, first_true(weaker, givens, refuting, Schedule((Round(effort),), "assumed")))


def _survivors(goal: Term, givens: tuple[Term, ...], effort: float, against: Weight) -> list[tuple[Edit, Weight]]:
    """The edits that hold at the goal's own counterexample. Most fail there too, which is quick to see."""
    from derive.refuter import fail_alike

    is_costly = any(part.op.startswith("integral_") or part.op in ("series", "limit") for part in subterms(goal))
    edits: dict[Term, tuple[Edit, Weight]] = {}
    for edit in islice(slips(goal), _MOST_EDITS // 5 if is_costly else _MOST_EDITS):
        edit = _redefined(goal, edit, givens) or edit
        if extent(edit.goal) == extent(goal):
            edits.setdefault(edit.goal, (edit, Weight(edit.weight - _is_trivial(edit.goal))))
    edits = {new: (edit, weight) for new, (edit, weight) in edits.items() if new != goal and weight >= against}
    failing = fail_alike(goal, givens, list(edits), effort=effort) if edits else []
    survivors = [each for each, fails in zip(edits.values(), failing, strict=True) if not fails]

    def order(edit: Edit, weight: Weight) -> tuple[bool, int, bool]:
        """The right side is what was just derived, so it is the likeliest place, and a definition the least."""
        return not set(_names(goal)).issuperset(_names(edit.goal)), -weight, edit.goal.args[:-1] != goal.args[:-1]

    return sorted(survivors, key=lambda each: order(*each))


def _is_trivial(goal: Term) -> bool:
    return len(goal.args) > 1 and strip_names(goal.args[-2]) == strip_names(goal.args[-1])


def _names(*terms: Term) -> list[Named]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Named) and not part.shown]


def _redefined(goal: Term, edit: Edit, givens: tuple[Term, ...]) -> Edit | None:
    """An edit within a defined name is an edit of its definition, and so is made wherever the name stands."""
    before = _names(goal)
    for new in reversed([name for name in _names(edit.goal) if name not in before and not name.loose]):
        olds = [name for name in before if name.label == new.label]
        if len(olds) == 1 and olds[0] not in _names(*givens):
            message = f"true with {text(new)} defined as {text(new.value)}"
            return Edit(message, replace(goal, olds[0], new), weight=min(edit.weight, Weight.FAIR))
    return None
