"""The earlier lines and lemmas of a document as premises of a step, and as doubts about its counterexample.

A line that is not proved may be a condition, so a counterexample should meet it. One that is an error is used for
nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from derive.reader.outline import Equation, Result, Step
from derive.reader.outline.selection import head, pinned
from derive.reader.prose import Doubt, Hypothesis, Weight
from derive.reader.prose.names import name_of, squeezed
from derive.reader.prose.particulars import for_one
from derive.reader.prose.qualifiers import bound_by
from derive.reader.prose.statements import Assertion
from derive.reader.prose.uses import arguments, indices, subjects, uses

from .context.premise_selection import select
from .context.relevance import is_obscure, remote
from .effort import Effort
from .judgements import Judgement, Reference
from .questions import Lemma, Outcome, Task

_MOST_LINKING = 4
_PROBABILITY = re.compile(
    r"(?:prob|w\.p|confidence)[^$\d]*(?:\$(?:\\geq?|>)?)?((?<=[$>eq])[^$]+(?=\$)|0?\.\d+|\d+/\d+)"
)


@dataclass(frozen=True, slots=True)
class Premise:
    text: str
    reference: Reference
    steps: tuple[int, ...]  # none, if it is in another file or comes later
    is_cited: bool = False
    chain: int | None = None
    lemma: Lemma | None = None  # if it is read apart, and not as one more given
    chance: str = ""  # the words, if any, by which it holds only with some probability
    limits: tuple[str, ...] = ()


class Premises:
    """`judgement` gives the verdict on an earlier step, and waits for it if need be."""

    def __init__(
        self, steps: Sequence[Step], number: int, judgement: Callable[[int], Judgement], effort: Effort
    ) -> None:
        self._steps, self._number, self._step, self._judgement = steps, number, steps[number], judgement
        readable = [self._with_chance(each) for each in self._step.context.equations if self._is_read(each)]
        if is_about_a_law(self._step.assertion.latex):
            readable = [each for each in readable if not each.chance]
        events = {each.chain for each in readable if each.chance}
        readable = [
            each for each in readable if each.chance or not (each.chain in events and is_about_a_law(each.latex))
        ]
        ranked = sorted(readable, key=self._rank)
        likely = [each for each in ranked if not effort.is_sparing or self._is_likely(each)]
        self._wrong = [each for each in readable if self._is_wrong(each.steps)]
        self._usable = [each for each in readable if each not in self._wrong]
        self.wrong = [_line(e) for e in likely if e in self._wrong and e.chain != self._step.chain][: effort.premises]
        self._lines = [_line(each) for each in likely if each not in self._wrong]
        self._effort = effort

    def _is_read(self, equation: Equation) -> bool:
        """In "take x = x_t" nothing is claimed of every t."""
        if len(equation.steps) != 1:
            return True
        verdict, said = self._judgement(equation.steps[0]).verdict, self._steps[equation.steps[0]].assertion
        is_naming = all(name_of(str(side)) for side in (said.link.left, said.link.right)) and said.link.relation == "="
        return verdict != "unread" and (verdict == "proved" or said.display or not is_naming)

    def _with_chance(self, equation: Equation) -> Equation:
        inherited = max((self._judgement(k).chance for k in equation.steps), default="")
        return replace(equation, chance=equation.chance or inherited)

    def _is_wrong(self, steps: Sequence[int]) -> bool:
        return any(each.verdict == "refuted" or each.suspect for each in map(self._judgement, steps))

    def _rank(self, equation: Equation) -> tuple[bool, ...]:
        """Those that are cited come first, then those that share a side or have all their symbols in the step."""
        own, first = self._step.assertion.latex, [self._steps[k].assertion for k in equation.steps[:1]]
        is_inner = len(equation.steps) == 1 and equation.chain != self._step.chain and not first[0].opens
        has_side = any(squeezed(str(each.link.left)) in squeezed(own) for each in first)
        return not equation.is_cited, is_inner, not has_side, not subjects(equation.latex) <= subjects(own)

    def _is_likely(self, equation: Equation) -> bool:
        is_uncited, is_inner, has_other_side, has_other_symbols = self._rank(equation)
        if equation.chain == self._step.chain and not self.unproved(_line(equation)):
            return False
        is_recent = not is_inner and self._step.chain - equation.chain <= 2
        return is_recent or not (is_uncited and has_other_side and has_other_symbols)

    def unproved(self, premise: Premise) -> set[Reference]:
        """The results beneath it, its own included, that are not proved."""
        found = {k: self._judgement(k) for k in premise.steps}
        lines = (self._steps[k].assertion.link.sign.line for k, each in found.items() if each.verdict != "proved")
        own = {Reference(line, f"line {line}") for line in lines} if found else {premise.reference}
        return own.union(*(each.rests_on for each in found.values()))

    def repeated(self, latex: str) -> Equation | None:
        same = (each for each in (*self._wrong, *self._usable) if squeezed(each.latex) == squeezed(latex))
        return next((each for each in same if self.unproved(_line(each))), None)

    def lines(self, *, only_unproved: bool = False) -> list[Premise]:
        return [each for each in self._lines if not only_unproved or self.unproved(each)][: self._effort.premises]

    def likeliest(self, *, only_unproved: bool) -> list[Premise]:
        lines = [each for each in self._usable if each.chain != self._step.chain]
        lines = [each for each in lines if not only_unproved or self.unproved(_line(each))]
        return [_line(lines[k]) for k in select(self._step.assertion.latex, [each.latex for each in lines])]

    def redefinitions(self) -> Iterator[tuple[Hypothesis, Premise]]:
        """The definitions in force, each with a later equation for the same name that does not follow."""
        for k, other in enumerate(self._steps[: self._number]):
            old, link = other.redefines, other.assertion.link
            is_in_force = old in self._step.context.definitions
            if old and is_in_force and self._judgement(k).verdict not in ("proved", "assumed"):
                chain = other.assertion.chain
                last = chain[-1] if all(each.relation == "=" for each in chain) else link
                reference = Reference(link.sign.line, f"line {link.sign.line}")
                yield old, Premise(f"{link.left} = {last.right}", reference, (), chain=other.chain)

    def spare(self) -> Iterator[list[Premise]]:
        """All the unproved lines about the step's own symbols, a few at a time, however unlike it they look."""
        own = subjects(self._step.assertion.latex)
        lines = [_line(each) for each in self._usable if subjects(each.latex) <= own and each.chain != self._step.chain]
        lines, size = [each for each in lines if self.unproved(each)], self._effort.premises
        return (lines[k : k + size] for k in range(0, len(lines), size))

    def results(self, *, only_cited: bool = False) -> list[Premise]:
        usable = [each for each in self._step.context.results if self._applies(each)]
        others = [] if only_cited else [each for each in usable if not each.is_cited]
        chosen = [*(each for each in usable if each.is_cited), *others[: self._effort.results]]
        return [premise for each in chosen[: self._effort.premises] for premise in self._forms(each)]

    def _applies(self, result: Result) -> bool:
        """What is unread of its hypotheses cannot be owed, so it must have been said of this step too."""
        context = self._step.context
        said = {each.quote or each.reason for each in context.doubts if each.symbols or not each.is_lapsed}
        unread = (each for each in result.doubts if (each.quote or each.reason) not in said)
        is_harmless = all(each.symbols and each.symbols.isdisjoint(context.tied) for each in unread)
        return is_harmless and not self._is_wrong(result.steps)

    def _forms(self, result: Result) -> Iterator[Premise]:
        """Read with the step, it shares the kinds of its symbols. Read apart, it holds at other points."""
        context, path = self._step.context, self._step.assertion.link.span.path
        place = f"line {result.line}" + (f" of {PurePath(result.path).name}" if result.path != path else "")
        premise = Premise(result.conclusion, Reference(result.line, place), result.steps, result.is_cited)
        premise = replace(premise, chance=result.chance)
        known = {squeezed(each.text) for each in (*context.givens, *context.definitions)}
        owed = [each for each in (*result.givens, *result.definitions) if squeezed(each.text) not in known]
        owed = [each for each in owed if not each.text.endswith(r"\text{ function}")]  # applying it says as much
        # In an implication an index would be the same on both sides, where the hypothesis is about every one.
        is_plain = all(each.kind == "given" and not indices(each.text) | arguments(each.text) for each in owed)
        is_plain = is_plain and not any(r"\text" in each.text or r"\sim" in each.text for each in owed)
        is_elsewhere = (result.general & arguments(result.conclusion)) - subjects(self._step.assertion.latex)
        if is_plain and not is_elsewhere:
            text = pinned(result.conclusion, arguments(result.conclusion))
            conditions = r" \text{ and } ".join(each.text for each in owed)
            text = rf"{conditions} \implies {text}" if owed else text
            yield replace(premise, text=for_one(text, result.particular))
        if not is_plain or result.general - indices(result.conclusion):
            givens, definitions = (tuple(each.text for each in kind) for kind in (result.givens, result.definitions))
            yield replace(premise, lemma=Lemma(result.conclusion, givens, definitions, result.general))

    def conditions(self) -> list[Premise]:
        """The lines that have counterexamples of their own, and no unknown of their own to take up what they say."""
        found = [each for each in self._usable if len(each.steps) == 1 and self._judgement(each.steps[0]).is_condition]
        return [_line(each) for each in found if not _is_about_more(each, self._step, found)]

    def doubts(self, outcome: Outcome) -> Iterator[Doubt]:
        step, assertion = self._step, self._step.assertion
        for equation in step.context.equations:
            if equation.chain == step.chain or len(equation.steps) != 1:
                continue
            found, earlier = self._judgement(equation.steps[0]), self._steps[equation.steps[0]].assertion
            is_near = earlier.role == "reason" and self._number - equation.steps[0] <= len(assertion.chain) + 2
            line, about, formula = f"line {equation.line}", subjects(equation.latex), _line(equation).text
            if found.is_condition and assertion.system is not None and earlier.system == assertion.system:
                yield Doubt("the equations of a system need not follow from each other", Weight.DECISIVE)
            elif found.is_condition and _name_the_same(earlier, assertion):
                yield Doubt(f"like {line}, it may give a symbol a value", Weight.DECISIVE)
            elif equation in self._wrong:
                yield Doubt(f"it may carry on from {line}", Weight.FAIR if assertion.opens else Weight.NONE, about)
            elif found.verdict != "proved" and not is_near and _is_about_more(equation, step, ()):
                if found.is_condition and " = " not in equation.latex:
                    yield Doubt(f"{line} may constrain it", Weight.FAIR, about, formula=formula)
                elif earlier.defines is not None and head(earlier.defines) <= outcome.symbols:
                    yield Doubt(f"{line} may define one of its symbols", Weight.STRONG, head(earlier.defines))
            elif found.verdict != "proved" and not found.is_condition:
                is_reason = is_near or equation.is_cited
                weight = Weight.STRONG if is_reason else Weight.FAIR if earlier.opens else Weight.SLIGHT
                formula = formula if found.verdict == "open" else ""
                yield Doubt(f"{line}, which is {found.verdict}, may constrain it", weight, about, formula=formula)
        for result in step.context.results:
            # One that is proved holds in the counterexample too.
            if not result.steps or any(self._judgement(k).verdict != "proved" for k in result.steps):
                weight = Weight.STRONG if result.is_cited else Weight.FAIR
                if result.is_cited or subjects(result.conclusion) <= step.context.tied:
                    yield Doubt(f"it may rely on {result.title}", weight, subjects(result.conclusion))


