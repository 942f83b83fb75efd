"""Rules for random variables."""

from ...context import Method
from ..rule import Rule
from .convexity import chords, hoelder, norms, powers, smooth_curves
from .gathering import capped_signs, factor_bounds, gathering, one_member
from .means import moments
from .subgaussian import generating_function, maximal, pinsker
from .sums import khintchine, multiplicative
from .tails import cantelli, chebyshev, chernoff, hoeffding_tail, second_moment, union
from .variances import variances

RULES: tuple[Rule, ...] = (
    Rule("jensen", "Jensen's inequality", (powers, norms, smooth_curves, chords)),
    Rule("variance", "the bounds on a variance", (variances,)),
    Rule("second_moment", "the Paley-Zygmund inequality", (second_moment,)),
    Rule("cantelli", "Cantelli's inequality", (cantelli,)),
    Rule("chebyshev", "Chebyshev's inequality", (chebyshev,)),
    Rule("chernoff", "Chernoff's bound", (multiplicative, chernoff)),
    Rule("subgaussian", "the sub-Gaussian bound", (hoeffding_tail, generating_function)),
    Rule("union_bound", "the union bound", (union,)),
    Rule("maximal", "the maximal inequality", (maximal,)),
    Rule("pinsker", "Pinsker's inequality", (pinsker,)),
    Rule("expectation", "the algebra of expectation", (moments, gathering, one_member, factor_bounds, capped_signs)),
    Rule("hoelder", "Hölder's inequality", (hoelder,)),
    Rule("khintchine", "Khintchine's inequality", (khintchine,)),
)
ATOMS: dict[str, Method] = {}
