"""The evidence about a link that has a counterexample, gathered in a worker: doubts, and signs of a slip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.checker.decide.counterexamples import is_false
from derive.reader import Claim, Reading
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import subjects
from derive.report import Repair
from derive.terms.sorts import INT

from ..context.hypothesis_slicing import (
    nearest,
    refuted_in_part,
    simplified,
    understood,
    without,
    without_extras,
    without_local,
)
from ..context.ranges import out_of_range
from ..context.readings import read
from ..effort import IN_DEPTH
from ..policy import Sign, bears, holding_back, is_suspect
from ..questions import Outcome, Task
from .implicit_assumptions import excuses, free_symbols, symmetries, taken_for_granted
from .residue import idle_symbols
from .slips import Search

_Signs = tuple[tuple[Sign, ...], Repair | None]
_MOST_FOR_EXCUSES = 0.7


def reading_doubts(readings: Sequence[Reading]) -> list[Doubt]:
    """A reading that is only more general than the text has the same slips. One that may be another formula has not."""
    doubts = dict.fromkeys(doubt for each in readings for doubt in each.doubts)
    return [
        Doubt(each.reason, Weight.STRONG, each.symbols, is_omission=not each.is_of_a_given)
        if each.is_omission
        else Doubt(each.reason, Weight.DECISIVE, each.symbols)
        for each in doubts
    ]


def unmet(claim: Claim, sliced: Claim) -> Iterator[Doubt]:
    met = {*sliced.stated, *understood(claim).stated}
    for given in claim.stated:
        if given not in met:
            is_apart = claim.goal.free.isdisjoint(x for x in given.term.free if x.sort != INT)
            reason = f"{given.origin} is not wholly understood"
            yield Doubt(reason, Weight.STRONG, subjects(given.origin), is_omission=is_apart)


def falsified(reading: Reading, doubts: Sequence[Doubt]) -> Outcome:
    # A name that was written out is not in the goal, but has not cancelled.
    named = (subjects(each.partition("=")[0]) for each in reading.definitions)
    claim, idle = reading.claim, idle_symbols(reading.claim).difference(*named)
    return Outcome(
        "false",
        doubts=tuple(doubt for doubt in doubts if bears(doubt, idle)),
        symbols=frozenset(free_symbols(reading.symbols, claim.goal)),
        written_out=reading.definitions,
        idle=idle,
        has_atoms=len({side.free & reading.atoms for side in claim.goal.args[-2:]}) > 1,
    )


def weighed(task: Task, readings: Sequence[Reading], unread: Sequence[Doubt], known: _Signs | None = None) -> Outcome:
    """The link is false without the earlier results among its givens. Its signs of a slip may be `known`."""
    from derive.refuter import refute

    first, whole = readings[0], readings[0].claim
    found = _counterexample(task, readings)
    if found is None or (witness := refute(whole.goal, found[0].hypotheses, effort=found[1])) is None:
        return Outcome("open", "no counterexample could be confirmed")
    claim, effort, doubts = found[0], min(found[1], _MOST_FOR_EXCUSES), found[2]
    reading = replace(first, claim=claim)
    doubts += [*unread, *reading_doubts(readings), *excuses(task.without_results, reading, max(effort, 0.15))]
    doubts += [Doubt(reason, Weight.DECISIVE) for reason in [out_of_range(task.without_results, reading)] if reason]
    doubts += symmetries(readings)
    # In θ(a - b) + θ(b - a) = 1, that it never holds of a factor θ is no sign of a slip.
    is_sole = all(set(each.guessed) <= set(first.guessed) for each in readings)
    doubts += [] if is_sole else [Doubt("a factor may be a function", Weight.SLIGHT)]
    outcome = falsified(reading, doubts)
    against = [*task.doubts, *outcome.doubts]
    signs, repair = known or Search(task, claim, whole.stated + whole.added, effort, against).signs()
    signs = tuple(each for each in signs if is_sole or each.kind not in ("never", "conflict"))
    plain = tuple(replace(each, is_copy=False) for each in signs)  # η² ≤ η is no miscopy if η is a rate
    is_wanted = not holding_back(against, signs) and not is_suspect(plain)
    if granted := tuple(taken_for_granted(task.without_results, reading, effort) if is_wanted else ()):
        outcome, signs = replace(outcome, doubts=(*outcome.doubts, *granted)), plain
    return replace(
        outcome,
        used=tuple((given.origin, None) for given in claim.stated),
        counterexample=witness.counterexample(),
        signs=signs,
        repair=repair,
        guessed=(*first.choices, *claim.guessed),
    )


def is_contingent(claim: Claim, effort: float) -> bool:
    """Whether it has a counterexample once the hypotheses that are hard to meet are left out."""
    easy = simplified(claim)
    return easy.stated != claim.stated and is_false(easy.goal, easy.hypotheses, effort)


def suspected(task: Task, readings: Sequence[Reading], unread: Sequence[Doubt]) -> Outcome:
    """A link that is only contingent. The better its signs of a slip, the longer a whole counterexample is sought."""
    whole = readings[0].claim
    claim, idle = without(whole, task.optional), idle_symbols(whole)
    against = [*task.doubts, *(each for each in (*unread, *reading_doubts(readings)) if bears(each, idle))]
    # An edit may need a hypothesis that is hard to meet, and would then fail where that is left out.
    near, effort = nearest(without_extras(without_local(claim))), 3 * task.aside
    if simplified(claim).stated == near.stated or not is_false(near.goal, near.hypotheses, effort):
        near, effort = simplified(claim), 2 * task.aside
    signs, repair = Search(task, near, whole.stated + whole.added, effort, against).signs()
    if not holding_back(against, signs) and (task.is_sparing or is_suspect(signs)):
        link, unread = read(task.without_results)
        known = (signs, repair) if link.readings[0].claim.goal == whole.goal and repair else None
        rounds = (*task.rounds, *IN_DEPTH[: 1 + is_suspect(signs)])
        if (outcome := weighed(replace(task, rounds=rounds), link.readings, unread, known)).status == "false":
            return outcome
    if holding_back(against, signs) or not is_suspect(signs):
        return Outcome("open", "no counterexample could be confirmed")
    return Outcome("open", "no counterexample was found that meets every hypothesis", signs=signs, repair=repair)


def _counterexample(task: Task, readings: Sequence[Reading]) -> tuple[Claim, float, list[Doubt]] | None:
    """The first reading with the hypotheses that a counterexample meets, the effort that it takes, and new doubts."""
    efforts = [each.refute for each in task.rounds]
    for kept in dict.fromkeys([task.binding, ()]):
        claims = [without(each.claim, {*task.optional} - {*kept}) for each in readings]
        relied = [each for each in task.binding if each not in kept]
        doubts = [Doubt(f"it may rely on {each}", Weight.STRONG, subjects(each)) for each in relied]
        for effort in efforts:
            fails = all(is_false(claim.goal, claim.hypotheses, effort) for claim in map(understood, claims))
            if fails and all(is_false(claim.goal, claim.hypotheses, effort) for claim in claims):
                return claims[0], effort, doubts
            may_slice = len(claims) == 1 and (fails or (effort == efforts[0] and not kept))
            if may_slice and (sliced := refuted_in_part(claims[0], effort)):
                return sliced, effort, [*doubts, *unmet(claims[0], sliced)]
    return None