def with_premises(task: Task, premises: Sequence[Premise]) -> Task:
    premises = [each for each in premises if each.lemma or each.text not in task.givens]
    texts = tuple(dict.fromkeys(each.text for each in premises if each.lemma is None))
    own = subjects(task.latex)
    # A hypothesis that bounds a symbol of the step by something else may be the missing link, as a premise may.
    linking = [each for each in task.remote if each in task.givens and not is_obscure(each) and _is_about(each, own)]
    owed = (x for each in premises if each.lemma and each.is_cited for x in each.lemma.givens if x in task.givens)
    kept = (*texts, *linking[-_MOST_LINKING:], *owed)
    far = remote(task.latex, task.givens, task.definitions, kept) if task.remote else ()
    return replace(
        task,
        givens=(*task.givens, *texts),
        remote=tuple(each for each in far if each not in kept),
        limits=(*task.limits, *((each.text, limit) for each in premises for limit in each.limits)),
        optional=tuple(dict.fromkeys(each.text for each in premises)),
        cited=tuple(each.text for each in premises if each.is_cited),
        lemmas=tuple(each.lemma for each in premises if each.lemma),
    )


def union_bound(chance: str, used: Sequence[Premise]) -> str | None:
    r"""What must hold for a step to have the probability that it claims, if it uses premises that may fail.

    >>> line = Premise("a < b", Reference(1, ""), (), chain=1, chance="with probability $1 - p$")
    >>> union_bound("with probability $1 - q$", [line, replace(line, chain=2)])
    '(1 - (1 - p)) + (1 - (1 - p)) \\le 1 - (1 - q)'
    """
    events, found = _probabilities(used), _PROBABILITY.search(chance)
    own = found[1] if found else events[0] if events and "the same" in chance else ""
    if not (own and events) or [*map(squeezed, events)] == [squeezed(own)]:
        return None
    return rf"{_failure(events)} \le 1 - ({own})"


