"""Rules for integers, finite sums and vectors."""

from ...context import Method
from ..rule import Rule

RULES: tuple[Rule, ...] = ()
ATOMS: dict[str, Method] = {}
