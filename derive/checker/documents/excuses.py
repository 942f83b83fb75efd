"""What the formula itself offers to excuse a counterexample. What the prose offers is in `scope`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from ...reader import Reading
from ...reader.prose import Doubt, Weight
from ...terms import definitions as d
from ...terms.printing import text
from ...terms.sorts import INT, REAL, VECTOR, Measure, is_number
from ...terms.term import Num, Term, Var, subterms
from .asking import is_false
from .questions import Task

_DECIMALS = re.compile(r"\d\.(\d+)")
_EQUATES = ("eq", "vector_eq", "has_law", "independent", "mutually_independent")
_SIGN_MATTERS = ("sqrt", "abs", "log", "max", "min", "sign", "sup", "norm", "le", "lt", "ge", "gt")


def excuses(task: Task, reading: Reading, effort: float) -> Iterator[Doubt]:
    goal, givens = reading.claim.goal, reading.claim.hypotheses
    stated = [given.term for given in reading.claim.stated]
    if guessed := free_symbols(reading.guessed, goal):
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
            if not is_false(abs(left - right) <= margin, givens, 2 * effort):
                yield Doubt("it may be rounded", Weight.DECISIVE)


def taken_for_granted(task: Task, reading: Reading, effort: float) -> Iterator[Doubt]:
    goal, givens = reading.claim.goal, reading.claim.hypotheses
    usual = list(_usual(goal, [given.term for given in reading.claim.stated], task))
    may_matter = usual and any(part.op in _SIGN_MATTERS for part in subterms(goal))
    if may_matter and not is_false(goal, [*givens, *usual], max(2 * effort, 0.5)):
        yield Doubt(f"it may take for granted that {', '.join(map(text, usual))}", Weight.STRONG)


def free_symbols(symbols: Iterable[str], goal: Term) -> list[str]:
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
