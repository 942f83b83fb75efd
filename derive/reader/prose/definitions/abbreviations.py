"""Definitions with words for their equals sign: "let x denote a + b", "denote a + b by x", "write x for a + b"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..names import name_of, symbols
from ..sentences import Sentence
from ..statements import Hypothesis
from ..uses import tree_of

_NAME, _VALUE = r"⟦(?P<name>\d+)⟧", r"⟦(?P<value>\d+)⟧"
_BRIEFLY = r"for (?:brevity|short|simplicity|convenience)"
_OPENING = rf"(?:^let [^.;]* and |^(?:(?:{_BRIEFLY}|now|next|here),? )?(?:we (?:will |also )?|let us )?)"
_WORDINGS = tuple(
    re.compile(rf"{_OPENING}{wording}(?:,? {_BRIEFLY})?(?=\.?$|[,;] (?:then (?:we|⟦)|so\b)|,? and let )")
    for wording in (
        rf"let {_NAME} (?:be|denote|stand for|equal) {_VALUE}",
        rf"(?:write|use) {_NAME} (?:for|to denote) {_VALUE}",
        rf"(?:denote|abbreviate) {_VALUE} (?:by|as) {_NAME}",
        rf"(?:define|set|take|choose) {_NAME} (?:as|to|to be) {_VALUE}",
    )
)
# The kinds of tree that are a value even after "be". In "let f be C^1" and "let X be N(0, 1)", it is a property.
_VALUES = ("number", "terms", "quotient", "range", "integral", "mean", "norm")


def abbreviations(sentence: Sentence) -> Iterator[Hypothesis]:
    for match in filter(None, (wording.match(sentence.text) for wording in _WORDINGS)):
        short, long = (sentence.formulas[int(match[part])] for part in ("name", "value"))
        name, tree = name_of(str(short.text)), tree_of(value := str(long.text))
        may_be_a_property = match[0].rpartition(f"⟦{match['name']}⟧")[2].startswith((" be ", " to be ", " as "))
        is_value = tree is not None and not long.links and (tree.kind in _VALUES or not may_be_a_property)
        if name and is_value and symbols(name.base).isdisjoint(symbols(value)):
            yield Hypothesis(f"{short.text} = {value}", short.span, frozenset([name.key]), "definition")
