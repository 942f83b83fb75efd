"""Rules for random variables."""

from ..rule import Rule

RULES: tuple[Rule, ...] = ()
