"""One step's way to its verdict.

It is tried from its hypotheses, then with earlier lines and lemmas as premises. If it has a counterexample,
`weighing` says whether it is an error.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from derive.reader.outline import Step
from derive.reader.prose import Doubt, Weight
from derive.reader.prose.names import symbols
from derive.report import Premise as Addition
from derive.workers.cache import Cache
from derive.workers.protocol import WorkerLost

from .asking import ask, task_for
from .context import chains
from .context.integers import counts
from .diagnosis import diagnose
from .effort import Effort
from .judgements import Judgement, is_false
from .policy import bears
from .premises import Premise, Premises, inherited_chance, is_about_a_law, union_bound, with_premises
from .questions import Outcome, Task
from .weighing import Weighing, why_open


class StepJudge:
    """`judgement` gives the verdict on an earlier step, and waits for it if need be. So does making a judge."""

    def __init__(
        self, steps: Sequence[Step], number: int, pool: Cache, effort: Effort, judgement: Callable[[int], Judgement]
    ) -> None:
        self._steps, self._number, self._step = steps, number, steps[number]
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
        doubt = self._step.context.against_proof(dict(found.outcome.used), is_euclidean=found.outcome.is_euclidean)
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
        if likeliest := premises.likeliest(only_unproved=alone.status == "false"):
            choices.append(likeliest)
        if found := self._following(alone, choices) or self._redefined():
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

    def _redefined(self) -> Judgement | None:
        """A proof from the latest equation for a name, which holds whether it defines the name anew or claims."""
        for old, new in dict(self._premises.redefinitions()).items():
            definitions = tuple(new.text if each == old.text else each for each in self.task.definitions)
            outcome = ask(self._pool, replace(self.task, definitions=definitions))
            if outcome.status == "true" and new.text in dict(outcome.used):
                return Judgement("proved", outcome, outcome.message, (new.reference,), (new.reference,))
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
            return Judgement("open", alone, why_open(self._step, alone, doubts))
        outcome, used = self._from(self.task, wrong) if (wrong := self._premises.wrong) else (alone, [])
        carried = [f"it carries on from {each.reference.name}, which is false" for each in used[:1]]
        if carried and outcome.status == "true":
            return Judgement("open", alone, carried[0], suspect=True)
        steps, number, pool = self._steps, self._number, self._pool
        weighing = Weighing(
            steps, number, self.task, self._premises, pool, self._effort, self._judgement, self._is_proved
        )
        # From a line that never holds, anything would follow.
        return weighing.verdict(alone, [Doubt(each, Weight.STRONG) for each in carried])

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
