"""The prover: untrusted search on top of the kernel. A bug here can lose a proof, but cannot make one."""

from .entry import Proof
from .library import statement_of, title_of
from .premises import prove
from .rules import RULES, Rule

__all__ = ["RULES", "Proof", "Rule", "prove", "statement_of", "title_of"]
