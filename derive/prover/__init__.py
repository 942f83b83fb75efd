"""The prover searches for a proof, and the kernel checks each step. A bug here can lose a proof, but cannot make one.

It takes a goal apart by its logic, and asks z3 about each comparison that is left. If z3 fails, it tries moves. A move
offers facts, mostly instances of lemmas whose conditions are goals of their own, and z3 is asked again. The work is
counted, so a search ends at the same place on any machine.

    >>> from derive.terms.functions import log
    >>> from derive.terms.sorts import REAL
    >>> from derive.terms.term import Var
    >>> x, y = Var("x", REAL), Var("y", REAL)
    >>> proof = prove(log(x * y) <= log(x) + y - 1, [x > 0, y > 0])
    >>> proof.rules, "log_mul" in proof.fact.lemmas
    (('arithmetic',), True)
    >>> prove(log(x * y) <= log(x), [x > 0, y > 0], effort=0.01) is None
    True

To extend it, state a lemma under `lemmas/`, tag it with its use (`engine/tags.py`), and run `python -m derive.prover
--changed`. Write a move under `rules/` only for what has to be computed. `docs/extending.md` walks through both.

    lemmas/       the library: statements, proofs and tags
    rules/        the moves that are code, by topic
    procedures/   routine reasoning: sums and integrals, integrability, the algebra of means
    tactics/      what reads the tags, and applies a theorem
    engine/       the context and its budget, the index, matching
"""

from .engine.library import statement_of, title_of
from .engine.rules import RULES, Rule
from .entry import Proof
from .premises import prove

__all__ = ["RULES", "Proof", "Rule", "prove", "statement_of", "title_of"]
