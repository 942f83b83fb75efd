"""A given that the author has applied on purpose. The mark means nothing to the kernel.

It tells the prover to prove the premises of `for all x, premises -> conclusion` before it looks at the goal.
"""

from __future__ import annotations

from .term import Named, Term

_LABEL = r"\text{instance}"


def applied(implication: Term) -> Term:
    return Named(_LABEL, implication)


def is_applied(given: Term) -> bool:
    return isinstance(given, Named) and given.label == _LABEL
