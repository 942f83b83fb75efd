r"""Most of a line is copied from the line before. So an edit that makes a part of it a true copy is a likely one.

>>> from derive.reader import read_claim
>>> from .edits import slips
>>> goal = read_claim(r"a - b^2 + h/2 \le a + h/3").goal
>>> numerals = [edit for edit in slips(goal) if edit.kind == "number" and edit.place]
>>> {edit.message for edit in numerals if Originals([left_side(goal)]).restore(*edit.place)}
{'true with h/2 for h/3'}
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from derive.terms.sorts import INT
from derive.terms.term import Lam, Term, Var, substitute, variable_for

from .changes import summands

_INDEX = Var("\0index", INT)


def left_side(goal: Term) -> Term:
    if goal.op == "ae":
        return left_side(goal.args[1](variable_for(goal.args[1], goal.free)))
    return goal.args[-2] if len(goal.args) > 1 else goal


def opened_parts(term: Term) -> Iterator[Term]:
    """Every subterm. A bound variable becomes the author's letter, so it is the same under another binder."""
    if isinstance(term, Lam):
        yield from opened_parts(term(variable_for(term)))
        return
    yield term
    for arg in term.args:
        yield from opened_parts(arg)


def _with_one_index(term: Term) -> Term:
    """An earlier line is used at other indices than its own."""
    return substitute(term, {x: _INDEX for x in term.free if x.sort == INT})


class Originals:
    """What a right side may have been copied from: its left side, and then earlier lines."""

    def __init__(self, sources: Iterable[Term]) -> None:
        first, *others = sources
        self._parts = {part for part in opened_parts(first) if part.op}
        self._earlier = {_with_one_index(part) for each in others for part in opened_parts(each) if part.op}
        self._ranges = {(part.op, *part.args[:2]) for part in opened_parts(first) if part.op in ("sum", "prod")}
        self._summands = {each for part in opened_parts(first) if part.op in ("add", "sub") for each in summands(part)}

    def restore(self, old: Term, new: Term) -> bool:
        """Whether `new` is a copy just where it differs from `old`."""
        if new in self._parts or _with_one_index(new) in self._earlier:
            return True
        if new.op in ("sum", "prod") and old.args[2:] == new.args[2:]:
            return (new.op, *new.args[:2]) in self._ranges and (old.op, *old.args[:2]) not in self._ranges
        lost, found = {*summands(old)} - {*summands(new)}, {*summands(new)} - {*summands(old)}
        if len(found) == 1 and lost == {(-sign, part) for sign, part in found}:
            return found <= self._summands and not lost <= self._summands
        pairs = [pair for pair in zip(old.args, new.args, strict=False) if pair[0] != pair[1]]
        return old.op == new.op and len(old.args) == len(new.args) and len(pairs) == 1 and self._within(*pairs[0])

    def _within(self, old: Term, new: Term) -> bool:
        if isinstance(old, Lam) and isinstance(new, Lam):
            return self.restore(old(x := variable_for(old)), new(x))
        return self.restore(old, new)
