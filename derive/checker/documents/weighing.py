"""A step that is not proved, and may be false: its doubts and its signs of a slip are gathered for `policy`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from derive.reader.outline import Step
from derive.reader.outline.selection import head
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import BRACED, symbols
from derive.reader.prose.uses import indices, tokens_of
from derive.reader.syntax.binders import COUNTERS
from derive.workers.cache import Cache

from .asking import WITHOUT_SIGNS, ask, task_for
from .context import chains
from .context.earlier_ranges import earlier_ranges
from .context.relevance import is_obscure
from .effort import IN_DEPTH, Effort
from .judgements import Judgement, is_false, may_fail
from .policy import Sign, as_if_met, bears, holding_back, is_suspect
from .premises import Premise, Premises, with_premises
from .questions import Outcome, Task

_SCRIPTS, _COUNT = re.compile(rf"[_^]\s*(?:{BRACED}|\w)|\\[A-Za-z]+"), re.compile("[nNmTdK]")
_NEAR = 40  # lines
# Letters that have a meaning by custom, which authors do not always state.
_CUSTOMARY = re.compile(r"\\(?:bar|overline|hat|widehat|tilde|mu|sigma|rho|Sigma|Phi)(?![a-z])|\*|\\star")


@dataclass(frozen=True, slots=True)
class Weighing:
    steps: Sequence[Step]
    number: int
    task: Task
    premises: Premises
    pool: Cache
    effort: Effort
    judgement: Callable[[int], Judgement]  # of an earlier step
    is_proved: Callable[[Task, Sequence[Premise]], bool]

    @property
    def step(self) -> Step:
        return self.steps[self.number]

    def verdict(self, alone: Outcome, others: Sequence[Doubt] = ()) -> Judgement:
        step, own = self.step, self._bearing(alone, others)
        task, outcome, in_chain = self._question(alone, own), alone, list[Sign]()
        if all(doubt.weight < Weight.DECISIVE for doubt in (*own, *alone.doubts)):
            outcome = ask(self.pool, task)
            if outcome.status != "false" and not outcome.signs:
                in_chain = list(self._chain_signs(alone))
                if is_suspect([*in_chain, *_stated_signs(step, alone, own)]):
                    outcome = ask(self.pool, replace(task, aim="weigh", rounds=IN_DEPTH))
        if outcome.status != "false":
            said = f"one edit makes it true, but {outcome.message}" if outcome.signs else why_open(step, alone, own)
            found = replace(alone, status="open", signs=outcome.signs, repair=outcome.repair)
            return Judgement("open", found, said, suspect=is_suspect(outcome.signs))
        signs = [*outcome.signs, *_stated_signs(step, outcome, own)]
        if (held := holding_back([*own, *outcome.doubts], signs)) and held.weight < Weight.DECISIVE:
            signs += in_chain or self._chain_signs(outcome)
        outcome, doubts = self._meeting(task, replace(outcome, signs=tuple(signs)), own)
        if (held := holding_back(doubts, signs) or self._true_otherwise()) is None:
            return Judgement("refuted", outcome, doubts=doubts)
        failure = "it fails for some values" if is_false(outcome) else "it does not follow from what was read"
        message, suspect = f"{failure}, but {held.reason}", is_suspect(signs) and step.redefines is None
        if step.assertion.defines is not None and step.redefines is None:
            message, suspect = "it may define its left side; as a claim it does not follow", False
        return Judgement("open", outcome, message, suspect=suspect, doubts=doubts)

    def _bearing(self, alone: Outcome, others: Sequence[Doubt]) -> list[Doubt]:
        step = self.step
        own = [] if step.assertion.forced else [*self._doubts(alone), *self.premises.doubts(alone), *others]
        # A doubt may also name symbols that have nothing to do with this step.
        own = [replace(each, symbols=each.symbols & step.context.tied or each.symbols) for each in own]
        return [each for each in own if bears(each, alone.idle)]

    def _question(self, alone: Outcome, own: Sequence[Doubt]) -> Task:
        premises, binding = self.premises, self.premises.conditions()
        return replace(
            with_premises(self.task, [*binding, *premises.lines(), *premises.results(only_cited=True)]),
            rounds=self.effort.refuting,
            aim="weigh" if alone.status == "false" else "suspect",
            doubts=tuple(sorted({Doubt("", each.weight, each.symbols) for each in as_if_met(own)}, key=_in_order)),
            binding=tuple(each.text for each in binding),
            strangers=self._strangers(alone),
        )

    def _meeting(self, task: Task, outcome: Outcome, own: Sequence[Doubt]) -> tuple[Outcome, tuple[Doubt, ...]]:
        """An error whose counterexample also meets the formulas that it may rest on, and the doubts that are left."""
        doubts, left = (*own, *outcome.doubts), (*as_if_met(own), *outcome.doubts)
        signs = [each for each in outcome.signs if not each.objections(left)]
        if not (formulas := _fewest_to_meet(signs, doubts)):
            return outcome, doubts
        givens, optional, binding = (
            tuple(dict.fromkeys([*each, *formulas])) for each in (task.givens, task.optional, task.binding)
        )
        task = replace(task, givens=givens, optional=optional, binding=binding, rounds=(*task.rounds, IN_DEPTH[0]))
        met = ask(self.pool, replace(task, aim="weigh", doubts=WITHOUT_SIGNS))
        if met.status != "false" or not {*formulas} <= {origin for origin, _ in met.used}:
            relied = (Doubt(f"it may rely on {each}", Weight.STRONG) for sign in signs for each in sign.premises)
            return outcome, (*doubts, *relied)
        return replace(outcome, counterexample=met.counterexample, used=met.used), (*left, *met.doubts)

    def _true_otherwise(self) -> Doubt | None:
        """Authors keep a letter's range in mind far past the place that states it. A slip is seldom true just there."""
        if self.step.assertion.forced:
            return None
        task, ranges = self.task, earlier_ranges(self.steps, self.number)
        others = {
            f"“{each}” at line {line}": replace(task, givens=(*task.givens, each)) for each, line in ranges.items()
        }
        if len(ranges) > 1:
            others[" and ".join(list(others)[:2])] = replace(task, givens=(*task.givens, *list(ranges)[:2]))
        for said, other in others.items():
            if ask(self.pool, other).status == "true":
                return Doubt(f"it holds under {said}, which may still be meant", Weight.DECISIVE)
        return None

    def _strangers(self, outcome: Outcome) -> frozenset[str]:
        """None, unless the text introduces its other symbols."""
        others = (symbols(each.assertion.latex) for each in self.steps if each.chain != self.step.chain)
        found = (outcome.symbols - self.step.context.accounted).difference(*others)
        return found if len(found) == 1 < len(outcome.symbols) else frozenset()

    def _chain_signs(self, outcome: Outcome) -> Iterator[Sign]:
        against, along = chains.opposed(self.steps, self.number)
        # An unknown command may be a bracket, and then the relations within it are no links of the chain.
        is_known = all(token.kind != "unknown" for token in tokens_of(self.step.assertion.latex))
        if self.step.assertion.display and is_known and against and not along:
            # One link against one: either may be the slip, unless the other way round withstands the refuter.
            is_sure = against > 1 or any(sign.kind == "reversal" for sign in outcome.signs)
            yield Sign("direction", True, is_proved=is_sure)
        task, others = self.task, [each for each in self.premises.lines() if each.chain != self.step.chain]
        for bypass in chains.bypasses(self.steps, self.number):
            # An atom in that line alone may be no more than another spelling.
            is_plain = bypass.is_self_contained and not outcome.has_atoms and self.step.assertion.display
            if not (is_plain or outcome.repair):
                continue
            other = task_for(bypass.neighbour, self.effort)
            if not may_fail(ask(self.pool, other)) or self.is_proved(other, others):
                continue
            givens = tuple(dict.fromkeys(task.givens + other.givens))
            definitions = tuple(dict.fromkeys(task.definitions + other.definitions))
            far = tuple(
                each for each in task.remote if each in other.remote or each not in other.givens + other.definitions
            )
            both = replace(task, latex=bypass.latex, givens=givens, definitions=definitions, remote=far)
            if self.is_proved(both, others):
                yield Sign("bypass", bypass.in_bound)
                return

    def _doubts(self, outcome: Outcome) -> Iterator[Doubt]:
        context = self.step.context
        yield from self.step.assertion.doubts
        if line := chains.opposite(self.steps, self.number):
            yield Doubt(f"with line {line} it may be one of two cases, or half of an equality", Weight.DECISIVE)
        unused = {each.text for each in context.distant} - {*outcome.written_out}
        for each in context.doubts:  # a definition from afar cannot have misled the reader unless it was used
            yield replace(each, weight=min(each.weight, Weight.STRONG)) if each.quote in unused else each
        for symbol in sorted(outcome.symbols - context.accounted):
            weight = Weight.STRONG if _CUSTOMARY.search(symbol) else Weight.SLIGHT
            yield Doubt(f"the text does not say what {symbol} is", weight, frozenset([symbol]))
        for old, new in self.premises.redefinitions():
            weight = Weight.DECISIVE if is_obscure(new.text) else Weight.STRONG  # if it is clear, it has been tried
            weight = Weight.FAIR if old.text in self.task.remote else weight
            yield Doubt(f"{new.reference.name} may define a symbol anew", weight, head(old))


