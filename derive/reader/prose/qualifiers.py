"""Words around a hypothesis that take it back or narrow it: "we do not assume", "or", "for at least one i"."""

from __future__ import annotations

import re

from . import vocabulary as words
from .cues import cue
from .sentences import SLOT, Sentence

_CLAUSE = re.compile(r".*(?:[;:,]|\b(?:then|but|so|hence|thus)\b)", re.DOTALL)
_FOR = re.compile(r" ?,? ?(?:for|whenever) (?:all |every |each |any )?⟦(\d+)⟧(?!,? (?:and )?⟦)")
_INDEX_BOUND = re.compile(r"([a-z])\s*(?:(?:[<>]|\\(?:[lg]eq?|neq?)(?![a-z]))[^<>=]*|\\in\s*[A-Z])")


def _around(sentence: Sentence, k: int) -> tuple[str, str]:
    slot = next(each for each in SLOT.finditer(sentence.text) if int(each[1]) == k)
    return sentence.text[: slot.start()], sentence.text[slot.end() :]


def not_supposed(sentence: Sentence, k: int, *, is_relation: bool) -> str:
    """The words, if any, by which what is said in or of formula k is not simply supposed."""
    before, after = _around(sentence, k)
    clause = _CLAUSE.sub("", before, count=1)
    # A word before an earlier formula is about that one, unless "and" carries it on.
    own = clause if re.search(r"⟧ (?:and|or|nor) (?:that )?$", clause) else clause.rpartition("⟧")[2]
    if found := words.NOT_SUPPOSED.search(own) or re.search(r"\bor(?= (?:that |if )?$)", own):
        return found[0] if is_relation or cue(before, after, display=False).supposes else ""
    if is_relation and re.search(r"with prob\w* (?:\w+ ){0,2}⟦\d+⟧ ?,? $", before):
        return "with probability"
    narrowing = words.NARROWS.match(after) if is_relation else None
    return narrowing[0].strip(" ,") if narrowing else ""


def quantifier(sentence: Sentence, k: int) -> str:
    """The `i > k` of "a_i ≥ 0 for i > k", or the x of "f(z) ≤ f(x) for all x"."""
    slot = _FOR.match(_around(sentence, k)[1])
    letter, own = str(sentence.formulas[int(slot[1])].text) if slot else "", str(sentence.formulas[k].text)
    if len(letter) == 1 and f"({letter})" in own and "_" not in own:
        return letter
    condition = slot and _INDEX_BOUND.fullmatch(str(sentence.formulas[int(slot[1])].text))
    is_index = condition and re.search(rf"_\{{?{condition[1]}(?![A-Za-z])", own)
    return condition[0] if condition and is_index else ""
