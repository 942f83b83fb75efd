r"""Letters that a hypothesis ties to a random variable, so that they may be no constants to take out of a mean.

After `n m = \sum_i X_i` or `c \in [0, X]`, the reader takes m and c for constants, and the hypothesis for a fact about
the X. In `Y = aX + b` with X and Y random, each side varies already, so a and b are left alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..prose.statements import Doubt, Hypothesis, Weight
from ..prose.uses import outside_means, subjects, symbols, tree_of, words_of

_RANDOM = frozenset(["random", "iid", "independent", "sub-Gaussian", r"\sim"])
_NOISE = re.compile(r"\\(?:var)?epsilon|\\xi|[WXYZ]")  # often random without being called so
_SAMPLE_SIZES = frozenset("nN")  # they are constants


def tied_to_chance(chosen: Sequence[Hypothesis], taken_out: set[str], fixed: frozenset[str]) -> Iterator[Doubt]:
    """`taken_out` are the symbols that the step has both under a mean and outside, and `fixed` those after "let"."""
    random = {x for each in chosen if words_of(each.text) & _RANDOM for x in subjects(each.text)} - _SAMPLE_SIZES
    relations = {each: sides for each in chosen if (sides := _sides(each.text))} if random and taken_out else {}
    defined = [(left, right) for each, (left, right, _) in relations.items() if each.kind == "definition"]
    for _ in defined:  # as many rounds as a chain of definitions can have
        random.update(*(left for left, right in defined if right & random))
    for each, (left, right, is_equation) in relations.items():
        if random.isdisjoint(left | right if is_equation else right):
            continue
        noise = set(filter(_NOISE.fullmatch, left | right)) - random
        # A side with nothing random must vary with the other, and so must a letter that only this equation speaks of.
        steady = [side for side in (left, right) if side.isdisjoint(random | (noise - taken_out))]
        solved_for = (left | right) & fixed.difference(*(subjects(x.text) for x in chosen if x is not each))
        tied = noise.union(solved_for, *steady) if is_equation else left
        for x in sorted(taken_out & tied - random - _SAMPLE_SIZES):
            reason = f"“{each.text}” at line {each.span.line} may make {x} random"
            yield Doubt(reason, Weight.NONE, frozenset([x]), changes_kind=True)


def _sides(text: str) -> tuple[set[str], set[str], bool] | None:
    """The symbols on each side of an equation or of `c ∈ S`, and whether it is an equation."""
    tree = tree_of(text)
    if tree is None or (tree.kind != "member" and (tree.kind, tree.text) != ("chain", "=")):
        return None
    left, right = (outside_means(side) & symbols(text) for side in tree.args[:2])
    return left, right, tree.kind == "chain"
