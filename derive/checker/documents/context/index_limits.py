r"""What is said of x_1, …, x_n is said of each of these, and not of x_0 or of x_{n+1}.

The reader takes a given at the indices that a link uses, since authors are loose about the ends of a range. Where those
plainly differ from the limits that the author stated, the given is read again, within its limits.

>>> claim = read_link(r"\sum_{i=1}^n x_i x_{i+1} > 0", ["x_i > 0"]).readings[0].claim
>>> [within(*each) for each in exceeded(claim, [("x_i > 0", r"1 \le i \le n")], claim.givens)]
['x_i > 0 \\text{ for all } 1 \\le i \\le n']
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from derive.reader import Claim, ReadError, read_link
from derive.reader.elaborate.ranges import Affine, Interval, Order, extent, reads
from derive.reader.prose.qualifiers import bound_by
from derive.reader.prose.uses import symbols
from derive.terms.build import conjuncts
from derive.terms.sorts import is_number
from derive.terms.term import Term, subterms

Limit = tuple[str, str]  # a given, and the condition on its index


def within(given: str, condition: str) -> str:
    return rf"{given} \text{{ for all }} {condition}"


def exceeded(claim: Claim, limits: Iterable[Limit], facts: Sequence[Term]) -> Iterator[Limit]:
    """The givens that were read past their limits."""
    is_endless = any(part.op in ("series", "limit") for part in subterms(claim.goal))
    for given, condition in limits:
        pairs = ((used, _allowed(given, condition).get(place)) for place, used in _entries(_terms(claim, given)))
        if any(allowed and _is_past(used, allowed, Order(facts), is_endless=is_endless) for used, allowed in pairs):
            yield given, condition


def read_for_one(claim: Claim, limits: Iterable[Limit]) -> Iterator[Limit]:
    """The givens about every t that were read for one, because the link has a sum up to t."""
    for given, condition in limits:
        terms, bound = _terms(claim, given), {name.text for name in bound_by(condition)}
        if any(x.name in bound for term in terms for x in term.free):
            own = set(_entries(terms))
            summed = (entry for entry in _entries([claim.goal]) if entry[1].lows != entry[1].highs)
            if any(entry not in own and entry[0] in dict(own) for entry in summed):
                yield given, condition


def _terms(claim: Claim, given: str) -> list[Term]:
    return [each.term for each in claim.stated if each.origin == given]


def _entries(terms: Iterable[Term]) -> Iterator[tuple[str, Interval]]:
    """By name, since a sequence may be of another sort where its given is read alone."""
    for (sequence, argument), index, binders in (each for term in terms for each in reads(term, {})):
        # A later argument may be a coordinate.
        if not argument and (interval := extent(index, binders)) is not None:
            yield sequence.name, interval


@lru_cache(maxsize=1024)
def _allowed(given: str, condition: str) -> dict[str, Interval]:
    found: dict[str, Interval] = {}
    with suppress(ReadError):
        sizes = (rf"{x} \in \mathbb{{Z}}" for x in sorted(symbols(condition) & symbols(within(given, condition))))
        claim = read_link("0 = 0", [within(given, condition), *sizes]).readings[0].claim
        for place, interval in _entries(each.term for each in claim.stated):
            found[place] = Order(claim.givens).hull([found.get(place, interval), interval])
    return found


def _is_past(used: Interval, allowed: Interval, order: Order, *, is_endless: bool) -> bool:
    """A sum up to t is within a range up to T, unless something compares the two."""
    is_before = any(order.at_most(low + 1, first) for low in used.lows for first in allowed.lows)
    is_beyond = any(
        _are_compared(high, last, order.facts) and not order.at_most(high, last)
        for high in used.highs
        for last in allowed.highs
    )
    return is_before or is_beyond or (is_endless and bool(allowed.highs) and not used.highs)


def _are_compared(high: Affine, last: Affine, facts: Sequence[Term]) -> bool:
    own, other = ({x.name for x in end.free} for end in (high, last))
    plain = (part for fact in facts for part in conjuncts(fact) if all(is_number(x.sort) for x in part.free))
    return own == other or any(own & names and other & names for names in ({x.name for x in p.free} for p in plain))
