"""Words around a hypothesis that take it back or narrow it: "we do not assume", "or", "for at least one i"."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from . import vocabulary as words
from .cues import cue
from .descriptions.grammar import is_whole_range
from .names import Name, names_in
from .sentences import SLOT, Sentence
from .statements import Introduction, Passage, Weight
from .uses import arguments, indices, is_kind, subjects, symbols, tree_of, updated

_CLAUSE = re.compile(r".*(?:[;:,]|\b(?:then|but|so|hence|thus)\b)", re.DOTALL)
_RANGE = r"(?!for some)(?:for|whenever)(?: (?:all|every|each|any))?(?: [a-z-]+){0,2}? ⟦\d+⟧"
_MORE = r"(?:,? and (?:for )?(?:all |every |each |any )(?:[a-z-]+ ){0,2}?⟦\d+⟧)*"
_HOLDS = r"(?:,|:|,? (?:we have|it holds|one has|(?:we )?assume|suppose)(?: that)?[,:]?)"
_FOR_AFTER = re.compile(rf" ?,? ?(?:holds |almost surely |a\.s\. )*{_RANGE}{_MORE}(?: and ⟦\d+⟧(?=\W*$))?")
_FOR_BEFORE = re.compile(rf"{_RANGE}(?: and ⟦\d+⟧)?{_MORE}{_HOLDS} ?$")
_IN_PASSING = ("equality", "tight", "attained", "achieved", "reached", "try")  # a special case, which ends there
_FOR_EXAMPLE = re.compile(
    r"\((?:(?:e\.g\.|for example|for instance|say|just|try|take|consider|check|plug in|think of),? ){1,3}$"
)
_SELECTS = re.compile(
    r"\b(?:(?:(?:set|number|collection|fraction|subset) of|rounds|indices|steps|times|those|events?|counts?"
    r"|terms|coordinates|arms|sum(?:ming)? over|there (?:is|are|exists?) no|we call)\b"
    r"(?: [a-z-]+| ⟦\d+⟧){0,4}|the (?:set|region|part|interval)"
    r"|the (?:first|last) (?:time|round|step|iteration)(?: ⟦\d+⟧)?)"
    r" (?:such that|with|where|when|that|[a-z]+ which|satisfying) $"
    r"|\b(?:half|most|few|some|many|at least \S+|at most \S+)(?: [a-z]+){1,3} (?:ha(?:ve|s)|satisf\w+) $"
)
_DISMISSED = re.compile(
    r" ?(?:is|are|being|can be|follows|goes) (?:\w+ly )?(?:similar|analogous|symmetric|identical"
    r"|trivial|obvious|immediate|clear|easy|treated|handled|proved|left|the same)"
)
_SUPPOSE = r"\W*(?:we |also |further |now )*(?:suppose|assume)(?: that)?"
_IMPLIES = re.compile(rf"{_SUPPOSE} (?:⟦0⟧ implies(?: that)?|(?:if|when|whenever) ⟦0⟧,?(?: then)?(?: we have)?) ⟦1⟧\W*")
_IS_IMPLIED = re.compile(rf"{_SUPPOSE} ⟦0⟧ (?:if|when|whenever) ⟦1⟧\W*")
_QUOTED = re.compile(r"(?:``|“|(?<!\S)\")(?:let|assume|suppose)\b[^\"”']*$")
_SPACE = re.compile(r"\\mathcal\s*\{?[XYZW]\}?")  # of all inputs, labels, examples or parameters


def _around(sentence: Sentence, k: int) -> tuple[str, str]:
    start, end = sentence.slot(k)
    return sentence.text[:start], sentence.text[end:]


def not_supposed(sentence: Sentence, k: int, *, is_relation: bool) -> str:
    """The words, if any, by which what is said in or of formula k is not simply supposed."""
    before, after = _around(sentence, k)
    clause = _CLAUSE.sub("", re.sub(r"\([^()⟦]*\)", "", before), count=1)
    # A word before an earlier formula is about that one, unless "and" carries it on.
    own = clause if re.search(r"⟧ (?:and|or|nor) (?:that )?$", clause) else clause.rpartition("⟧")[2]
    if found := words.NOT_SUPPOSED.search(own) or re.search(r"\bor(?= (?:that |if )?$)", own):
        is_far = found[0] in _IN_PASSING and len(own[found.end() :].split()) > 5
        return "" if is_far else found[0] if is_relation or cue(before, after, display=False).supposes else ""
    if elsewhen := words.AT_ANOTHER_TIME.match(before):
        return elsewhen[0].strip()
    if _QUOTED.search(before) or (after.endswith("?") and words.ASKS.match(before)):
        return "try"
    if loosely := re.match(r"\W*(approximately|in the limit|asymptotically),", before):
        return loosely[1]
    is_dismissed = re.search(r"\bcases? (?:of |where |when )?$", before) and _DISMISSED.match(after)
    is_dismissed = is_dismissed or re.search(r"\b(?:follows|done|complete),? (?:if|provided|once)(?: that)? $", before)
    if is_relation and (is_dismissed or _FOR_EXAMPLE.search(before) or words.A_SPECIAL_CASE.search(before)):
        return "try"
    if is_relation and re.search(r"with prob\w* (?:\w+ ){0,2}⟦\d+⟧ ?,? (?:we \w+ )?$", before):
        return "with probability"
    if is_relation and re.match(r"\W*condition\w* on", before) and sentence.formulas[k].links[0].relation == r"\sim":
        return "conditionally"
    if is_relation and (branch := _branch(sentence, k)):
        return branch
    return _narrowing(sentence, k) if is_relation else ""


def _branch(sentence: Sentence, k: int) -> str:
    """The word by which an equation is one branch of a definition or of an update."""
    (before, after), link = _around(sentence, k), sentence.formulas[k].links[0]
    if link.relation not in ("=", ":=") or implication(sentence) or re.search(r"\b(?:if|when) $", before):
        return ""
    found = re.match(r" ?,? ?(if|when|otherwise|else)\b(?! and only)", after)
    found = found or re.match(r"(?:once )?(every) (?:⟦\d+⟧|few|other) (?:step|round|iteration|epoch)", before)
    if updated(str(link.left), str(link.right)):
        found = found or re.search(r"\b(mistakes?|accepted|rejected|otherwise)\b", before)
        found = found or re.match(r",? (followed by|(?:on|after) (?:an?|each) (?:mistake|error))", after)
    return found[1] if found else ""


def _narrowing(sentence: Sentence, k: int) -> str:
    """Words by which a relation holds only for some values: "near 0", "for odd t", "the set of x such that"."""
    before, after = _around(sentence, k)
    if found := words.NARROWS.match(after) or _SELECTS.search(before):
        return found[0].strip(" ,")
    formula = str(sentence.formulas[k].text)
    place = re.match(r" ?(?:on|over|near|in|along|outside|inside|within|around|locally)\b(?: ⟦(\d+)⟧)?", after)
    is_everywhere = place and place[1] and is_kind(rf"x \in {sentence.formulas[int(place[1])].text}")
    if place and arguments(formula) and not is_everywhere:
        return place[0].strip()
    if found := in_a_region(sentence, k):
        return found[0]
    for found in filter(None, (_FOR_BEFORE.search(before), _FOR_AFTER.match(after))):
        bound = {
            name.text for slot in SLOT.findall(found[0]) for name in bound_by(str(sentence.formulas[int(slot)].text))
        }
        if bound & (indices(formula) | arguments(formula)) and words.SOME_ONLY.search(found[0]):
            return found[0].strip(" ,")
    return ""


def in_a_region(sentence: Sentence, k: int) -> re.Match[str] | None:
    """The words, such as "near zero", that confine the arguments of formula k to a region with no formula."""
    return words.A_REGION.search(sentence.text) if arguments(str(sentence.formulas[k].text)) else None


def quantifiers(sentence: Sentence, k: int) -> list[int]:
    """The formulas by which formula k is said "for all x > 0" or "for i > k", before it or after it."""
    before, after = _around(sentence, k)
    found = [match[0] for match in (_FOR_BEFORE.search(before), _FOR_AFTER.match(after)) if match]
    return [int(slot) for each in found for slot in SLOT.findall(each)]


def quantified(text: str, ranges: Sequence[str], *, is_universal: bool, spaces: Collection[str] = ()) -> str:
    r"""A given with its quantifiers. One that covers all of a range or a space is left out, as the reader adds it.

    >>> quantified("a_i > f(x)", ["x", "i > k"], is_universal=True)
    'a_i > f(x) \\text{ for all } x \\text{ for all } i > k'
    """
    written = text
    for each in ranges:
        tree = tree_of(each)
        bound = [name.text for name in bound_by(each)]
        is_index = set(bound) <= indices(written)
        if not set(bound) & symbols(written) or not (is_universal or is_index) or (is_index and is_whole_range(each)):
            continue
        where = re.split(r"\\in(?![a-z])", each)[-1].strip()
        is_space = where != each and (where in spaces or _SPACE.fullmatch(where)) and tree is not None
        text += rf" \text{{ for all }} {', '.join(bound) if is_space else each}"
    return text


def bound_by(condition: str) -> list[Name]:
    r"""The x of `x`, `x > 0`, `x \in A` and `0 < x < 1`."""
    sides = re.split(r"[<>=]|\\(?:in|[lg]eq?(?:slant)?|neq?)(?![a-z])", condition)
    listed = (names_in(side.strip(" .:")) for side in (sides[1:-1] or sides))
    return [name for name in next(filter(None, listed), []) if not name.index and not name.arguments]


def is_universal(sentence: Sentence, k: int) -> bool:
    return bool(re.search(r"\b(?:all|any|every|each|for arbitrary) (?:[\w-]+ ){0,3}$", _around(sentence, k)[0]))


def is_limit_of(condition: str, formula: str) -> bool:
    """Whether the condition gives the whole range of one of the formula's indices."""
    is_range = is_whole_range(condition) and re.search(r"[=\\]", condition)
    return bool(is_range and {name.text for name in bound_by(condition)} & indices(formula))


