"""Judging one theorem. This is where facts about single steps are put together, so it is trusted.

Each step is proved from the hypotheses and the earlier results that it names, and nothing else. A result
keeps the hypotheses of its passage, and is generalised only over variables that the theorem's hypotheses
do not mention. The refuter never sees a result: a true one would tell it nothing, and a false one could
hide a counterexample.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from derive.authoring.outline import Instance, Link, Outline, Use
from derive.catalogue import folder
from derive.errors import DeriveError
from derive.report import Counterexample, Verdict
from derive.terms.domain import Obligation
from derive.terms.printing import text
from derive.terms.term import Term

from ..decide.consistency import Consistency
from ..decide.instances import instantiated, require_descent, require_unfixed
from ..decide.library_search import in_general
from ..decide.proofs import Proved
from ..decide.schedules import STEP, STEP_ALONE, STEP_BY_THEOREM
from .context import Context, LocalContext, Obligations, generalised
from .solver import Pending, Problem, Solver, distinct


class Unsound(RuntimeError):
    """Something was both proved and refuted. That is a bug in derive, never a verdict."""


@dataclass(eq=False)
class Outcome:
    """How a step, or a whole theorem, stands."""

    label: str
    within: Outline | None = None  # the theorem, if this is a step
    verdict: Verdict = "open"
    proofs: list[Proved] = field(default_factory=list)  # of its claim first, then of what its terms owe
    needs: list[Outcome] = field(default_factory=list)  # the results that those proofs use
    counterexample: Counterexample | None = None
    troubles: list[str] = field(default_factory=list)
    cited: str | None = None
    conditions: tuple[Term, ...] = ()  # of a theorem: what had to join its hypotheses, or those of its lemmas
    citations: tuple[str, ...] = ()
    consistency: Consistency = field(default_factory=Consistency)  # of its hypotheses

    def beneath(self) -> list[Outcome]:
        """The results on which it rests, at any depth."""
        found: dict[Outcome, None] = {}
        stack = list(reversed(self.needs))
        while stack:
            if (outcome := stack.pop()) not in found:
                found[outcome] = None
                stack += reversed(outcome.needs) if outcome.verdict == "proved" else []
        return list(found)

    def seen_from(self, outline: Outline) -> str:
        return self.label if self.within is None or self.within is outline else f"{self.label} of {self.within.title}"

    def unproved(self) -> list[Outcome]:
        return [outcome for outcome in self.beneath() if outcome.verdict != "proved"]


@dataclass(eq=False)
class Judged:
    """A step with its outcome."""

    number: int
    scope: LocalContext
    conditions: Obligations
    outcome: Outcome
    results: dict[Term, list[Outcome]] = field(default_factory=dict)  # what it may use
    names: list[str] = field(default_factory=list)
    reason: tuple[Term, str] | None = None  # the theorem named after by=, for all values, and its title

    @property
    def link(self) -> Link:
        return self.conditions.link

    def derived(self) -> list[Term]:
        """The results that it takes as givens. The theorem after by= goes to the prover apart from them."""
        return [
            *self.conditions.lemmas(),
            *(fact for fact in self.results if not self.reason or fact != self.reason[0]),
        ]


@dataclass(frozen=True, slots=True, eq=False)
class Lemma:
    """A theorem, as another sees it: these premises imply its statement, if the outcome says so."""

    outline: Outline
    premises: tuple[Term, ...]
    outcome: Outcome


def _waits(step: Judged) -> bool:
    return bool(step.link.theorems) or any(isinstance(each.source, Outline) for each in step.link.instances)


class Judgement:
    """Runs the check of one theorem. `lemma` says how another stands, waiting for it if need be."""

    def __init__(self, outline: Outline, solver: Solver, lemma: Callable[[Outline], Lemma], audit: bool) -> None:
        self.outline, self._solver, self._lemma, self._audit = outline, solver, lemma, audit
        self.lemmas: list[Lemma] = []
        self.context = context = Context(outline, solver)

        self.steps: list[Judged] = []
        self._passages: list[list[Judged]] = []
        for scope in context.scopes:
            self._passages.append(
                [self._enter(scope, conditions, k) for k, conditions in enumerate(scope.conditions, 1)]
            )
            self.steps += self._passages[-1]
        self.closing = self._enter(context.statement, context.statement.conditions[0], 1)

        # The steps are independent questions. Those that wait for another theorem are asked last.
        reached = self._reached()
        todo = self.steps if reached is not None else [*self.steps, self.closing]
        # An induction hypothesis is as good as the whole proof.
        self._hypothesis = Outcome("the induction hypothesis", outline, "proved", needs=[s.outcome for s in todo])
        attempts = {step: self._attempt(step) for step in sorted(todo, key=_waits)}
        for step in todo:
            self._take_proof(step, attempts[step])
        self._take_counterexamples()

        self.is_restated = reached is not None  # then the closing step has nothing to add, and is not shown
        if reached is not None:
            self._gather(self.closing)
            self.closing.outcome.needs = [step.outcome for step in reached]
            self._take_conditions(self.closing)
        self._take_witnesses()
        self.outcome = self._conclude()
        self.as_lemma = Lemma(outline, context.within(context.statement), self.outcome)

    def _enter(self, scope: LocalContext, conditions: Obligations, offset: int) -> Judged:
        number, line = len(self.steps) + offset, conditions.link.source_line
        label = f"step {number}" + (f" (source line {line})" if line else "")
        return Judged(number, scope, conditions, Outcome(label, self.outline, cited=conditions.link.cited))

    # What a step may use

    def _uses(self, link: Link) -> tuple[Use, ...]:
        if link is self.closing.link and not link.uses and not link.cited:
            return tuple(Use(k) for k in reversed(range(len(self._passages))))
        return link.uses

    def _reached(self) -> list[Judged] | None:
        """The passage that ends in the statement itself, with no hypothesis that the statement lacks."""
        link, allowed = self.closing.link, set(self.context.within(self.context.statement))
        if link.by or link.cited or link.say or link.theorems or link.instances:
            return None
        for use in self._uses(link):
            scope = self.context.scopes[use.passage]
            if use.link is None and scope.passage.conclusion == link.claim and allowed >= set(scope.hypotheses):
                return self._passages[use.passage]
        return None

    def _earlier(self, step: Judged, use: Use) -> tuple[LocalContext, Term, list[Outcome]]:
        scope, steps = self.context.scopes[use.passage], self._passages[use.passage]
        claim = scope.passage.conclusion if use.link is None else steps[use.link].link.claim
        steps = steps if use.link is None else [steps[use.link]]
        if steps[-1].number >= step.number:
            raise step.link.place.error("circular reasoning: a step may use only results that come before it")
        first, last = steps[0].number, steps[-1].number
        step.names.append(f"step {first}" if first == last else f"steps {first}–{last}")
        return scope, claim, [each.outcome for each in steps]

    def _gather(self, step: Judged) -> None:
        kept = self.context.fixed.union(step.link.claim.free, *(each.free for each in step.scope.hypotheses))
        for use in self._uses(step.link):
            scope, claim, outcomes = self._earlier(step, use)
            result = self.context.result(scope, claim)
            if result != claim and claim.free <= kept and set(scope.hypotheses) <= set(self.context.within(step.scope)):
                # At the same index or point, which is nearly always what is meant.
                step.results[instantiated(Instance(use), (), claim, kept)] = outcomes
            step.results[result] = outcomes
        for outline in step.link.theorems:
            self.lemmas.append(lemma := self._lemma(outline))
            premises = lemma.premises
            # First its instance at our variables of the same names, which is nearly always what is meant.
            unmet = [premise for premise in premises if premise not in self.context.givens]
            step.results[generalised(outline.statement, unmet, self.context.fixed)] = [lemma.outcome]
            step.results[generalised(outline.statement, premises, frozenset())] = [lemma.outcome]
            step.names.append(outline.title)
        for instance in step.link.instances:
            try:
                premises, conclusion, outcomes = self._source(step, instance)
            except DeriveError as error:
                raise error if error.path else step.link.place.error(error.message) from None
            if instance.is_reason:
                step.reason = in_general(premises, conclusion), outcomes[0].label
                step.results[step.reason[0]] = outcomes
            else:
                step.results[instantiated(instance, premises, conclusion, kept)] = outcomes
        step.names[:] = dict.fromkeys(step.names)

    def _source(self, step: Judged, instance: Instance) -> tuple[tuple[Term, ...], Term, list[Outcome]]:
        """The premises and the conclusion of the result that `instance` is of, and the outcomes that vouch for it."""
        context, source = self.context, instance.source
        if isinstance(source, Use):
            require_unfixed(instance, context.fixed)
            scope, claim, outcomes = self._earlier(step, source)
            return tuple(each for each in scope.hypotheses if each not in context.givens), claim, outcomes
        if source is None:
            links = [each.link for each in [*self.steps, self.closing]]
            require_descent([each for link in links for each in link.instances if each.source is None], context.givens)
            step.names.append(self._hypothesis.label)
            return context.within(context.statement), self.outline.statement, [self._hypothesis]
        self.lemmas.append(lemma := self._lemma(source))
        step.names.append(source.title)
        return lemma.premises, source.statement, [lemma.outcome]

    # Proofs

    def _ask(self, step: Judged, goal: Term, by: str | None) -> Pending[Proved]:
        known = self.context.within(step.scope)
        derived = distinct(fact for fact in step.derived() if fact not in known)
        kind: Literal["step", "domain"] = "step" if goal == step.link.claim else "domain"
        label = f"{self.outline.name}: {step.outcome.label}"
        is_bundled = folder().resolve() in Path(self.outline.place.path).resolve().parents
        lemma = step.reason if kind == "step" else None
        schedule = STEP_BY_THEOREM if lemma else STEP if kind == "step" and not is_bundled else STEP_ALONE
        return self._solver.proof(Problem(label, kind, goal, known + derived, by, derived, lemma, schedule))

    def _attempt(self, step: Judged) -> Pending[Proved] | None:
        self._gather(step)
        return None if step.link.cited else self._ask(step, step.link.claim, step.link.by)

    def _take(self, step: Judged, pending: Pending[Proved]) -> bool:
        if (proof := pending.answer()) is None:
            step.outcome.troubles += pending.trouble()
            return False
        known = self.context.within(step.scope)
        if step.reason and not step.outcome.proofs:
            instance, title = step.reason
            proof = replace(proof, reason=title) if instance in proof.hyps else replace(proof, instead_of=title)
        step.outcome.proofs.append(proof)
        for result, outcomes in step.results.items():
            if result in proof.hyps and result not in known:
                step.outcome.needs += outcomes
        return True

    def _take_proof(self, step: Judged, attempt: Pending[Proved] | None) -> None:
        if attempt is None:
            # A citation vouches for its expectations being finite, but not for a division by zero.
            self._settle(step, "assumed", [owed for owed in step.conditions.unsettled if not owed.finiteness])
        elif self._take(step, attempt):
            self._take_conditions(step)
        else:
            step.outcome.troubles = step.outcome.troubles or ["neither a proof nor a counterexample was found"]
            if step.link.instances:
                givens = [*self.context.within(step.scope), *step.derived()]
                unmet = self._solver.unmet(givens).answer() or ()
                step.outcome.troubles += [f"a result that it uses needs {text(premise)}" for premise in unmet]

    def _take_conditions(self, step: Judged) -> None:
        """A step is proved only if its terms are defined, too. An earlier result may be what shows that."""
        left = [
            owed
            for owed in step.conditions.unsettled
            if not (step.results and self._take(step, self._ask(step, owed.condition, None)))
        ]
        step.outcome.proofs += step.conditions.proofs.values()
        self._settle(step, "proved", left)

    def _settle(self, step: Judged, verdict: Verdict, owing: list[Obligation]) -> None:
        if owing:
            first, more = owing[0], f" (and {len(owing) - 1} more)" if owing[1:] else ""
            step.outcome.troubles.insert(
                0, f"{text(first.culprit)} may be undefined: it needs {text(first.condition)}{more}"
            )
        else:
            step.outcome.verdict = verdict

    # Counterexamples

    def _take_counterexamples(self) -> None:
        def ask(steps: Iterable[Judged]) -> dict[Judged, Pending[Counterexample]]:
            return {s: self._solver.counterexample(s.link.claim, self.context.within(s.scope)) for s in steps}

        sound = {step for step in self.steps if step.outcome.verdict == "proved" and not step.outcome.unproved()}
        for step, pending in ask(step for step in self.steps if self._audit or step not in sound).items():
            self._refute(step.outcome, pending, is_proved=step in sound)

    def _refute(self, outcome: Outcome, pending: Pending[Counterexample], *, is_proved: bool) -> None:
        if (witness := pending.answer()) is None:
            outcome.troubles += pending.trouble()
        elif is_proved:
            raise Unsound(
                f"{self.outline.place.path}: {self.outline.title}, {outcome.label} is both proved and refuted"
            )
        else:
            outcome.verdict, outcome.counterexample = "refuted", witness

    # Vacuous proofs

    def _take_witnesses(self) -> None:
        context, statement = self.context, self.context.statement
        conclusions = {statement: self.outline.statement if self.closing.outcome.verdict == "proved" else None}
        asked = {
            scope: self._solver.consistency(context.within(scope), conclusions.get(scope))
            for scope in (statement, *context.scopes)
        }
        found = {scope: pending.answer() or Consistency() for scope, pending in asked.items()}
        for step in [*self.steps, self.closing]:
            outcome = step.outcome
            outcome.consistency = found[statement if found[statement].conflict else step.scope]
            if outcome.consistency.conflict and outcome.verdict in ("proved", "open"):
                outcome.verdict, outcome.troubles = "open", [outcome.consistency.reason("its hypotheses")]

    def _conclude(self) -> Outcome:
        closing, context = self.closing.outcome, self.context
        sound = (
            closing.verdict == "proved"
            and not closing.unproved()
            and context.within(context.statement) == context.stated
        )
        if self._audit or not sound:
            self._refute(closing, self._solver.counterexample(self.outline.statement, context.stated), is_proved=sound)

        shown = [step.outcome for step in self.steps] + ([] if self.is_restated else [closing])
        everything = list(dict.fromkeys([*shown, closing, *(o for each in shown for o in each.beneath())]))
        broken = [outcome for outcome in everything if outcome.verdict not in ("proved", "assumed")]
        whole = Outcome(self.outline.title, None, "open" if broken else "proved", needs=[closing])
        if closing.verdict == "refuted":
            whole.verdict, whole.counterexample = "refuted", closing.counterexample
        for verdict, word in (("refuted", "false"), ("open", "open")):
            labels = [o.label for o in broken if o.verdict == verdict and not (self.is_restated and o is closing)]
            whole.troubles += [f"{word}: {', '.join(labels)}"] if labels else []
        whole.troubles, whole.consistency = whole.troubles or closing.troubles, closing.consistency
        if whole.consistency.conflict and whole.verdict != "refuted":
            whole.verdict, whole.troubles = "open", [whole.consistency.reason("its hypotheses")]
        whole.proofs = [proof for outcome in everything if outcome.verdict == "proved" for proof in outcome.proofs]
        # The conditions of an instance are in another theorem's symbols, and have been proved in ours.
        named = {outline for step in [*self.steps, self.closing] for outline in step.link.theorems}
        inherited = [lemma.outcome for lemma in self.lemmas if lemma.outline in named and lemma.outcome in everything]
        whole.conditions = distinct([*context.added, *(each for outcome in inherited for each in outcome.conditions)])
        cited = [outcome.cited for outcome in everything if outcome.cited and outcome.verdict == "assumed"]
        cited += [title for proof in whole.proofs for title in sorted(proof.cited)]
        whole.citations = tuple(
            dict.fromkeys([*cited, *(each for outcome in everything for each in outcome.citations)])
        )
        return whole
