"""Rules for real analysis in one variable."""

from ..rule import Rule

RULES: tuple[Rule, ...] = ()
