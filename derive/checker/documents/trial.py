"""One link, in a worker: read it, and prove it or find that it has a counterexample.

Unlike a claim, a link is judged where its terms are defined. It is true if some reading is, and false if all are.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from derive.formulas import additions, formula, parts
from derive.reader import Claim, Given, NotationError, ReadError, Reading, SizeError, TypesettingError
from derive.reader.elaborate.optimisation import ANY_NORM
from derive.reader.elaborate.special import OPAQUE
from derive.reader.prose import Doubt
from derive.reader.prose.uses import subjects
from derive.report import Counterexample, Formula
from derive.terms.domain import Obligation
from derive.terms.printing import text
from derive.terms.sorts import REAL
from derive.terms.term import App, Term, Var, spine, subterms

from ..decide.consistency import Hypotheses
from ..decide.counterexamples import is_false
from ..decide.loop import Decision, condition_proof
from . import attempts
from .context.hypothesis_slicing import is_easy, refuted_in_part, simplified
from .context.integers import taken_for_an_integer
from .context.ranges import out_of_range
from .context.readings import is_read_alike, read, read_all, read_near
from .evidence.counterexamples import falsified, is_contingent, reading_doubts, suspected, unmet, weighed
from .questions import Outcome, Shown, Task

_EUCLIDEAN = re.compile("norm$|frobenius|operator_norm|smooth|strongly|lipschitz|projection|prox")  # operators


def examine(task: Task) -> Outcome:
    asked = task.without_results if task.aim in ("weigh", "suspect") else task
    try:
        link, doubts = read(asked) if task.aim == "weigh" else read_near(asked)
    except ReadError as error:
        notices = (
            ((error.code, error.reason),) if isinstance(error, NotationError | SizeError | TypesettingError) else ()
        )
        return Outcome("unread", error.reason, notices=notices)
    first = link.readings[0]

    if task.aim == "weigh":
        outcome = weighed(task, link.readings, doubts)
    elif task.aim == "suspect":
        outcome = suspected(task, link.readings, doubts)
    else:
        outcome = _decide(task, link.readings, doubts) if task.rounds else Outcome("open")
    noticed = tuple((notice.code, notice.message) for notice in link.notices)
    escaped = frozenset(notice.name for notice in link.notices if notice.code == "free-and-bound")
    return replace(outcome, shown=outcome.shown or _shown(first.claim.goal), notices=noticed, escaped=escaped)


def _has_own_names(term: Term) -> bool:
    """What is not looked into has a made-up name, so the author's text says it better."""
    return not any(x.name.startswith(OPAQUE) for x in term.free)


def _shown(goal: Term) -> Shown | None:
    left, sign, right = parts(goal)
    return (formula(goal), left, sign, right) if _has_own_names(goal) else None


def _used(reading: Reading, givens: Sequence[Given]) -> tuple[tuple[str, Formula | None], ...]:
    stated = ((given.origin, formula(given.term) if _has_own_names(given.term) else None) for given in givens)
    return (*stated, *((each, None) for each in reading.definitions))


def _search(task: Task, readings: Sequence[Reading]) -> Decision:
    sparing = attempts.further if task.aim == "prove" else attempts.nearby
    return (sparing if task.is_sparing else attempts.thoroughly)(task, [each.claim for each in readings])


def _decide(task: Task, readings: Sequence[Reading], unread: list[Doubt]) -> Outcome:
    first, claims = readings[0], [each.claim for each in readings]
    found = _search(task, readings)
    if found.verdict == "proved":
        return _in_context(task, readings[found.reading], found)
    if task.aim == "prove":
        return Outcome("open")
    outcome = falsified(first, doubts := [*unread, *reading_doubts(readings)])
    if found.verdict == "refuted" and (not task.is_sparing or all(_is_plainly_false(each, task) for each in claims)):
        return outcome
    if not task.is_sparing and len(readings) == 1 and (sliced := refuted_in_part(first.claim, task.aside)):
        return falsified(first, [*doubts, *unmet(first.claim, sliced)])
    message = "neither a proof nor a counterexample was found"
    if outcome.doubts:
        message = f"no proof was found, and {max(outcome.doubts, key=lambda doubt: doubt.weight).reason}"
    elif found.refuted and found.verdict == "open":
        message = f"it is false if {'; '.join(readings[min(found.refuted)].choices)}, but it has another reading"
    may_fail = found.verdict == "refuted" or (not task.is_sparing and is_contingent(first.claim, task.aside))
    undefined = _undefined(first, found.unsettled, task)
    return replace(outcome, status="contingent" if may_fail else "open", message=message, undefined=undefined)


