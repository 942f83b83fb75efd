"""The prover: untrusted search on top of the kernel. A bug here can lose a proof, but cannot make one."""

from .entry import Proof, prove
from .library import statement_of, title_of
from .rules import RULES, Rule

__all__ = ["RULES", "Proof", "Rule", "prove", "statement_of", "title_of"]
