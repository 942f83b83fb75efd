"""Rules for integers, finite sums and vectors."""

from derive.prover.engine.context import Method

from ..rule import Rule
from .binomials import binomial_theorem, estimates
from .geometric_means import weighted_cauchy_schwarz
from .induction import induction
from .logarithms import logarithm, products
from .lowering import recursion
from .majorants import first_entries, initial_bound, majorant, squares_in_range
from .means import at_a_few_points, convex_in_vectors, jensen
from .norms import gram, triangle
from .peaks import bounded_on_vectors, maximiser
from .powers import powers
from .regret import regret
from .substitution import coordinates, substitution
from .telescoping import closed_form, differences, potential, summed
from .terms import cancellation, denominators, diagonal, multipliers, shares, split_logarithms

# The search tries the last one first.
RULES: tuple[Rule, ...] = (
    Rule("induction", "induction", (induction,)),
    Rule("telescoping", "telescoping", (regret, majorant, closed_form, initial_bound, potential, summed, differences)),
    Rule("maximiser", "exhibiting the maximiser", (maximiser,)),
    Rule("triangle", "the triangle inequality", (triangle,)),
    Rule("powers", "the laws of powers", (powers,), auxiliary=True),
    Rule("recursion", "the recursion equations", (recursion,), auxiliary=True),
    Rule("binomial", "the binomial theorem", (binomial_theorem, estimates)),
    Rule(
        "terms",
        "a comparison of terms",
        (
            shares,
            squares_in_range,
            first_entries,
            cancellation,
            split_logarithms,
            denominators,
            coordinates,
            diagonal,
            gram,
            multipliers,
            logarithm,
        ),
        auxiliary=True,
    ),
    Rule("substitution", "substituting a given", (substitution,), auxiliary=True),
    Rule("jensen", "Jensen's inequality", (jensen, products, convex_in_vectors, at_a_few_points)),
    Rule("cauchy_schwarz", "the Cauchy-Schwarz inequality", (weighted_cauchy_schwarz,)),
)
ATOMS: dict[str, Method] = {"bounded_above": bounded_on_vectors}
