"""One sentence, to what it assumes, defines, claims and leaves unread."""

from __future__ import annotations

import re
from dataclasses import replace

from ..source.pieces import Link
from . import directives, remarks
from . import vocabulary as words
from .cues import Cue, Setting, cue_in, is_provided
from .definitions.abbreviations import abbreviations
from .definitions.reassignments import reassign
from .descriptions.declarations import Declaration, of_signature
from .descriptions.grammar import is_whole_range
from .descriptions.mentions import Glossary, Mention, mentions, signature
from .formulas import ORDER, Relations, within
from .hedges import Hedges
from .names import name_of, squeezed
from .particulars import before_a_witness, chosen, confined, narrowed, singled, solved_for, witnesses
from .qualifiers import bind, bound_by, implication, is_universal, not_supposed, quantifiers, withdraw
from .references import references, with_reasons
from .sentences import Sentence, source
from .statements import Assertion, Hypothesis, Passage, Weight
from .uses import arguments, indices, subjects, symbols, uses

_SUPPOSES = re.compile(r"\W*(?:(?:first|now|next|finally),? )?(?:suppose|assume|if|when|under the null)\b")
_LETS = re.compile(r"\W*let\b(?! us|'s)")
_NEXT_ITEM = re.compile(r"\((?:[b-e]|i[iv]+)\) ")
_CONCLUDES = re.compile(r"\b(?:then|hence|thus|so|therefore)\b")
_EXPLAINS_A_NAME = re.compile(r"⟧,? where (?:(?!\b(?:we|then|so)\b).)*\b(?:is|are) given by:? $")
_CLOSES_A_CASE = re.compile(
    r"if .*⟧,? (?:then )?(?:the|we|there|it|this|all|both|nothing)\b[^⟦]*$"
    r"|(?:we|the|it) (?:(?!case)[^⟦])* (?:if|when) ⟦\d+⟧\W*$|the [a-z ]+ (?:is|are) \w+ for ⟦0⟧\W*$"
    r"|for ⟦0⟧,? [^⟦]*\b(?:clear|trivial|obvious|immediate)\W*$"
)


