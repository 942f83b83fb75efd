"""The chain that a link is part of, and what its other links say of a false one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.outline.scoping import Step
from derive.reader.prose.names import squeezed, symbols
from derive.reader.source import Link

_DIRECTIONS = {"=": 0, "<": -1, r"\le": -1, ">": 1, r"\ge": 1}
_RELATIONS = {0: "=", -1: r"\le", 1: r"\ge"}
_CLOSE = 12  # steps


@dataclass(frozen=True, slots=True)
class Bypass:
    """Two links, with the line between them left out."""

    neighbour: Step
    latex: str
    in_bound: bool  # neither link is an equation
    is_self_contained: bool  # that line has no symbol of its own, which might stand for something


def members(steps: Sequence[Step], number: int) -> list[int]:
    """The links of its chain, itself included."""
    first = last = number
    while first and steps[first - 1].chain == steps[number].chain:
        first -= 1
    while last + 1 < len(steps) and steps[last + 1].chain == steps[number].chain:
        last += 1
    return list(range(first, last + 1))


def opposed(steps: Sequence[Step], number: int) -> tuple[int, int]:
    """How many other links of its chain point the other way, and how many the same way."""
    own = _DIRECTIONS.get(steps[number].assertion.link.relation)
    others = [_DIRECTIONS.get(steps[k].assertion.link.relation) for k in members(steps, number) if k != number]
    return (others.count(-own), others.count(own)) if own else (0, 0)


def converse(steps: Sequence[Step], number: int) -> int | None:
    """The line where the same proof has just stated the opposite bound. Each of the two stands alone."""
    step = steps[number]
    own = step.assertion.link
    if step.place != "proof" or own.relation not in (r"\le", r"\ge") or len(members(steps, number)) > 1:
        return None
    for k in range(max(number - _CLOSE, 0), number):
        other = steps[k].assertion.link
        is_alike = steps[k].part == step.part and steps[k].place == "proof" and len(members(steps, k)) == 1
        if is_alike and _ordered(other) == _ordered(own)[::-1]:
            return other.sign.line
    return None


def _ordered(link: Link) -> list[str]:
    """The lesser side and the greater, of a weak inequality."""
    sides = [squeezed(str(link.left)), squeezed(str(link.right))]
    return {r"\le": sides, r"\ge": sides[::-1]}.get(link.relation, [])


def bypasses(steps: Sequence[Step], number: int) -> Iterator[Bypass]:
    chain = members(steps, number)
    for other in (k for k in (number + 1, number - 1) if k in chain):
        first, second = (steps[k].assertion.link for k in sorted((number, other)))
        left, middle, right = str(first.left), str(first.right), str(second.right)
        if (sign := relation(steps, (number, other))) and squeezed(left) != squeezed(right):
            in_bound, known = "=" not in (first.relation, second.relation), symbols(left) | symbols(right)
            yield Bypass(steps[other], f"{left} {sign} {right}", in_bound, symbols(middle) <= known)


def relation(steps: Sequence[Step], links: Sequence[int]) -> str | None:
    """The relation between the ends of these links, if they have one."""
    directions = {_DIRECTIONS.get(steps[k].assertion.link.relation) for k in links}
    return None if None in directions or {-1, 1} <= directions else _RELATIONS[sum(filter(None, directions))]
