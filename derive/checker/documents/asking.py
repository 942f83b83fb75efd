"""Putting the questions about a step to the workers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.outline import Context, Step
from derive.reader.outline.selection import pinned, randomised, uncaptured
from derive.reader.prose import Doubt, Hypothesis, Weight
from derive.reader.prose.particulars import for_one
from derive.workers.cache import Cache
from derive.workers.protocol import WorkerLost

from ..decide import consistency
from .context.relevance import remote
from .effort import Effort
from .questions import Outcome, Task
from .trial import examine

_ANY_NORM = r"\|\cdot\| \text{ is a norm}"
WITHOUT_SIGNS = (Doubt("", Weight.DECISIVE),)  # no sign of a slip outweighs it, so none is sought


def task_for(step: Step, effort: Effort, implied: Sequence[str] = ()) -> Task:
    context = step.context
    latex, random = randomised(step.assertion.latex, context.givens)
    givens = [each.text if each.explicit else _as_given(each, context) for each in context.givens]
    definitions, distant = (tuple(each.text for each in kind) for kind in (context.definitions, context.distant))
    random += (_ANY_NORM,) * any(each.is_a_norm for each in context.doubts)
    far = remote(latex, [*givens, *random, *implied], definitions) if effort.is_sparing else ()
    ranges = tuple((each.text, condition) for each in context.definitions for condition in each.ranges)
    general = [(text, each) for text, each in zip(givens, context.givens, strict=True) if not each.particular]
    limits = tuple((text, limit) for text, each in general for limit in each.limits)
    far = tuple(each for each in far if each != _ANY_NORM)
    task = Task(latex, (*givens, *random, *implied), definitions, distant, effort.alone, effort.aside)
    return replace(task, ranges=ranges, limits=limits, remote=far, is_sparing=effort.is_sparing)


def _as_given(hypothesis: Hypothesis, context: Context) -> str:
    text = uncaptured(hypothesis.text, context.definitions) if hypothesis.is_rule else hypothesis.text
    return for_one(pinned(text, context.fixed), hypothesis.particular)


def ask(pool: Cache, task: Task) -> Outcome:
    try:
        return _examined(pool, pool.submit(examine, task).result(), task.aside)
    except WorkerLost as error:
        if task.aim == "weigh" and task.doubts != WITHOUT_SIGNS:  # seeking a slip must not cost the verdict
            return ask(pool, replace(task, doubts=WITHOUT_SIGNS))
        return Outcome("open", f"the search {error}")


def _examined(pool: Cache, outcome: Outcome, effort: float) -> Outcome:
    """A proof that needs none of the hypotheses that contradict each other stands, but has no witness."""
    if outcome.hypotheses is None:
        return outcome
    try:
        found = pool.submit(consistency.examine, outcome.hypotheses, effort).result()
    except WorkerLost:
        return outcome
    if found.conflict:
        message = found.reason("its hypotheses")
        said = Outcome("vacuous", message, outcome.shown, used=outcome.used, is_misread=len(found.conflict) == 1)
        return replace(said, undefined=outcome.undefined, notices=outcome.notices, escaped=outcome.escaped)
    return replace(outcome, witnessed=found.witnessed and outcome.is_modelled)
