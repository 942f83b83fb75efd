"""The table of real functions. Domain checks, axioms, descent, Jensen, numerics and printing read it.

A new function is one entry. Each property is claimed on the function's domain alone, and becomes
an axiom, so an entry is part of the trusted base.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from .build import TRUE, Constructor, between, constructor
from .operators import Operator, declare
from .sorts import REAL
from .term import Term

Formula = Callable[[Term], Term]


def _everywhere(_: Term) -> Term:
    return TRUE


@dataclass(frozen=True, slots=True)
class Function:
    name: str  # also its name in Arb, mpmath and SymPy
    latex: str
    derivative: Formula
    range: Formula  # what holds of every value
    domain: Formula = _everywhere  # an interval
    smooth: Formula = _everywhere  # where the derivative exists
    increasing: bool = False  # strictly
    curvature: Literal["convex", "concave"] | None = None


FUNCTIONS: dict[str, Function] = {}


def _enter(function: Function) -> Constructor:
    declare(function.name, Operator((REAL,), REAL))
    FUNCTIONS[function.name] = function
    return constructor(function.name)


exp: Constructor = _enter(
    Function("exp", r"\exp", derivative=lambda x: exp(x), range=lambda y: y > 0, increasing=True, curvature="convex")
)
log: Constructor = _enter(
    Function(
        "log",
        r"\log",
        derivative=lambda x: 1 / x,
        range=_everywhere,
        domain=lambda x: x > 0,
        smooth=lambda x: x > 0,
        increasing=True,
        curvature="concave",
    )
)
sqrt: Constructor = _enter(
    Function(
        "sqrt",
        r"\sqrt",
        derivative=lambda x: 1 / (2 * sqrt(x)),
        range=lambda y: y >= 0,
        domain=lambda x: x >= 0,
        smooth=lambda x: x > 0,
        increasing=True,
        curvature="concave",
    )
)
sin: Constructor = _enter(Function("sin", r"\sin", derivative=lambda x: cos(x), range=lambda y: between(-1, y, 1)))
cos: Constructor = _enter(Function("cos", r"\cos", derivative=lambda x: -sin(x), range=lambda y: between(-1, y, 1)))
