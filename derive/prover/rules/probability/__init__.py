"""Rules for random variables."""

from derive.prover.engine.context import Method

from ..rule import Rule
from .cases import constant_condition, one_of_two
from .conjugates import conjugate_powers, pinsker_for_sums
from .convexity import below_tangent, chords, hoelder, norms, powers, smooth_curves
from .countable import countable_union
from .densities import radon_nikodym
from .deviations import cantelli, chebyshev, chernoff, hoeffding_tail, second_moment, union
from .means import moments
from .monotone import both_sides, capped_signs, factor_bounds, one_member
from .orderings import association, recentred, two_orders
from .subgaussian import at_a_rate, generating_function, maximal, pinsker, squares
from .sums import khintchine, multiplicative
from .symmetry import symmetry
from .variances import centred, variances

# The last is tried first. Those after "expectation" need a goal's sums as they were written.
RULES: tuple[Rule, ...] = (
    Rule("conditioning", "conditioning", (one_of_two,)),
    Rule("symmetry", "symmetry", (symmetry,)),
    Rule("jensen", "Jensen's inequality", (powers, norms, smooth_curves, chords)),
    Rule("variance", "the bounds on a variance", (variances,)),
    Rule("second_moment", "the Paley-Zygmund inequality", (second_moment,)),
    Rule("chernoff", "Chernoff's bound", (chernoff, at_a_rate)),
    Rule(
        "expectation",
        "the algebra of expectation",
        (centred, constant_condition, factor_bounds, moments, one_member, both_sides, capped_signs),
        auxiliary=True,
    ),
    Rule("association", "Chebyshev's association inequality", (association, recentred)),
    Rule("chebyshev", "Chebyshev's inequality", (chebyshev,)),
    Rule("cantelli", "Cantelli's inequality", (cantelli,)),
    Rule("union_bound", "the union bound", (union, countable_union)),
    Rule("radon_nikodym", "the Radon-Nikodym theorem", (radon_nikodym,)),
    Rule("hoelder", "Hölder's inequality", (conjugate_powers, two_orders, hoelder)),
    Rule("subgaussian", "the sub-Gaussian bound", (hoeffding_tail, squares, generating_function, below_tangent)),
    Rule("relative_chernoff", "the multiplicative Chernoff bound", (multiplicative,)),
    Rule("khintchine", "Khintchine's inequality", (khintchine,)),
    Rule("maximal", "the maximal inequality", (maximal,)),
    Rule("pinsker", "Pinsker's inequality", (pinsker, pinsker_for_sums)),
)
ATOMS: dict[str, Method] = {}
