"""What a mention of a symbol adds to its passage: hypotheses, unread remarks, and perhaps a fresh start."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from ...syntax.lexicon import CONSTANTS
from .. import remarks
from .. import vocabulary as words
from ..cues import Cue
from ..qualifiers import is_universal, not_supposed, withdraw
from ..sentences import SLOT, Sentence
from ..statements import Hypothesis, Introduction, Passage, Reach, Weight
from ..uses import is_kind, subjects, symbols, tree_of
from .mentions import Glossary, Mention, average, signature
from .parameters import parameters

_USUAL = re.compile(r"euler|napier|logarithm|circle|constant|usual")  # said of e or π, it leaves them as they are
_ANEW = re.compile(r"\b(?:now|next|instead|finally|conversely|other hand)\b")
_BESIDES = re.compile(r"\b(?:also|further\w*|addition\w*|moreover)\b")
_CONSTANT = re.compile(r"^the |\b(?:be|is|are|denotes?) the |\bconstants?\b")
_A_SETTING = re.compile(r"\b(?:by|run\b.* with) $")
_ONE_TERM = re.compile(r"\S+_(?:\d|\{\d+\}) ")
_RANGES = ("Reals", "[]", "[)", "(]", "()", "listed")


class Declaration:
    def __init__(self, sentence: Sentence, mention: Mention, cue: Cue) -> None:
        self.sentence, self.mention, self.cue = sentence, mention, cue
        self.formula, (start, self.end) = sentence.formulas[mention.slots[0]], sentence.slot(mention.slots[0])
        self.before, self.said = sentence.text[:start], sentence.text[mention.start : mention.description.end]
        self.relation = next((link.relation for link in self.formula.links), "")
        self.keys = frozenset(name.key for name in mention.names)
        is_conditional = re.search(r"\b(?:is|are) .*\b(?:if|iff|when)\b", sentence.text[mention.start :])
        self.reach: Reach = cue.reach if cue.supposes else "sentence" if is_conditional else "scope"

    def add_to(self, passage: Passage, glossary: Glossary, ranges: Collection[int]) -> None:
        """`ranges` are the formulas of the sentence that only quantify another."""
        sentence, mention, found = self.sentence, self.mention, self.mention.description
        self._note(passage)
        if definitions := average(mention, sentence, glossary):
            for text, name in zip(definitions, mention.names, strict=True):
                passage.hypotheses.append(Hypothesis(text, self.formula.span, frozenset([name.key]), "definition"))
            return
        if words.GOAL.search(self.before) and not self.cue.supposes and found.end > self.end:
            return  # it is yet to be shown
        own = Passage(hypotheses=list(self._hypotheses()))
        for each in own.hypotheses:
            own.doubts += remarks.on_hypothesis(each.text, sentence.remark(mention.start, found.end, Weight.NONE, ""))
        withdraw(own, sentence, not_supposed(sentence, mention.slots[0], is_relation=False))
        laws = [str(each.text) for each in sentence.formulas if r"\sim" in str(each.text)]
        has_law = any(subjects(law) & mention.symbols for law in laws)
        own.doubts += remarks.on_mention(sentence, mention, self.cue, self.reach, has_law=has_law)
        own.introduced += () if mention.slots[0] in ranges else self._introductions()
        passage.extend(own)

    def _note(self, passage: Passage) -> None:
        """Whether the letters stand for one value or for all, and whether anything is said of them."""
        mention, found = self.mention, self.mention.description
        is_general = is_universal(self.sentence, mention.slots[0])
        if is_general or self.cue.supposes or words.EXISTS.search(self.before):
            letters = {name.text for name in mention.names if not name.arguments}
            (passage.general if is_general else passage.fixed).update(letters)
        is_appended = self.cue.word == "where" and self.keys <= {"c", "C"}
        is_constant = _CONSTANT.search(self.said) or _A_SETTING.search(self.before) or is_appended
        if is_constant and not is_general:
            passage.constants |= mention.symbols
        if self.cue.supposes or mention.givens or found.unread or found.labels or found.has_noun:
            passage.mentioned |= mention.symbols
        if self.relation not in ("=", ":=") and (is_general or found.is_indefinite or self.cue.word == "let"):
            passage.arbitrary |= self.keys

    def _hypotheses(self) -> Iterator[Hypothesis]:
        mention, givens, span = self.mention, list(self.mention.givens), self.formula.span
        is_described = self.cue.supposes and SLOT.sub("", self.said).strip() and not _USUAL.search(self.said)
        if is_described and not (self.relation or givens):
            givens = [rf"{name.text} \text{{ real}}" for name in mention.names if name.text in CONSTANTS]
        if self.cue.supposes and not self.relation and mention.description.end > self.end:  # "let R(T) be the regret"
            givens += [rf"{name.text} \text{{ function}}" for name in mention.names if name.arguments and not givens]
        for given in givens:
            if self.relation in ("=", ":=") and re.search(r"real|function|random|^\S+ > 0$", given):
                continue  # its value says so
            if given.endswith("deterministic}") and not _ONE_TERM.match(given):
                continue  # a symbol is a constant unless its use shows otherwise
            names = self.keys if symbols(given) & mention.symbols or not symbols(given) else frozenset()
            said = Hypothesis(given, span, names, reach=self.reach, is_claimed=self.cue.kind == "claims")
            said = replace(said, is_uncued=self.cue.kind == "none" and mention.description.end > self.end)
            ends = [name.ends for name in mention.names if name.ends and name.text in given]
            limits = tuple(rf"{first} \le i \le {last}" for first, last in ends[:1])
            yield replace(said, kind="declaration") if is_kind(given) else replace(said, limits=limits)
            yield from (Hypothesis(each, span, reach=self.reach) for each in parameters(given))

    def _introductions(self) -> list[Introduction]:
        mention, found, text = self.mention, self.mention.description, str(self.formula.text)
        is_freed = not self.cue.supposes and words.UNRESTRICTED.match(self.sentence.text, self.end)
        if is_freed or (words.FREES.search(self.before) and not self.relation) or "no longer" in self.said:
            return [Introduction(name.text, is_new=False, at_once=True) for name in mention.names]
        is_now = bool(_ANEW.search(self.before))
        is_fresh = bool(words.STARTS_AFRESH.search(self.before) or found.is_indefinite) and "that" not in self.cue.word
        is_added = _BESIDES.search(self.sentence.text) or self.cue.word == "such that"
        if is_added or not self.cue.supposes or not (is_fresh or is_now) or self.relation in ("=", ":="):
            return []
        has_kind = (found.is_indefinite and found.has_noun) or any(map(is_kind, mention.givens))
        is_new = has_kind or self.relation in (r"\in", r"\sim") or signature(text) is not None
        is_bounded = self.relation in ("<", ">", r"\le", r"\ge") and subjects(text) == mention.symbols
        names = mention.names if is_new or is_bounded or mention.givens else ()
        return [Introduction(name.text, is_new and is_fresh, self.reach == "sentence", is_now) for name in names]


def of_signature(hypothesis: Hypothesis) -> list[Hypothesis]:
    r"""What `f : A \to B` says of the values of f. Its terms are defined only on A in any case."""
    if hypothesis.kind == "definition" or (found := signature(hypothesis.text)) is None:
        return [hypothesis]
    names, domain, values = found
    tree = tree_of(rf"x \in {values}")
    is_plain = is_kind(rf"x \in {values}")
    if not (tree and tree.kind == "member" and tree.args[1].text in _RANGES) or (
        is_plain and is_kind(rf"x \in {domain}")
    ):
        return [hypothesis]
    said = [replace(hypothesis, text=rf"{name.text} \text{{ function}}") for name in names]
    point = ", ".join("xyz"[: domain.count(r"\times") + 1])
    values = r"[0, \infty)" if tree.args[1].text == "Reals" and "+" in values else values
    bounds = [replace(hypothesis, text=rf"{name.text}({point}) \in {values}", kind="given") for name in names]
    return said if is_plain else [*said, *bounds]
