"""Counterexamples in small models. A `Witness` has been checked in exact or interval arithmetic.

The search is seeded and bounded by work, so it repeats. `None` means only that nothing was found.

    >>> from derive.terms.sorts import REAL
    >>> from derive.terms.term import Var
    >>> x = Var("x", REAL)
    >>> witness = refute(x**2 >= x, [x >= 0])
    >>> witness.numbers[x], witness.left.text, witness.right.text
    (Fraction(1, 2), '1/4', '1/2')
"""

from .driver import fail_alike, find_model, find_undefined, has_model, has_no_model, refute
from .witness import Witness

__all__ = ["Witness", "fail_alike", "find_model", "find_undefined", "has_model", "has_no_model", "refute"]
