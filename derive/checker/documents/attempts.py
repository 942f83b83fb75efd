"""The order in which a link is tried. A search that fails is slow, so each is made only where it may succeed.

A real context has many hypotheses that a link does not need, and they drown prover and refuter alike. So the nearest
are tried first, and a quick counterexample spares the prover.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader import Claim

from ..decide.counterexamples import is_false
from ..decide.loop import Decision, Question, decide
from ..decide.schedules import Round, Schedule
from .context.hypothesis_slicing import has_atoms, nearest, simplified, without
from .effort import BRISK, ROUTINE
from .questions import Task

_IF_LIKELY, _IF_PLAIN = 3, 7  # times the effort
_LIKELIEST = 2  # of the readings, for more than the routine moves


def thoroughly(task: Task, claims: Sequence[Claim]) -> Decision:
    if (near := nearest(claims[0])).stated != claims[0].stated:
        effort = min(max(each.prove for each in task.rounds), 0.1)
        if (found := _decide(task, claims[:1], [near], Round(effort))).proofs:
            return found
    return _decide(task, claims, claims, *task.rounds)


def nearby(task: Task, claims: Sequence[Claim]) -> Decision:
    """From the nearest hypotheses. A counterexample meets only the easy ones among them."""
    near, efforts = [nearest(each) for each in claims], task.rounds[0]
    questions = [
        Question(claim.goal, claim.givens, simplified(part).hypotheses, useful=part.givens)
        for claim, part in zip(claims, near, strict=True)
    ]
    found = decide(questions, Schedule((Round(ROUTINE, efforts.refute),), "assumed", task.aside))
    if found.proofs or (found.verdict == "refuted" and near[0].stated == simplified(near[0]).stated):
        return found
    again = _decide(task, claims[:_LIKELIEST], near[:_LIKELIEST], Round(efforts.prove))
    if not again.proofs and efforts.prove >= BRISK.alone[0].prove and not found.refuted:
        # It holds in small models with hardly a hypothesis, so it may well be a theorem by itself.
        again = _decide(task, claims[:1], [simplified(claims[0])], Round(_IF_PLAIN * efforts.prove))
    return again if again.proofs else found


def further(task: Task, claims: Sequence[Claim]) -> Decision:
    """With the earlier results and the other hypotheses. The nearest alone have failed."""
    from derive.refuter import has_model

    claim, near, first = claims[0], nearest(claims[0]), task.rounds[0]
    if is_false(claim.goal, claim.hypotheses, task.aside):
        return Decision("open")
    is_new = near.stated != claim.stated or any(each.origin in task.optional for each in claim.stated)
    if is_new and (found := _decide(task, [claim], [claim], first)).proofs:
        return found
    # If the hypotheses have models and the link holds in those, a longer search is likely to pay.
    own = without(claim, {*task.optional} - {*task.cited})
    is_likely = first.prove > ROUTINE and not has_atoms(claim.goal) and has_model(own.hypotheses, effort=ROUTINE)
    if is_likely and not is_false(own.goal, own.hypotheses, 2 * task.aside):
        found = _decide(task, [claim], [own], Round(_IF_LIKELY * first.prove))
        if found.proofs:
            return found
    return _decide(task, [claim], [near], *task.rounds[1:])


def _decide(task: Task, claims: Sequence[Claim], parts: Sequence[Claim], *rounds: Round) -> Decision:
    questions = [
        replace(Question(claim.goal, claim.givens, claim.hypotheses), useful=None if part is claim else part.givens)
        for claim, part in zip(claims, parts, strict=True)
    ]
    return decide(questions, Schedule(rounds, "assumed", task.aside))
