r"""What `\iff` and `\Leftarrow` claim from right to left. From left to right, each statement is a step of its own."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ..source.pieces import Chain, Link, Problem
from .names import symbols
from .statements import Assertion, Doubt, Hypothesis, Weight

IMPLIES, IMPLIED_BY, IFF = r"\Rightarrow", r"\Leftarrow", r"\Leftrightarrow"
_JOINS = {"": r"\land", ",": r"\land", ";": r"\land", "and": r"\land", "or": r"\lor"}


def arrow_of(chain: Chain) -> str | None:
    return next((arrow for arrow in (IMPLIES, IMPLIED_BY, IFF) if arrow in chain.lead), None)


def joined(chains: Sequence[Chain], place: int) -> tuple[Sequence[Chain], Sequence[Chain]]:
    """The statements before and after the arrow that leads the chain at this place."""
    start, end = max(place - 1, 0), place + 1
    while start and not arrow_of(chains[start]) and not chains[start].new_row:
        start -= 1
    while end < len(chains) and not arrow_of(chains[end]) and not chains[end].new_row:
        end += 1
    return chains[start:place], chains[place:end]


def converses(
    chains: Sequence[Chain],
    first: int,
    conditions: Mapping[Chain, Sequence[Hypothesis]],
    doubts: Sequence[Doubt],
    *,
    display: bool,
) -> Iterator[Assertion]:
    """One for each such arrow from the chain at `first` on. The chains before it are those of earlier formulas."""
    for place in range(first, len(chains)):
        if arrow_of(chains[place]) not in (IMPLIED_BY, IFF):
            continue
        before, after = joined(chains, place)
        premise, conclusion = _statement(after), _statement(before)
        last = after[-1].links[-1]
        fault = next((link.problem for chain in (*before, *after) for link in chain.links if link.problem), None)
        if premise is None or conclusion is None:
            fault = Problem("incomplete", "it is unclear which two statements this arrow joins", last.span)
        left, right = (after[0].text.replaced(each or "") for each in (premise, conclusion))
        link = Link(left, IMPLIES, right, after[0].links[0].sign, last.span, last.remarks, problem=fault)
        own = list(doubts)
        if not symbols(str(right)) <= symbols(str(left)):
            own.append(Doubt("its other symbols may be defined by the earlier statement", Weight.DECISIVE))
        if any(chain.lead in ("", ",", ";") for chain in (*before[1:], *after[1:])):
            own.append(Doubt("a comma may mean “or”", Weight.DECISIVE))
        given = tuple(each for chain, said in conditions.items() if chain not in (*before, *after) for each in said)
        yield Assertion(link, link.latex, "converse", (link,), display, tuple(own), given)


def _statement(chains: Sequence[Chain]) -> str | None:
    joins = [_JOINS.get(re.sub(r"^[,;]\s*(?=\w)", "", chain.lead)) for chain in chains[1:]]
    if not chains or None in joins or any(chain.continues for chain in chains):
        return None
    texts = [
        " ".join([str(chain.links[0].left), *(f"{k.relation} {k.right}" for k in chain.links)]) for chain in chains
    ]
    return " ".join([texts[0], *(f"{join} {text}" for join, text in zip(joins, texts[1:], strict=True))])
