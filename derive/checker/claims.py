"""One claim on its own. It means: whenever the givens hold, every term is defined and the claim holds.

These functions run in a worker. Prover and refuter take turns, each time with more effort, since an
easy proof and an easy counterexample are both far cheaper than a search that fails.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..errors import DeriveError
from ..report import Answer, Premise
from ..terms.build import FALSE
from ..terms.domain import Obligation, obligations
from ..terms.printing import text
from ..terms.sorts import INT, is_number
from ..terms.term import Term, variable_for
from .appeals import appeal
from .formulas import formula
from .tasks import Proved, proof

if TYPE_CHECKING:
    from ..refuter import Witness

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


def read(claim: str, givens: Sequence[str]) -> Question:
    from ..reader import read_claim

    found = read_claim(claim, givens)
    premises = [
        Premise(formula(each.term), each.origin, each in found.stated) for each in (*found.stated, *found.added)
    ]
    cited = tuple((each.term, each.origin) for each in found.added if each.cited)
    wider = tuple((each.term, each.origin) for each in found.wider)
    return Question(found.goal, found.givens, tuple(premises), cited, found.trusted, wider=wider)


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
    start = time.perf_counter()
    found = _decide(question)
    if found.verdict in ("proved", "refuted"):
        found = replace(found, assumes=(*found.assumes, *question.trusted))
    shown = replace(found, claim=formula(question.goal), given=question.premises)
    return replace(shown, seconds=time.perf_counter() - start), question


def _decide(question: Question) -> Answer:
    from ..reader import too_large

    goal, givens = question.goal, question.givens
    attempt = Attempt(question)
    glances = [_GLANCE] if not question.by and all(is_number(x.sort) for x in goal.free) else []
    for count, (proving, refuting) in enumerate([*glances, *_ROUNDS], -len(glances)):
        # A theorem that is named comes first. Others wait until the quick round has failed.
        appeals = count == (0 if question.by else 1)
        if (appeals and attempt.advance(1.0, appeal, question.by)) or attempt.advance(proving):
            return _contradiction(question) or _proved(question, attempt.proofs)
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
    return _contradiction(question) or Answer("open", message=message)


def _witness(question: Question, may_be_undefined: bool, effort: float) -> Witness | None:
    from ..refuter import find_undefined, refute  # a claim that is proved at once does not wait for this

    givens = (*question.givens, *(term for term, _ in question.wider))
    undefined = find_undefined(question.goal, givens, effort=effort) if may_be_undefined else None
    return undefined or refute(question.goal, givens, effort=effort)


def _contradiction(question: Question) -> Answer | None:
    origins = {case: given for given in question.givens for case in (given, *_at_its_ends(given))}
    if not origins or (found := proof(FALSE, list(origins), None, 0.1)) is None:
        return None
    culprits = "; ".join(dict.fromkeys(text(given) for case, given in origins.items() if case in found.hyps))
    return Answer("open", message=f"the givens contradict each other, so anything would follow: {culprits}")


def _at_its_ends(given: Term) -> list[Term]:
    """Cases of a given such as `i != 0 for all 0 <= i <= n`, which has no sequence to show the prover where to look."""
    if given.op != "forall" or not all(is_number(x.sort) for x in given.free):
        return []
    from ..reader.ranges import interval_of

    body = given.args[0](i := variable_for(given.args[0]))
    if i.sort != INT or body.op != "implies":
        return []
    interval = interval_of(i, body.args[0])
    return [given.args[0](end.term) for end in (*interval.lows, *interval.highs)]


def _proved(question: Question, proofs: Sequence[Proved]) -> Answer:
    lemmas = sorted(frozenset().union(*(each.lemmas for each in proofs)))
    trusted = {title for term, title in question.cited if any(term in each.hyps for each in proofs)}
    cited = sorted(trusted.union(*(each.cited for each in proofs)))
    return Answer("proved", by=proofs[-1].reason, lemmas=tuple(lemmas), assumes=tuple(cited))


def _refuted(witness: Witness) -> Answer:
    example = witness.counterexample()
    if example.undefined is None:
        return Answer("refuted", counterexample=example)
    point = ", ".join(f"{item.name.text} = {item.value.text}" for item in example.values)
    message = f"{example.undefined.text} is undefined{f' at {point}' if point else ''}: {witness.reason}"
    return Answer("refuted", counterexample=example, message=message)
