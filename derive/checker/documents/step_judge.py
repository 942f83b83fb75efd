"""One step's way to its verdict.

It is tried from its hypotheses, then with earlier lines and lemmas as premises. If it has a counterexample, the
evidence is gathered, and `policy` says whether it is an error.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from derive.reader.outline import Step
from derive.reader.outline.selection import head
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import BRACED, symbols
from derive.report import Premise as Addition
from derive.workers.cache import Cache
from derive.workers.protocol import WorkerLost

from .asking import ask, task_for
from .context import chains
from .context.earlier_ranges import earlier_ranges
from .context.integers import counts
from .diagnosis import diagnose
from .effort import IN_DEPTH, Effort
from .judgements import Judgement, is_false, may_fail
from .policy import Sign, bears, holding_back, is_suspect
from .premises import Premise, Premises, inherited_chance, is_about_a_law, union_bound, with_premises
from .questions import Outcome, Task

_SCRIPTS, _COUNT = re.compile(rf"[_^]\s*(?:{BRACED}|\w)|\\[A-Za-z]+"), re.compile("[nNmTdK]")
_NEAR = 40  # lines
# Letters that have a meaning by custom, which authors do not always state.
_CUSTOMARY = re.compile(r"\\(?:bar|overline|hat|widehat|tilde|mu|sigma|rho|Sigma|Phi)(?![a-z])|\*|\\star")


class StepJudge:
    """`judgement` gives the verdict on an earlier step, and waits for it if need be. So does making a judge."""

    def __init__(
        self, steps: Sequence[Step], number: int, pool: Cache, effort: Effort, judgement: Callable[[int], Judgement]
    ) -> None:
        self._steps, self._number, self._step = steps, number, steps[number]
        self._line = self._step.assertion.link.sign.line
        self._pool, self._effort, self._judgement = pool, effort, judgement
        # A chain is judged where all of it is defined.
        before = takewhile(number.__gt__, chains.members(steps, number))
        signs = sorted({sign for k in before for sign in judgement(k).outcome.implied})
        self._implied = dict.fromkeys(signs, "for its chain to be defined")
        self._implied |= dict.fromkeys(counts(steps, number), "it is an index or an upper limit nearby")
        self.task = task_for(self._step, effort, list(self._implied))
        self._chosen: Premises | None = None

    @property
    def _premises(self) -> Premises:
        # Python 3.11's `cached_property` has one lock for all instances, so judges that wait in it would deadlock.
        self._chosen = self._chosen or Premises(self._steps, self._number, self._judgement, self._effort)
        return self._chosen

    def verdict(self) -> Judgement:
        alone = ask(self._pool, self.task)
        if alone.status == "vacuous" and (apart := self._without(alone)).status == "true" and not apart.conditions:
            alone = replace(apart, witnessed=False)
        if alone.status in ("unread", "vacuous"):
            return Judgement("unread" if alone.status == "unread" else "open", alone, alone.message)
        found = Judgement("proved", alone, alone.message) if alone.status == "true" else self._in_sequence(alone)
        doubt = self._step.context.against_proof(is_euclidean=found.outcome.is_euclidean)
        if found.verdict == "proved" and doubt and not self._step.assertion.forced:
            return Judgement("open", message=f"it holds as it was read, but {doubt.reason}")
        if found.verdict == "proved" and (constant := self._shared_constant(found.outcome)):
            return Judgement(
                "open", message=f"it holds if {constant} is one number, but that may change from line to line"
            )
        implied = [(shown, self._implied.get(origin)) for origin, shown in found.outcome.used]
        added = (*found.outcome.added, *(Addition(shown, why, False) for shown, why in implied if shown and why))
        return replace(found, outcome=replace(found.outcome, added=added))

    def _shared_constant(self, proved: Outcome) -> str:
        """A generic constant that the proof takes to be the same in two of its premises."""
        said = [symbols(origin) for origin, _ in proved.used if len(symbols(origin)) > 1]
        return min((x for x in self._step.context.varying if sum(x in each for each in said) > 1), default="")

    def _without(self, vacuous: Outcome) -> Outcome:
        """An attempt without the hypotheses that contradict each other. Often they are of two different cases."""
        return ask(self._pool, replace(self.task, remote=(*self.task.remote, *dict(vacuous.used))))

    def diagnosed(self, found: Judgement) -> Judgement:
        """An open step with what it needs."""
        premises = [*self._premises.lines(), *self._premises.results(only_cited=True)]
        shows = is_false(found.outcome) and found.outcome.counterexample is None
        with suppress(WorkerLost):
            diagnosis = self._pool.submit(diagnose, with_premises(self.task, premises), shows).result()
            return replace(found, diagnosis=diagnosis)
        return found

    def _from(self, task: Task, premises: Sequence[Premise]) -> tuple[Outcome, list[Premise]]:
        """An attempt at a proof from these premises, and those that it used."""
        asked = replace(with_premises(task, premises), rounds=self._effort.in_sequence, aim="prove")
        outcome = ask(self._pool, asked)
        return outcome, [each for each in premises if each.text in dict(outcome.used)]

    def _is_proved(self, task: Task, premises: Sequence[Premise]) -> bool:
        return ask(self._pool, task).status == "true" or self._from(task, premises)[0].status == "true"

    def _in_sequence(self, alone: Outcome) -> Judgement:
        premises = self._premises
        if same := premises.repeated(self.task.latex):
            return Judgement("open", alone, f"it repeats line {same.line}, which is not proved")
        # An earlier step that is proved outright adds nothing against a counterexample.
        lines, results = premises.lines(only_unproved=alone.status == "false"), premises.results()
        results = [each for each in results if alone.status != "false" or premises.unproved(each)]
        cited = [each for each in (*lines, *results) if each.is_cited]
        # What is not needed can drown the search, so the step's own reasons go first.
        choices = [each for each in (cited, lines, [*lines[:2], *results] if results else []) if each]
        if self._effort.is_sparing:  # one attempt, which is also the first with every hypothesis
            chosen = list(dict.fromkeys([*cited, *lines[: self._effort.premises - len(cited)], *results]))
            choices = [chosen] if chosen or alone.status != "false" else []
        if found := self._following(alone, choices):
            return found
        found = self._unproved(alone)
        # A counterexample need not meet an open line that was not chosen.
        follows = self._following(alone, premises.spare()) if found.verdict == "refuted" else None
        return follows if follows and follows.verdict == "proved" else self._with_unmet(found)

    def _following(self, alone: Outcome, choices: Iterable[Sequence[Premise]]) -> Judgement | None:
        """The verdict from the first choice of premises that settles it."""
        for chosen in map(list, dict.fromkeys(map(tuple, choices))):
            outcome, used = self._from(self.task, chosen)
            if any(each.chance for each in used) and any(is_about_a_law(text) for text, _ in outcome.used):
                outcome, used = self._from(self.task, [each for each in chosen if not each.chance])
            if outcome.is_misread and used:
                outcome, used = self._from(self.task, [each for each in chosen if each not in used])
            if outcome.status == "true" and not self._has_its_probability(used):
                reason = "it follows where its premises all hold, but that may be less likely than it claims"
                return Judgement("open", replace(alone, status="open"), reason)
            if outcome.status == "true":
                using, unproved = {each.reference for each in used}, map(self._premises.unproved, used)
                rests_on = tuple(sorted({reference for each in unproved for reference in each}))
                chance = "" if self._step.assertion.chance else inherited_chance(used)
                message = "; ".join(filter(None, [outcome.message, chance and f"it holds only “{chance}”"])) or None
                return Judgement("proved", outcome, message, tuple(sorted(using)), rests_on, chance)
            if outcome.status == "vacuous":  # as in a proof by contradiction
                return Judgement("open", replace(alone, status="open"), outcome.message)
        return None

    def _has_its_probability(self, used: Sequence[Premise]) -> bool:
        """The links of one chain share their event."""
        others = [each for each in used if each.chain != self._step.chain]
        if self._step.assertion.is_certain:
            return not any(each.chance for each in used)
        owed = union_bound(self._step.assertion.chance, others)
        return owed is None or ask(self._pool, replace(self.task, latex=owed)).status == "true"

    def _unproved(self, alone: Outcome) -> Judgement:
        if alone.status == "open":
            doubts = [each for each in self._step.context.doubts if bears(each, alone.idle)]
            return Judgement("open", alone, _why_open(alone, doubts, self._line))
        outcome, used = self._from(self.task, wrong) if (wrong := self._premises.wrong) else (alone, [])
        if outcome.status in ("true", "vacuous") and used:
            return Judgement(
                "open", alone, f"it carries on from {used[0].reference.name}, which is false", suspect=True
            )
        return self._weigh(alone)

    def _with_unmet(self, found: Judgement) -> Judgement:
        """With the hypothesis of a cited lemma that alone stands between the lemma and the step."""
        for premise in self._premises.results(only_cited=True):
            if (lemma := premise.lemma) is None:
                continue
            known = set(self.task.givens)
            owed = [each for each in lemma.givens if each not in known]
            for waived in [owed, *([each] for each in owed)] if len(owed) > 1 else [owed] * len(owed):
                trial = replace(premise, lemma=replace(lemma, waived=tuple(waived)))
                is_proved = bool(self._from(self.task, [trial])[1])
                if is_proved and len(waived) == 1:
                    return replace(found, unmet=(premise.reference, waived[0]))
                if not is_proved and waived is owed:
                    break
        return found

    def _weigh(self, alone: Outcome) -> Judgement:
        step, premises = self._step, self._premises
        own = [] if step.assertion.forced else [*self._doubts(alone), *premises.doubts(alone)]
        # A doubt may also name symbols that have nothing to do with this step.
        own = [replace(each, symbols=each.symbols & step.context.tied or each.symbols) for each in own]
        own = [each for each in own if bears(each, alone.idle)]
        outcome, in_chain = alone, list[Sign]()
        if all(doubt.weight < Weight.DECISIVE for doubt in (*own, *alone.doubts)):
            binding = premises.conditions()
            task = with_premises(self.task, [*binding, *premises.lines(), *premises.results(only_cited=True)])
            task = replace(
                task,
                rounds=self._effort.refuting,
                aim="weigh" if alone.status == "false" else "suspect",
                doubts=tuple(sorted({Doubt("", each.weight, each.symbols) for each in own}, key=_in_order)),
                binding=tuple(each.text for each in binding),
                strangers=self._strangers(alone),
            )
            outcome = ask(self._pool, task)
            if outcome.status != "false" and not outcome.signs:
                in_chain = list(self._chain_signs(alone))
                if is_suspect([*in_chain, *_stated_signs(step, alone, own)]):
                    outcome = ask(self._pool, replace(task, aim="weigh", rounds=IN_DEPTH))
        if outcome.status != "false":
            said = (
                f"one edit makes it true, but {outcome.message}" if outcome.signs else _why_open(alone, own, self._line)
            )
            found = replace(alone, status="open", signs=outcome.signs, repair=outcome.repair)
            return Judgement("open", found, said, suspect=is_suspect(outcome.signs))
        doubts, signs = (*own, *outcome.doubts), [*outcome.signs, *_stated_signs(step, outcome, own)]
        if (held := holding_back(doubts, signs)) and held.weight < Weight.DECISIVE:
            signs += in_chain or self._chain_signs(outcome)
        outcome = replace(outcome, signs=tuple(signs))
        if (held := holding_back(doubts, signs) or self._true_in_a_range()) is None:
            return Judgement("refuted", outcome, doubts=doubts)
        failure = "it fails for some values" if is_false(outcome) else "it does not follow from what was read"
        message, suspect = f"{failure}, but {held.reason}", is_suspect(signs) and step.redefines is None
        if step.assertion.defines is not None and step.redefines is None:
            message, suspect = "it may define its left side; as a claim it does not follow", False
        return Judgement("open", outcome, message, suspect=suspect, doubts=doubts)

    def _true_in_a_range(self) -> Doubt | None:
        """Authors keep a letter's range in mind far past the place that states it. A slip is seldom true just there."""
        if self._step.assertion.forced:
            return None
        ranges = earlier_ranges(self._steps, self._number)
        choices = [[each] for each in ranges]
        if len(ranges) > 1:
            choices.append(list(ranges)[:2])
        for chosen in choices:
            if ask(self._pool, replace(self.task, givens=(*self.task.givens, *chosen))).status == "true":
                said = " and ".join(f"“{each}” at line {ranges[each]}" for each in chosen)
                return Doubt(f"it holds under {said}, which may still be meant", Weight.DECISIVE)
        return None

    def _strangers(self, outcome: Outcome) -> frozenset[str]:
        """None, unless the text introduces its other symbols."""
        others = (symbols(each.assertion.latex) for each in self._steps if each.chain != self._step.chain)
        found = (outcome.symbols - self._step.context.accounted).difference(*others)
        return found if len(found) == 1 < len(outcome.symbols) else frozenset()

    def _chain_signs(self, outcome: Outcome) -> Iterator[Sign]:
        against, along = chains.opposed(self._steps, self._number)
        if self._step.assertion.display and against and not along:
            # One link against one: either may be the slip, unless the other way round withstands the refuter.
            is_known = against > 1 or any(sign.kind == "reversal" for sign in outcome.signs)
            yield Sign("direction", True, is_proved=is_known)
        task, others = self.task, [each for each in self._premises.lines() if each.chain != self._step.chain]
        for bypass in chains.bypasses(self._steps, self._number):
            # An atom in that line alone may be no more than another spelling.
            is_plain = bypass.is_self_contained and not outcome.has_atoms and self._step.assertion.display
            if not (is_plain or outcome.repair):
                continue
            other = task_for(bypass.neighbour, self._effort)
            if not may_fail(ask(self._pool, other)) or self._is_proved(other, others):
                continue
            givens = tuple(dict.fromkeys(task.givens + other.givens))
            definitions = tuple(dict.fromkeys(task.definitions + other.definitions))
            far = tuple(
                each for each in task.remote if each in other.remote or each not in other.givens + other.definitions
            )
            both = replace(task, latex=bypass.latex, givens=givens, definitions=definitions, remote=far)
            if self._is_proved(both, others):
                yield Sign("bypass", bypass.in_bound)
                return

    def _doubts(self, outcome: Outcome) -> Iterator[Doubt]:
        context = self._step.context
        yield from self._step.assertion.doubts
        yield from context.doubts
        for symbol in sorted(outcome.symbols - context.accounted):
            weight = Weight.STRONG if _CUSTOMARY.search(symbol) else Weight.SLIGHT
            yield Doubt(f"the text does not say what {symbol} is", weight, frozenset([symbol]))
        for k, other in enumerate(self._steps[: self._number]):
            old = other.redefines
            if old in context.definitions and self._judgement(k).verdict not in ("proved", "assumed"):
                weight = Weight.FAIR if old.text in self.task.remote else Weight.STRONG
                weight = Weight.DECISIVE if old.text in outcome.written_out else weight
                yield Doubt(f"line {other.assertion.link.sign.line} may define a symbol anew", weight, head(old))


