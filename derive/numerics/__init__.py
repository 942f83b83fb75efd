r"""Values to any number of digits, with proof that the digits are right.

A term is enclosed in an interval (`evaluation`), and the precision is doubled until both ends round alike (`digits`).
An integrand or a summand is compiled to Arb's complex balls (`curves`), and its tail is bounded (`asymptotics`).
mpmath computes the value again as a check (`approximate`). A value that only mpmath reaches is not `certified`.

    >>> from derive.reader import read_formula
    >>> found = certified_value(read_formula(r"\sum_{k=1}^\infty 1/k^2"), 12)
    >>> found.value, found.certified
    ('1.64493406685', True)

To extend it:

- A function or law needs only its record in `derive.theory`. If a definition loses digits, as 1 - erf x does, give the
  function an enclosure of its own in `functions.py`.
- Another operator needs a case in `Evaluation._enclosed`, and one in `curves.py` if it may stand under an integral.
- An identity that decides a tie, such as sin π = 0, goes in `identities.py`.
"""

from .digits import certified_value
from .inputs import Given, exact
from .quantity import Quantity

__all__ = ["Given", "Quantity", "certified_value", "exact"]
