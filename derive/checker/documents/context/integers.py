"""An upper limit is read as an integer that is at least 1, in the lines near it too. The text may say otherwise."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from derive.reader import Claim
from derive.reader.outline import Step
from derive.reader.prose.names import names_in, squeezed
from derive.reader.prose.uses import indices, subjects, symbols, tree_of
from derive.reader.syntax.tree import walk
from derive.terms.printing import text
from derive.terms.sorts import INT
from derive.terms.term import Term, Var

from ..questions import Task
from .chains import members

_COUNTS = frozenset("kmntKMNT")


def counts(steps: Sequence[Step], number: int) -> list[str]:
    """Givens for the letters that a link has only as numbers, as in 1/n, though its neighbours count with them."""
    step = steps[number]
    chain = [steps[k].assertion.latex for k in members(steps, number)]
    limits = frozenset[str]().union(*map(_limits, [*chain, *(each.latex for each in step.context.equations)]))
    found = limits.union(*map(indices, chain)) & _COUNTS & symbols(step.assertion.latex)
    said = (each.text for each in (*step.context.givens, *step.context.definitions))
    known = (subjects(each.split(" = ")[0]) for each in said if len(subjects(each.split(" = ")[0])) == 1)
    own = found.difference(indices(step.assertion.latex), _limits(step.assertion.latex), *known)
    # An index may be a continuous time.
    return [rf"{x} \in \mathbb{{Z}}, {x} \ge 1" if x in limits else f"{x} > 0" for x in sorted(own)]


def _limits(latex: str) -> frozenset[str]:
    sums = (node for node, _ in walk(tree) if node.kind == "range") if (tree := tree_of(latex)) else ()
    return frozenset(node.args[2].text for node in sums if node.args[2].is_letter)


def taken_for_an_integer(task: Task, claim: Claim, used: Collection[Term]) -> str | None:
    for given in task.givens:
        listed, *rest = re.split(r"(?=\\in(?![a-z])|\\text)", given, maxsplit=1)
        said = squeezed("".join(rest))
        for x in (Var(name.text, INT) for name in names_in(listed)):
            if said in (r"\in\mathbbR", r"\textreal") and f"{text(x)} is taken for an integer" in claim.guessed:
                return f"{text(x)} is real, and the proof takes it for an integer"
            if re.match(r"\\in.*\\cup\\0\\|\\in\\0\\\\cup", said) and (x >= 1) in used:
                return f"{text(x)} may be 0, and the proof takes it for positive"
    return None
