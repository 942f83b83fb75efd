"""Proving a claim from a bundled theorem: the one that the user names, or one whose statement has its form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..terms.term import Lam, Term, subterms
from .tasks import Proved, proof

if TYPE_CHECKING:
    from .library import Entry

_MOST_TRIED = 3


def appeal(goal: Term, givens: Sequence[Term], name: str | None, effort: float) -> Proved | None:
    """A proof that uses the theorem. Its instance is true, so it is no hypothesis of the result."""
    for entry, instance in _instances(goal, givens, name):
        if (found := proof(goal, [*givens, instance], None, effort)) and instance in found.hyps:
            axioms, lemmas = found.axioms.union(entry.axioms), found.lemmas.union(entry.lemmas, [entry.name])
            return replace(found, hyps=found.hyps - {instance}, reason=entry.title, axioms=axioms, lemmas=lemmas)
    return None


def _instances(goal: Term, givens: Sequence[Term], name: str | None) -> Iterator[tuple[Entry, Term]]:
    if name is None and not any(isinstance(part, Lam) for part in subterms(goal)):
        return  # a formula in numbers alone is the rules' business
    from . import library
    from .instances import instantiated, recognised

    kept, found = goal.free.union(*(given.free for given in givens)), []
    for entry in filter(None, map(library.recall, [name] if name else library.names())):
        guess, misfit = recognised(entry.premises, entry.statement, goal, givens)
        if name or misfit is not None:
            found.append((misfit or 0, entry, instantiated(guess, entry.premises, entry.statement, kept)))
    yield from ((entry, instance) for _, entry, instance in sorted(found, key=lambda item: item[0])[:_MOST_TRIED])
