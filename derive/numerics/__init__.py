"""Values to any number of digits: mpmath computes them, and rigorous enclosures certify them."""

from .digits import certified_value
from .inputs import Given, exact
from .quantity import Quantity

__all__ = ["Given", "Quantity", "certified_value", "exact"]
