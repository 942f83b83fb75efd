"""Signs that a false link is a slip of the pen, and not a truth about symbols that something unread constrains.

The main one is that a small edit makes it true. `policy` says what each is worth.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from derive import enclosures
from derive.checker.decide.counterexamples import is_false
from derive.checker.decide.loop import Decision, Question, decide, is_true
from derive.checker.decide.schedules import Round, Schedule
from derive.checker.repairs.copies import Originals, left_side
from derive.checker.repairs.edits import Edit, extent, slips, weakenings
from derive.checker.repairs.nearest import first_true
from derive.formulas import formula
from derive.reader import Claim, Given, ReadError
from derive.reader.prose import Doubt, Weight
from derive.report import Repair
from derive.terms import build as b
from derive.terms import rewriting
from derive.terms.domain import obligations
from derive.terms.printing import text
from derive.terms.sorts import INT, Measure, is_number
from derive.terms.term import Named, Term, Var, spine, strip_names, subterms

from ..context.hypothesis_slicing import has_atoms, nearest, without
from ..context.readings import read_near
from ..effort import GLANCE
from ..policy import Sign, holding_back
from ..questions import Task
from .residue import idle_symbols, smallest_part

_MOST_EDITS, _MOST_WEAKENINGS, _MOST_PROOFS = 600, 16, 3


@dataclass(frozen=True, slots=True)
class Search:
    """A goal that was refuted with the effort `refuting`, and what stands against calling it an error."""

    task: Task
    claim: Claim  # with the hypotheses that the counterexample meets
    stated: tuple[Given, ...]  # for a proof
    refuting: float
    doubts: Sequence[Doubt]

    def _with_results(self) -> tuple[Given, ...]:
        with suppress(ReadError):
            claim = read_near(self.task)[0].readings[0].claim
            if claim.goal == self.claim.goal:
                return tuple(dict.fromkeys([*self.stated, *claim.stated, *claim.added]))
        return self.stated

    def _met_lines(self) -> tuple[Term, ...]:
        """The earlier lines, if a counterexample meets them too. An edit may be true only where they hold."""
        lemmas, known = {each.conclusion for each in self.task.lemmas}, self.claim.hypotheses
        new = [each for each in self._with_results() if each.term not in known and not each.cited]
        lines = tuple(each.term for each in new if each.origin in self.task.optional and each.origin not in lemmas)
        free = self.claim.goal.free.union(*(each.free for each in (*known, *lines)))
        sizes = [each.term for each in new if each.term.free <= free and all(x.sort == INT for x in each.term.free)]
        choices = (tuple(dict.fromkeys([*each, *sizes])) for each in dict.fromkeys([lines, lines[:1]]) if each)
        return next((each for each in choices if is_false(self.claim.goal, (*known, *each), self.refuting)), ())

    def signs(self) -> tuple[tuple[Sign, ...], Repair | None]:
        """One that would not outweigh the doubts is not looked for."""
        goal, givens, effort = self.claim.goal, self.claim.hypotheses, self.task.aside
        plain = Sign("", not _is_equation(goal))
        signs, repair = self._by_edits(plain)
        signs += _by_form(goal, plain)
        never = replace(plain, kind="conflict" if self.task.binding else "never")
        is_new_value = any(isinstance(side, Named) or isinstance(spine(side)[0], Var) for side in goal.args)
        is_computed = goal.op == "eq" and not is_new_value
        is_wanted = holding_back(self.doubts, signs) and not never.objections(self.doubts)
        if is_wanted and is_computed and not is_false(~goal, givens, GLANCE.refute):
            signs += [never] if is_true(~goal, self.claim.givens, effort / 2) else []
        if repair is None and not holding_back(self.doubts, signs):  # a repair that is no sign of a slip
            weaker = islice(weakenings(goal), _MOST_WEAKENINGS)
            repair = first_true(weaker, givens, self.refuting, Schedule((Round(effort),), "assumed"))
        return tuple(signs), repair

    def _by_edits(self, plain: Sign) -> tuple[list[Sign], Repair | None]:
        from derive.refuter import find_undefined

        goal, givens = self.claim.goal, self.claim.hypotheses
        owed, signs, proofs = {each.condition for each in obligations(goal)}, list[Sign](), 0
        repair, premises = None, self._met_lines()
        for edit, sign in self._survivors(plain, premises):
            if is_false(edit.goal, (*givens, *premises), self.refuting):
                continue
            # An inverted ratio owes of its numerator what the step owed of its denominator.
            is_new = edit.kind != "inversion" and not owed.issuperset(x.condition for x in obligations(edit.goal))
            if is_new and find_undefined(edit.goal, (*givens, *owed), effort=self.refuting):
                continue
            if (found := self._proof(edit.goal, premises, is_likeliest=not proofs)).verdict == "proved":
                reason = self._reason(edit.goal, found.proofs[0].hyps) if sign.in_bound else ""
                used = (each for each in self._with_results() if each.term in found.proofs[0].hyps)
                lines = [each for each in used if each.origin in self.task.optional]
                # An earlier line may well be about another left side, unless that differs only by a sign.
                is_other = edit.kind != "sign" and left_side(edit.goal) != left_side(goal)
                is_usual = sign.is_usual or (bool(lines) and is_other)
                is_usual = is_usual or (edit.kind == "reversal" and self._lacks_only_a_sign())
                unmet = tuple(each.origin for each in lines if each.term in premises)
                signs.append(replace(sign, reason=reason, is_usual=is_usual, premises=unmet))
                repair = Repair(edit.message, formula(edit.goal))
                if not signs[-1].objections(self.doubts):  # else another edit may be what its reason gives
                    break
            elif is_false(edit.goal, givens, 2 * max(self.refuting, 0.15)):
                continue
            else:
                signs.append(replace(sign, is_proved=False, reason=""))
            if (proofs := proofs + 1) == _MOST_PROOFS:
                break
        return signs, repair

    def _proof(self, goal: Term, premises: tuple[Term, ...], *, is_likeliest: bool) -> Decision:
        """The earlier results may drown the search, so it is first made without them. The likeliest edit gets most."""
        near = nearest(without(replace(self.claim, goal=goal, stated=self.stated, added=()), self.task.optional))
        effort = 2 * self.task.aside
        every = tuple(each.term for each in self._with_results())
        attempts = [
            (near.givens, effort),
            ((*near.givens, *premises), effort),
            (every, effort * (1 + 2 * is_likeliest)),
        ]
        if is_likeliest and _is_equation(goal):  # few false equations withstand the refuter
            attempts.append(((*near.givens, *premises), 7 * effort))
        found = (_proved(goal, *each) for each in dict.fromkeys(attempts))
        return next((each for each in found if each.proofs), Decision("open"))

    def _lacks_only_a_sign(self) -> bool:
        """Whether it is like √(a²) ≤ a, which holds once its greater side is known not to be negative."""
        goal = self.claim.goal
        if goal.op not in ("le", "ge") or not any(part.op in ("sqrt", "abs") for part in subterms(goal)):
            return False
        greater = goal.args[1] if goal.op == "le" else goal.args[0]
        givens = (*self.claim.hypotheses, greater > 0)
        return (
            bool(greater.free)
            and not is_true(greater <= 0, self.claim.hypotheses, self.task.aside)
            and bool(_proved(goal, givens, 2 * self.task.aside).proofs)
        )

    def _reason(self, goal: Term, used: Sequence[Term] | frozenset[Term]) -> str:
        """A result bears nothing out if it only gives a letter its range, or if the edit is true for any terms.

        Nor does it if the counterexample ignores that a point of the step is a minimiser, which many bounds need.
        """
        origins = {given.origin for given in self._with_results() if given.term in used and len(given.term.free) > 1}
        if origins.isdisjoint(self.task.optional):
            return ""
        own = [given.term for given in self.stated if given.origin not in self.task.optional]
        unmet = (part for each in own if each not in self.claim.hypotheses for part in subterms(each))
        if any(part.op in ("minimises", "only_minimiser") and part.args[-1].free & goal.free for part in unmet):
            return ""
        ranges = tuple(each for each in own if all(is_number(x.sort) for x in each.free))
        if _proved(goal, ranges, 6 * self.task.aside).proofs:
            return ""
        return "cited" if origins & {*self.task.cited} else "earlier"

    def _survivors(self, plain: Sign, premises: Sequence[Term]) -> list[tuple[Edit, Sign]]:
        """The edits that hold at the goal's own counterexample. Most fail there too, which is quick to see."""
        from derive.refuter import fail_alike

        goal, givens = self.claim.goal, (*self.claim.hypotheses, *premises)
        originals = Originals([left_side(goal), *premises])
        is_costly = any(part.op.startswith("integral_") or part.op in ("series", "limit") for part in subterms(goal))
        edits: dict[Term, tuple[Edit, Sign]] = {}
        for edit in slips(goal):
            edit = _redefined(goal, edit, givens) or edit
            if edit.goal == goal or edit.goal in edits or extent(edit.goal) != extent(goal):
                continue
            is_copy = edit.place is not None and originals.restore(*edit.place)
            if not (sign := self._at_best(edit, replace(plain, is_copy=is_copy))).objections(self.doubts):
                edits[edit.goal] = edit, sign
        hopeful = sorted(edits.values(), key=lambda each: -replace(each[1], reason="").weight)
        hopeful = hopeful[: _MOST_EDITS // 15 if is_costly else _MOST_EDITS]
        failing = fail_alike(goal, givens, [edit.goal for edit, _ in hopeful], effort=self.refuting) if edits else []

        def order(edit: Edit, sign: Sign) -> tuple[bool, Weight, bool, bool]:
            """The right side is what was just derived, so it is the likeliest place, and a definition the least."""
            is_redefined = not set(_names(goal)).issuperset(_names(edit.goal))
            is_right = edit.goal.args[:-1] == goal.args[:-1]
            return not is_redefined, replace(sign, reason="").weight, sign.is_copy, is_right

        survivors = (each for each, fails in zip(hopeful, failing, strict=True) if not fails)
        return sorted(survivors, key=lambda each: order(*each), reverse=True)

    def _at_best(self, edit: Edit, plain: Sign) -> Sign:
        """The sign that the edit would be, once proved. An equation then holds only where the edit changes nothing."""
        sign = replace(plain, kind=edit.kind, is_trivial=_is_trivial(edit.goal) and not _is_trivial(self.claim.goal))
        gone = {x.name for x in self.claim.goal.free - edit.goal.free}
        if edit.kind == "letter" and gone and gone <= self.task.strangers and not sign.is_trivial:
            return replace(sign, kind="misprint")
        if plain.in_bound:
            # A bound may well drop a factor that is at most 1.
            sign = replace(sign, is_copy=sign.is_copy and edit.kind != "factor" and not _is_usual(edit))
            return replace(sign, reason="cited" if self.task.cited else "earlier" if self.task.optional else "")
        idle = idle_symbols(self.claim, edit.changed) if edit.changed else frozenset()
        return replace(sign, is_usual=_is_usual(edit), idle=idle)


def _proved(goal: Term, givens: tuple[Term, ...], effort: float) -> Decision:
    return decide([Question(goal, givens)], Schedule((Round(effort),), "assumed"))


def _relation(goal: Term) -> Term:
    """What it says of numbers, of the values of random variables, or of the entries of vectors or matrices."""
    if goal.op == "ae":
        return _relation(goal.args[1].args[0])
    if goal.op == "forall" and extent(goal):
        return _relation(goal.args[0].args[0].args[1])
    return goal


def _is_equation(goal: Term) -> bool:
    return _relation(goal).op.endswith("eq")


def _by_form(goal: Term, plain: Sign) -> Iterator[Sign]:
    if goal.op == "eq" and goal.args[0].free == goal.args[1].free and all(is_number(x.sort) for x in goal.free):
        yield replace(plain, kind="expansion" if len(goal.free) > 1 else "polynomial")
    elif goal.op.endswith("eq") and goal.args[-2].free == goal.args[-1].free:
        may_normalise = goal.op == "eq" and not all(side.free for side in smallest_part(goal).args)  # as Σ w_i = 1
        yield from [] if may_normalise else [replace(plain, kind="rewriting")]


def _is_trivial(goal: Term) -> bool:
    part = smallest_part(strip_names(goal))
    sides = [side.args[0] if side.op == "mul" and side.args[1:] == (b.ONE,) else side for side in part.args[-2:]]
    is_void = any(each.op in ("sub", "div") and each.args[0] == each.args[1] for each in subterms(goal))
    return is_void or _bounds_a_probability_by_one(goal) or (len(sides) > 1 and sides[0] == sides[1])


def _bounds_a_probability_by_one(goal: Term) -> bool:
    if goal.op not in ("le", "ge"):
        return False
    lesser, greater = goal.args if goal.op == "le" else goal.args[::-1]
    return lesser.op == "prob" and not greater.free and enclosures.decide(greater >= 1) is True


def _is_usual(edit: Edit) -> bool:
    """Vectors, sequences and random variables are often of norm 1, alike in law, or idempotent. A constant is not."""
    is_random = any(isinstance(x.sort, Measure) for x in edit.goal.free)
    varying = [x for x in edit.changed if not (is_number(x.sort) or isinstance(x.sort, Measure))]
    if edit.kind == "inversion":  # T⁻¹ T for T T, with no T on the other side
        return len(varying) == 1 and any(varying[0] not in side.free for side in _relation(edit.goal).args[-2:])
    if edit.kind in ("power", "root", "factor"):
        return len(varying) == 1 or any(map(has_atoms, edit.changed))  # a distance is seldom 1
    return (edit.kind == "term" and (is_random or not edit.is_square)) or (edit.kind == "index" and is_random)


def _names(*terms: Term) -> list[Named]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Named) and not part.shown]


def _redefined(goal: Term, edit: Edit, givens: tuple[Term, ...]) -> Edit | None:
    """An edit within a defined name is an edit of its definition, and so is made wherever the name stands."""
    before = _names(goal)
    for new in reversed([name for name in _names(edit.goal) if name not in before and not name.loose]):
        olds = [name for name in before if name.label == new.label]
        if len(olds) == 1 and olds[0] not in _names(*givens):
            message = f"true with {text(new)} defined as {text(new.value)}"
            kind = "letter" if edit.kind == "letter" else "definition"
            return Edit(message, rewriting.replace(goal, olds[0], new), kind=kind)
    return None
