"""Rules for random variables."""

from ...context import Method
from ..rule import Rule

RULES: tuple[Rule, ...] = ()
ATOMS: dict[str, Method] = {}
