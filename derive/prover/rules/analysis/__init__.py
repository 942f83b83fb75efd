"""Rules for real analysis in one variable."""

from ...context import Method
from ..rule import Rule

RULES: tuple[Rule, ...] = ()
ATOMS: dict[str, Method] = {}