def _why_open(outcome: Outcome, doubts: Sequence[Doubt], line: int) -> str | None:
    """With the unread words that may hold what its proof lacks, unless its own notation is in more doubt."""
    quoted = [each for each in doubts if each.quote]
    near = [each for each in quoted if abs(each.line - line) <= _NEAR and each.weight > Weight.SLIGHT]
    unread = max(near or quoted, key=lambda each: each.weight, default=None)
    if unread is None or unread.weight <= max((each.weight for each in outcome.doubts), default=Weight.SLIGHT):
        return outcome.message
    return f"no proof was found, and {unread.reason}"


def _in_order(doubt: Doubt) -> tuple[Weight, list[str]]:
    return doubt.weight, sorted(doubt.symbols)


def _stated_signs(step: Step, outcome: Outcome, doubts: Sequence[Doubt]) -> Iterator[Sign]:
    if step.assertion.forced:
        yield Sign("vouched")
    is_escaped = any(code == "free-and-bound" for code, _ in outcome.notices)
    is_alike = any(re.search(r"identical|i\.i\.d|iid|same|\\sim", doubt.reason) for doubt in (*doubts, *outcome.doubts))
    if is_escaped and not is_alike and not _may_be_typical(step.assertion.latex):
        yield Sign("escape")


def _may_be_typical(latex: str) -> bool:
    """Whether a free index may name any of n like terms, as in Σ E[X_i] = n E[X_i], or a coordinate of a gradient."""
    return bool(re.search(r"partial|nabla|frac\{d", latex) or _COUNT.search(_SCRIPTS.sub(" ", latex)))
