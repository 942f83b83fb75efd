"""A set of values of some letters, given by facts about them: what analysis knows at a point of its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee

from derive.kernel import (
    Fact,
    arithmetic,
    assume,
    calculate,
    discharge,
    gave_up,
    instantiate,
    modus_ponens,
    normal,
    polynomial,
    restate,
)
from derive.prover.engine.context import Context, negation
from derive.prover.engine.equality import follows
from derive.prover.engine.library import Argument, conditions_of, instance
from derive.prover.tactics.arithmetic import connected
from derive.prover.tactics.forward import bounds_on, plain_facts
from derive.terms.build import FALSE, TRUE, conjuncts, eq, mul
from derive.terms.sorts import REAL
from derive.terms.term import Term, Var

from .sampling import Point, sample
from .scalars import TRANSCENDENTAL, calls, is_scalar, letters

_POINTS = 24
_WORK = 400  # questions to z3, for one goal
_SHARE = 7  # they are smaller than the search's: so many count as one


class _SpentError(Exception):
    """Analysis has used up its work on this goal."""


class Work:
    def __init__(self, name: str, left: int) -> None:
        self.name, self.left = name, left

    def spend(self, work: int = 1) -> None:
        self.left -= work
        if self.left < 0:
            raise _SpentError


def linear(goal: Term, *facts: Fact | None) -> Fact | None:
    """The goal by linear reasoning, if every fact is there."""
    return arithmetic(goal, list(filter(None, facts)), effort=0) if all(facts) else None


class Region:
    def __init__(self, facts: Iterable[Fact], work: Work, level: int = 0, points: Iterable[Point] = ()) -> None:
        self.facts = tuple({normal(fact.prop): fact for fact in facts if normal(fact.prop) != TRUE}.values())
        self.work, self.level = work, level
        self.rewrites: dict[Term, Fact | None] = {}
        self.failed: set[object] = set()
        self._answers: dict[Term, Fact | None] = {normal(fact.prop): fact for fact in self.facts}
        conditions = [fact.prop for fact in self.facts]
        kept = (point for point in points if all(map(point.truth, conditions)))
        (self._points,) = tee(islice(chain(kept, sample(conditions)), _POINTS), 1)
        (self._extremes,) = tee(sample(conditions, extreme=True), 1)

    def bounded_by(self, facts: Iterable[Fact]) -> Region:
        """Another region. It keeps what was proved here, which carries its own hypotheses."""
        region = Region(facts, self.work, self.level + 1, self.points)
        region.rewrites = {atom: fact for atom, fact in self.rewrites.items() if fact}
        region._answers |= {key: fact for key, fact in self._answers.items() if fact}
        return region

    def knowing(self, *facts: Fact) -> Region:
        return self.bounded_by([*self.facts, *facts])

    def remember(self, fact: Fact) -> None:
        """Keep a fact as the answer to its own question, out of the way of the others."""
        self._answers[normal(fact.prop)] = fact

    def supposing(self, premise: Term) -> Region:
        whole = assume(premise)
        return self.knowing(*(follows(part, whole) for part in conjuncts(premise)))

    def fresh(self) -> Var:
        return Var(f"t_{{{self.work.name},{self.level}}}", REAL)

    @property
    def points(self) -> Iterator[Point]:
        self._points, copy = tee(self._points)
        return copy

    def refutes(self, prop: Term) -> bool:
        self._extremes, extremes = tee(self._extremes)
        return any(point.truth(prop, sure=True) is False for point in chain(self.points, extremes))

    def signs(self, term: Term) -> set[int | None]:
        """Its signs at the sample points."""
        return {point.sign(term) for point in self.points}

    def ask(self, goal: Term, hints: Sequence[Fact] = (), effort: int = 1) -> Fact | None:
        """Put the question to z3: first without the facts that would bring in further functions."""
        key = normal(goal)
        if not self._answers.get(key) and (key not in self._answers or hints or effort > 1):
            self._answers[key] = self._answer(goal, hints, effort)
        return (fact := self._answers[key]) and restate(fact, goal)

    def _answer(self, goal: Term, hints: Sequence[Fact], effort: int) -> Fact | None:
        if normal(goal) == TRUE:
            return arithmetic(goal)
        if not letters(goal) and (fact := calculate(goal)):
            return fact
        if found := self._by_factors(goal):
            return found
        every = connected(self.facts, goal, far=True) if normal(goal) != FALSE else list(self.facts)
        present = set(calls(goal, "sqrt", *TRANSCENDENTAL))
        simple = [fact for fact in every if present.issuperset(calls(fact.prop, "sqrt", *TRANSCENDENTAL))]
        for chosen in [simple, every] if len(simple) < len(every) else [every]:
            props = [normal(prop) for prop in (goal, *(fact.prop for fact in chosen))]
            facts = [*chosen, *hints, *plain_facts(props), *constants(props)]
            self.work.spend()
            if found := arithmetic(goal, facts):
                return found
            if gave_up(goal, facts):
                self.work.spend(8 * effort)
                if found := arithmetic(goal, facts, effort):
                    return found
        return None

    def _by_factors(self, goal: Term) -> Fact | None:
        """A monomial of positive factors is positive: z3 is slow to see it among many functions."""
        key = normal(goal)
        inner = key.args[0] if key.op == "not" else key
        if inner.op not in ("le", "eq") or len(value := polynomial(inner.args[0])) != 1:
            return None
        ((_, factors),) = value
        if len(factors) == 1:
            return linear(goal, instance("exp_range", *factors[0].args)) if factors[0].op == "exp" else None
        first, rest = factors[0], mul(*factors[1:])
        return linear(
            goal, known := self.holds(first > 0), known and self.holds(rest > 0), instance("product_sign", first, rest)
        )

    def holds(self, goal: Term) -> Fact | None:
        return self.ask(goal) if self._answers.get(normal(goal)) or not self.refutes(goal) else None

    def sign(self, term: Term, *, strict: bool = True) -> tuple[int, Fact] | None:
        """1 or -1, and that the term times it is positive, or else not negative."""
        for sign in (1, -1):
            if fact := self.holds(sign * term > 0 if strict else sign * term >= 0):
                return sign, fact
        return None

    def apply(self, name: str, *arguments: Argument) -> Fact | None:
        """The conclusion of an axiom or lemma, if its conditions hold here."""
        fact = instance(name, *arguments)
        for _ in range(conditions_of(name)):
            if not (premise := self.holds(fact.prop.args[0])):
                return None
            fact = modus_ponens(fact, premise)
        return fact

    def case(self, premise: Term, prove: Callable[[Region], Fact | None]) -> Fact | None:
        """That the premise fails, or implies what `prove` finds under it."""
        if excluded := self.holds(negation(premise)):
            return excluded
        found = prove(self.supposing(premise))
        return found and discharge(premise, found)

    def cases(self, goal: Term, premises: Sequence[Term], prove: Callable[[Region], Fact | None]) -> Fact | None:
        """The premises must cover the region."""
        found = []
        for premise in premises:
            if not (fact := self.case(premise, prove)):
                return None
            found.append(fact)
        return linear(goal, *found)

    def naming(self, value: Term, prove: Callable[[Region, Var], Fact | None]) -> Fact | None:
        """Prove something with a new variable that equals the value."""
        z = self.fresh()
        found = prove(self.supposing(eq(z, value)), z)
        return found and modus_ponens(instantiate(discharge(eq(z, value), found), {z: value}), follows(TRUE))


def constants(props: Iterable[Term]) -> list[Fact]:
    """Bounds on the likes of π and log 2."""
    found = dict.fromkeys(call for prop in props for call in calls(prop, "pi", *TRANSCENDENTAL) if not letters(call))
    return list(filter(None, map(bounds_on, found)))


def _is_useful(prop: Term) -> bool:
    """Cases about functions are mostly conditions of definedness, which would only weigh on z3."""
    return is_scalar(prop) and not (calls(prop, "and") and calls(prop))


def _bearing_on(facts: Sequence[Fact], reached: set[Term]) -> list[Fact]:
    """A variable alone does not bring in a fact about further sums or means."""
    chosen: set[Fact] = set()
    for _ in range(3):
        for fact in facts:
            mentioned = letters(fact.prop)
            compound = [letter for letter in mentioned if letter.args]
            if not reached.isdisjoint(mentioned if fact.prop.op == "eq" else compound or mentioned):
                chosen.add(fact)
                reached.update(mentioned)
    return [fact for fact in facts if fact in chosen]


def within(context: Context, about: Sequence[Term], prove: Callable[[Region], Fact | None]) -> Fact | None:
    """Run a method of analysis on what the context says about some numbers."""
    useful = [fact for fact in context.facts if _is_useful(fact.prop)]
    facts = _bearing_on(useful, set(about))
    floors = [x for x in dict.fromkeys([*about, *(x for f in facts for x in letters(f.prop))]) if x.op == "floor"]
    facts += [follows(bound) for x in floors for bound in (x <= x.args[0], x.args[0] < x + 1)]
    facts += [f for f in _bearing_on(useful, {x for f in facts for x in letters(f.prop)}) if floors and f not in facts]
    allowed = min(_WORK, _SHARE * (context.search.work - context.search.reserve))
    work, found = Work(str(len(context.variables)), allowed), None
    with suppress(_SpentError):
        found = prove(Region(facts, work))
    if not found:  # so that a search cannot fail here again and again
        context.search.spend((allowed - work.left) // _SHARE)
    return found
