"""What a named rule is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..engine.context import Move


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    title: str
    moves: tuple[Move, ...] = ()  # none for the routine rules, which are always at work
    auxiliary: bool = False  # it prepares the way for other rules, which a report names first


def by_name(rules: Iterable[Rule]) -> dict[str, Rule]:
    """Rules that share a name become one, with the title and the place of the last."""
    table: dict[str, Rule] = {}
    for rule in rules:
        earlier = table.pop(rule.name, None)
        table[rule.name] = replace(rule, moves=rule.moves + earlier.moves) if earlier else rule
    return table
