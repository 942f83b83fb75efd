"""Rules for real analysis in one variable."""

from derive.prover.engine.context import Method

from ..rule import Rule
from . import densities, moves

RULES: tuple[Rule, ...] = (
    Rule("calculus", "elementary calculus", (moves.elementary,)),
    Rule("differentiation", "differentiation", (moves.derivatives,)),
    Rule("integration", "integration", (densities.density_means, moves.integrals)),
    Rule("limits", "limits and series", (moves.limits, moves.partial_sums)),
)
ATOMS: dict[str, Method] = {
    "integrable": densities.integrable_on_line,
    "converges": moves.converges,
    "differentiable": moves.differentiable,
    "has_deriv": moves.has_derivative,
    "exists": moves.nearby,
}
