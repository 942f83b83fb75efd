"""The words by which a sentence stops short of asserting a formula for all values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from . import vocabulary as words
from .cues import Cue
from .qualifiers import in_a_region
from .sentences import SLOT, Sentence
from .statements import Assertion, Doubt, Weight
from .uses import symbols, uses

_REJECTS = re.compile(
    r".{0,40}\b(contradict\w*|absurd|(?:is|are) (?:false|wrong|incorrect|not true)"
    r"|(?<=^this )(?:does not hold|fails|has been corrected))"
)
_FOREIGN = re.compile(r"[^\x00-\u036f\W⟦⟧‹›]{4,}|[\u3400-\u9fff]+")  # words in another script
# A variance, or a name as in code, that is not on the right as well.
_SETS_A_VALUE = re.compile(r"\s*(?:(\\[a-z]+)\^(?:2|\{2\})\s*=(?!.*\1(?![a-z]))|[a-z]\d+\s*=)")
_AT_MOST = re.compile(r"(?<!except )\bwith prob\w* (?:at most|less than|no more than)")


class Hedges:
    """Those on formula k. `following` is the next sentence, which may reject it."""

    def __init__(self, sentence: Sentence, k: int, cue: Cue, following: str, *, is_alternative: bool) -> None:
        self.is_alternative = is_alternative  # it is in a list of which not every item holds
        self.sentence, self.k, self.cue, self.following = sentence, k, cue, following
        self.start, self.end = sentence.slot(k)

    @property
    def is_asserted(self) -> bool:
        """Whether later steps may use it."""
        text = self.sentence.text
        goal = next((match for match in words.GOAL.finditer(text) if match.end() <= self.start + 1), None)
        is_goal = (
            goal is not None
            and not SLOT.search(text[goal.end() : self.start])
            and "," not in text[goal.end() : self.start]
        )
        return not (self._rejection() or self._not_yet() or self._mention() or is_goal)

    @property
    def chance(self) -> str:
        found = words.CHANCE.search(self.sentence.text) or words.EVENT.search(self.sentence.text)
        if found and (slot := SLOT.search(found[0])) and str(self.sentence.formulas[int(slot[1])].text) == "1":
            return ""
        return self.sentence.typed(*found.span()) if found else ""

    def applied_to(self, assertion: Assertion) -> Assertion:
        """With the doubts that are about its symbols. An equation that only carries a chain on is as sure as any."""
        doubts = [each for each in assertion.doubts if not each.symbols or each.symbols & symbols(assertion.latex)]
        is_sure = assertion.role == "hypothesis" or (assertion.link.relation == "=" and not assertion.opens)
        if chance := "" if is_sure else self.chance:
            doubts.append(
                Doubt(f"it is claimed only “{chance}”", Weight.DECISIVE, quote=chance, line=assertion.link.sign.line)
            )
        is_certain = not chance and bool(re.search(r"surely|probability (?:one|1)\b", self.sentence.text))
        defines = None if self._mention() else assertion.defines
        return replace(assertion, chance=chance, is_certain=is_certain, defines=defines, doubts=tuple(doubts))

    def _says(self, match: re.Match[str], weight: Weight, effect: str = "qualifies it") -> Doubt:
        return self.sentence.remark(*match.span(), weight, effect)

    def _not_yet(self) -> re.Match[str] | None:
        """The "only if" of "with equality only if" is about a special case."""
        text = self.sentence.text
        found = words.NOT_YET_ASSERTED.finditer(text)
        return next((x for x in found if not re.search(r"\bequality (?:holds |holding )?$", text[: x.start()])), None)

    def _mention(self) -> Doubt | None:
        """As in "the event that", "until" and "in expectation": the formula by itself is not said to hold."""
        text = self.sentence.text
        found = words.SPOKEN_OF.search(text, 0, self.start) or words.DENIED.match(text, self.end)
        if ("mean", "") not in uses(str(self.sentence.formulas[self.k].text)):
            found = found or re.search(rf"{words.IN_THE_MEAN},? ⟦{self.k}⟧|⟦{self.k}⟧ {words.IN_THE_MEAN}", text)
        if found := found or _AT_MOST.search(text) or (None if self.k else in_a_region(self.sentence, self.k)):
            return self._says(found, Weight.DECISIVE)
        formula = self.sentence.formulas[self.k]
        if not formula.display and len(formula.links) == 1 and (found := _FOREIGN.search(text)):
            return self._says(found, Weight.DECISIVE, "may make it a condition")
        return Doubt("it is one of several alternatives", Weight.DECISIVE) if self.is_alternative else None

    def _rejection(self) -> Doubt | None:
        if found := words.NOT_ASSERTED.search(self.sentence.text):
            return self._says(found, Weight.DECISIVE)
        if rejected := _REJECTS.match(self.following):
            return Doubt(f"the next sentence says “{rejected[1]}”", Weight.DECISIVE, quote=rejected[1])
        return Doubt("it is a question", Weight.DECISIVE) if self.sentence.text.endswith("?") else None

    def doubts(self) -> Iterator[Doubt]:
        text, formula = self.sentence.text, self.sentence.formulas[self.k]
        yield from filter(None, [self._rejection()])
        yield from (replace(each, only="first") for each in filter(None, [self._mention()]))
        if found := self._not_yet():
            yield replace(self._says(found, Weight.DECISIVE), only="first")
            yield self._says(found, Weight.FAIR)
        if (found := words.EXISTS.search(text)) and not self._is_in_the_premise(found):
            yield self._existence(found)
        if found := words.CONFINES.match(text):
            yield self._says(found, Weight.DECISIVE, "may confine it to a region")
        if found := words.EVENTUALLY.search(text):
            yield replace(self._says(found, Weight.DECISIVE), only="bound")
        yield from self._demands()
        if words.MAKES_AN_ASSUMPTION.search(text, 0, self.start) and words.RESTATES.search(text, 0, self.start):
            yield Doubt("it may put an assumption into symbols", Weight.DECISIVE, only="first")
        if not formula.display and re.search(r"(?:^|: )$", text[: self.start]) and text.startswith(", then", self.end):
            yield Doubt("it is the condition for what follows", Weight.DECISIVE)
        if not formula.display and len(formula.links) == len(formula.chains) and _SETS_A_VALUE.match(str(formula.text)):
            yield Doubt("it may give a parameter its value", Weight.DECISIVE)
        if formula.system:
            yield Doubt("a brace may hold equations to solve", Weight.STRONG, only="first")
        if found := words.LOOSELY.search(text):
            yield replace(self._says(found, Weight.DECISIVE), only="equation")
        if found := words.SOLVE.search(text):
            yield replace(self._says(found, Weight.DECISIVE, "makes it an equation to solve"), only="lone")
        if found := words.CITES.search(text):
            yield replace(self._says(found, Weight.SLIGHT, "cites something"), is_citation=True)
        unit = re.compile(r" ?,? ?(?:with (?:a )?(?=rem))?([a-z%]+)").match(text, self.end)
        is_count = unit and not symbols(str(formula.text)) and text[self.end : self.end + 1] != "."
        if unit and is_count and not (words.FUNCTION_WORDS.fullmatch(unit[1]) or words.CLAIMS.fullmatch(unit[1])):
            yield self.sentence.remark(*unit.span(1), Weight.DECISIVE, "may be part of the value")
        if self.cue.kind != "claims" and not words.UNIVERSAL.search(text):
            weight = Weight.FAIR if re.search(r"[a-z]{3}", text) else Weight.SLIGHT
            yield Doubt("nothing says that it holds for all values", weight, only="lone")
        if found := _FOREIGN.search(text):
            yield self._says(found, Weight.STRONG, "is unread")

    def _demands(self) -> Iterator[Doubt]:
        """Words that make it something to solve. One in a reason, as in "by Condition A", does not."""
        text = self.sentence.text
        after = re.compile(r"[^,.;:⟦]{0,40}").match(text, self.end)
        earlier = [self.sentence.slot(j)[1] for j, each in enumerate(self.sentence.formulas[: self.k]) if each.display]
        for found in words.AN_EQUATION.finditer(text, max(0, self.start - 200), after.end() if after else self.end):
            if found[0] in ("relation", "law", "model") and found.end() < max(earlier, default=0):
                continue  # it names that display
            is_reason = re.search(r"\b(?:by|using|uses?|used|under|from|of)(?: [\w'-]+){0,3} $", text[: found.start()])
            is_named = found[0].startswith(("condition", "constraint", "law", "model", "relation", "guarantee"))
            if not (is_named and (is_reason or re.match(r" (?:[a-z]\b|‹|of )", text[found.end() :]))):
                doubt = self._says(found, Weight.STRONG, "suggests a condition, not an identity")
                yield replace(doubt, only="first" if words.A_DEMAND.fullmatch(found[0]) else "first equation")

    def _is_in_the_premise(self, found: re.Match[str]) -> bool:
        """In "if a ≤ X for some a, then …", the conclusion is claimed for every such a."""
        text = self.sentence.text
        is_supposed = re.match(r"\W*(?:if|suppose|assume|let)\b", text) and found[0] == "for some"
        between = text[found.end() : self.start]
        return bool(is_supposed and re.search(r"\bthen\b", between) and not words.EXISTS.search(text, found.end()))

    def _existence(self, found: re.Match[str]) -> Doubt:
        """The words "for some C" matter only to a link that has C."""
        slot = re.compile(r"(?: [\w,-]+){0,5}? ⟦(\d+)⟧").match(self.sentence.text, found.end())
        if slot is None or int(slot[1]) == self.k or self.sentence.formulas[int(slot[1])].display:
            return self._says(found, Weight.DECISIVE)
        remark = self.sentence.remark(found.start(), slot.end(), Weight.DECISIVE, "qualifies it")
        return replace(remark, symbols=symbols(str(self.sentence.formulas[int(slot[1])].text)))
