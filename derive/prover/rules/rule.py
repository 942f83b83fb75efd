"""What a named rule is."""

from __future__ import annotations

from dataclasses import dataclass

from ..context import Move


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    title: str
    moves: tuple[Move, ...] = ()  # none for the routine rules, which are always at work
