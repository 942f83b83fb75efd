"""Rules for integers, finite sums and vectors."""

from ...context import Method
from ..rule import Rule
from .binomials import binomial_theorem, estimates, powers
from .induction import induction
from .lowering import recursion
from .means import jensen, logarithm, products, shares, weighted_cauchy_schwarz
from .norms import triangle
from .peaks import bounded_quadratic, completed_square
from .substitution import cancellation, coordinates, substitution
from .telescoping import closed_form, potential

# The search tries the last one first.
RULES: tuple[Rule, ...] = (
    Rule("induction", "induction", (induction,)),
    Rule("telescoping", "telescoping", (closed_form, potential)),
    Rule("binomial", "the binomial theorem", (binomial_theorem, estimates)),
    Rule("square", "completing the square", (completed_square,)),
    Rule("triangle", "the triangle inequality", (triangle,)),
    Rule("powers", "the laws of powers", (powers,)),
    Rule("recursion", "the recursion equations", (recursion,)),
    Rule("terms", "a comparison of terms", (shares, cancellation, coordinates, logarithm)),
    Rule("substitution", "substituting a given", (substitution,)),
    Rule("jensen", "Jensen's inequality", (jensen, products)),
    Rule("cauchy_schwarz", "the Cauchy-Schwarz inequality", (weighted_cauchy_schwarz,)),
)
ATOMS: dict[str, Method] = {"bounded_above": bounded_quadratic}
