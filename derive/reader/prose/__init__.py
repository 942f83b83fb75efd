"""What the words around the formulas say: which formulas are claims, what is assumed, and what was not understood."""

from .passages import read_passages
from .statements import Assertion, Doubt, Hypothesis, Passage, Weight

__all__ = ["Assertion", "Doubt", "Hypothesis", "Passage", "Weight", "read_passages"]
