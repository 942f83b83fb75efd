"""The claims that a step may use from other parts: lemmas, theorems, and equations whose hypotheses have ended."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ..prose.names import squeezed
from ..prose.statements import Doubt, Weight
from ..prose.uses import arguments, indices, subjects, symbols, tree_of, uses
from ..syntax.tree import unmarked, walk
from .parts import STATEMENTS, Part
from .records import Context, Equation, Result
from .selection import head

_MOST_UNCITED = 8
_COMMON = ("symbol", "number", "terms", "product", "times", "quotient", "power", "group", "chain", "omitted", "apply")


@dataclass(eq=False)
class Claim:
    """An equation with its place. Its context is worked out only if a step wants it."""

    equation: Equation
    path: str
    order: int  # the number of steps of the file before it
    owner: Part  # the theorem, proof, example, case or section that it stands in
    context: Callable[[], Context]
    is_inner: bool = False  # a link within a chain whose ends are a claim too
    is_display: bool = False

    @cached_property
    def result(self) -> Result:
        equation, owner, context = self.equation, self.owner, self.context()
        is_stated = owner.kind in STATEMENTS
        doubts = tuple(each for each in context.doubts if each.weight >= Weight.FAIR or each.changes_kind)
        own = {x for _, each in owner.introduced for x in subjects(each.name)} | owner.general | owner.fixed
        free = symbols(equation.latex).union(*(symbols(each.text) for each in context.givens))
        letters = equation.general | arguments(equation.latex) | indices(equation.latex)
        if is_stated:
            # What the setting has fixed before it is the same wherever it is used.
            earlier = [x for x in context.givens if x.span.path != self.path or x.span.line < owner.line]
            constrained = {x for each in context.givens if not each.is_rule for x in subjects(each.text)}
            letters |= own | constrained.difference(*(subjects(each.text) for each in earlier))
        settled = [head(each) for each in (*context.definitions, *(x for x in context.givens if x.is_rule))]
        settled += [symbols(each) for each in equation.chance.split("$")[1::2]]  # another δ is another event
        settled += [frozenset(owner.constants - owner.general - equation.general)] * is_stated
        general = {x for x in letters & free if x in own or unmarked(x) == x}
        return Result(
            owner.name if is_stated else f"line {equation.line}",
            owner.kind if is_stated else "equation",
            equation.latex,
            equation.line,
            self.path,
            context.givens,
            context.definitions,
            doubts,
            frozenset(general).difference(equation.particular, *settled, *(each.symbols for each in doubts)),
            (*equation.labels, *(owner.labels if is_stated else ())),
            equation.steps,
            equation.chance,
            equation.particular,
        )


@lru_cache(maxsize=8192)
def operators(text: str) -> frozenset[str]:
    """Its functions and operators, and its symbols that are more than a letter."""
    nodes = [node for node, _ in walk(tree)] if (tree := tree_of(text)) else []
    found = {f"{node.kind} {node.text}" for node in nodes if node.kind not in _COMMON}
    found |= {node.args[0].text for node in nodes if node.kind == "apply"}
    return frozenset(found | {x for x in symbols(text) if "{" in x or "^" in x})


def related(
    latex: str,
    number: int,
    context: Context,
    claims: Sequence[Claim],
    cited: Collection[Claim],
    within: Collection[Part],
    opened: Collection[Part],
) -> Iterator[Result]:
    """`within` has the statements that the step is part of or proves, and whose claims it must not use."""
    own, letters = operators(latex).union(*(operators(each.text) for each in context.definitions)), subjects(latex)
    near = {(each.latex, each.steps) for each in context.equations}
    claims = [each for each in claims if not (each.equation.chance and ("mean", "") in uses(latex))]
    unproved = {squeezed(each.equation.latex) for each in claims if each.owner in within}  # it may be stated twice
    found = [
        each
        for each in claims
        if not (each.owner.is_statement and squeezed(each.equation.latex) in unproved)
        and (each.equation.latex, each.equation.steps) not in near
        and each.equation.conditions <= context.holding
    ]

    def likeness(claim: Claim) -> float:
        theirs = operators(claim.equation.latex) | subjects(claim.equation.latex)
        return len(theirs & (own | letters)) / len(theirs | own | letters)

    def is_usable(claim: Claim) -> bool:
        """A theorem whose proof is still to come may rest on this very step."""
        owner, equation = claim.owner, claim.equation
        is_settled = owner.proof_start is None or owner.proof_start <= number
        is_public = owner.kind in STATEMENTS or (owner.kind == "section" and bool(equation.labels))
        is_public = is_public or (owner in opened and bool(equation.under))  # as after "for any t > 0"
        is_shared = bool(own & operators(equation.latex)) or subjects(equation.latex) <= letters
        return (
            claim.order <= number
            and claim.equation.steps[-1:] < (number,)
            and is_settled
            and is_public
            and is_shared
            and not claim.is_inner
        )

    others = [each for each in found if each not in cited and is_usable(each)]
    others.sort(key=lambda each: (-likeness(each), -each.order))
    owners: dict[str, Part] = {}  # the C that one lemma provides is not that of another
    for claim in (*(each for each in found if each in cited), *others[:_MOST_UNCITED]):
        provided = claim.owner.witnesses & symbols(claim.equation.latex)
        if any(owners.setdefault(x, claim.owner) is not claim.owner for x in sorted(provided)):
            continue
        steps = claim.equation.steps if max(claim.equation.steps, default=number) < number else ()
        yield replace(claim.result, is_cited=claim in cited, steps=steps)


def elsewhere(equation: Equation) -> Doubt:
    """An equation of the running text may be a standing constraint on a step that has all of its symbols."""
    reason = f"“{equation.latex}” at line {equation.line} may be meant here"
    about = subjects(equation.latex)
    return Doubt(reason, Weight.FAIR, about, frozenset(["all"]), formula=equation.latex, line=equation.line)
