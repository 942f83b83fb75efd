"""Ranges that the text gave a letter earlier, and that the outline does not carry to this step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.reader.outline import Step
from derive.reader.prose.descriptions.mentions import signature
from derive.reader.prose.formulas import ORDER
from derive.reader.prose.names import names_in, subjects, symbols
from derive.reader.prose.statements import Assertion, Weight
from derive.reader.prose.uses import tree_of
from derive.reader.syntax.tree import walk

_MOST = 4
_INTERVALS = ("[]", "[)", "(]", "()")


def earlier_ranges(steps: Sequence[Step], number: int) -> dict[str, int]:
    """The latest such ranges, with their lines. A letter that has a range or a kind of its own here gets none."""
    step, context = steps[number], steps[number].context
    near = (each.text for each in (*context.givens, *context.definitions) if each not in context.distant)
    free = symbols(step.assertion.latex).difference(*(subjects(each.split(" = ")[0]) for each in near))
    found = {text: line for text, line in _mentioned(step, free) if subjects(text) <= symbols(step.assertion.latex)}
    for other in reversed(steps[:number]):
        if other.chain == step.chain:
            continue
        is_previous = other.chain == step.chain - 1
        for text in (*_stated(other.assertion), *(_of_binders(other.assertion.latex) if is_previous else ())):
            if subjects(text) & free and subjects(text) <= symbols(step.assertion.latex):
                found.setdefault(text, other.assertion.link.sign.line)
        if len(found) >= _MOST:
            break
    return found


def _mentioned(step: Step, letters: frozenset[str]) -> Iterator[tuple[str, int]]:
    """The ranges in its doubts, and in the latest formulas that claim nothing: an interval, a domain, a binder."""
    doubts = (each for each in step.context.doubts if each.formula and each.weight >= Weight.STRONG)
    yield from ((each.formula, each.line) for each in doubts if " = " not in each.formula)
    for formula in step.expressions:
        text = found[1] if (found := signature(str(formula.text))) else str(formula.text)
        is_interval = (tree := tree_of(rf"x \in {text}")) and tree.args[-1].text in _INTERVALS
        ranges = [rf"{x} \in {text}" for x in sorted(letters)[:2]] if is_interval else _of_binders(text)
        yield from ((each, formula.span.line) for each in ranges if subjects(each) & letters)


def _stated(said: Assertion) -> Iterator[str]:
    yield from (each.text for each in said.given)
    link, chain = said.link, said.chain or (said.link,)
    is_range = link.relation in (*ORDER, r"\in") and (names_in(str(link.left)) or names_in(str(link.right)))
    if is_range and (said.role == "hypothesis" or not said.display):
        yield " ".join([str(chain[0].left), *(f"{each.relation} {each.right}" for each in chain)])


def _of_binders(latex: str) -> Iterator[str]:
    """The reason for a bound on a sum, an integral or a supremum is often one about its variable."""
    for node, _ in walk(tree) if (tree := tree_of(latex)) else ():
        if node.kind in ("range", "integral") and node.args[1].kind in ("number", "symbol"):
            x, low, high = (each.span.text for each in node.args[:3])
            yield rf"{low} \le {x} \le {high}" if node.args[2].kind == "number" else rf"{x} \ge {low}"
        elif node.kind == "bind" and node.args[1].kind in ("chain", "member"):
            yield node.args[1].span.text
