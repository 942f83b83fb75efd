"""The relations of one formula, as hypotheses, definitions and claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..source.pieces import Chain, Link, Math
from ..syntax.lexicon import CONSTANTS
from . import vocabulary as words
from .converses import IMPLIED_BY, arrow_of, converses, joined
from .cues import Cue
from .descriptions.parameters import parameters
from .names import Name, name_of, names_in, subjects, symbols
from .qualifiers import bind, bound_by
from .references import references
from .statements import Assertion, Doubt, Hypothesis, Passage, Reach, Weight
from .uses import indices, is_kind, tree_of, updated

EQUALS = ("=", ":=", "=:", r"\equiv")
ORDER = ("<", ">", r"\le", r"\ge")
MAY_DEFINE = "it may be a condition or a definition"
_IID = r"\overset{iid}{\sim}"
_DECLARES = (r"\in", r"\sim", _IID, r"\perp", r"\ll", r"\succ", r"\succeq", r"\subset", r"\subseteq", r"\notin")
_NO_STATEMENT = (r"\to", r"\mapsto", r"\leftarrow", r"\gets", r"\rightarrow")
_OBJECTIVE = re.compile(r"(?i)(?<![a-z])(?<!_\{\\)(?:arg)?(?:min|max|inf|sup)(?:imi[sz]e)?(?![a-z])")
_SUBJECT_TO = re.compile(r"\b(?:s\.t|such that|subject to)\b")
_SIDE_CONDITION = re.compile(rf"\b(?:for|forall|where|with|if|when|whenever|provided|given)\b|{_SUBJECT_TO.pattern}")
_FOR_ALL = re.compile(r"(?:forall|\b(?:all|any|every|each))\W*$")
_RANGE = re.compile(r"[<>]|\\(?:[lg]eq?|neq?)(?![a-z])|\\in\s*(?:\\left)?[(\[][^,]*,")
_WEAKENS = re.compile(r"\b(?:or|mod|modulo|not|unless)\b|\\(?:lor|vee|neg)\b")
_LISTING = re.compile(r"(?:[\w\s+-]+,\s*)*(?:\d\s*)?(?:\\[lc]?dots(?!\s*\\cdot)|\.\.)")  # 1, 2, ..., n
_NEXT_POINT = re.compile(r"\^\s*\{?\+\}?\s*$")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:\{?\.\}?\d{3})+(?!\d)")
_TAGGED = re.compile(r"\W*(?:since|because|as|for|with|where|using|by)\s+(\$[^$]*\$(?:(?:,|\s+and)\s+\$[^$]*\$)*)\W*")
_NUMBER = re.compile(r"[-+\d\s./]+|\\[dt]?frac\W*\d+\W*\d+\W*|[-+]?\\infty")
_ARITHMETIC = re.compile(r"[-+=<>\d\s./^(){}]+")  # with no unknown, there is nothing to stipulate
_SPACE = re.compile(r"\\in\s*\\mathbb\{?\s*[RZ]\}?(?:\^.*)?$|\\(?:to|(?:long)?rightarrow|mapsto)(?![a-z])")
# The positive semidefinite matrices, or with two signs the definite ones.
_CONE = re.compile(
    r"\\math(?:bb|bf)\{?S\}?(?:\^\{?(?P<before>[a-z])\}?)?_\{?(?P<signs>\+\+?)\}?(?(before)|\^\{?(?P<after>[a-z])\}?)"
)
_PROBABILITY = re.compile(r"\s*(?:[pP]|\\Pr|\\math(?:bb|rm)\{Pr?\})\s*(?:\\left)?\([^()]*[=<>][^()]*\)\s*")


def spelled(link: Link) -> str:
    return f"{link.left} {'=' if link.relation in EQUALS else link.relation} {link.right}"


def defined_name(link: Link) -> tuple[Name, str] | None:
    """The name and the value, if the link has the shape of a definition."""
    if link.relation not in EQUALS:
        return None
    head, value = (str(link.right), str(link.left)) if link.relation == "=:" else (str(link.left), str(link.right))
    name = name_of(head)
    if name is None or (name.text in CONSTANTS and not symbols(value)) or re.search(r"[-+]", name.index):
        return None
    if _LISTING.match(value):
        return None
    if name.index.isupper() and len(name.index) == 1 and name.index in symbols(value) and not name.arguments:
        return None  # a_N = \max_{i \le N} a_i is about one entry
    squeezed = re.sub(r"\s", "", value)
    if re.search(rf"(?<![\\A-Za-z]){re.escape(name.text.replace(' ', ''))}(?![_'^a-z}}])", squeezed) and (
        symbols(name.base) <= symbols(value)
    ):
        return None
    if name.arguments and not any(symbols(argument) & symbols(value) for argument in name.arguments):
        return None if link.relation == "=" and _NUMBER.fullmatch(value) else (name, value)
    return name, value


def within(definition: Hypothesis, conditions: Sequence[str]) -> Hypothesis:
    """With those of the conditions beside it that confine its arguments or its index."""
    name = name_of(definition.text.split(" = ")[0]) if definition.kind == "definition" else None
    own = symbols(" + ".join([*name.arguments, name.index or "0"])) if name else frozenset()
    ranges = (each for each in conditions if _RANGE.search(each) and symbols(each) & own and "dots" not in each)
    return replace(definition, ranges=(*definition.ranges, *ranges))


def update_rule(link: Link, *, is_announced: bool = True) -> Hypothesis | None:
    """The update that the link makes, if it has the shape of one."""
    is_assigned = link.relation in ("=", ":=", r"\gets")
    if (
        not is_assigned
        or link.problem
        or not (name := updated(str(link.left), str(link.right), is_announced=is_announced))
    ):
        return None
    return Hypothesis(f"{link.left} = {link.right}", link.span, frozenset([f"{name}+"]), is_rule=True)


def _is_simple(chain: Chain) -> bool:
    r"""Whether it only places names: `x > 0`, `0 < a \le b`, `i = 1, \dots, n`, `X \sim D`."""
    first = chain.links[0]
    if first.relation in _DECLARES or _LISTING.match(str(first.right)):
        return bool(names_in(str(first.left)))
    ends = [str(first.left), *(str(link.right) for link in chain.links)]
    return (
        all(link.relation in (*ORDER, r"\ne") for link in chain.links)
        and all(_NUMBER.fullmatch(side) or _plain_names(side) for side in ends)
        and not all(_NUMBER.fullmatch(side) for side in ends)
    )


def _shows_dependence(link: Link) -> bool:
    name, applied = name_of(str(link.left)), name_of(str(link.right))
    return bool(link.relation in EQUALS and name and applied and applied.arguments and name.text == applied.text)


def _plain_names(text: str) -> bool:
    return bool(names := names_in(text)) and not any(name.arguments for name in names)


def _quantified(formula: Math) -> frozenset[str]:
    r"""The x of `\forall x`, `\text{for all } x > a` and `\forall a < x < b`."""
    found: set[str] = set()
    for chain in (chain for chain in formula.chains if _FOR_ALL.search(chain.lead)):
        found |= {name.text for name in bound_by(str(chain.text))}
    return frozenset(found)


def hypotheses_of(text: str, chain: Chain, reach: Reach) -> list[Hypothesis]:
    sides = [str(chain.links[0].left), str(chain.links[0].right)] if chain.links else [text.split(":")[0]]
    names = frozenset(name.key for name in next(filter(None, map(names_in, sides)), []))
    text = re.sub(r"(?<=,)\s*\.{2,}", lambda _: r"\dots", text)
    text = re.sub(r"\\max\s*\\\{\s*(\S+?)\s*\|_(\{[^{}]*\})\^(\w)\s*\\\}", r"\\max_\2^\3 \1", text)
    span = chain.text.span
    if len(chain.links) == 1 and chain.links[0].relation == _IID:
        law = rf"{sides[0]} \sim {sides[1]}"
        said = [Hypothesis(each, span, names, "given", reach) for each in (law, rf"{sides[0]} \text{{ i.i.d.}}")]
        return [*said, *(Hypothesis(implied, span, frozenset(), "given", reach) for implied in parameters(law))]
    is_placed = [link.relation for link in chain.links] == [r"\in"] and not sides[0].islower()
    if cone := _CONE.fullmatch(re.sub(r"\s", "", sides[-1]) if is_placed else ""):
        size, order = cone["before"] or cone["after"], r"\succ" if len(cone["signs"]) > 1 else r"\succeq"
        shape = Hypothesis(rf"{sides[0]} \in \mathbb{{R}}^{{{size} \times {size}}}", span, names, "declaration", reach)
        return [shape, *(Hypothesis(f"{x.text} {order} 0", span, names, "given", reach) for x in names_in(sides[0]))]
    reach = "sentence" if symbols(text) <= set("ijk") and len(symbols(text)) > 1 else reach  # i ≠ j
    own = Hypothesis(text, span, names, "declaration" if _SPACE.search(text) or is_kind(text) else "given", reach)
    return [own, *(Hypothesis(implied, span, frozenset(), "given", reach) for implied in parameters(text))]


def _tagged(link: Link) -> Iterator[Hypothesis]:
    r"""The relations in `\tag{since $x \ge 0$}`, under which alone the link is claimed."""
    for match in filter(None, (_TAGGED.fullmatch(str(remark)) for remark in link.remarks)):
        for formula in (each.strip(" .,") for each in match[1].split("$")[1::2]):
            if (tree := tree_of(formula)) and tree.kind in ("chain", "member") and tree != tree_of(spelled(link)):
                yield Hypothesis(formula, link.span, reach="sentence", is_claimed=True)


class Relations:
    """Adds the links of one formula to an empty passage. `doubts` are those that the sentence casts on its claims."""

    def __init__(
        self, formula: Math, cue: Cue, doubts: list[Doubt], passage: Passage, remark: Doubt, *, asserted: bool
    ) -> None:
        self.formula, self.cue, self.doubts, self.passage, self.asserted = formula, cue, doubts, passage, asserted
        self.remark = remark  # that the formula is unread
        self.chains = [chain for chain in formula.chains if chain.links]
        self.quantified = _quantified(formula)

    def read(self, earlier: Sequence[Chain] = ()) -> None:
        """`earlier` has the chains of the formula before, to which an opening arrow points."""
        passage, is_programme = self.passage, self._is_programme()
        for chain in self.chains if is_programme else ():
            passage.hypotheses += hypotheses_of(str(chain.text), chain, "paragraph")
            self._assume(chain, chain.links)
        if not is_programme:
            self._read(earlier)
        if is_programme or self._is_compound():
            parts = [each for each in passage.hypotheses if each.kind != "declaration"]
            passage.hypotheses = [each for each in passage.hypotheses if each not in parts]
            passage.doubts += [replace(self.remark, symbols=subjects(each.text), reach=each.reach) for each in parts]
        for chain in self.formula.chains if len(self.formula.chains) > 1 else ():
            is_universal = bool(_FOR_ALL.search(chain.lead))
            if chain.text and (is_universal or (chain in self.chains[1:] and _is_simple(chain))):
                is_bound = bind(passage, condition := str(chain.text), is_universal=is_universal)
                if is_bound and not passage.has_claims:
                    passage.hypotheses = [x for x in passage.hypotheses if x.kind != "given" or x.text != condition]

    def _is_compound(self) -> bool:
        r"""Whether the formula can hold while a relation in it does not, as `x > 0 \lor y > 0` can."""
        arrows = [k for k, chain in enumerate(self.chains) if k and arrow_of(chain)]
        is_implication = self.cue.supposes and bool(arrows) and not self._is_equation(self.chains[arrows[0] - 1])
        chains = [chain for chain in self.formula.chains if chain.text]
        some = [str(chain.text)[0] for chain in chains if re.search(r"\bsome\b|exists", chain.lead)]
        runs = any(re.search(rf"[_(]\{{?{re.escape(x)}(?![A-Za-z])", str(self.formula.text)) for x in some)
        return is_implication or runs or any(_WEAKENS.search(chain.lead) for chain in chains)

    def _read(self, earlier: Sequence[Chain]) -> None:
        arrows = [k for k, chain in enumerate(self.chains) if arrow_of(chain)]
        conditions = [chain for chain in self.chains if self._is_side_condition(chain)]
        owners, given = self._owners(conditions), tuple[Hypothesis, ...]()
        unread = [
            Doubt(f"the words “{chain.lead}” in the formula", Weight.DECISIVE)
            for chain in self.formula.chains
            if any(table.search(chain.lead) for table in (words.NOT_ASSERTED, words.NOT_YET_ASSERTED, words.EXISTS))
            or re.search(r"\bor\b|\\exists|\\lor|\\vee|remainder|\brem\b", chain.lead)
        ]
        is_long = len(self.formula.links) > 3  # then a remark is about its own row
        unread += [
            Doubt(f"the remark “{chain.lead}” is unread", Weight.FAIR, quote=chain.lead, line=self.formula.span.line)
            for chain in self.formula.chains
            if not is_long and re.search(r"(?<![\\\w])(?!and|for|all|where|with|any|every)[a-z]{3}", chain.lead)
        ]
        is_implication = bool(arrows) and arrows[0] > 0 and not self._is_equation(self.chains[arrows[0] - 1])
        backward = [k for k in arrows if arrow_of(self.chains[k]) == IMPLIED_BY]
        for k, chain in enumerate(self.chains):
            is_premise = k + 1 in arrows and k not in arrows
            if (
                any(chain in side for place in backward for side in joined(self.chains, place))
                and not self.cue.supposes
            ):
                self._assume(chain, chain.links)  # neither side is claimed
                continue
            if chain in conditions or (is_premise and _is_simple(chain)):
                given += () if chain in conditions else tuple(hypotheses_of(str(chain.text), chain, "sentence"))
                self._assume(chain, chain.links)
                if self.cue.supposes and chain.links[0].relation != "=" and not is_premise:
                    self.passage.hypotheses += hypotheses_of(str(chain.text), chain, self.cue.reach)
                continue
            doubts = [*self.doubts, *unread]
            if is_premise and len(chain.links) == 1:
                doubts.append(Doubt("it is the premise of an implication", Weight.DECISIVE))
            own = [each for each in conditions if owners.get(each, self._row(chain)) is self._row(chain)]
            beside = [each for other in own for each in hypotheses_of(str(other.text), other, "sentence")]
            named = frozenset[str]().union(*(symbols(each.text) for each in beside))
            if any(not symbols(str(each.text)) & named for each in conditions if each not in own):
                doubts.append(Doubt("a condition beside another row may be meant", Weight.STRONG))
            self._chain(chain, doubts, (*beside, *given), local=is_implication or bool(unread and not self.asserted))
        if not self.cue.supposes:
            said = {chain: hypotheses_of(str(chain.text), chain, "sentence") for chain in conditions}
            worded = [chain for chain in conditions if _SIDE_CONDITION.search(chain.lead)]
            chains = [*earlier, *(chain for chain in self.chains if chain not in worded)]
            doubts = [each for each in (*self.doubts, *unread) if not each.only]
            self.passage.assertions += converses(chains, len(earlier), said, doubts, display=self.formula.display)

    def _is_programme(self) -> bool:
        """An objective and its constraints, none of which is claimed. They need not hold of a later point."""
        texts = [f"{each.lead} {each.text}" for each in self.formula.chains[:2]]
        is_posed = len(texts) == 2 and _OBJECTIVE.search(texts[0]) and _SUBJECT_TO.search(texts[1])
        return bool(is_posed) and not self.formula.chains[0].links and not any(map(arrow_of, self.chains))

    def _row(self, chain: Chain) -> Chain:
        """The chain that opens its row, or the row from which an arrow leads to it."""
        earlier = self.chains[: self.chains.index(chain) + 1]
        return next((each for each in reversed(earlier) if each.new_row and not arrow_of(each)), earlier[0])

    def _owners(self, conditions: list[Chain]) -> dict[Chain, Chain]:
        """The row of each condition that holds for no other: it follows "if", or other rows have their own."""
        rows = {each: self._row(each) for each in conditions if self._row(each) not in conditions}
        return {
            each: row
            for each, row in rows.items()
            if "where" not in each.lead and (len(set(rows.values())) > 1 or re.search(r"\b(?:if|when)\b", each.lead))
        }

    @staticmethod
    def _is_equation(chain: Chain) -> bool:
        return all(link.relation in EQUALS for link in chain.links) and not _NUMBER.fullmatch(str(chain.links[0].right))

    def _is_side_condition(self, chain: Chain) -> bool:
        is_choice = len(chain.links) > 1 and _NUMBER.fullmatch(str(chain.links[-1].right))  # with a = b = 1
        if is_choice and _SIDE_CONDITION.search(chain.lead) and all(name_of(str(each.left)) for each in chain.links):
            return chain is not self.chains[0]
        if len(self.chains) == 1 or (defined_name(chain.links[0]) and not _is_simple(chain) and "if" not in chain.lead):
            return False
        if all(map(_is_simple, self.chains)):  # a list of hypotheses, or a claim with its range
            ranged = {name.text for name in bound_by(str(chain.text))} & indices(str(self.chains[0].text))
            is_condition = bool(ranged or re.search(r"\b(?:if|when|whenever)\b", chain.lead))
            return is_condition and chain is not self.chains[0] and not self.cue.supposes
        if chain is self.chains[0]:
            return "forall" in chain.lead and _is_simple(chain)
        if _SIDE_CONDITION.search(chain.lead):
            return True
        return (
            not chain.new_row
            and not arrow_of(chain)
            and _is_simple(chain)
            and (chain.links[0].relation not in (r"\sim", _IID))
        )

    def _assume(self, chain: Chain, links: tuple[Link, ...]) -> None:
        self.passage.assertions += [
            Assertion(link, spelled(link), "hypothesis", chain.links, self.formula.display) for link in links
        ]

    def _chain(self, chain: Chain, doubts: list[Doubt], given: tuple[Hypothesis, ...], *, local: bool) -> None:
        first, cue, display = chain.links[0], self.cue, self.formula.display
        text, links = str(chain.text), chain.links
        rule = None if chain.continues or local else update_rule(first, is_announced=cue.gives_a_rule)
        if rule and (cue.supposes or cue.gives_a_rule or first.relation != "="):
            self.passage.hypotheses.append(replace(rule, is_uncued=not cue.supposes))
            self._assume(chain, links[:1])
            self._claim(chain, links[1:], doubts, given, local=local)
            return
        if any(link.relation in _NO_STATEMENT for link in links) and (not display or ":" in text):
            if re.match(r"[^=]*(?::|\\colon)", text) and "=" not in text:
                self.passage.hypotheses += hypotheses_of(text, replace(chain, links=()), cue.reach)
            if not any(link.relation in EQUALS for link in links):
                return
        if cue.supposes and len(links) > 1 and _shows_dependence(first) and links[1].relation in EQUALS:
            self._assume(chain, links[:1])  # C = C(d) = … defines C
            links = (first := replace(links[1], left=first.left), *links[2:])
        elif cue.supposes and len(links) > 1 and self._define_all(chain):
            return
        named = None if chain.continues else defined_name(first)
        definition = None if named is None else self._definition(first, *named, given=given)
        is_stipulated = cue.supposes and not chain.continues and (not display or words.STIPULATES.match(cue.word))
        is_stipulated = is_stipulated and not (cue.kind == "qualifies" and _ARITHMETIC.fullmatch(text))
        if cue.word == "here" and first.relation == "=" and not named and not names_in(str(first.left)):
            is_stipulated = False  # it has no unknown to define
        if first.relation == "=" and not words.STIPULATES.match(cue.word) and cue.kind == "assumes":
            is_stipulated = is_stipulated and symbols(str(first.left)) != symbols(str(first.right))
        is_square = first.relation in EQUALS and name_of(re.sub(r"\^\s*\{?2\}?$", "", str(first.left))) and not named
        is_announced = cue.gives_a_rule and bool(_NEXT_POINT.search(str(first.left)))
        is_defined = cue.supposes or is_announced or first.relation in (":=", "=:") or "where" in chain.lead
        if definition and not local and is_defined:
            self._define(definition, first)
            self._assume(chain, links[:1])
            links = links[1:]
            if not display or cue.kind == "conditions":
                doubts = [*doubts, Doubt("it is part of a hypothesis", Weight.STRONG)]
        elif is_stipulated or (is_square and (cue.supposes or first.relation == ":=")):
            is_computed = display and len(links) > 1 and any(link.relation in EQUALS for link in links[:2])
            self.passage.hypotheses += hypotheses_of(spelled(first) if is_computed else text, chain, cue.reach)
            self._assume(chain, links[:1] if is_computed else links)
            links = links[1:] if is_computed else ()
            doubts = [*doubts, Doubt("it is part of a hypothesis", Weight.FAIR)]
        elif (
            _is_simple(chain)
            and not arrow_of(chain)
            and (first.relation in _DECLARES or (cue.kind == "none" and not display))
        ):
            is_declared = first.relation in _DECLARES or cue.after_noun
            reach: Reach = cue.reach if is_declared and self.asserted and not local else "sentence"
            self.passage.hypotheses += [
                replace(each, is_claimed=cue.kind == "claims", is_uncued=cue.kind == "none" and not cue.after_noun)
                for each in hypotheses_of(text, chain, reach)
            ]
            self._assume(chain, links)
            return
        self._claim(chain, links, doubts, given, local=local, defines=rule or definition)

    def _define_all(self, chain: Chain) -> bool:
        """`a = b = 0` defines both."""
        last = chain.links[-1].right
        links = [replace(link, right=last) for link in chain.links if link.relation == "="]
        named = [(link, found) for link in links if (found := defined_name(link))]
        if len(named) < len(chain.links):
            return False
        self.passage.hypotheses += [self._definition(link, *found, given=()) for link, found in named]
        self._assume(chain, chain.links)
        return True

    def _claim(
        self,
        chain: Chain,
        links: Sequence[Link],
        doubts: Sequence[Doubt],
        given: tuple[Hypothesis, ...],
        *,
        local: bool,
        defines: Hypothesis | None = None,
    ) -> None:
        first, cue, display = chain.links[0], self.cue, self.formula.display
        for link in links:
            is_first = link is first and not chain.continues
            is_value = bool(_NUMBER.fullmatch(str(link.right)))
            is_limited = link is chain.links[-1] and link.relation in ORDER and _plain_names(str(link.right))
            is_demand = is_value or is_limited or (is_first and not _NUMBER.fullmatch(str(chain.links[-1].right)))
            bears = {"": True, "first": is_demand, "lone": is_first and len(chain.links) == 1}
            bears |= {"equation": link.relation in EQUALS, "bound": link.relation not in EQUALS}
            bears["first equation"] = bears["first"] and bears["equation"]
            self.passage.assertions.append(
                Assertion(
                    link,
                    spelled(link),
                    "reason" if cue.kind == "reasons" and not display else "claim",
                    chain.links,
                    display,
                    (
                        *(each for each in doubts if bears[each.only]),
                        *self._doubts(link, chain, named=defines is not None),
                    ),
                    (*given, *_tagged(link)),
                    chain.continues,
                    local=local or not self.asserted or (is_value and is_first and not display and cue.kind == "none"),
                    quantified=self.quantified,
                    defines=defines if link is first and not local else None,
                    is_concluded=cue.kind == "claims",
                )
            )

    def _definition(self, link: Link, name: Name, value: str, *, given: Sequence[Hypothesis]) -> Hypothesis:
        head = link.right if link.relation == "=:" else link.left
        reach = self.cue.reach
        is_number = bool(_NUMBER.fullmatch(value))
        if is_number and self.cue.kind != "assumes":
            reach = "paragraph" if self.formula.display else "sentence"
        is_special = is_number and name.text == name.base and (words.TRIES.match(self.cue.word) or name.text in "kt")
        if reach == "scope" and not name.arguments and (is_special or words.CHOOSES.match(self.cue.word)):
            reach = "paragraph" if is_number else "text"  # a later step that has the letter means any value
        if name.text in ("i", "j") or (name.text.isupper() and value.strip() == name.text.lower()):  # X = x is an event
            reach = "sentence"
        # A definition by cases, a row at a time, holds only beside its condition.
        if given and any(re.search(r"\b(?:if|when|otherwise)\b", chain.lead) for chain in self.formula.chains):
            return Hypothesis(rf"{head} = \text{{by cases}}", link.span, frozenset([name.key]), "definition", reach)
        definition = Hypothesis(f"{head} = {value}", link.span, frozenset([name.key]), "definition", reach)
        return within(definition, [each.text for each in given if each.kind == "given"])

    def _define(self, definition: Hypothesis, link: Link) -> None:
        if _PROBABILITY.fullmatch(str(link.right)) and re.search(r"\||\\mid", str(link.right)):
            # A conditional probability is beyond the terms, but it lies in [0, 1].
            bounds = rf"0 \le {link.left} \le 1"
            self.passage.hypotheses.append(replace(definition, text=bounds, kind="given", stands_for=definition.text))
            self.passage.doubts.append(replace(self.remark, symbols=subjects(str(link.left))))
        else:
            self.passage.hypotheses.append(definition)

    def _doubts(self, link: Link, chain: Chain, *, named: bool) -> list[Doubt]:
        found = []
        is_first = link is chain.links[0] and not chain.continues
        if link.relation in (r"\ne", ":=", "=:", r"\equiv"):
            found.append(Doubt(f"{link.relation} may not be meant for all values", Weight.DECISIVE))
        if re.search(r"\d(?:,|\{,\})\d", str(self.formula.text)) and not symbols(spelled(link)):
            found.append(Doubt("a comma may be a decimal point", Weight.DECISIVE))
        if _THOUSANDS.search(spelled(link)) and not re.search(r"\.(?:\d{1,2}|\d{4,})(?!\d)", str(self.formula.text)):
            found.append(Doubt("a point may set off thousands", Weight.DECISIVE))
        is_update = len(chain.links) == 1 and link.relation == "=" and _plain_names(str(link.left)) and not named
        if is_first and is_update and str(link.right).startswith(f"{link.left}"):
            found.append(Doubt("it may be an assignment", Weight.DECISIVE))
        is_range = link.relation in ORDER and _plain_names(str(link.left)) and not symbols(str(link.right))
        if _is_simple(chain) or (is_first and (named or is_range)):
            is_passing = _is_simple(chain) or is_range or (not self.formula.display and len(chain.links) == 1)
            weight = Weight.DECISIVE if is_passing else Weight.STRONG
            found.append(Doubt(MAY_DEFINE, weight))
        is_lone = not self.formula.display and len(chain.links) == 1
        if is_lone and _NUMBER.fullmatch(str(link.right)) and name_of(str(link.left)):
            found.append(Doubt("it may be a condition, or the end of an argument by cases", Weight.DECISIVE))
        if is_lone and self.cue.kind != "claims":
            found.append(Doubt("the sentence may only mention it", Weight.STRONG if self.cue.word else Weight.FAIR))
        if is_first and self.cue.supposes:
            found.append(Doubt(f"after “{self.cue.word}” it may be a hypothesis", Weight.STRONG))
        for remark in (
            str(each) for each in link.remarks if not _TAGGED.fullmatch(str(each)) or not any(_tagged(link))
        ):
            said, line = " ".join(remark.split()), link.sign.line
            if references(said) or words.CITES.search(said.lower()) or words.A_NAMED_REASON.search(said.lower()):
                found.append(Doubt(f"it cites “{said}”", Weight.SLIGHT, quote=said, line=line))
            elif re.search(r"\?|^\W*!|^\W*(?:\\\w+\W*)?def\W*$", said):
                found.append(Doubt(f"it is marked “{said}”", Weight.DECISIVE, quote=said, line=line))
            elif re.search(r"[=<>]|\\[lg]eq?(?:slant)?\b|\\in\b", said):
                found.append(Doubt(f"the remark “{said}” is unread", Weight.STRONG, quote=said, line=line))
            elif words.CONSTRAINS.search(re.sub(r"telescop\w*( sum)?|update", "", said.lower())):
                unread = Doubt(f"the remark “{said}” is unread", Weight.STRONG, quote=said, line=line)
                known = [(use, settling) for table, use, settling in words.AMBIENT if table.search(said.lower())]
                found += [] if known else [unread]
                self.passage.doubts += [
                    replace(unread, uses=frozenset([use]), settled_by=frozenset(settling.split()), reach="sentence")
                    for use, settling in known
                ]
        return found
