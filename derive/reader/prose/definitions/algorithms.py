r"""What an algorithm's box says that holds outside it: its update rules, and its definitions of sequences.

Its other formulas are tests, ranges or assignments, and nothing in it is a claim. What is set within a branch holds
only there, and so is an unread remark. What is set twice has no known value.
"""

from __future__ import annotations

import re
from dataclasses import replace

from ...source.pieces import Link
from ..formulas import defined_name, spelled, update_rule
from ..names import squeezed
from ..sentences import Sentence
from ..statements import Assertion, Hypothesis, Passage, Weight
from ..uses import subjects, tree_of

_BRANCH = re.compile(r"\\(?:(?P<end>endif)|[uel]?if)\b|\bif\b|\bwith prob")
_TEST = re.compile(r"(?:\\(?:\w*if|while|until|for\w*)|\b(?:if|while|until|for))(?: \w+){0,2} $")


class Box:
    def __init__(self) -> None:
        self._set: dict[str, Hypothesis] = {}
        self._depth = 0  # of branches. One that is not seen to end lasts to the end of the box

    def read(self, sentence: Sentence) -> Passage:
        passage, done = Passage(sentence.new_paragraph), 0
        for k, formula in enumerate(sentence.formulas):
            start, end = sentence.slot(k)
            self._enter(sentence.text[done:start])
            is_test, done = bool(_TEST.search(sentence.text[:start])), end
            is_conditional = self._depth or re.match(r" ?,? ?(?:if|when|with prob)", sentence.text[end:])
            for chain in formula.chains:
                passage.assertions += [
                    Assertion(link, spelled(link), "hypothesis", chain.links, formula.display, labels=link.labels)
                    for link in chain.links
                ]
                if is_test or not chain.links:
                    continue
                said, name = _said(chain.links[0]), squeezed(str(chain.links[0].left))
                old = self._set.get(name) if chain.links[0].relation in ("=", ":=", r"\gets") else None
                if old and (said is None or squeezed(said.text) != squeezed(old.text)):  # either value may stand
                    passage.hypotheses.append(replace(old, text=rf"{chain.links[0].left} = \text{{by cases}}"))
                    continue
                if said is None:
                    continue
                if is_conditional:
                    passage.doubts.append(sentence.remark_on(k, Weight.STRONG, subjects(str(chain.links[0].left))))
                else:
                    passage.hypotheses.append(said)
                    self._set |= {name: said} if said.is_rule or said.kind == "definition" else {}
        self._enter(sentence.text[done:])
        return passage

    def _enter(self, words: str) -> None:
        for match in _BRANCH.finditer(words):
            self._depth = max(0, self._depth + (-1 if match["end"] else 1))


def _said(link: Link) -> Hypothesis | None:
    """A letter with no index may be assigned again, so only its sign counts."""
    if rule := update_rule(link):
        return rule
    equation = replace(link, relation="=") if link.relation == r"\gets" else link
    named, tree = defined_name(equation), tree_of(str(link.left))
    if named and tree and tree.kind == "symbol" and tree.args and not link.problem:
        return Hypothesis(spelled(equation), link.span, frozenset([named[0].key]), "definition")
    is_sign = link.relation == ">" and str(link.right) == "0" and tree and tree.kind == "symbol"
    return Hypothesis(spelled(link), link.span) if is_sign else None