def why_open(step: Step, outcome: Outcome, doubts: Sequence[Doubt]) -> str | None:
    """With the unread words that may hold what its proof lacks, unless its own notation is in more doubt."""
    quoted, line = [each for each in doubts if each.quote], step.assertion.link.sign.line
    near = [each for each in quoted if abs(each.line - line) <= _NEAR and each.weight > Weight.SLIGHT]
    unread = max(near or quoted, key=lambda each: each.weight, default=None)
    if unread is None or unread.weight <= max((each.weight for each in outcome.doubts), default=Weight.SLIGHT):
        return outcome.message
    return f"no proof was found, and {unread.reason}"


def _fewest_to_meet(signs: Sequence[Sign], doubts: Sequence[Doubt]) -> tuple[str, ...]:
    """The formulas that a counterexample must meet for one of the signs to stand. Each doubt against them has one."""
    each = ([*sign.premises, *(doubt.formula for doubt in sign.objections(doubts))] for sign in signs)
    fewest: list[str] = min(each, key=len, default=[])
    return tuple(dict.fromkeys(fewest))


def _in_order(doubt: Doubt) -> tuple[Weight, list[str]]:
    return doubt.weight, sorted(doubt.symbols)


def _stated_signs(step: Step, outcome: Outcome, doubts: Sequence[Doubt]) -> Iterator[Sign]:
    if step.assertion.forced:
        yield Sign("vouched")
    # A point may share its name with the variable of a minimum or a mean, but an index may not.
    is_escaped = not outcome.escaped.isdisjoint(COUNTERS | indices(step.assertion.latex))
    is_alike = any(re.search(r"identical|i\.i\.d|iid|same|\\sim", doubt.reason) for doubt in (*doubts, *outcome.doubts))
    if is_escaped and not is_alike and not _may_be_typical(step.assertion.latex):
        yield Sign("escape")


def _may_be_typical(latex: str) -> bool:
    """Whether a free index may name any of n like terms, as in Σ E[X_i] = n E[X_i], or a coordinate of a gradient."""
    return bool(re.search(r"partial|nabla|frac\{d", latex) or _COUNT.search(_SCRIPTS.sub(" ", latex)))
