"""A document, sentence by sentence: what each assumes, defines, claims and leaves unread."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..source.pieces import Begin, Directive, Document, End, Heading, Link, Math, Problem
from ..syntax.lexicon import CONSTANTS
from ..syntax.tokens import as_typeset
from . import vocabulary as words
from .cues import Cue, cue
from .descriptions import describe, parameters
from .formulas import Relations
from .hidden_meanings import hidden_meanings
from .mentions import Mention, mentions
from .names import Name, name_of, names_in, squeezed, subjects, symbols
from .qualifiers import not_supposed, quantifier
from .sentences import SLOT, Sentence, sentences
from .statements import Assertion, Doubt, Hypothesis, Passage, Weight

_MEAN = re.compile(r"\b(?:averages?|means?)\b")
_PROPERTY = re.compile(r" ?(?:is|be) (invertible|positive (?:semi)?definite)(?=[,.:;]| and (?!⟦|symm|diag)| then|$)")
_CONSTANT = re.compile(r"euler|napier|logarithm|circle|constant|usual")  # said of e or π, it leaves them as they are
_SUM = re.compile(r"\\sum_\{\s*\w\s*=\s*1\s*\}\^\{?([A-Za-z])")
_BARRED = re.compile(r"\\(?:bar|overline)\s*(?:\{(.+)\}|(\S+))")


def read_passages(document: Document) -> Iterator[Passage | Heading | Begin | End | Problem]:
    lists: dict[str, Name] = {}  # each `x_1, \dots, x_n` so far
    # Where every sum runs from 1 to one size, so does every sample.
    sizes = {size for formula in document.formulas for size in _SUM.findall(str(formula.text))}
    if len(sizes) == 1:
        lists[""] = Name("", "", "", ends=("1", min(sizes)))
    items = sentences(document.pieces)
    ignoring = False
    for k, item in enumerate(items):
        if not isinstance(item, Sentence):
            yield item
            continue
        following = next((other.text for other in items[k + 1 : k + 2] if isinstance(other, Sentence)), "")
        reader = _Reader(item, following, lists, ignoring=ignoring)
        yield reader.read()
        ignoring = reader.ignoring


class _Reader:
    def __init__(self, sentence: Sentence, following: str, lists: dict[str, Name], *, ignoring: bool) -> None:
        self.sentence, self.following, self.lists, self.ignoring = sentence, following, lists, ignoring
        self.text, self.formulas = sentence.text, [str(formula.text) for formula in sentence.formulas]
        self.passage = Passage(sentence.new_paragraph, bool(words.GOES_ON.match(sentence.text)))
        self.slots = {int(slot[1]): slot for slot in SLOT.finditer(self.text)}

    def read(self) -> Passage:
        explained: set[int] = set()
        named = list(mentions(self.sentence))
        for mention in named:
            self._mention(mention, explained)
        ignored = self._ignored()
        for k in self.slots:
            formula = self.sentence.formulas[k]
            if k in ignored:
                self.passage.assertions += [
                    Assertion(link, link.latex, "ignored", chain.links, formula.display)
                    for chain in formula.chains
                    for link in chain.links
                ]
            elif formula.links:
                found = self._cue(k)
                asserted, first = not self._withheld(k), len(self.passage.assertions)
                earlier = [chain for each in self.sentence.formulas[:k][-1:] for chain in each.chains if chain.links]
                known = len(self.passage.hypotheses)
                Relations(formula, found, self._doubts(k, found), self.passage, asserted=asserted).read(earlier)
                self._qualify(k, known)
                if formula.system or words.A_SYSTEM.search(self.text[: self.slots[k].start()]):
                    rows = self.passage.assertions[first:]
                    self.passage.assertions[first:] = [replace(row, system=formula.span) for row in rows]
            elif formula.problems and self._cue(k).supposes:
                reason = f"the formula at line {formula.span.line} is unread"
                self.passage.doubts.append(Doubt(reason, Weight.STRONG, symbols(self.formulas[k])))
        self._ambient()
        self._particular()
        self._close_case()
        self.passage.doubts += hidden_meanings(self.sentence, named)
        self.passage.standing = bool(words.STANDING.search(self.text))
        for directive in self.sentence.directives:
            self._directive(directive)
        self.passage.assertions.sort(key=lambda assertion: assertion.role != "reason")
        return self.passage

    def _qualify(self, k: int, known: int) -> None:
        """Apply the words around formula k to the hypotheses that it has just given."""
        self._withdraw(known, not_supposed(self.sentence, k, is_relation=True))
        if condition := quantifier(self.sentence, k):
            said = self.passage.hypotheses
            said[known:] = [
                replace(each, text=rf"{each.text} \text{{ for }} {condition}") if each.kind == "given" else each
                for each in said[known:]
            ]

    def _withdraw(self, known: int, qualifier: str) -> None:
        said = self.passage.hypotheses
        for each in [each for each in said[known:] if qualifier and each.kind != "declaration"]:
            said.remove(each)
            reason = f"“{qualifier}” qualifies {each.text} at line {each.span.line}"
            self.passage.doubts.append(Doubt(reason, Weight.STRONG, subjects(each.text)))
            self.passage.passing_doubts.append(Doubt(reason, Weight.DECISIVE, subjects(each.text)))
            if re.match("drop|relax|remov|no longer", qualifier):
                self.passage.introduced |= each.names

    def _close_case(self) -> None:
        """After "if a ≤ b, the claim is trivial", what follows is about the other case."""
        passage = self.passage
        is_closed = re.match(r"if .*⟧,? (?:then )?(?:the|we|there|it|this|all|both|nothing)\b[^⟦]*$", self.text)
        is_closed = is_closed or re.match(r"(?:we|the|it) (?:(?!case)[^⟦])* (?:if|when) ⟦\d+⟧\W*$", self.text)
        if is_closed and all(each.role == "hypothesis" for each in passage.assertions):
            self._withdraw(0, "if")

    def _cue(self, k: int) -> Cue:
        slot = self.slots[k]
        found = cue(self.text[: slot.start()], self.text[slot.end() :], display=self.sentence.formulas[k].display)
        if found.kind == "none" and self.text[slot.end() :].startswith(" holds"):
            return Cue("claims", "holds")
        if found.kind == "none" and words.NOUN.search(self.text[: slot.start()]):
            found = replace(found, after_noun=True)
        if found.kind == "none" and words.EXAMPLE.search(self.text[: slot.start()]):
            return replace(found, reach="paragraph")
        return found

    def _mention(self, mention: Mention, explained: set[int]) -> None:
        first, passage = mention.slots[0], self.passage
        formula, found = self.sentence.formulas[first], self._cue(first)
        self.lists.update({squeezed(name.base): name for name in mention.names if name.ends})
        about = frozenset().union(*(subjects(name.text) for name in mention.names))
        is_general = re.search(r"\b(?:all|any|every|each) (?:\w+ ){0,2}$", self.text[: mention.start])
        if is_general or found.supposes:
            letters = {name.text for name in mention.names if not name.arguments}
            (passage.general if is_general else passage.fixed).update(letters)
        if first in explained:
            passage.mentioned |= about
            return
        if self._average(mention, formula):
            return
        has_law = any(r"\sim" in other and subjects(other) & about for other in self.formulas)
        said = f"{mention.before} {mention.after}".strip()
        description = describe(mention.names, said, self.formulas, random=has_law)
        explained |= description.explained
        if said and found.supposes and not formula.links and not description.givens and not _CONSTANT.search(said):
            description.givens += [rf"{name.text} \text{{ real}}" for name in mention.names if name.text in CONSTANTS]
        keys = frozenset(name.key for name in mention.names)
        is_valued = bool(formula.links) and formula.links[0].relation in ("=", ":=")
        if not is_valued and (is_general or re.match(r"an? \w", mention.before) or found.word == "let"):
            passage.arbitrary |= keys
        reach = found.reach if found.supposes else "scope"
        if re.search(r"\b(?:is|are) .*\b(?:if|when)\b", self.text[mention.start :]) and not found.supposes:
            reach = "sentence"
        known = len(passage.hypotheses)
        for given in description.givens:
            if is_valued and re.search(r"real|function|random", given):
                continue  # its value says so
            is_kind = re.search(
                r"\\text\{ (?:random|matrix|vector|real|function|distribution|finite set)\}|R\}\^", given
            )
            passage.hypotheses.append(
                Hypothesis(given, formula.span, keys, "declaration" if is_kind else "given", reach)
            )
            passage.hypotheses += [Hypothesis(each, formula.span, reach=reach) for each in parameters(given)]
        self._withdraw(known, not_supposed(self.sentence, mention.slots[0], is_relation=False))
        if description.weight:
            for name in mention.names:
                reason = f"what “{description.unread}” says of {name.text} at line {formula.span.line} is unread"
                weight = Weight.FAIR if has_law else description.weight
                passage.doubts.append(Doubt(reason, weight, subjects(name.text), describes=name.key))
        if said or found.supposes:
            passage.mentioned |= about
        is_declared = description.givens or (formula.links and formula.links[0].relation == r"\in")
        opening = self.text[: mention.start]
        is_added = found.word.endswith("that") or re.search(r"\b(?:also|further\w*|addition\w*|moreover)\b", self.text)
        if found.supposes and is_declared and reach == "scope" and words.STARTS_AFRESH.search(opening) and not is_added:
            passage.introduced |= keys

    def _average(self, mention: Mention, formula: Math) -> bool:
        r"""Define `\bar x`, if it is called the average of a list."""
        barred = [_BARRED.fullmatch(name.text) for name in mention.names]
        said = f"{mention.before} {mention.after}"
        usual = self.lists.get("") if "sample mean" in said else None
        bases = [match[1] or match[2] for match in barred if match]
        listed = [self.lists.get(squeezed(base), usual and replace(usual, text=f"{base}_i")) for base in bases]
        if (
            formula.links
            or None in (*barred, *listed)
            or not _MEAN.search(said)
            or re.search("weighted|geometric|harmonic", said)
        ):
            return False
        for name, each in zip(mention.names, listed, strict=True):
            if each is None or each.ends is None or each.ends[0] != "1":
                return False
            value = rf"\frac{{1}}{{{each.ends[1]}}} \sum_{{i=1}}^{{{each.ends[1]}}} {each.text}"
            self.passage.hypotheses.append(
                Hypothesis(f"{name.text} = {value}", formula.span, frozenset([name.key]), "definition")
            )
        return True

    def _withheld(self, k: int) -> str:
        """The words, if any, by which the sentence stops short of asserting formula k."""
        found = words.NOT_ASSERTED.search(self.text) or re.match(
            r".{0,40}\b(contradict\w*|absurd|(?:is|are) (?:false|wrong|incorrect|not true))", self.following
        )
        return "?" if self.text.endswith("?") else found[found.lastindex or 0] if found else ""

    def _doubts(self, k: int, found: Cue) -> list[Doubt]:
        doubts = []
        if withheld := self._withheld(k):
            doubts.append(Doubt(f"the sentence says “{withheld}”", Weight.DECISIVE))
        if region := words.CONFINES.match(self.text):
            doubts.append(Doubt(f"“{region[0].strip()}” may confine it to a region", Weight.DECISIVE))
        if equation := words.AN_EQUATION.search(self.text):
            doubts.append(Doubt(f"“{equation[0]}” suggests a condition, not an identity", Weight.STRONG, only="first"))
        if self.sentence.formulas[k].system:
            doubts.append(Doubt("a brace may hold equations to solve", Weight.STRONG, only="first"))
        if loosely := words.LOOSELY.search(self.text):
            doubts.append(Doubt(f"the sentence says “{loosely[0]}”", Weight.DECISIVE, only="equation"))
        if words.SOLVE.search(self.text):
            doubts.append(Doubt("it is an equation to solve", Weight.DECISIVE, only="lone"))
        if cited := words.CITES.search(self.text):
            doubts.append(Doubt(f"the sentence cites something (“{cited[0]}”)", Weight.SLIGHT))
        if found.kind != "claims" and not words.UNIVERSAL.search(self.text):
            weight = Weight.FAIR if re.search(r"[a-z]{3}", self.text) else Weight.SLIGHT
            doubts.append(Doubt("nothing says that it holds for all values", weight, only="lone"))
        return doubts

    def _ambient(self) -> None:
        """Words that are attached to no name."""
        place = f"at line {self.sentence.line}"
        for pattern, about, unless in words.AMBIENT:
            match = pattern.search(self.text)
            if match and not re.search(r"not (?:necessarily |be |assumed )*$", self.text[: match.start()]):
                self.passage.doubts.append(Doubt(f"“{match[0]}” {place}", Weight.STRONG, about=about, unless=unless))
        if world := words.ANOTHER_WORLD.search(self.text):
            self.passage.doubts.append(Doubt(f"the text says “{world[0]}” {place}", Weight.DECISIVE))
        assumed = re.search(r"\b(?:assum|suppos|wlog|without loss)", self.text)
        if assumed and not self.passage.hypotheses:
            named = frozenset[str]().union(*map(subjects, self.formulas))
            self.passage.doubts.append(Doubt(f"the assumption {place} is unread", Weight.STRONG, named))
        # A formula in a hypothesis that is neither a name nor a relation: "suppose that x - y is small".
        for k, slot in self.slots.items():
            formula = self.sentence.formulas[k]
            is_described = re.match(r" ?(?:is|are|be|has|have)\b", self.text[slot.end() :])
            if not is_described or formula.links or names_in(self.formulas[k]) or self._cue(k).kind == "none":
                continue
            if (said := _PROPERTY.match(self.text, slot.end())) and self._cue(k).supposes:
                given = rf"{self.formulas[k]} \text{{ {said[1]}}}"
                self.passage.hypotheses.append(Hypothesis(given, formula.span, reach=self._cue(k).reach))
            else:
                reason = f"what is said of {self.formulas[k]} {place} is unread"
                self.passage.doubts.append(Doubt(reason, Weight.STRONG, subjects(self.formulas[k])))

    def _particular(self) -> None:
        """A given holds for every index, so what is said of "some j" cannot be one."""
        chosen = re.finditer(
            r"(?:for some|there exists?|there is|choose|pick)(?: \w+){0,2} ⟦(\d+)⟧|⟦(\d+)⟧ be (?:an?|the) index",
            self.text,
        )
        for letter in (self.formulas[int(match[1] or match[2])][:1] for match in chosen):
            for each in [
                each for each in self.passage.hypotheses if re.search(rf"_\{{?{re.escape(letter)}\b", each.text)
            ]:
                self.passage.hypotheses.remove(each)
                self.passage.doubts.append(
                    Doubt(f"{each.text} is said of one index", Weight.STRONG, subjects(each.text))
                )

    def _ignored(self) -> set[int]:
        """A `derive: ignore` is about the formulas on its line, or else about the next one that has a relation."""
        found = set()
        related = [(k, formula.span) for k, formula in enumerate(self.sentence.formulas) if formula.links]
        if self.ignoring and related:
            self.ignoring = False
            found.add(related[0][0])
        for directive in self.sentence.directives:
            if directive.kind == "ignore":
                line = directive.span.line
                around = [k for k, span in related if span.line <= line <= span.end_line]
                chosen = around or [k for k, span in related if span.line > line][:1]
                self.ignoring = not chosen
                found.update(chosen)
        return found

    def _directive(self, directive: Directive) -> None:
        text = as_typeset(str(directive.text).strip().strip("$").strip())
        if directive.kind == "given":
            head, _, value = text.replace(":=", "=").partition("=")
            name = name_of(head) if value and not re.search(r"[=<>]|\\[lc]?dots|\\text", value) else None
            if name and not symbols(name.base) & symbols(value) and (":=" in text or not name.arguments):
                given = Hypothesis(
                    f"{head.strip()} = {value.strip()}", directive.span, frozenset([name.key]), "definition"
                )
            else:
                given = Hypothesis(text, directive.span)
            self.passage.hypotheses.append(replace(given, explicit=True))
        elif directive.kind == "claim":
            link = Link(directive.text, "", directive.text[:0], directive.text, directive.span)
            self.passage.assertions.append(Assertion(link, text, "claim", (link,), display=True, forced=True))