class Reader:
    """`following` is the next sentence, which may reject what this one says."""

    def __init__(self, sentence: Sentence, following: str, glossary: Glossary, setting: Setting) -> None:
        self.sentence, self.following, self.glossary = sentence, following, glossary
        self.text, self.formulas = sentence.text, [str(formula.text) for formula in sentence.formulas]
        is_new = sentence.new_paragraph or bool(_NEXT_ITEM.match(self.text))
        self.passage = Passage(is_new, bool(words.GOES_ON.match(sentence.text)))
        self.setting: Setting = "case" if words.OPENS_A_CASE.match(self.text) else setting
        self._bound: set[str] = set()  # the ranges that have become part of a given
        self._appended: list[tuple[Link, ...]] = []  # the chains that explain a name of the formula before them

    def read(self, ignored: set[int]) -> Passage:
        sentence, passage, implied = self.sentence, self.passage, implication(self.sentence)
        cues = [
            Cue("assumes", "suppose") if implied else cue_in(sentence, k, self.setting)
            for k in range(len(self.formulas))
        ]
        for formula in sentence.formulas:
            self.glossary.note(formula)
        named = list(mentions(sentence, self.glossary))
        ranges = {j for k, each in enumerate(sentence.formulas) if each.links for j in quantifiers(sentence, k)}
        for mention in named:
            self.glossary.lists.update({squeezed(name.base): name for name in mention.names if name.ends})
            Declaration(sentence, mention, cues[mention.slots[0]]).add_to(passage, self.glossary, ranges)
        for k, formula in enumerate(sentence.formulas):
            if k in ignored:
                links = ((link, chain.links) for chain in formula.chains for link in chain.links)
                passage.assertions += [Assertion(x, x.latex, "ignored", chain, formula.display) for x, chain in links]
            elif formula.links:
                passage.extend(self._relations(k, cues[k]))
            elif formula.problems and cues[k].supposes:
                passage.doubts.append(sentence.remark_on(k, Weight.STRONG, _first_symbols(source(formula))))
        passage.hypotheses += abbreviations(sentence)
        if implied:
            passage.hypotheses = [Hypothesis(implied, sentence.formulas[0].span)]
        self._narrow()
        self._unattached(named)
        self._place()
        reassign(sentence, passage)
        for directive in sentence.directives if sentence.is_own else ():
            directives.obey(directive, passage)
        passage.assertions.sort(key=lambda each: each.role != "reason" and each.chain not in self._appended)
        return passage

    def _relations(self, k: int, cue: Cue) -> Passage:
        """What formula k says, with the words around it."""
        sentence, formula, own = self.sentence, self.sentence.formulas[k], Passage()
        hedges = Hedges(sentence, k, cue, self.following, is_alternative=self.setting == "alternative")
        earlier = [chain for each in sentence.formulas[:k][-1:] for chain in each.chains if chain.links]
        remark = sentence.remark_on(k, Weight.STRONG, frozenset())
        Relations(formula, cue, list(hedges.doubts()), own, remark, asserted=hedges.is_asserted).read(earlier)
        for each in own.hypotheses:
            own.doubts += remarks.on_hypothesis(each.text, sentence.remark_on(k, Weight.NONE, frozenset(), ""))
        own.hypotheses = [new for each in own.hypotheses for new in of_signature(each)]
        withdraw(own, sentence, not_supposed(sentence, k, is_relation=True))
        is_case = (self.setting == "case" and own.hypotheses) or _is_observed(sentence, k)
        own.doubts += [remarks.on_case(sentence, k)] if is_case and ("mean", "") not in uses(self.formulas[k]) else []
        ranges, letters = quantifiers(sentence, k), set[str]()
        confining = [self.formulas[j] for j in ranges if not is_whole_range(self.formulas[j])] + self._domains(k)
        own.hypotheses = [self._as_said(within(each, confining), k) for each in own.hypotheses]
        for j in ranges:
            is_general = is_universal(sentence, j) or j - 1 in ranges
            letters |= {name.text for name in bound_by(self.formulas[j]) if is_general}
            if bind(own, self.formulas[j], is_universal=is_general, spaces=self.glossary.domains.values()):
                self._bound.add(self.formulas[j])
        particular = narrowed(sentence, k, cue)
        self.passage.fixed |= solved_for(sentence, k, cue)
        own.hypotheses = [confined(each, particular) for each in own.hypotheses]
        is_system = formula.system or words.A_SYSTEM.search(self.text[: sentence.slot(k)[0]])
        shared = () if any(link.labels for link in formula.links) else formula.labels
        own.assertions = [
            replace(
                each,
                system=formula.span if is_system else None,
                labels=each.link.labels or shared,
                quantified=each.quantified | letters,
                particular=particular,
                defines=each.defines and confined(within(each.defines, confining), particular),
            )
            for each in map(hedges.applied_to, with_reasons(sentence, k, own.assertions))
        ]
        if _EXPLAINS_A_NAME.search(self.text, 0, sentence.slot(k)[0]):
            self._appended += [each.chain for each in own.assertions if each.defines]
            own.assertions = [replace(x, is_concluded=x.is_concluded and not x.defines) for x in own.assertions]
        return own

    def _domains(self, k: int) -> list[str]:
        """The conditions in "if x > 0, let g(x) = ...", "for positive x, let ..." and "g(x) = ... on [0, 1]"."""
        found = self.formulas[:1] if k and self.text.startswith("if ⟦0⟧") else []
        if k and re.match(r"for (?:[a-z-]+ ){1,3}⟦0⟧", self.text):
            found += [x.text for x in self.passage.hypotheses if x.span == self.sentence.formulas[0].span]
        interval = re.search(rf"⟦{k}⟧ on ⟦(\d+)⟧", self.text)
        points = arguments(str(self.sentence.formulas[k].links[0].left))
        return found + [rf"{x} \in {self.formulas[int(interval[1])]}" for x in sorted(points) if interval]

    def _as_said(self, hypothesis: Hypothesis, k: int) -> Hypothesis:
        """Marked, if in a theorem it would be the conclusion: "there is a C such that ...", "x satisfies ..."."""
        before = self.text[: self.sentence.slot(k)[0]]
        if not self.setting and is_provided(before):
            return replace(hypothesis, is_provided=True)
        is_plain = words.A_VERB.search(before) and cue_in(self.sentence, k, self.setting).kind == "none"
        return replace(hypothesis, is_uncued=True) if is_plain else hypothesis

    def _narrow(self) -> None:
        """Take back the hypotheses that the sentence as a whole does not make."""
        passage = self.passage
        # In "if a_t > 0, then b_t > 0", both are about one t. In "if a_i > 0, then Σ a_i > 0", they are not.
        claimed = [each.latex for each in passage.assertions if each.role != "hypothesis"]
        shared = frozenset().union(*map(indices, claimed))
        passage.hypotheses = [confined(x, shared) if x.reach == "sentence" else x for x in passage.hypotheses]
        if not passage.has_claims:
            passage.hypotheses = [x for x in passage.hypotheses if x.kind != "given" or x.text not in self._bound]
            if _CLOSES_A_CASE.match(self.text):  # after "if a ≤ b, the claim is trivial", the other case is meant
                withdraw(passage, self.sentence, "if")

    def _unattached(self, named: list[Mention]) -> None:
        """What the sentence refers to, and the words in it that are about no symbol."""
        sentence, passage, text = self.sentence, self.passage, self.text
        passage.references = references(sentence.typed())
        passage.expressions = tuple(each for each in sentence.formulas if not each.links or signature(str(each.text)))
        if granted := words.GRANTS.search(text):
            end = re.compile(r"\b(?:then|we have|by)\b|$").search(text, granted.end())
            passage.granted = references(sentence.typed(granted.start(), end.start() if end else None))
        is_formal = self.setting in ("assumption", "case")
        is_assumed = words.MAKES_AN_ASSUMPTION.search(text) or (is_formal and len(text.split()) > 4)
        is_supposed = is_assumed or is_formal or _LETS.match(text)
        read = [(each.start, each.description.end) for each in named if each.givens or each.description.unread]
        passage.doubts += remarks.on_sentence(sentence, read, "scope" if is_supposed else "text")
        if passage.has_claims and (condition := words.IF_IN_WORDS.match(text)):
            remark = sentence.remark(*condition.span(), Weight.FAIR)
            passage.doubts.append(replace(remark, reach="sentence", is_condition=True))
        is_understood = passage.hypotheses or passage.doubts or passage.granted or re.search(r"following|:$", text)
        if is_assumed and not is_understood:
            remark = remarks.on_assumption(sentence, is_formal=bool(self.setting))
            passage.doubts.append(replace(remark, is_condition=bool(_SUPPOSES.match(text))))
        passage.doubts += remarks.denials(sentence)

    def _place(self) -> None:
        """What the outline needs to know of the sentence."""
        passage, text = self.passage, self.text
        is_assumed = bool(words.MAKES_AN_ASSUMPTION.search(text))
        is_witness = words.EXISTS.search(text) and not (is_assumed or self.setting or _LETS.match(text))
        passage.assumes = is_assumed and bool(re.search(r"\bwe\b|assumed", text))
        illustrates = words.EXAMPLE.match(text) and not (words.ASSUMES.search(text) or words.CONDITIONS.search(text))
        passage.is_aside = bool(is_witness or illustrates or text.startswith("(") or words.EXPLAINS.search(text))
        passage.standing = bool(words.STANDING.search(text)) and not words.ONLY_HERE.search(text)
        passage.case = (
            "opens" if words.OPENS_A_CASE.match(text) else "ends" if words.ENDS_THE_CASES.search(text) else ""
        )
        is_absurd, is_rejected = (
            words.FOR_CONTRADICTION.search(text),
            re.search(r"contradict|absurd|is impossible", text),
        )
        passage.absurd = "opens" if is_absurd and is_assumed else "ends" if is_rejected and not is_absurd else ""
        named = words.ONE_OF_TWO.match(text)
        named = None if named and "⟦" in named[1] and self.sentence.formulas[0].links else named
        passage.alternative = self.sentence.typed(*named.span(1)) if named else ""
        passage.drops = bool(words.DROPS.match(text))
        passage.is_other_case = bool(words.THE_OTHER_CASE.match(text))
        passage.supposes = self.setting != "assumption" and bool(_SUPPOSES.match(text) or self.setting == "alternative")
        passage.is_hypothetical, passage.inducts = bool(words.HYPOTHETICAL.search(text)), "induct" in text
        passage.announces = bool(words.GOAL.search(text) or words.TURNS_TO_A_CASE.search(text))
        passage.turns_to_a_proof = bool(words.TURNS_TO_A_PROOF.match(text))
        passage.concludes = passage.has_claims or bool(_CONCLUDES.search(text))
        passage.witnesses, dependent = witnesses(self.sentence), before_a_witness(self.sentence)
        passage.constants |= passage.witnesses
        passage.general -= dependent
        passage.fixed |= dependent
        passage.singled = singled(self.sentence) - passage.general
        passage.chosen = (chosen(self.sentence) - passage.general) | passage.singled
        if last := words.THE_LAST_EVENT.search(text):
            passage.names_event = "itself" if last["itself"] else "complement"
        passage.leaves_event = bool(words.OFF_THE_EVENT.search(text))
        event = words.EVENT.search(text) or (words.CHANCE.search(text) if "following" in text else None)
        passage.event = self.sentence.typed(*event.span()) if event else ""


def _is_observed(sentence: Sentence, k: int) -> bool:
    """Whether it gives the value that a variable has taken, which says nothing of its law."""
    (start, _), link = sentence.slot(k), sentence.formulas[k].links[0]
    name, value = name_of(str(link.left)), str(link.right).strip()
    if (
        name is None
        or link.relation not in ("=", *ORDER)
        or not (found := words.OBSERVED.search(sentence.text[:start]))
    ):
        return False
    is_value = not symbols(value) or (name.base.isupper() and value == name.text.lower())
    return is_value and (name.base.isupper() or not found[0].startswith("given"))


def _first_symbols(typed: str) -> frozenset[str]:
    """Those that an unread hypothesis is about: the name that it defines, or else all."""
    left = re.split(r"&?\s*:?=", typed)[0]
    return subjects(left) if name_of(left) else symbols(typed)
