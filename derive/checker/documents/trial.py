"""One link, in a worker: read it, prove it or find a counterexample, and weigh that counterexample.

Unlike a claim, a link is judged where its terms are defined. It is true if some reading is, and false if all are.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from ...reader import Link, NotationError, ReadError, Reading, read_link
from ...reader.prose import Doubt, Weight
from ...reader.prose.names import name_of, squeezed
from ...report import Counterexample, Formula
from ...terms import build as b
from ...terms import definitions as d
from ...terms.domain import Obligation, obligations
from ...terms.printing import text
from ...terms.sorts import INT, REAL, VECTOR, Measure, is_number
from ...terms.term import App, Num, Term, Var, spine, subterms
from ..formulas import formula, parts
from ..tasks import Proved, proof
from .slips import Slip, find_slip

if TYPE_CHECKING:
    from ...refuter import Witness

ROUNDS = ((0.1, 0.15), (1.0, 0.7))  # the effort of the prover and of the refuter
Shown = tuple[Formula, Formula | None, Formula | None, Formula | None]  # whole, left, sign, right
_DECIMALS = re.compile(r"\d\.(\d+)")
_EQUATES = ("eq", "vector_eq", "has_law", "independent", "mutually_independent")
_SIGN_MATTERS = ("sqrt", "abs", "log", "max", "min", "sign", "sup", "norm", "le", "lt", "ge", "gt")


@dataclass(frozen=True, slots=True)
class Task:
    latex: str
    givens: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # those to do without, if the link cannot be read with them
    rounds: tuple[tuple[float, float], ...] = ROUNDS
    weigh: bool = False  # look for what may excuse a counterexample
    edits: bool = True  # and for an edit that makes the link true


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Literal["true", "false", "open", "unread"]
    message: str | None = None
    shown: Shown | None = None
    by: str | None = None
    used: tuple[tuple[str, Formula | None], ...] = ()  # givens and definitions, by the text that stated them
    conditions: tuple[Formula, ...] = ()  # for its terms to be defined, and not proved
    cites: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()  # the signs that follow from `conditions`, as givens for the rest of its chain
    counterexample: Counterexample | None = None
    undefined: tuple[tuple[str, Counterexample], ...] = ()
    notices: tuple[tuple[str, str], ...] = ()  # code and message
    doubts: tuple[Doubt, ...] = ()
    symbols: frozenset[str] = frozenset()  # the free ones, sizes and indices left out
    slip: Slip = field(default_factory=Slip)


def examine(task: Task) -> Outcome:
    try:
        link, doubts = _read(task)
    except ReadError as error:
        notices = ((error.code, error.reason),) if isinstance(error, NotationError) else ()
        return Outcome("unread", error.reason, notices=notices)
    first = link.readings[0]
    outcome = _decide(task, link.readings)
    if outcome.status == "false" and first.doubts and (murky := _murky(task)):
        # A hypothesis that is only half modelled counts as unread, and so no longer spoils the counterexample.
        clear = tuple(given for given in task.givens if given not in murky)
        kept = tuple(each for each in task.definitions if each not in murky)
        again = examine(
            replace(task, givens=clear, definitions=kept, rounds=tuple((0.0, effort) for _, effort in task.rounds))
        )
        if again.status == "false":
            unread = (Doubt(f"{given} is unread", Weight.STRONG) for given in murky)
            return replace(again, doubts=(*again.doubts, *unread))
    return replace(
        outcome,
        shown=outcome.shown or _shown(first.claim.goal),
        notices=tuple((notice.code, notice.message) for notice in link.notices),
        doubts=(*doubts, *outcome.doubts),
    )


def _shown(goal: Term) -> Shown:
    left, sign, right = parts(goal)
    return formula(goal), left, sign, right


def _murky(task: Task) -> list[str]:
    """The givens and definitions that cast doubt on a link which has none of its own."""
    kinds = _kinds(task)

    def is_clear(givens: Sequence[str], definitions: Sequence[str]) -> bool:
        try:
            return not any(each.doubts for each in read_link(task.latex, [*kinds, *givens], definitions).readings)
        except ReadError:
            return False

    if not is_clear([], []):
        return []
    murky = [each for each in task.definitions if not is_clear([], [each])]
    kept = [each for each in task.definitions if each not in murky]
    return murky + [given for given in task.givens if given not in kinds and not is_clear([given], kept)]


def _kinds(task: Task) -> list[str]:
    return [given for given in task.givens if re.search(r"\\text\{ |\\mathbb\{R\}|\\sim", given)]


def _read(task: Task) -> tuple[Link, list[Doubt]]:
    """The link with as much of its context as can be read, and a doubt for the rest."""
    every = {*task.givens, *task.definitions}
    kinds = set(_kinds(task))
    failure = None
    for dropped in dict.fromkeys(map(frozenset, ((), task.optional, task.definitions, every - kinds, every))):
        try:
            link = _without(task, dropped)
            if link.skipped:
                dropped |= {source for source, _ in link.skipped}
                link = _without(task, dropped)
        except ReadError as error:
            if isinstance(error, NotationError) and not task.optional:
                raise
            failure = failure or error
            continue
        weight = Weight.STRONG if failure is None else Weight.DECISIVE
        return link, [Doubt(f"{source} is unread", weight) for source in sorted(dropped) if _is_needed(source, task)]
    assert failure is not None
    raise ReadError(failure.reason, failure.span)


def _is_needed(source: str, task: Task) -> bool:
    """A definition constrains nothing unless its name is used."""
    if source not in task.definitions:
        return True
    name = name_of(source.split(" = ")[0])
    others = squeezed(" ".join(each for each in (task.latex, *task.givens, *task.definitions) if each != source))
    return name is None or all(part in others for part in re.split(r"(?=[_^])", name.key))


def _without(task: Task, dropped: frozenset[str]) -> Link:
    givens, definitions = ([each for each in kind if each not in dropped] for kind in (task.givens, task.definitions))
    return read_link(task.latex, givens, definitions)


def _decide(task: Task, readings: Sequence[Reading]) -> Outcome:
    from ...refuter import refute

    refuted: dict[int, tuple[Witness, float]] = {}
    for proving, refuting in task.rounds:
        for k, reading in enumerate(readings):
            if k in refuted:
                continue
            goal, givens = reading.claim.goal, reading.claim.givens
            owed = [each for each in obligations(goal) if each.condition not in givens]
            if proving and (found := proof(goal, [*givens, *(each.condition for each in owed)], None, proving)):
                return _proved(reading, found, owed)
            if refuting and (witness := refute(goal, givens, effort=refuting)):
                refuted[k] = witness, refuting
        if len(refuted) == len(readings):
            return _refuted(task, readings, *refuted[0])
    message = "neither a proof nor a counterexample was found"
    if refuted:
        message = f"it is false if {'; '.join(readings[min(refuted)].choices)}, but it has another reading"
    owed = [each for each in obligations(readings[0].claim.goal) if each.condition not in readings[0].claim.givens]
    return Outcome("open", message, undefined=_undefined(readings[0], owed))


def _proved(reading: Reading, found: Proved, owed: list[Obligation]) -> Outcome:
    from ...refuter import find_model

    claim, used, unproved = reading.claim, set(found.hyps), []
    for k, each in enumerate(owed):
        if settled := proof(each.condition, [*claim.givens, *(other.condition for other in owed[:k])], None, 0.15):
            used |= settled.hyps
        else:
            unproved.append(each)
    if doubtful := [each for each in unproved if not each.condition.free]:
        return Outcome("open", f"{text(doubtful[0].culprit)} may be undefined: {doubtful[0].reason}")
    stated = [given for given in claim.stated if given.term in used]
    needed = [given for given in (*claim.givens, *(each.condition for each in unproved)) if given in used]
    needed += [each.condition for each in unproved if each.condition not in needed]
    if (stated or unproved) and find_model(needed, effort=0.05) is None and proof(b.FALSE, needed, None, 0.1):
        return Outcome("open", f"its hypotheses contradict each other: {'; '.join(map(text, needed))}")
    return Outcome(
        "true",
        "; ".join(reading.choices) or None,
        _shown(claim.goal),
        found.reason,
        (*((given.origin, formula(given.term)) for given in stated), *((each, None) for each in reading.definitions)),
        tuple(formula(each.condition if each.core is None else each.core) for each in unproved),
        tuple(sorted(found.cited)),
        tuple(dict.fromkeys(sign for each in unproved for sign in _signs(each.condition))),
        undefined=_undefined(reading, unproved),
    )


def _signs(condition: Term) -> Iterator[str]:
    """The signs of the letters, where a condition settles them: a ball that is not empty has a radius >= 0."""
    letters = sorted((x for x in condition.free if x.sort == REAL), key=lambda x: x.name)
    for x in letters if len(letters) == 1 else ():
        if proof(x > 0, [condition], None, 0.05):
            yield f"{x.name} > 0"
        elif proof(x >= 0, [condition], None, 0.05):
            yield rf"{x.name} \ge 0"


def _undefined(reading: Reading, owed: Sequence[Obligation]) -> tuple[tuple[str, Counterexample], ...]:
    from ...refuter import find_undefined

    witness = find_undefined(reading.claim.goal, reading.claim.givens, effort=0.1) if owed else None
    if witness is not None:
        return ((str(witness.reason), witness.counterexample()),)
    # The refuter has no model of an unknown function on the line, but one of which nothing is said may well be 0.
    said = frozenset[Var]().union(*(given.term.free for given in reading.claim.stated))
    for each in owed:
        divisor = each.culprit.args[1] if each.culprit.op == "div" else None
        if isinstance(divisor, App) and spine(divisor)[0] not in said:
            return ((each.reason, Counterexample((), undefined=formula(each.culprit))),)
    return ()


def _refuted(task: Task, readings: Sequence[Reading], witness: Witness, effort: float) -> Outcome:
    reading = readings[0]
    claim = reading.claim
    used = (*((given.origin, formula(given.term)) for given in claim.stated), *((d, None) for d in reading.definitions))
    symbols = frozenset(_free(reading.symbols, claim.goal))
    doubts = [Doubt(reason, Weight.DECISIVE) for each in readings for reason in each.doubts]
    outcome = Outcome("false", None, used=used, counterexample=witness.counterexample(), symbols=symbols)
    if doubts or not task.weigh:
        return replace(outcome, doubts=tuple(doubts))
    doubts += _doubts(task, reading, effort)
    slip = find_slip(claim.goal, claim.givens, witness.numbers, effort) if task.edits else Slip()
    if slip.weight < Weight.FAIR and _is_expansion(claim.goal):
        slip = replace(slip, weight=Weight.FAIR if len(claim.goal.free) > 1 else Weight.SLIGHT)
    return replace(outcome, doubts=tuple(doubts), slip=slip)


def _is_expansion(goal: Term) -> bool:
    """An equation in plain numbers with the same letters on both sides has the look of an identity."""
    return goal.op == "eq" and goal.args[0].free == goal.args[1].free and all(is_number(x.sort) for x in goal.free)


def _doubts(task: Task, reading: Reading, effort: float) -> Iterator[Doubt]:
    from ...refuter import refute

    goal, givens = reading.claim.goal, reading.claim.givens
    stated = [given.term for given in reading.claim.stated]
    if guessed := _free(reading.guessed, goal):
        yield Doubt(f"nothing says what {', '.join(guessed)} may be", Weight.FAIR)
    if Var("i", REAL) in goal.free:
        yield Doubt("i may be the imaginary unit", Weight.DECISIVE)
    if goal.op in ("eq", "vector_eq", "le", "lt", "ge", "gt"):
        left, right = goal.args[-2:]
        # A bound can explain an inequality, but only an equation or a law can explain an equation.
        ties = [
            given for given in stated if "eq" not in goal.op or any(part.op in _EQUATES for part in subterms(given))
        ]
        tied = {x for given in ties for x in given.free}
        if lone := sorted(text(x) for x in (_unknowns(left) ^ _unknowns(right)) - tied):
            yield Doubt(f"{', '.join(lone)} is on one side only, so it may stand for something", Weight.FAIR)
        if goal.op == "eq" and is_number(left.sort) and (places := _DECIMALS.findall(task.latex)):
            margin = Num(Fraction(1, 10 ** min(map(len, places[-1:])))) + abs(right) / 50
            if not refute(abs(left - right) <= margin, givens, effort=2 * effort):
                yield Doubt("it may be rounded", Weight.DECISIVE)
    usual = list(_usual(goal, stated, task))
    may_matter = usual and any(part.op in _SIGN_MATTERS for part in subterms(goal))
    if may_matter and not refute(goal, [*givens, *usual], effort=max(2 * effort, 0.5)):
        yield Doubt(f"it may take for granted that {', '.join(map(text, usual))}", Weight.STRONG)


def _free(symbols: Iterable[str], goal: Term) -> list[str]:
    """The symbols, less those that turn out to be bound, or to be sizes."""
    names = [x.name for x in goal.free if x.sort != INT]
    return sorted(each for each in symbols if "{" in each or any(name.startswith(each) for name in names))


def _unknowns(term: Term) -> frozenset[Var]:
    return frozenset(x for x in term.free if x.sort != INT and not isinstance(x.sort, Measure))


def _usual(goal: Term, stated: list[Term], task: Task) -> Iterator[Term]:
    """What authors leave unsaid: that a constant is positive, and that a size is not tiny."""
    declared = " ".join(given for given in task.givens if re.search(r"\\text|\\in\b", given))
    limits = [part.args[:2] for part in subterms(goal) if part.op in ("sum", "prod", "maxof", "minof")]
    ranges = [(low, high) for low, high in limits if not (low.loose or high.loose)][:1]
    for x in (part for part in subterms(goal) if isinstance(part, Var)):
        if any(_unknowns(given) <= {x} and x in given.free for given in stated):
            continue
        if x.sort == INT:
            yield x >= 3
        elif re.search(rf"(?<![\\\w]){re.escape(x.name)}(?![A-Za-z])", declared):
            continue
        elif x.sort == REAL:
            yield x > 0
        elif x.sort == VECTOR:
            yield from (d.in_range(low, high, lambda i, x=x: x(i) > 0) for low, high in ranges)  # type: ignore[misc]
