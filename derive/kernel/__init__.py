"""The kernel: the only code that makes a `Fact`. See docs/kernel.md for what is trusted."""

from .axioms import AXIOMS, axiom
from .fact import (
    Fact,
    KernelError,
    assume,
    choose,
    cite,
    conjoin,
    discharge,
    exhibit,
    generalize,
    instantiate,
    instantiate_spaces,
    label,
    modus_ponens,
    restate,
    separate,
    specialize,
)
from .normal import normal, polynomial, same
from .numeric import calculate, enclosure
from .smt import arithmetic, gave_up
from .sums import compare_coefficients

__all__ = [
    "AXIOMS",
    "Fact",
    "KernelError",
    "arithmetic",
    "assume",
    "axiom",
    "calculate",
    "choose",
    "cite",
    "compare_coefficients",
    "conjoin",
    "discharge",
    "enclosure",
    "exhibit",
    "gave_up",
    "generalize",
    "instantiate",
    "instantiate_spaces",
    "label",
    "modus_ponens",
    "normal",
    "polynomial",
    "restate",
    "same",
    "separate",
    "specialize",
]
