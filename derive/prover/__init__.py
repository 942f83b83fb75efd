"""The prover: untrusted search on top of the kernel. A bug here can lose a proof, but cannot make one."""

from .engine.library import statement_of, title_of
from .entry import Proof
from .premises import prove
from .rules import RULES, Rule

__all__ = ["RULES", "Proof", "Rule", "prove", "statement_of", "title_of"]
