r"""A grammar for the words that describe a symbol. Only a phrase that it consumes wholly gives hypotheses.

    predicate   := conjunct (("," | "and") conjunct)*
    conjunct    := "is" noun phrase, tail* | "has" attributes | phrase
    noun phrase := determiner? adjective* noun?
    tail        := "with" attributes | "on" domain | "in" space | "that" conjunct | phrase

In "a function with Lipschitz gradient", no rule attaches "Lipschitz" to the function. In "a skew symmetric matrix", an
unknown word may change its neighbours. What is left over is an unread remark, and of its phrase only the kind is kept:

>>> found = Grammar("is a skew symmetric matrix", []).predicate(0, Description())
>>> [each.says for each in found.said], found.unread
(['@ \\text{ matrix}'], [(3, 26)])
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ...syntax.tree import walk
from .. import vocabulary as words
from ..names import name_of, split_commas
from ..uses import tree_of
from .lexicon import ADJECTIVES, ATTRIBUTES, NOUNS, PHRASES, Sort, Word

_F = r"⟦(\d+)⟧"
_WORD = r"(?:⟦\d+⟧ ?-\s?)?[^\W_][\w'-]*(?:\.\w\b\.?)*|⟦\d+⟧"
_ADVERBS = r"(?: (?:also|all|both|each|further|moreover|then|now|again|always|almost surely|just|simply|indeed|still))*"
_COPULA = rf"(?:(?:assumed |taken |known )?to be|be|is|are|denotes?|represents?|stands? for|as(?: plain)?){_ADVERBS}"
_PASSIVE = r"(?:assumed|taken|chosen|supposed) to be"
_DETERMINER = r"an?|the|any|some|all|each|every|two|three|four|another|other|our|this|these|its"
_COLLECTION = (
    r"(?:(?:finite|infinite) )?(?:sequence|collection|family|class|set|list|sample|pair)s? of"
    r"(?= [a-z]| ⟦\d+⟧ [a-z])(?: ⟦\d+⟧(?= [a-z]))?"
)
_IID = r"i\.?i\.?d\.?|independent(?:ly)?,? (?:and )?identically distributed|independent(?= copies)"
_JOINT = rf"({_IID})|(?:mutually |jointly )?(independent)(?! (?:of|from|given|copy))|(uncorrelated)(?! with)"
_DISJOINT = r"(?:pairwise |mutually )?disjoint(?= events)|mutually exclusive"
_OPTIMUM = rf"(?:(?:global|unique) )*(?:min|opt)imi[sz]er of {_F}|(?:point (?:that|which) )?minimi[sz]es? {_F}"
# A clause of its own, which adds to the phrase before it and cannot narrow it.
_ADDS = re.compile(
    r" ?,? ?(?:that|which|whose|and|(?:with|having)(?! respect| (?:high )?prob| regard))\b|(?<=copies) of ⟦"
)
_OUTERMOST = re.compile(r"[<>] 0|\\[lg]e 0|definite|symmetric|invertible|differentiable|real")
_CHANGES_A_NUMBER = re.compile(
    r" ?,? ?(?:(?:\w+ )?or|minus|plus|times|less|divided|multiplied|raised|over|mod\w*|respectively)\b"
)
_MORE_VALUES = re.compile(rf"(?<=⟧)(?:,? (?:and )?{_F})+(?=,? resp|\W*$|[,;.])")
_LISTED = re.compile(r"([^,]*_)(?:1|\{1\})([^,]*),.*\\[lc]?dots")
_ENDS = re.compile(
    r"[;:)]|\((?!or |on |in |for |with |given |except |at )|"
    r"\.(?:\s|$)(?<!i\.i\.d\. )|$|\b(?:such that|so that|s\.t|where|then|if|iff|when|satisf\w+|we|let|it|used to"
    r"|given by|defined (?:as|by)|i\.e|because|since|but|for (?:all|every|each|any) ⟦)|,(?! (?:and )?or\b| given)"
    r"|\band (?=(?:that )?⟦\d+⟧(?! ?-)|\w+ (?:the|it|both|a|an|that)\b|that|write|put|set|define|fix|take|denote"
    r"|suppose|assume|consider|(?:the|an?) (?:[\w-]+ ){1,3}⟦)"
)
_RESTRICTS = (
    r",? ?(?:which|that) (?:is|are|has|have)"
    r"|(?:with|having|whose)(?= (?:[\w.⟦⟧-]+ ){0,4}(?:entr(?:y|ies)|coordinates?|components?|elements|rows|columns)\b)"
)


@dataclass(frozen=True, slots=True)
class Said:
    says: str
    values: tuple[str, ...] = ()
    lasts: bool = False
    is_joint: bool = False  # of all the names together


@dataclass(slots=True)
class Description:
    sort: Sort = ""
    said: list[Said] = field(default_factory=list)
    unread: list[tuple[int, int]] = field(default_factory=list)
    labels: list[tuple[int, int]] = field(default_factory=list)  # unknown words that leave the rest as it is
    asides: list[tuple[int, int]] = field(default_factory=list)  # those of `unread` that follow a whole relation
    has_noun: bool = False
    is_indefinite: bool = False  # "a function", and not "the function"
    end: int = 0


class Grammar:
    """`domains` are the sets on which the subject is defined, so that "convex on Ω" is all that "convex" can mean."""

    def __init__(
        self, text: str, formulas: Sequence[str], domains: Collection[str] = (), *, is_plural: bool = True
    ) -> None:
        self.is_plural = is_plural  # the subject is a list, or has an index
        self.text, self.formulas, self.domains, self.at = text, formulas, domains, 0
        self._spaced = re.sub(r"(?<=[a-z])-(?=[a-z])", " ", text)

    def modifiers(self, start: int, end: int, found: Description) -> bool:
        """Read the noun phrase before a name. The result says whether it reaches the name."""
        inner = Grammar(self.text[:end], self.formulas, is_plural=self.is_plural)
        inner.at = start
        inner._noun_phrase(found)
        return not self.text[inner.at : end].strip()

    def predicate(self, start: int, found: Description, *, elided: bool = False) -> Description:
        """Read what follows a name. With `elided`, an earlier "be" holds for it too."""
        self.at = start
        known = len(found.said)
        self._tails(found)
        self._accept(r",(?= an? )")
        has_verb = self._conjunct(found, elided=elided or self.text[start : self.at] == ",")
        while has_verb:
            before, known = self.at, known if self.text[start : self.at].count(" and is ") == 0 else len(found.said)
            if not (self._accept(r",? ?and|,") and self._conjunct(found, elided=False)):
                self.at = before
                break
        if self.at > start and not self._is_at_end():
            self._leave(found, known, self.at if _ADDS.match(self.text, self.at) and not self._is_paired() else start)
        elif self.at == start and self._accept(f"{words.CONSTRAINING_VERBS}|{_RESTRICTS}"):
            self._leave(found, known, start)
        found.end = self.at
        return found

    def _accept(self, pattern: str) -> re.Match[str] | None:
        place = self.at + self.text.startswith(" ", self.at)
        if match := re.compile(rf"(?:{pattern})(?:(?<!\w)|(?![\w-]))").match(self.text, place):
            self.at = match.end()
        return match

    def _longest(self, table: Iterable[Word]) -> list[tuple[Word, re.Match[str]]]:
        place = self.at + self.text.startswith(" ", self.at)
        matches = (
            (word, word.pattern.match(self.text, place) or word.pattern.match(self._spaced, place)) for word in table
        )
        found = [(word, match) for word, match in matches if match]
        end = max((match.end() for _, match in found), default=self.at)
        return [(word, match) for word, match in found if match.end() == end]

    def _said(self, word: Word, match: re.Match[str]) -> Said | None:
        values = [self._value(each) for each in match.groups() if each]
        is_listed = any(len(split_commas(each or "")) > 1 for each in values)
        if is_listed or not re.match(word.value, " ".join(map(str, values))):
            return None
        if None in values:  # "with mean E[X] = m": the formula is a given of its own
            return Said(word.says.partition(";")[0]) if word.says.startswith(r"@ \text{ random}") else None
        if "{E}" in word.says and str(values[:1]).startswith((r"['\\bar", r"['\\overline")):
            return Said("")  # the mean of a sample
        return Said(word.says, tuple(filter(None, values)), word.lasts)

    def _value(self, slot: str) -> str | None:
        r"""The quantity that a slot names: `p` for `p \in (0, 1)`. A whole equation speaks for itself."""
        if not slot.startswith("⟦"):
            return slot
        formula = self.formulas[int(slot[1:-1])].removesuffix("-")
        if (listed := _LISTED.match(formula)) and any(map(_LISTED.match, self.formulas[: int(slot[1:-1])])):
            return f"{listed[1]}i{listed[2]}"  # one for each item of the subject
        if (tree := tree_of(formula)) is None or tree.kind not in ("chain", "member"):
            return None if tree is None and "=" in formula else formula
        first = tree.args[0].args[0] if tree.args[0].kind == "power" else tree.args[0]
        is_name = first.kind == "symbol" and tree.text != "="
        return re.split(r"\s*(?:[<>]|\\[lg]e|\\in(?![a-z]))", formula)[0] if is_name else None

    def _enter(self, table: Iterable[Word], found: Description) -> bool:
        for word, match in self._longest(table):
            if (not word.of or found.sort in word.of) and (said := self._said(word, match)):
                found.said.append(said)
                self.at = match.end()
                return True
        return False

    def _conjunct(self, found: Description, *, elided: bool) -> bool:
        start = self.at
        if self._accept(rf"(?:has|have|follows?|(?:is|are|be){_ADVERBS} (?:drawn|sampled) from)(?= (?:an?|the) )"):
            self._accept(_DETERMINER)
            laws = [word for word in ADJECTIVES if r"\sim" in word.says]
            if self._enter(laws, found):
                return self._tails(found)
            self.at = start
        if self._accept(rf"(?:has|have){_ADVERBS}"):
            return self._attributes(found) or True
        if self._enter(PHRASES, found) or self._optimum(found):
            return self._tails(found)
        if not (self._accept(_COPULA) or elided):
            return False
        self._accept(_PASSIVE)
        unread = len(found.unread)
        self._noun_phrase(found)
        return len(found.unread) > unread or self._tails(found)

    def _noun_phrase(self, found: Description) -> None:
        start = self.at + self.text.startswith(" ", self.at)
        if determiner := self._accept(_DETERMINER):
            found.is_indefinite |= determiner[0] not in ("the", "our", "this", "these", "its")
        if self._optimum(found) or (not determiner and (self._enter(PHRASES, found) or self._independence(found))):
            return
        known: list[list[tuple[Word, re.Match[str]]]] = []
        direct: list[Said] = []
        unknown: list[re.Match[str]] = []
        noun: tuple[Word, re.Match[str]] | None = None
        while True:
            before = self.at
            if noun is None and (known or direct or unknown) and self._accept(r",? ?and|,|but") and not self._goes_on():
                self.at = before
                break
            if collection := self._accept(_COLLECTION):
                if not self.is_plural and not collection[0].startswith("sequence"):  # the words are about its members
                    self._noun_phrase(Description())
                    found.sort, found.has_noun = "set", True
                    found.labels.append((start, self.at))
                    return
                continue
            nouns, adjectives = self._longest(NOUNS), self._longest(ADJECTIVES)
            if (
                noun
                and re.compile(r" [a-z]+(?:ed|ing|en|wn)\b").match(self.text, self.at)
                and not (nouns or adjectives)
            ):
                break  # a participle opens a phrase of its own
            if noun and (nouns or adjectives or self._is_at_word()) and noun[1][0] != "random variable":
                if noun[0].sort != "number" or not (nouns or words.HARMLESS.match(self.text, self.at + 1)):
                    unknown.append(noun[1])  # as in "function class"
                direct += [Said(noun[0].says)] if noun[0].sort == "number" and noun[1] not in unknown else []
                noun = None
            if said := self._joint() or self._shape() or self._law(bool(known or direct)):
                direct.append(said)
            elif nouns and (not adjectives or nouns[0][1].end() >= adjectives[0][1].end()):
                noun, self.at = nouns[0], nouns[0][1].end()
            elif adjectives:
                known.append(adjectives)
                self.at = adjectives[0][1].end()
            elif self._is_at_word() and (word := self._accept(_WORD)):
                unknown.append(word)
            else:
                break
        self._assemble(found, (start, self.at), known, direct, unknown, noun)

    def _assemble(
        self,
        found: Description,
        place: tuple[int, int],
        known: Sequence[Sequence[tuple[Word, re.Match[str]]]],
        direct: Sequence[Said],
        unknown: Sequence[re.Match[str]],
        noun: tuple[Word, re.Match[str]] | None,
    ) -> None:
        """The noun settles what each adjective means. An unknown noun takes a sign, as in "a positive tolerance"."""
        head = unknown[-1] if noun is None and unknown and unknown[-1].end() == place[1] else None
        is_plain = head is None or bool(words.HARMLESS.fullmatch(head[0]) or words.LEAVES_ALONE.fullmatch(head[0]))
        found.has_noun |= noun is not None or (head is not None and self.text[place[0] : head.start()].strip() != "")
        sort = (noun[0].sort if noun else "") or found.sort or ("" if is_plain else "number")
        strange = [each for each in unknown if each is not head or words.CONSTRAINS.fullmatch(each[0])]
        said, labels = list(direct), list(unknown)
        for readings in known:
            fitting = next(((word, match) for word, match in readings if not word.of or sort in word.of), None)
            meant = fitting and self._said(*fitting)
            if not (fitting and meant) or (r"\sim" in meant.says and not is_plain):
                strange.append(readings[0][1])
                labels.append(readings[0][1])
            else:
                said.append(meant)
                found.sort = found.sort or fitting[0].sort
        if noun:
            found.sort, meant = noun[0].sort or found.sort, self._said(*noun)
            said += [meant] if meant else []
            strange += [] if meant else [noun[1]]
            if noun[0].sort == "distribution" and re.fullmatch(
                r"(?:an?|any|some|two) |.*(?:prior|posterior|probability).*|", self._before(noun[1], place)
            ):
                said.append(Said(r"@ \text{ distribution}"))
        is_law = any(r"\sim" in each.says for each in said) and re.search(r"distribution|law", self.text[slice(*place)])
        strange = [x for x in strange if not (words.HARMLESS.fullmatch(x[0]) or words.LEAVES_ALONE.fullmatch(x[0]))]
        # In "a positive weighting parameter", the unknown word is part of the noun.
        last = max((readings[0][1].end() for readings in known), default=place[1])
        if not direct and all(_OUTERMOST.search(each.says) or each.lasts or not each.says for each in said):
            strange = [x for x in strange if x.start() < last or words.CONSTRAINS.fullmatch(x[0])]
        if is_law or strange:
            found.said += [each for each in said if each.lasts]
            found.unread.append(place)
        else:
            found.said += said
            found.labels += [place] if any(not words.HARMLESS.fullmatch(each[0]) for each in labels) else []

    def _before(self, noun: re.Match[str], place: tuple[int, int]) -> str:
        return noun[0] if " " in noun[0] else self.text[place[0] : noun.start()]

    def _is_at_word(self) -> bool:
        place = self.at + self.text.startswith(" ", self.at)
        match = re.compile(_WORD).match(self.text, place)
        if self.text[: self.at].endswith("⟧") and _CHANGES_A_NUMBER.match(self.text, self.at):
            return False  # "at most c times the norm"
        return bool(match and match[0][-1] != "⟧" and not words.FUNCTION_WORDS.fullmatch(match[0]))

    def _goes_on(self) -> bool:
        """Whether another adjective follows a comma or an "and"."""
        place = self.at + self.text.startswith(" ", self.at)
        is_plain = words.LEAVES_ALONE.match(self.text, place) or words.PLAIN_ADJECTIVES.match(self.text, place)
        return bool(self._longest(ADJECTIVES) or is_plain or re.compile(_JOINT).match(self.text, place))

    def _joint(self) -> Said | None:
        if self._accept(_DISJOINT):
            return Said(r"@ \text{ disjoint}", is_joint=True)
        if not (match := self._accept(_JOINT)):
            return None
        says = r"@ \text{ i.i.d.}" if match[1] else r"@ \text{ independent}"
        return Said(r"@ \text{ random};\mathrm{Cov}(@) = 0" if match[3] else says, is_joint=True)

    def _law(self, is_awaited: bool) -> Said | None:
        """A formula that names a law, as in "i.i.d. N(0, 1)"."""
        before = self.at
        is_awaited = is_awaited or self.text[:before].endswith((" is", " are", " be"))
        match = self._accept(rf"(?:(?:gaussian|normal)(?: random variables?)? )?{_F}") if is_awaited else None
        tree = tree_of(rf"X \sim {self.formulas[int(match[1])]}") if match else None
        if match and tree and any(node.kind == "law" for node, _ in walk(tree)):
            return Said(r"@ \sim #1", (self.formulas[int(match[1])],))
        self.at = before
        return None

    def _shape(self) -> Said | None:
        """The m × n of "an m × n matrix", and the n of "an n-vector"."""
        before = self.at
        if match := self._accept(rf"{_F}(?:(?= (?:[\w-]+ ){{0,3}}matri)| ?-(?=vector))"):
            formula = self.formulas[int(match[1])].strip("()")
            if match[0].endswith("-") or ((tree := tree_of(formula)) and tree.kind == "times"):
                return Said(r"@ \in \mathbb{R}^{#1}", (formula,), lasts=True)
        self.at = before
        return None

    def _optimum(self, found: Description) -> bool:
        before = self.at
        match = self._accept(rf"(?:{_OPTIMUM})(?: (?:over|on|in) {_F})?")
        function = name_of(self.formulas[int(match[1] or match[2])]) if match else None
        if not (match and function) or len(function.arguments) > 1:
            self.at = before
            return False
        where = self.formulas[int(match[3])] if match[3] else ""
        found.said.append(
            Said(r"@ \in \arg\min_{z#2} #1(z);#1 \text{ function}", (function.text, where and rf" \in {where}"))
        )
        return True

    def _tails(self, found: Description) -> bool:
        while True:
            before = self.at
            if self._enter(PHRASES, found):
                continue
            if self._accept(r",? ?(?:(?:each|all|both) )?(?:with|having|of(?= (?:mean|variance|unit|zero)))"):
                is_read = self._attributes(found)
            elif self._accept(r",? ?(?:that|which)(?= (?:is|are|has|have|takes?|lies?)\b)") and found.has_noun:
                is_read = self._conjunct(found, elided=False)
            else:
                self.at = before
                self._accept(r",(?= each| all)|(?:,? ?and|,)(?= independent of)")
                self._accept(r"each|all")
                is_read = self._enter(PHRASES, found) or self._place(found) or self._independence(found)
            if not is_read:
                self.at = before
                return True

    def _attributes(self, found: Description) -> bool:
        start = self.at
        while True:
            before = self.at
            if (before > start and not self._accept(r",? ?and|,")) or not self._enter(ATTRIBUTES, found):
                self.at = before
                return before > start
            if self._is_at_word():  # "variance σ² proxy", "values in A only"
                found.said.pop()
                self.at = before
                return before > start

    def _place(self, found: Description) -> bool:
        match = self._accept(rf"(on|over|in|of) (?:all of |the (?:[\w-]+ )?(domain) )?{_F}")
        tree = tree_of(rf"x \in {(where := self.formulas[int(match[3])])}") if match else None
        if match and found.sort == "distribution":
            return match[1] in ("on", "over")
        if not (match and tree and tree.kind == "member"):
            return False
        kind = tree.args[1].text
        if found.sort == "set":
            found.said += [Said(r"@ \subseteq #1", (where,))] if kind == "vectors" else []
            return match[1] in ("in", "of") and kind in ("vectors", "Reals")
        if found.sort == "function":
            is_whole = kind == "vectors" or (kind == "Reals" and not tree.args[1].args)
            return match[1] != "of" and (is_whole or (kind == "named" and (where in self.domains or bool(match[2]))))
        found.said += [Said(r"@ \in #1", (where,))] if match[1] == "in" and kind != "named" else []
        return match[1] == "in" and kind != "named"

    def _independence(self, found: Description) -> bool:
        """Of what is not random, "independent of" may mean only that one does not vary with the other."""
        before, match = self.at, self._accept(rf"independent of {_F}(?!,? and ⟦)")
        is_random = any(r"\sim" in each.says or "random" in each.says for each in found.said)
        other = self.formulas[int(match[1])] if match else ""
        if name_of(other) and (is_random or (not found.sort and other[0] in "XYZW")):
            found.said.append(Said(r"@ \perp #1", (other,)))
            return True
        self.at = self.at if found.sort == "number" else before
        return self.at > before

    def _is_at_end(self) -> bool:
        """A quantifier ends the clause if it cannot narrow it: "for all t", or "for some L > 0" of a constant."""
        before = self.at
        if self._is_paired():
            return False
        while match := self._accept(rf",? ?for (some|all|every|each|any) (?:[\w-]+ ){{0,2}}{_F}"):
            formula = self.formulas[int(match[2])]
            is_constant = any(formula.startswith(self.formulas[int(k)]) for k in re.findall(_F, self.text[:before])[1:])
            if not (is_constant if match[1] == "some" else is_whole_range(formula)):
                self.at = before
                return False
        rest = self.text[self.at :]
        end = _ENDS.search(self.text, self.at)
        if narrowing := re.match(r" ?(?:,|(?:when|if)\b(?! ⟦))", rest):
            following = rest[narrowing.end() :].lstrip()
            is_clause = words.NEXT_CLAUSES.match(following) or words.CLAIMS.search(re.split("[,.;]", following)[0])
            if following and (narrowing[0].strip() != "," or not is_clause):
                return self.text[:before].rpartition("⟧")[2].count(" be ") == 0 and narrowing[0].strip() != ","
        return not rest.strip() or (end is not None and self.text[self.at : end.start()].strip() in ("", "and"))

    def _is_paired(self) -> bool:
        """In "X and Y with mean a and b", the first value is not that of both."""
        match = _MORE_VALUES.match(self.text, self.at) if self.is_plural else None
        tree = tree_of(self.formulas[int(match[1])]) if match else None
        return tree is not None and tree.kind not in ("chain", "member")

    def _leave(self, found: Description, known: int, start: int) -> None:
        """The rest of the clause is unread. It may narrow the phrase before it, as "on [0, 1]" does."""
        if start < self.at:
            is_number = (
                found.has_noun and found.sort in ("number", "") and not _CHANGES_A_NUMBER.match(self.text, self.at)
            )
            is_kept = is_number and not self.text.startswith(" of ", self.at)
            is_kept = is_kept or any(
                "count" in each.says or r"\le" in each.says[:6] for each in found.said[known:] if is_number
            )
            is_kept = is_kept and not self._is_paired()
            found.said[known:] = [each for each in found.said[known:] if each.lasts or (is_kept and not each.is_joint)]
            found.unread = [each for each in found.unread if each[0] < start]
            found.labels = [each for each in found.labels if each[0] < start]
            start = self.at if is_kept else start
        opening = self._accept(r",? ?(?:and |but |when |if |for (?:all|every|each|any) ⟦\d+⟧)?")
        end = _ENDS.search(self.text, opening.end() + 1 if opening else self.at)
        self.at = end.start() if end else len(self.text)
        found.unread.append((start, self.at))
        found.asides += found.unread[-1:] if any(each.values for each in found.said[known:]) else []


def is_whole_range(formula: str) -> bool:
    r"""Whether it is a bare index, or one with all of its range: `t`, `t \ge 1`, `i \in [n]`, `i = 1, \dots, n`."""
    if (tree := tree_of(formula)) is None:
        return False
    if tree.kind == "member":
        where = tree.args[1]
        return where.text in ("Integers", "vectors") or (where.text == "range" and where.args[0].text in ("0", "1"))
    if tree.kind == "chain":
        is_counter = any(arg.is_letter and arg.text in "ijklstn" for arg in tree.args[:2])
        low = tree.args[1] if tree.text == ">=" else tree.args[0]
        is_size = tree.text == "<=" and tree.args[1].is_letter and tree.args[1].text in "nmdTKN"
        return is_counter and (is_size or (tree.text in (">=", "<= <=") and low.text in ("0", "1")))
    return tree.is_letter or (tree.kind == "list" and all(arg.is_letter for arg in tree.args))
