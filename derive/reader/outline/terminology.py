r"""A statement may use a term of the field, such as `\mathrm{MSE}`, that only its proof defines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from ..prose.formulas import MAY_DEFINE
from ..prose.names import squeezed
from ..prose.uses import symbols
from .records import Step
from .selection import head

_WORD = re.compile(r"\\mathrm\{[A-Za-z]{2,}\}")


def with_terminology(step: Step, proof: Iterable[Step]) -> Step:
    """With the first definition that its proof states of each such word. A letter may be the proof's own."""
    context, own = step.context, symbols(step.assertion.latex)
    sides = {squeezed(str(step.assertion.link.left)), squeezed(str(step.assertion.link.right))}
    unknown = {x for x in own if _WORD.fullmatch(x)}.difference(*(symbols(each.text) for each in context.givens))
    unknown = unknown.difference(*map(head, context.definitions))
    for other in proof if unknown else ():
        for each in (each for each in other.context.definitions if head(each) and head(each) <= unknown):
            is_restated = squeezed(each.text.partition("=")[2]) in sides
            if not (each.is_uncued or is_restated) and symbols(each.text) <= own:
                unknown -= head(each)
                context = replace(context, definitions=(*context.definitions, each))
    is_defined = step.assertion.defines is not None and any(
        head(each) == head(step.assertion.defines) for each in context.definitions[len(step.context.definitions) :]
    )
    doubts = tuple(each for each in step.assertion.doubts if each.reason != MAY_DEFINE)
    assertion = replace(step.assertion, defines=None, doubts=doubts) if is_defined else step.assertion
    return replace(step, assertion=assertion, context=context)
