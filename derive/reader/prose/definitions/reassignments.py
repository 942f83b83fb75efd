r"""The letters to which a sentence gives a new value: "add a to s", "swap a and b", `s \gets s + a`.

What was known of their old values ends there. "Replacing δ by δ/2" only substitutes in a result, and changes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..names import Name, name_of
from ..sentences import SLOT, Sentence
from ..statements import Introduction, Passage, Weight
from ..uses import spelling, spellings, subjects

_OBJECT = r"(?:the (?:[a-z-]+ ){1,3})?(⟦\d+⟧(?: (?:and|with) ⟦\d+⟧)?)"
_CHANGE = r"(?:replac|swap|swapp|interchang|increment|decrement|halv|doubl|rescal|updat|overwrit|reset|resett)"
_ORDERED = r"(?:^|[,;:] |\b(?:we|us|and|now|then|next|first) )"
_CHANGES = re.compile(
    rf"(?:{_ORDERED}{_CHANGE}e?|\bafter {_CHANGE}ing) {_OBJECT}"
    rf"|(?:{_ORDERED}(?:add|subtract)|\bafter (?:add|subtract)ing) \S+ (?:to|from) (⟦\d+⟧)"
    r"|(⟦\d+⟧) is (?:then |now )?(?:halved|doubled|incremented|decremented|overwritten|reset)\b"
)
# "Now let c be 2". The old value ends, whether or not the new one is understood.
_ANEW = re.compile(
    r"\b(?:now|next|instead|then),? (?:we )?(?:let|take|choose|set|use|define) ⟦(\d+)⟧ (?:be|denote|to be|as|for)"
    r" (?:the |⟦\d+⟧(?! ?[-\w]))"
)
_IN_A_FORMULA = re.compile(r"\b(?:in (?:the|this|that|eq\w*|lemma|theorem|\(?‹)|if (?:need|necess)|without loss)")


def reassign(sentence: Sentence, passage: Passage) -> None:
    renamed = (name_of(str(sentence.formulas[int(k)].text)) for k in _ANEW.findall(sentence.text))
    passage.introduced += [_with_a_new_value(name) for name in renamed if name]
    for name, place in dict([*_in_words(sentence), *_in_signs(sentence)]).items():
        if not (name.index or name.arguments):  # a sequence keeps its old entries
            passage.introduced.append(_with_a_new_value(name))
            remark = sentence.remark(*place, Weight.DECISIVE, f"gives {name.text} a new value")
            passage.doubts.append(
                replace(
                    remark, symbols=subjects(name.text), spelled=frozenset([spelling(name.text)]), reach="paragraph"
                )
            )


def _with_a_new_value(name: Name) -> Introduction:
    return Introduction(name.text, is_new=False, is_reassigned=True, at_once=True)


def _in_words(sentence: Sentence) -> Iterator[tuple[Name, tuple[int, int]]]:
    for match in () if _IN_A_FORMULA.search(sentence.text) else _CHANGES.finditer(sentence.text):
        slots = SLOT.findall(match[match.lastindex or 0])
        is_pair = re.search("swap|interchang", match[0]) or " and " in match[match.lastindex or 0]
        names = (name_of(str(sentence.formulas[int(k)].text)) for k in (slots if is_pair else slots[:1]))
        yield from ((name, match.span()) for name in names if name)


def _in_signs(sentence: Sentence) -> Iterator[tuple[Name, tuple[int, int]]]:
    for k, formula in enumerate(sentence.formulas):
        for link in (each for each in formula.links if each.relation in (r"\gets", r"\leftarrow", ":=")):
            name = name_of(str(link.left))
            if name and (link.relation != ":=" or spelling(name.text) in spellings(str(link.right))):
                yield name, sentence.slot(k)