def is_about_a_law(text: str) -> bool:
    """Beside it, a premise that holds only on an event would count as sure, and could be averaged."""
    return ("mean", "") in uses(text) or bool(re.search(r"\\sim(?![a-z])|sub-Gaussian|i\.?i\.?d", text))


def inherited_chance(used: Sequence[Premise]) -> str:
    """The words by which a step may fail that states no probability of its own."""
    events = _probabilities(used)
    if len(events) > 1:
        return f"with probability $1 - ({_failure(events)})$"
    return max((each.chance for each in used), default="")


def _probabilities(used: Sequence[Premise]) -> list[str]:
    return [*{x.chain or x.reference: found[1] for x in used if (found := _PROBABILITY.search(x.chance))}.values()]


def _failure(probabilities: Sequence[str]) -> str:
    return " + ".join(f"(1 - ({each}))" for each in probabilities)


def _name_the_same(first: Assertion, second: Assertion) -> bool:
    return bool(first.defines and second.defines and not second.display and first.defines.names == second.defines.names)


def _is_about(given: str, own: frozenset[str]) -> bool:
    return 2 * len(subjects(given) & own) >= len(subjects(given))


def _line(equation: Equation) -> Premise:
    """An earlier claim about f(x) is not taken to hold for every x, unless it says so."""
    text = pinned(equation.latex, arguments(equation.latex) - equation.general)
    if ranges := [each for each in equation.ranges if bound_by(each)[0].text not in equation.particular]:
        text += r" \text{ for all } " + ", ".join(ranges)
    text = for_one(text, equation.particular)
    reference = Reference(equation.line, f"line {equation.line}")
    line = Premise(text, reference, equation.steps, equation.is_cited, equation.chain, chance=equation.chance)
    return replace(line, limits=() if ranges or equation.particular else equation.limits)


def _is_about_more(equation: Equation, step: Step, others: Sequence[Equation]) -> bool:
    shared = step.context.tied.union(*(subjects(other.latex) for other in others if other != equation))
    return not subjects(equation.latex) <= shared
