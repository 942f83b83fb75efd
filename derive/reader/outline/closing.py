"""What a part leaves behind when it closes.

| Part | Leaves |
|---|---|
| an assumption, or a section such as "Setting" | everything, for the rest of the paper |
| a definition, an algorithm | its definitions and update rules |
| any other section | those, and its kinds, as distant; its other hypotheses as doubts |
| a theorem | distinctive definitions; and doubts, for the text up to the next theorem |
| a proof, a remark | distinctive definitions |
| a list item | everything if it only supposes; else its definitions, kinds and equations |
| a table, a footnote of Markdown | its kinds and distinctive definitions; its other hypotheses as doubts |
| an example, a case | nothing |
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from ..prose.passages import ASSUMPTIONS
from ..prose.statements import Doubt, Hypothesis, Weight
from ..prose.uses import arguments, spellings, subjects, symbols, tree_of
from .parts import STATEMENTS, Entry, Part, is_distinctive, is_whole
from .records import Equation
from .results import elsewhere
from .selection import head


def lapsed(entry: Entry, weight: Weight, *, is_own: bool = True) -> Iterator[Entry]:
    """The doubt that a hypothesis leaves when it has ended, though the author may not think so."""
    if not isinstance(said := entry.item, Hypothesis) or said.kind == "declaration" or is_whole(said):
        return
    if about := head(said) if said.kind == "definition" or said.is_rule else subjects(said.text):
        line = said.span.line
        where = f"line {line}" + ("" if is_own else f" of {PurePath(said.span.path).name}")
        doubt = Doubt(f"“{said.text}” at {where} may still be meant", weight, about, quote=said.text, line=line)
        spelled = spellings(said.text.split(" = ")[0] if said.kind == "definition" else said.text)
        doubt = replace(doubt, spelled=spelled, formula=said.text)
        yield replace(entry, item=doubt, is_standing=False)


def _defines(entry: Entry) -> bool:
    """Whether it is a rule, or a definition that is more than a value for an example."""
    if not isinstance(said := entry.item, Hypothesis) or entry.reach != "scope":
        return False
    value = said.text.partition(" = ")[2]
    return said.is_rule or (said.kind == "definition" and bool(symbols(value)) and "by cases" not in value)


def _is_kind(entry: Entry) -> bool:
    return isinstance(entry.item, Hypothesis) and entry.item.kind == "declaration" and not is_whole(entry.item)


def is_notation(entry: Entry) -> bool:
    """Notation holds beyond the case or the table that states it."""
    said = entry.item
    return _is_kind(entry) or (isinstance(said, Hypothesis) and said.kind == "definition" and is_distinctive(said))


def _is_sign(entry: Entry) -> bool:
    """Whether it says that a parameter, such as η or L, is positive."""
    said = entry.item
    tree = tree_of(said.text) if isinstance(said, Hypothesis) and entry.reach == "scope" else None
    if tree is None or (tree.kind, tree.text) != ("chain", ">") or tree.args[1].text != "0":
        return False
    return tree.args[0].kind == "symbol" and (tree.args[0].text.startswith("\\") or tree.args[0].text.isupper())


def _is_variable(entry: Entry) -> bool:
    """Whether it defines a letter that every part uses for its own purpose."""
    return (
        isinstance(said := entry.item, Hypothesis) and said.kind == "definition" and said.names <= set("abcfghtuvwxyz")
    )


def _distant(entry: Entry) -> Entry:
    return replace(entry, is_distant=True, reach="scope")


def is_to_be_proved(entry: Entry, statement: Part) -> bool:
    said = entry.item
    if entry.serial < statement.start or isinstance(said, Doubt):
        return False
    if isinstance(said, Equation):
        return True
    is_late = said.is_uncued and entry.serial > statement.concluded_at
    if is_late and (said.is_rule or said.kind == "definition"):  # it is the claim only if there is no other
        return statement.concludes <= 1 and not any(isinstance(each.item, Equation) for each in statement.entries)
    return said.kind != "declaration" and (said.is_claimed or said.is_provided or is_late)


def legacy(part: Part, visible: list[Entry]) -> Iterator[Entry]:
    """`visible` has the entries of the part that no later introduction in it hides."""
    if part.kind in ASSUMPTIONS:
        lasting = (each for each in visible if each.reach == "scope" or _is_kind(each))
        for each in (each for each in lasting if not isinstance(each.item, Equation)):
            owner = None if part.kind in ("notation", "setting") or _defines(each) else each.assumption or part
            yield replace(each, reach="scope", is_standing=True, assumption=owner)
    elif part.kind in ("list", "box") or (part.kind == "item" and not (part.concludes or part.is_case)):
        yield from visible
    elif part.kind == "aside":
        for each in visible:
            is_kept = is_notation(each) or isinstance(each.item, Doubt) or _defines_a_function(each)
            yield from [each] if is_kept else lapsed(each, Weight.STRONG)
    elif part.kind == "item" and not part.concludes:  # it may be a case, or a supposition for the items after it
        yield from (doubt for each in visible for doubt in lapsed(replace(each, reach="text"), Weight.FAIR))
    elif part.kind == "item":
        yield from () if part.is_case else _of_item(visible)
    elif part.kind == "section" and part.proves is None:
        yield from _of_section(part, visible)
    elif part.kind in ("definition", "algorithm"):
        yield from (each for each in visible if _defines(each) or _changes_a_sign(each))
        described = (each for each in visible if isinstance(each.item, Doubt) and each.item.describes)
        yield from (replace(each, reach="text") for each in described)
    elif part.kind not in ("case", "example", "exercise", "problem"):
        own = [each for each in visible if each.serial >= part.start or part.is_statement]
        for each in own:
            if (
                isinstance(each.item, Hypothesis)
                and _defines(each)
                and (each.item.is_rule or is_distinctive(each.item))
                and not (part.is_statement and is_to_be_proved(each, part))
            ):
                yield _distant(each)
            elif part.kind in STATEMENTS:
                yield from (replace(left, is_commentary=True) for left in _commentary(each, part))


def _defines_a_function(entry: Entry) -> bool:
    said = entry.item
    return _defines(entry) and isinstance(said, Hypothesis) and bool(arguments(said.text.split(" = ")[0]))


def _is_denial(entry: Entry) -> bool:
    return isinstance(entry.item, Doubt) and bool(entry.item.denies)


def _changes_a_sign(entry: Entry) -> bool:
    return isinstance(said := entry.item, Doubt) and said.changes_kind and not said.symbols and entry.reach == "scope"


def _commentary(entry: Entry, part: Part) -> Iterator[Entry]:
    if _is_kind(entry) or _defines(entry):
        yield _distant(entry)
    elif isinstance(entry.item, Doubt):
        yield entry
    elif isinstance(entry.item, Equation):
        yield from [replace(entry, item=elsewhere(entry.item))] if subjects(entry.item.latex) else []
    else:
        yield from lapsed(replace(entry, reach="scope"), Weight.STRONG, is_own=part.is_own)


def _of_item(visible: list[Entry]) -> Iterator[Entry]:
    for each in visible:
        if _defines(each) or _is_kind(each) or not isinstance(each.item, Hypothesis):
            yield each
        elif each.reach == "scope":
            yield from lapsed(replace(each, reach="text"), Weight.FAIR)


def _of_section(part: Part, visible: list[Entry]) -> Iterator[Entry]:
    long = {each.item.chain for each in visible if isinstance(each.item, Equation) and len(each.item.steps) > 1}
    for each in (each for each in visible if not (each.is_commentary or _is_denial(each))):
        item = each.item
        if isinstance(item, Equation):
            if len(item.steps) == 1 and not item.under and subjects(item.latex) and item.chain not in long:
                yield replace(each, item=elsewhere(item), is_distant=True)
        elif each.is_standing or (part.is_shared and each.reach == "scope" and not each.is_distant):
            is_vague = isinstance(item, Doubt) and not (each.is_assumed or each.is_standing or item.changes_kind)
            item = replace(item, weight=min(item.weight, Weight.FAIR)) if is_vague and isinstance(item, Doubt) else item
            yield replace(each, item=item, is_standing=True)
        elif _defines(each) or _is_kind(each) or _is_sign(each):
            yield from [] if _is_variable(each) and not part.is_own else [_distant(each)]
        elif each.reach != "scope":
            continue
        elif isinstance(item, Hypothesis):
            if each.is_assumed or (part.is_own and item.kind != "definition"):
                yield from map(_distant, lapsed(each, Weight.FAIR, is_own=part.is_own))
        elif item.changes_kind and (item.symbols or (item.uses and part.is_own)):
            yield _distant(each)
        elif item.symbols:
            yield _distant(replace(each, item=replace(item, weight=min(item.weight, Weight.FAIR))))
