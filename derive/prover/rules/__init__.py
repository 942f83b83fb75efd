"""The moves of the named rules that are code: each computes or guesses something that no lemma states.

A move is a generator of facts that may help with a goal, marked with `@move(rule, heads)`. Every module below this one
is imported, so a new move needs no other entry. If it would only apply a lemma, tag the lemma instead.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from ..engine.context import Move
from ..engine.index import Index
from ..engine.rules import DECLARED, RULES, indexed
from ..tactics.bounds import lemma_moves

for _module in walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)


@cache
def moves(rule: str | None = None) -> Index[Move]:
    """Those of one rule, or of all: the functions and the tagged lemmas."""
    rules = [rule] if rule else list(RULES)
    lemmas = (each for name in rules for each in lemma_moves(name))
    return indexed([*(each for each in DECLARED if each.rule in rules), *lemmas])
