"""Rules for real analysis in one variable."""

from ...context import Method
from ..rule import Rule
from . import moves

RULES: tuple[Rule, ...] = (
    Rule("calculus", "elementary calculus", (moves.elementary,)),
    Rule("differentiation", "differentiation", (moves.derivatives,)),
    Rule("integration", "integration", (moves.integrals,)),
    Rule("limits", "limits and series", (moves.limits,)),
)
ATOMS: dict[str, Method] = {
    "integrable": moves.integrable,
    "converges": moves.converges,
    "differentiable": moves.differentiable,
    "has_deriv": moves.has_derivative,
    "exists": moves.nearby,
}
