"""One claim on its own. It means: whenever the givens hold, every term is defined and the claim holds.

These functions run in a worker. Prover and refuter take turns, each time with more effort, since an
easy proof and an easy counterexample are both far cheaper than a search that fails.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from derive.errors import DeriveError
from derive.formulas import additions, formula
from derive.report import Answer, Premise
from derive.terms.domain import Obligation, obligations
from derive.terms.printing import text
from derive.terms.sorts import is_number
from derive.terms.term import Term, Var

from ..decide.consistency import Consistency, Hypotheses
from ..decide.library_search import appeal
from ..decide.tasks import Proved, proof

if TYPE_CHECKING:
    from derive.refuter import Witness

# The effort of the prover and of the refuter in each round.
_ROUNDS = ((0.1, 0.15), (0.6, 1.0), (2.0, 3.0))
# Before them, for a claim about numbers alone: arithmetic, then a few plain values. That settles most.
_GLANCE = (0.03, 0.02)
Search = Callable[[Term, Sequence[Term], str | None, float], Proved | None]


@dataclass(frozen=True, slots=True)
class Question:
    goal: Term
    givens: tuple[Term, ...]
    premises: tuple[Premise, ...] = ()  # the givens, as a report shows them
    cited: tuple[tuple[Term, str], ...] = ()  # the givens that are unproved theorems, and what they are
    trusted: tuple[str, ...] = ()  # the theorems by which it was rewritten as it was read
    by: str | None = None  # a bundled theorem to try first
    wider: tuple[tuple[Term, str], ...] = ()  # what a given may also mean, which a counterexample must meet, and why
    added: tuple[tuple[Term, str], ...] = ()  # the other givens that the author did not write, and why
    inverses: frozenset[Var] = frozenset()
    guessed: tuple[str, ...] = ()

    def hypotheses(self, *, is_proved: bool) -> Hypotheses:
        cited = tuple(term for term, _ in self.cited)
        required = tuple(given for given in self.givens if given not in cited)
        return Hypotheses(required, cited, self.goal if is_proved else None, self.inverses)


def read(claim: str, givens: Sequence[str]) -> Question:
    from derive.reader import read_claim

    found = read_claim(claim, givens)
    premises = [
        Premise(formula(each.term), each.origin, each in found.stated) for each in (*found.stated, *found.added)
    ]
    cited = tuple((each.term, each.origin) for each in found.added if each.cited)
    wider = tuple((each.term, each.origin) for each in found.wider)
    question = Question(found.goal, found.givens, tuple(premises), cited, found.trusted)
    return replace(question, wider=wider, added=found.unwritten, inverses=found.inverses, guessed=found.guessed)


class Attempt:
    """A proof in the making: first of what the claim's terms owe, then of the claim."""

    def __init__(self, question: Question) -> None:
        self.goal, self.givens = question.goal, list(question.givens)
        self.owing: list[Obligation] = obligations(question.goal)
        self.proofs: list[Proved] = []

    def advance(self, effort: float, search: Search | None = None, by: str | None = None) -> bool:
        """Whether the claim is now proved. Its own proof is the last of `proofs`."""
        while self.owing:
            if (found := proof(self.owing[0].condition, self.givens, None, effort)) is None:
                return False
            self.proofs.append(found)
            self.givens.append(self.owing.pop(0).condition)
        found = (search or proof)(self.goal, self.givens, by, effort)
        self.proofs += [found] if found else []
        return found is not None


def answer_text(claim: str, givens: Sequence[str], by: str | None = None) -> tuple[Answer, Question | None]:
    try:
        question = read(claim, givens)
    except DeriveError as error:
        return Answer("unread", message=str(error)), None
    return answer(replace(question, by=by))


def answer(question: Question) -> tuple[Answer, Question | None]:
    """The verdict before the givens have been examined: see `with_consistency`."""
    start = time.perf_counter()
    found = _decide(question)
    if found.verdict in ("proved", "refuted"):
        found = replace(found, guessed=question.guessed, assumes=(*found.assumes, *question.trusted))
    shown = replace(found, claim=formula(question.goal), given=question.premises)
    return replace(shown, seconds=time.perf_counter() - start), question


def with_consistency(found: Answer, consistency: Consistency) -> Answer:
    if consistency.blamed:
        reason = consistency.reason("the givens")
        return Answer("open", found.claim, found.given, message=reason, seconds=found.seconds)
    return replace(found, witnessed=found.verdict == "proved" and consistency.witnessed)


def _decide(question: Question) -> Answer:
    from derive.reader import too_large

    goal, givens = question.goal, question.givens
    attempt = Attempt(question)
    glances = [_GLANCE] if not question.by and all(is_number(x.sort) for x in goal.free) else []
    for count, (proving, refuting) in enumerate([*glances, *_ROUNDS], -len(glances)):
        # A theorem that is named comes first. Others wait until the quick round has failed.
        appeals = count == (0 if question.by else 1)
        if (appeals and attempt.advance(1.0, appeal, question.by)) or attempt.advance(proving):
            return _proved(question, attempt.proofs)
        if witness := _witness(question, bool(attempt.owing), refuting):
            return _refuted(witness)
        if count == 0 and (limit := too_large(goal, *givens)):  # only the first, quick round is worth trying
            return Answer("unread", message=limit)
    if attempt.owing:
        owed = attempt.owing[0]
        message = f"{text(owed.culprit)} may be undefined: it needs {text(owed.condition)}"
    else:
        message = "neither a proof nor a counterexample was found"
    message = "; ".join([message, *(doubt for _, doubt in question.wider)])
    return Answer("open", message=message)


def _witness(question: Question, may_be_undefined: bool, effort: float) -> Witness | None:
    from derive.refuter import find_undefined, refute  # a claim that is proved at once does not wait for this

    givens = (*question.givens, *(term for term, _ in question.wider))
    undefined = find_undefined(question.goal, givens, effort=effort) if may_be_undefined else None
    return undefined or refute(question.goal, givens, effort=effort)


def _proved(question: Question, proofs: Sequence[Proved]) -> Answer:
    lemmas = sorted(frozenset().union(*(each.lemmas for each in proofs)))
    used = frozenset[Term]().union(*(each.hyps for each in proofs))
    cited = sorted({title for term, title in question.cited if term in used}.union(*(each.cited for each in proofs)))
    # A rewriting by the reader may rest on any of them.
    added = additions(each for each in question.added if each[0] in used or question.trusted)
    return Answer("proved", by=proofs[-1].reason, lemmas=tuple(lemmas), assumes=tuple(cited), added=added)


def _refuted(witness: Witness) -> Answer:
    example = witness.counterexample()
    if example.undefined is None:
        return Answer("refuted", counterexample=example)
    point = ", ".join(f"{item.name.text} = {item.value.text}" for item in example.values)
    message = f"{example.undefined.text} is undefined{f' at {point}' if point else ''}: {witness.reason}"
    return Answer("refuted", counterexample=example, message=message)
