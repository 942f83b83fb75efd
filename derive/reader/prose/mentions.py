"""The names that a sentence mentions, each with the words before and after it that describe it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..source.pieces import Math
from .names import Name, names_in
from .sentences import SLOT, Sentence

_BEFORE = re.compile(
    r"(?:^|[,;:(⟧]|\b(?:let|given|for|if|when|where|with|and|or|of|in|on|to|by|from|at|that|is|are|be|as|then"
    r"|suppose|assume"
    r"|fix|take|pick|choose|consider|define|denote|write|put|set|setting|since|because|so|thus|hence|have|has|get"
    r"|using|gives"
    r"|here|we|than|over|between|into|about|all|any|every|each)\b)(?!-)"
)
_VERB = re.compile(
    r"\s*(?:,? ?(?:which|that) )?(?:(?:to )?be|is|are|denotes?|as(?: plain)?|has|have|follows?|represents?"
    r"|stands? for|takes?"
    r"|(?=with |an? |for the|i\.?i\.?d|independent|convex|concave|random|positive|non-?negative|drawn|real\b)"
    r"|(?=(?:lie|belong|sum|add|form|span|commute|vanish|solve|minimi[sz]e|maximi[sz]e)s?\b)"
    r"|, (?=an? ))"
)
_END = re.compile(
    r"[;:]|\.(?:\s|$)(?<!i\.i\.d\. )|\b(?:such that|so that|where|then|if|when|satisf\w+|we|let|it|used to|whose"
    r"|given by|defined (?:as|by)"
    r"|i\.e|because|since|but|for (?:all|every|each|any))\b|,(?! (?:and )?(?:or|each|all|with|both|independent"
    r"|identically|non-?negative|zero-mean|mean-zero|bounded|continuous|measurable"
    r"|positive|convex|symmetric|invertible|differentiable|increasing)\b| (?:and )?⟦\d+⟧ ?-)"
    r"|\band (?=⟦\d+⟧(?! ?-)|\w+ (?:the|it|both|a|an|that)\b|write|put|set|define|fix|take|denote|suppose|assume)"
)
_DETERMINER = re.compile(r"^.*(?=\b(?:an?|the) )")  # what stands before the last one is the verb
_OBJECT = re.compile(r"\w (?:of|between) (?:the |an? )?(?:\w+ )?$(?<!each of )(?<!all of )(?<!both of )")
_JOINED = re.compile(r"\s*(?:,|,? ?and)\s*")


@dataclass(frozen=True, slots=True)
class Mention:
    names: tuple[Name, ...]
    slots: tuple[int, ...]
    start: int
    before: str
    after: str


def named_by(formula: Math) -> list[Name]:
    r"""What the formula introduces: `x, y` in `x, y > 0`, `t` in `0 < t < 1`, and `f` in `f : A \to B`."""
    text = str(formula.text)
    if signature := re.match(r"([^:={]+(?:\{[^:]*\})?)\s*(?::(?!=)|\\colon)", text):
        return names_in(signature[1])
    if not formula.links:
        return names_in(text)
    first = formula.links[0]
    left = re.sub(r"\^\{?2\}?$", "", str(first.left))
    return names_in(left) or (names_in(str(first.right)) if first.relation in ("<", r"\le") else [])


def mentions(sentence: Sentence) -> Iterator[Mention]:
    text, slots = sentence.text, list(SLOT.finditer(sentence.text))
    k = 0
    while k < len(slots):
        first = k
        formula = sentence.formulas[int(slots[k][1])]
        names = [] if formula.display else named_by(formula)
        while names and k + 1 < len(slots) and _JOINED.fullmatch(text[slots[k].end() : slots[k + 1].start()]):
            other = sentence.formulas[int(slots[k + 1][1])]
            if formula.links or other.links or other.display or not named_by(other):
                break
            if re.search(r"\b(?:mean|variance|parameter|rate|of|on|in) $", text[: slots[first].start()]):
                break
            names += named_by(other)
            k += 1
        start, end = slots[first].start(), slots[k].end()
        k += 1
        if names and not re.match(r" ?-", text[end:]):
            cuts = [cut.end() for cut in _BEFORE.finditer(text[:start])]
            taken = tuple(int(slot[1]) for slot in slots[first:k])
            # "Let M be a matrix and n the sample size" leaves out the second "be".
            elided = " be" if re.search(r"(?:,|\band) $", text[:start]) and text[end:].startswith(" the ") else ""
            after = _predicate(elided + text[end:])
            if _OBJECT.search(text[:start]) and re.match(r"(?:is|are|be|has|have)\b", after):
                after = f"of {after}"  # in "the gradient of f is bounded", the subject is the gradient
            before = _DETERMINER.sub("", text[cuts[-1] : start]).strip()
            yield Mention(tuple(names), taken, start, before, after)


def _predicate(text: str) -> str:
    if not (verb := _VERB.match(text)):
        return ""
    end = _END.search(text, verb.end())
    return text[: end.start() if end else None].strip()
