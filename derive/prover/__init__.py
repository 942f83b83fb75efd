"""The prover: untrusted search on top of the kernel. A bug here can lose a proof, but cannot make one."""

from .engine.library import statement_of, title_of
from .engine.rules import RULES, Rule
from .entry import Proof
from .premises import prove

__all__ = ["RULES", "Proof", "Rule", "prove", "statement_of", "title_of"]
