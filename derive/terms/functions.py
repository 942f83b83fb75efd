"""The five functions that definitions and axioms are written in. What is known of them is in `derive.theory`."""

from __future__ import annotations

from .build import constructor
from .operators import Operator, declare
from .sorts import REAL

ELEMENTARY = ("exp", "log", "sqrt", "sin", "cos")
declare(" ".join(ELEMENTARY), Operator((REAL,), REAL))
exp, log, sqrt, sin, cos = map(constructor, ELEMENTARY)
