"""Closing givens over their free indices.

A given holds "for every index in range". Too wide a range makes givens contradictory, and too narrow a one lets a
true claim be refuted, so the range follows what is used:

- A recurrence such as `a_{t+1} <= a_t - b_t` links all the entries that the claim and the other givens read.
  Its range is fixed once, or two sequences could push each other on for ever. What it reads then counts as used.
- A recurrence carries facts from one entry to the next, so it starts with the sequence, however late the entry that
  is read. It has no end if nothing sets a horizon and its next step could fail, as `a_t > 0` can make it.
- Any other given holds at every used entry of its sequences, and passes those entries on, until nothing changes.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from derive.terms import build as b
from derive.terms.term import App, Num, Term, Var, spine

from ..elaborate.ranges import Affine, Binders, Interval, Order, Place, extent, interval_of, reads
from ..spans import Span

_ROUNDS = 20


@dataclass(slots=True)
class Open:
    """A given with indices that have yet to get their ranges."""

    term: Term
    indices: tuple[Var, ...]
    guard: Term
    span: Span
    ranges: dict[Var, Interval] = field(default_factory=dict)

    def offsets(self, index: Var) -> dict[Place, list[int]]:
        """The constants c for which each sequence is read at index + c."""
        found: dict[Place, list[int]] = {}
        for place, at, _ in reads(self.term, {}):
            if at.multiples == ((index, 1),):
                found.setdefault(place, []).append(at.constant)
        return found

    @property
    def is_recurrence(self) -> bool:
        return any(len({c for cs in self.offsets(i).values() for c in cs}) > 1 for i in self.indices)

    @property
    def advanced(self) -> list[Place]:
        """The sequences that are read furthest ahead, once for each conjunct."""
        found = []
        for index in self.indices:
            ahead = max((c for cs in self.offsets(index).values() for c in cs), default=0)
            for part in b.conjuncts(self.term):
                offsets = replace(self, term=part).offsets(index)
                found += [place for place, cs in offsets.items() if ahead in cs or not self.is_recurrence]
        return found

    @property
    def links_sequences(self) -> bool:
        return any(len(self.offsets(i)) > 1 for i in self.indices)


class Usage:
    """The interval on which each sequence is used."""

    def __init__(self, order: Order, coordinates: Mapping[Place, Interval]) -> None:
        self.order, self.coordinates = order, coordinates
        self.intervals: dict[Place, Interval] = {}
        self.endless: set[Place] = set()

    def note(self, term: Term, binders: Binders) -> None:
        for place, index, above in reads(term, binders):
            if (interval := extent(index, above)) is not None:
                self.intervals[place] = self.order.hull([self.intervals.get(place, interval), interval])

    def range_for(self, given: Open, index: Var) -> Interval | None:
        stated = interval_of(index, given.guard)
        if (
            stated.lows
            and stated.highs
            and not any(end.free & set(given.indices) for end in stated.lows + stated.highs)
        ):
            return stated
        wanted = [
            used.moved(-min(offsets), -max(offsets))
            for place, offsets in given.offsets(index).items()
            if (used := self.coordinates.get(place) or self.intervals.get(place))
        ]
        # An empty interval still says where the range starts or ends, as a lone a_1 does.
        if all(map(self.order.is_empty, wanted)):
            return None
        whole = self.order.hull(wanted)
        if not given.is_recurrence:
            return whole
        return Interval(self.start(given, index, whole), () if self.endless & set(given.advanced) else whole.highs)

    def start(self, given: Open, index: Var, wanted: Interval) -> tuple[Affine, ...]:
        """Where a recurrence starts: at the first entry if that is read, and else at the index 1."""
        used = [self.coordinates.get(place) or self.intervals.get(place) for place in given.offsets(index)]
        if any(not low.multiples and low.constant <= 1 for each in used if each for low in each.lows):
            return wanted.lows
        return self.order.hull([wanted, Interval((Affine(1),))]).lows

    def settle(self, givens: Sequence[Open]) -> bool:
        """Give ranges to those of the givens that can have one, all from the same usage. Say whether any changed."""
        found = [(given, {i: self.range_for(given, i) for i in given.indices}) for given in givens]
        changed = False
        for given, ranges in found:
            known = {i: interval for i, interval in ranges.items() if interval is not None}
            if len(known) == len(ranges) and known != given.ranges:
                given.ranges, changed = known, True
                self.note(given.term, known)
        return changed


def find_ranges(givens: Sequence[Open], goal: Term, closed: Sequence[Term], usage: Usage) -> None:
    """Fill in the ranges of the givens. `closed` holds the givens that need none."""
    for term in [goal, *closed]:
        usage.note(term, {})
    for given in givens:
        usage.note(given.term, dict.fromkeys(given.indices))
        for index in given.indices:
            if not given.offsets(index) and not interval_of(index, given.guard).highs:
                given.span.refuse(r"it is unclear which indices this holds for; add \text{ for } 1 \le i \le n")
    usage.endless = _endless(givens, goal, closed) - usage.coordinates.keys()
    recurrences = [given for given in givens if given.is_recurrence and given.links_sequences]
    others = [given for given in givens if not (given.is_recurrence and given.links_sequences)]
    for _ in range(_ROUNDS):
        if usage.settle([given for given in recurrences if not given.ranges]) or usage.settle(others):
            continue
        unused = next((given for given in [*recurrences, *others] if not given.ranges), None)
        if unused is None:
            break
        # Nothing limits this given, so it holds from its first index on.
        unused.ranges = {i: usage.range_for(unused, i) or _from_start(unused, i, usage) for i in unused.indices}
        usage.note(unused.term, unused.ranges)
    else:
        givens[0].span.refuse(r"it is unclear which indices the givens hold for; add \text{ for } 1 \le i \le n")
    for given in others:
        _spare_known_ends(given, closed)


def _endless(givens: Sequence[Open], goal: Term, closed: Sequence[Term]) -> set[Place]:
    """The sequences that a finite stretch says too little about, since it may have no next entry."""
    horizons = {
        place
        for term in [goal, *closed]
        for place, at, binders in reads(term, {})
        if at.free & binders.keys() or (at.multiples and term is not goal)
    }
    advanced = [place for given in givens for place in given.advanced]
    return {
        place
        for given in givens
        if given.is_recurrence and not any(horizons & given.offsets(i).keys() for i in given.indices)
        for place in given.advanced
        if advanced.count(place) > 1
    }


def _from_start(given: Open, index: Var, usage: Usage) -> Interval:
    starts = [
        used.moved(-min(cs), 0) for place, cs in given.offsets(index).items() if (used := usage.intervals.get(place))
    ]
    if not starts:
        return Interval((Affine(1),))
    wanted = usage.order.hull(starts)
    return Interval(usage.start(given, index, wanted) if given.is_recurrence else wanted.lows)


def _spare_known_ends(given: Open, closed: Iterable[Term]) -> None:
    """Beside `a_0 = 0`, `a_t > 0` is about the other entries."""
    sequences = given.term.free - set(given.indices)
    if len(sequences) != 1 or len(given.indices) != 1 or given.is_recurrence:
        return
    (index,) = given.indices
    for equation in (part for term in closed for part in b.conjuncts(term) if part.op == "eq"):
        entry, value = equation.args
        head, at = spine(entry)
        if isinstance(entry, App) and isinstance(value, Num) and head in sequences and len(at) == 1:
            interval, offsets = given.ranges[index], [c for cs in given.offsets(index).values() for c in cs]
            known = (Affine.of(at[0]) + -min(offsets, default=0),)
            if interval.lows != interval.highs:
                given.ranges[index] = interval.moved(interval.lows == known, -(interval.highs == known))
