"""The chain that a link is part of, and what its other links say of a false one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.outline.scoping import Step
from derive.reader.prose.names import squeezed, symbols
from derive.reader.prose.uses import spellings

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


def opposite(steps: Sequence[Step], number: int) -> int | None:
    """A line nearby with the opposite bound, as for two cases or the halves of an equality. Each stands alone."""
    step = steps[number]
    if not (sides := _ordered(steps, number)):
        return None
    near = range(max(number - _CLOSE, 0), min(number + _CLOSE, len(steps)))
    found = (steps[k] for k in near if steps[k].part == step.part and _ordered(steps, k) == sides[::-1] and k != number)
    return next((each.assertion.link.sign.line for each in found), None)


def _ordered(steps: Sequence[Step], number: int) -> list[str]:
    """The lesser side and the greater, of an inequality that is a whole chain and no theorem."""
    link = steps[number].assertion.link
    direction = _DIRECTIONS.get(link.relation)
    if not direction or steps[number].place == "statement" or len(members(steps, number)) > 1:
        return []
    return [squeezed(str(link.right)), squeezed(str(link.left))][::direction]


def bypasses(steps: Sequence[Step], number: int) -> Iterator[Bypass]:
    chain = members(steps, number)
    for other in (k for k in (number + 1, number - 1) if k in chain):
        first, second = (steps[k].assertion.link for k in sorted((number, other)))
        left, middle, right = str(first.left), str(first.right), str(second.right)
        if (sign := relation(steps, (number, other))) and squeezed(left) != squeezed(right):
            in_bound, known = "=" not in (first.relation, second.relation), symbols(left) | symbols(right)
            is_known = symbols(middle) <= known and _numbered(middle) <= _numbered(f"{left} + {right}")
            yield Bypass(steps[other], f"{left} {sign} {right}", in_bound, is_known)


def _numbered(text: str) -> set[str]:
    """The likes of z_1, which is a symbol of its own beside z."""
    return {each for each in spellings(text) if each[-1:].isdecimal()}


def relation(steps: Sequence[Step], links: Sequence[int]) -> str | None:
    """The relation between the ends of these links, if they have one."""
    directions = {_DIRECTIONS.get(steps[k].assertion.link.relation) for k in links}
    return None if None in directions or {-1, 1} <= directions else _RELATIONS[sum(filter(None, directions))]
