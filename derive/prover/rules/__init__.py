"""The named rules. Each is a few moves, which the search tries at every depth of a goal."""

from __future__ import annotations

from . import analysis, discrete, probability
from .cauchy_schwarz import cauchy_schwarz
from .conditioning import one_coordinate, one_term_replaced, two_replacements
from .contraction import contraction
from .counting import some_term
from .hoeffding import hoeffding
from .independence import exchange, independence
from .information import change_of_measure
from .jensen import jensen
from .markov import markov, tail_integral
from .probability.deviations import hoeffding_sample
from .products import exponentials, factorwise
from .rule import Rule, by_name
from .taylor import taylor

__all__ = ["ATOMS", "MOVES", "RULES", "Rule"]

ATOMS = (analysis.ATOMS, discrete.ATOMS, probability.ATOMS)

# From the plainest to the most telling.
RULES = by_name(
    (
        Rule("arithmetic", "arithmetic"),
        Rule("monotonicity", "monotonicity"),
        Rule("linearity", "linearity"),
        Rule("sums", "algebra of finite sums"),
        Rule("lipschitz", "the Lipschitz bound"),
        *analysis.RULES,
        Rule("taylor", "Taylor's theorem", (taylor,)),
        Rule("products", "the laws of finite products", (factorwise, exponentials), auxiliary=True),
        Rule("terms", "a comparison of terms", (some_term,), auxiliary=True),
        *discrete.RULES,
        *probability.RULES,
        Rule("exchange", "exchange of expectations", (exchange,)),
        Rule("replacement", "replacing coordinates", (two_replacements, one_term_replaced), auxiliary=True),
        Rule("conditioning", "conditioning on the other coordinates", (one_coordinate,)),
        Rule("independence", "independence", (independence,)),
        Rule("cauchy_schwarz", "the Cauchy-Schwarz inequality", (cauchy_schwarz,)),
        Rule("jensen", "Jensen's inequality", (jensen,)),
        Rule("markov", "Markov's inequality", (markov,)),
        Rule("tail_integral", "the tail integral", (tail_integral,)),
        Rule("change_of_measure", "the change of measure", (change_of_measure,)),
        Rule("hoeffding", "Hoeffding's inequality", (hoeffding_sample, hoeffding)),
        Rule("contraction", "the contraction lemma", (contraction,)),
    )
)
MOVES = tuple(move for rule in reversed(RULES.values()) for move in rule.moves)  # in the order in which they are tried
