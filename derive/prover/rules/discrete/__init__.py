"""Rules for integers, finite sums and vectors."""

from ..rule import Rule

RULES: tuple[Rule, ...] = ()
