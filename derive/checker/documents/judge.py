"""A verdict for each step of a document, many at a time. `step_judge` decides one that is a claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import takewhile

from derive.reader.outline import Step
from derive.reader.prose import Weight
from derive.reader.prose.converses import IMPLIES
from derive.reader.prose.formulas import EQUALS
from derive.reader.prose.names import squeezed
from derive.workers.cache import Cache
from derive.workers.protocol import Workers, waiting_threads

from .asking import ask, task_for
from .context import chains
from .context.integers import counts
from .effort import BRISK, IN_EARNEST, IN_PASSING, SHORT, THOROUGH, Effort
from .judgements import Judgement, may_fail
from .mismatches import Comparison, comparisons
from .policy import bears
from .questions import Outcome, Task
from .step_judge import StepJudge
from .trial import examine

_CHECKED = ("=", ":=", "=:", r"\equiv", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\succeq", r"\preceq", IMPLIES, "")
_MAY_SLIP = re.compile(r"\\(?:sum|prod|max|min|sup|inf)|R\}\^|matrix|vector|\^\{?\d+\^")


def _is_checked(step: Step) -> bool:
    link = step.assertion.link
    is_claimed = (
        step.assertion.role in ("claim", "reason", "converse") and not step.is_definition and not step.assertion.forced
    )
    return is_claimed and link.problem is None and link.relation in _CHECKED


def _isolated(judge: Callable[[int], Judgement], number: int) -> Judgement:
    """A fault in judging one step costs that step alone, as it does in a worker."""
    try:
        return judge(number)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        return Judgement("open", message=f"the check failed with {error!r}")


class Judge:
    def __init__(self, steps: Sequence[Step], pool: Workers, *, thorough: bool = False) -> None:
        self.steps, self.pool = steps, Cache.around(pool)
        self._is_thorough = thorough or sum(map(_is_checked, steps)) <= SHORT
        self._comparisons = {each.statement: each for each in comparisons(steps)}
        self._judgements: dict[int, Future[Judgement]] = {}

    def each(self, wanted: Sequence[int]) -> Iterator[Judgement]:
        """In order, each as soon as it is known.

        A step waits only for earlier ones, which have started before it, so the threads cannot deadlock.
        """
        with waiting_threads(64 * self.pool.jobs) as threads:
            reviewed: dict[int, Future[Judgement] | None] = dict.fromkeys(wanted)
            for number in self._beneath(wanted):
                self._judgements[number] = threads.submit(_isolated, self._judge, number)
                if number in reviewed:
                    reviewed[number] = threads.submit(_isolated, self._reviewed, number)
            yield from (future.result() for future in reviewed.values() if future)

    def task(self, number: int) -> Task:
        return self._for(number).task

    def _beneath(self, wanted: Sequence[int]) -> list[int]:
        """These steps, and the earlier ones that they may use."""
        found, redefining = set(wanted), [k for k, step in enumerate(self.steps) if step.redefines]
        for number in reversed(range(len(self.steps))):
            if number in found:
                context = self.steps[number].context
                found.update(*(each.steps for each in context.equations), *(each.steps for each in context.results))
                found.update(takewhile(number.__gt__, chains.members(self.steps, number)))
                found.update(k for k in redefining if k < number and self.steps[k].redefines in context.definitions)
        return sorted(found)

    def _judgement(self, number: int) -> Judgement:
        return self._judgements[number].result()

    def _effort(self, step: Step) -> Effort:
        if step.assertion.forced:
            return IN_EARNEST
        return THOROUGH if self._is_thorough else BRISK if step.assertion.display else IN_PASSING

    def _for(self, number: int) -> StepJudge:
        return StepJudge(self.steps, number, self.pool, self._effort(self.steps[number]), self._judgement)

    def _judge(self, number: int) -> Judgement:
        step = self.steps[number]
        assertion = step.assertion
        if assertion.role == "ignored":
            return Judgement("assumed", message="ignored")
        if assertion.role == "hypothesis":
            return Judgement("assumed", self._proofread(step), "a hypothesis or a definition")
        if (problem := assertion.link.problem) is not None:
            return Judgement("unread", message=problem.message)
        if assertion.link.relation not in _CHECKED:
            return Judgement("unread", message=f"{assertion.link.relation} is not an exact relation between numbers")
        if step.is_definition:
            return Judgement("assumed", self._proofread(step), "taken as a definition")
        if any(squeezed(each.text) == squeezed(assertion.latex) for each in step.context.definitions):
            return Judgement("assumed", message="it repeats a definition")
        # The links before it seldom add a sign, so the search need not wait to see.
        self.pool.submit(examine, task_for(step, self._effort(step), counts(self.steps, number)))
        return self._for(number).verdict()

    def _proofread(self, step: Step) -> Outcome:
        """A definition cannot be false, but its shapes may not fit, or a variable may have left its sum."""
        if step.assertion.link.relation not in EQUALS or step.assertion.link.problem is not None:
            return Outcome("open")
        task = task_for(step, self._effort(step))
        others = tuple(each for each in task.definitions if squeezed(each) != squeezed(task.latex))
        task = replace(task, definitions=others, rounds=())
        if not _MAY_SLIP.search(" ".join([task.latex, *task.givens])):
            return Outcome("open")
        # A definition is where a shape is first given, so only stated sizes can clash; and a_i = \max_i b_i is common.
        notices = [each for each in ask(self.pool, task).notices if not re.search(r"(?:rows|dim)\(", each[1])]
        return Outcome("open", notices=tuple(each for each in notices if each[0] != "free-and-bound"))

    def _reviewed(self, number: int) -> Judgement:
        """An open step with what it needs, and a statement with what its proof gives, if that is less."""
        found = self._judgement(number)
        if found.verdict != "open":
            return found
        if (comparison := self._comparisons.get(number)) and self._falls_short(comparison):
            found = replace(found, falls_short=self.steps[comparison.last].assertion.link)
        is_wanted = self._effort(self.steps[number]) is not IN_PASSING and found.outcome.status != "vacuous"
        return self._for(number).diagnosed(found) if is_wanted else found

    def _falls_short(self, comparison: Comparison) -> bool:
        """A bound that is never better than the statement's falls short whatever is unread."""
        last, statement = self.steps[comparison.last], self.steps[comparison.statement]
        task = task_for(last, self._effort(last))
        outcome = ask(self.pool, replace(task, latex=comparison.wanted))
        if not may_fail(outcome):
            return False
        doubts = (*last.context.doubts, *statement.context.doubts, *outcome.doubts)
        if not any(doubt.weight >= Weight.FAIR and bears(doubt, outcome.idle) for doubt in doubts):
            return True
        return ask(self.pool, replace(task, latex=comparison.converse)).status == "true"