def bind(passage: Passage, condition: str, *, is_universal: bool, spaces: Collection[str] = ()) -> bool:
    """Quantify its givens. The result says whether the condition has become part of one."""
    before = list(passage.hypotheses)
    for k, each in enumerate(before):
        if each.kind == "given" and each.text != condition and not each.is_rule:
            text = quantified(each.text, [condition], is_universal=is_universal, spaces=spaces)
            is_limit = text == each.text and is_limit_of(condition, text)
            passage.hypotheses[k] = replace(each, text=text, limits=each.limits + (condition,) * is_limit)
    return [each.text for each in passage.hypotheses] != [each.text for each in before]


def withdraw(passage: Passage, sentence: Sentence, qualifier: str) -> None:
    """What is only spoken of is no hypothesis. What follows may be about its failing."""
    text = sentence.text
    start = text.rfind(" ", 0, max(text.find(qualifier), 0)) + 1
    is_supposed = qualifier == "if" or words.MAKES_AN_ASSUMPTION.search(text) or "let " in text
    for each in [each for each in passage.hypotheses if qualifier and each.kind != "declaration"]:
        passage.hypotheses.remove(each)
        remark = replace(
            sentence.remark(0 if start < 40 else start, len(text), Weight.STRONG), symbols=subjects(each.text)
        )
        if qualifier in _IN_PASSING:
            passage.doubts.append(replace(remark, reach="paragraph"))
            continue
        passage.doubts.append(replace(remark, reach="scope" if is_supposed else "text"))
        passage.doubts.append(replace(remark, weight=Weight.DECISIVE, reach="paragraph"))
        if re.match("drop|relax|remov|no longer|without", qualifier):
            passage.introduced += [Introduction(x, is_new=False, at_once=True) for x in subjects(each.text)]


def implication(sentence: Sentence) -> str:
    """The one hypothesis of "suppose that A implies B", which supposes neither."""
    forward, backward = (pattern.fullmatch(sentence.text) for pattern in (_IMPLIES, _IS_IMPLIED))
    if not (forward or backward) or not all(formula.links for formula in sentence.formulas):
        return ""
    return r" \implies ".join(str(formula.text) for formula in sentence.formulas[:: 1 if forward else -1])
