"""New results from old: the next line, an inverted tail bound, an optimised parameter.

Each is suggested by untrusted code, written out as a theorem with its proof, and checked before it is returned.
"""

from .inversion import invert
from .lines import apply
from .optimisation import optimise

__all__ = ["apply", "invert", "optimise"]