def _in_context(task: Task, reading: Reading, proof: Decision) -> Outcome:
    """A proof stands if the hypotheses that were left out change nothing in it, or if one is found with them too."""
    tried: Sequence[Reading] = ()
    for every in (False, True):  # the likeliest reading is mostly enough, and each choice doubles the work
        try:
            whole = read_all(task, every=every)
        except ReadError as error:
            return Outcome("open", f"it holds by itself, but with all its hypotheses {error.reason}")
        if is_read_alike(task, reading.claim, proof.proofs[0].hyps, whole):
            return _proved(task, reading, proof)
        is_new = [each.claim for each in whole.readings] != [each.claim for each in tried]
        tried = whole.readings
        if is_new and (found := _search(task, tried)).verdict == "proved":
            return _proved(task, tried[found.reading], found)
    if task.aim == "prove":
        return Outcome("open")
    outcome = falsified(tried[0], reading_doubts(tried))
    return replace(outcome, status="contingent", message="neither a proof nor a counterexample was found")


def _is_plainly_false(claim: Claim, task: Task) -> bool:
    """It is known to be false when simplified."""
    is_same = simplified(claim).stated == claim.stated
    return not task.remote and (is_same or (is_easy(claim) and is_false(claim.goal, claim.hypotheses, task.aside)))


def _proved(task: Task, reading: Reading, found: Decision) -> Outcome:
    claim, unproved = reading.claim, found.unsettled
    used = {given for each in found.proofs for given in each.hyps}
    cited = {title for each in found.proofs for title in each.cited}
    if doubtful := [each for each in unproved if not each.condition.free]:
        return Outcome("open", f"{text(doubtful[0].culprit)} may be undefined: {doubtful[0].reason}")
    stated = [given for given in claim.stated if given.term in used]
    if objection := taken_for_an_integer(task, claim, used) or out_of_range(task, reading):
        return Outcome("open", objection)
    conditions = [each.condition for each in unproved]
    # A rewriting by the reader may rest on any of the givens that it added.
    added = [(term, reason) for term, reason in claim.unwritten if term in used]
    idle = {given.term for given in claim.stated if given.origin in task.optional} - used
    required = tuple(dict.fromkeys(each for each in (*claim.hypotheses, *conditions) if each not in idle))
    needed = frozenset([*used, *conditions, *(term for term, _ in added)])
    # Hypotheses that rule out a condition leave the step nowhere defined, whether the proof uses them or not.
    needed |= {each for each in required if any(each.free <= condition.free for condition in conditions)}
    facts = tuple(given.term for given in claim.added if given.cited)
    unstated = [(term, reason) for term, reason in added if _has_own_names(term)]
    unstated += [
        (each.condition if each.core is None else each.core, "for its terms to be defined") for each in unproved
    ]
    cited |= {given.origin for given in claim.added if given.cited and given.term in used}
    return Outcome(
        "true",
        "; ".join(reading.choices) or None,
        _shown(claim.goal),
        found.proofs[0].reason,
        _used(reading, stated),
        tuple(formula(each.condition if each.core is None else each.core) for each in unproved),
        tuple(sorted(cited)),
        tuple(dict.fromkeys(sign for each in unproved for sign in _signs(each.condition))),
        undefined=_undefined(reading, unproved, task),
        added=additions(unstated, (given.term for given in claim.stated)),
        guessed=(*reading.choices, *claim.guessed),
        is_euclidean=_is_euclidean(claim.goal, used),
        is_modelled=all(map(_has_own_names, required)),
        hypotheses=Hypotheses(required, facts, claim.goal, needed),
    )


def _is_euclidean(goal: Term, used: Iterable[Term]) -> bool:
    """With no unknown norm in the goal, the author's was read as a known one, if only as |x|."""
    is_known = not any(x.name.startswith((OPAQUE, ANY_NORM)) for x in goal.free)
    return is_known or any(_EUCLIDEAN.match(part.op) for term in (goal, *used) for part in subterms(term))


def _signs(condition: Term) -> Iterator[str]:
    """The signs of the letters, where a condition settles them: a ball that is not empty has a radius >= 0."""
    letters = sorted((x for x in condition.free if x.sort == REAL), key=lambda x: x.name)
    for x in letters if len(letters) == 1 else ():
        if condition_proof(x > 0, (condition,), 0.05):
            yield f"{x.name} > 0"
        elif condition_proof(x >= 0, (condition,), 0.05):
            yield rf"{x.name} \ge 0"


def _undefined(reading: Reading, owed: Sequence[Obligation], task: Task) -> tuple[tuple[str, Counterexample], ...]:
    from derive.refuter import find_undefined

    if any(subjects(task.latex) & subjects(each) for each in task.remote):
        return ()  # they may well see to it
    goal, givens = reading.claim.goal, reading.claim.hypotheses
    is_cheap = not task.is_sparing or is_easy(reading.claim)
    if owed and is_cheap and not reading.doubts and (witness := find_undefined(goal, givens, effort=task.aside / 2)):
        return ((str(witness.reason), witness.counterexample()),)
    # The refuter has no model of an unknown function on the line, but one of which nothing is said may well be 0.
    said = frozenset[Var]().union(*(given.term.free for given in reading.claim.stated))
    for each in owed:
        divisor = each.culprit.args[1] if each.culprit.op == "div" else None
        if isinstance(divisor, App) and spine(divisor)[0] not in said:
            return ((each.reason, Counterexample((), undefined=formula(each.culprit))),)
    return ()
