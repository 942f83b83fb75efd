"""Each link of a passage as a step, with its context. The results that it may use are added when all are known."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

from ..prose.descriptions.grammar import is_whole_range
from ..prose.formulas import EQUALS
from ..prose.names import squeezed
from ..prose.qualifiers import bound_by, is_limit_of
from ..prose.references import PREVIOUS
from ..prose.statements import Assertion, Doubt, Hypothesis, Passage, Reach, Weight
from ..prose.uses import indices, spelling, subjects, symbols, words_of
from ..source.pieces import BLOCKS, Math
from ..syntax.binders import INDEX_LETTERS
from .closing import lapsed
from .events import likely_event
from .labels import Labels
from .parts import Entry, Part, Scope, is_whole
from .records import Context, Equation, Step
from .results import Claim, related
from .selection import head, in_force, select
from .terminology import with_terminology

_LONGEST_CHAIN, _RECENT = 60, 12


@dataclass(frozen=True, slots=True)
class _Place:
    """What is needed to find the results of a step."""

    open: tuple[Part, ...]
    cited: tuple[Claim, ...]
    proof: Part | None
    proving: tuple[Part, ...]  # the statements that the running text has turned to prove


class Steps:
    def __init__(self, scope: Scope, labels: Labels) -> None:
        self.is_own = True
        self._scope, self._labels = scope, labels
        self._steps: list[Step] = []
        self._places: list[_Place] = []
        self._claims: list[Claim] = []
        self._chain: list[tuple[Assertion, Claim | None]] = []
        self._chains = 0
        self._passage, self._reasons = Passage(), list[Claim]()
        self._expressions = deque[Math](maxlen=_RECENT)

    @property
    def count(self) -> int:
        return len(self._steps)

    def is_defined(self, name: str) -> bool:
        said = (each.item for part in self._scope.parts for each in part.entries)
        return any(isinstance(each, Hypothesis) and each.kind == "definition" and name in each.names for each in said)

    def suppose(self, hypothesis: Hypothesis, part: Part) -> None:
        if hypothesis.kind == "definition":
            own, value = head(hypothesis), hypothesis.text.split(" = ", 1)[1]
            said = [
                each
                for each in self._scope.visible()
                if isinstance(each.item, Hypothesis) and each.item.kind == "definition"
            ]
            for other in select(value, said).definitions:
                if other.names != hypothesis.names and own & symbols(other.text.split(" = ", 1)[1]):
                    hypothesis = replace(hypothesis, kind="given")  # x = z + 2, after z = x - 2
        if hypothesis.kind == "definition" and hypothesis.reach == "text":  # when it ends, the old value is not back
            old = [x for x in part.entries if isinstance(x.item, Hypothesis) and _is_same(x.item, hypothesis)]
            part.entries = [x for x in part.entries if x not in old]
        self._scope.add(hypothesis, part)

    def read(self, passage: Passage) -> None:
        self._passage, self._reasons, top = passage, [], self._scope.top
        self._expressions += passage.expressions
        # A converse must not use the statements that it relates.
        before = self._scope.visible() if any(each.role == "converse" for each in passage.assertions) else []
        if passage.names_event and (likely := likely_event(self._scope.visible(), passage.names_event)):
            self._scope.add(likely)
        local: list[Entry] = []
        for assertion in passage.assertions:
            self._chains += assertion.opens or assertion.role == "converse"
            self._chain = [] if assertion.opens else self._chain[-_LONGEST_CHAIN:]
            if assertion.role == "converse":
                self._add(assertion, self._context(assertion, before)())
            elif assertion.role in ("ignored", "hypothesis"):
                self._supposed(assertion)
            else:
                added = self._assert(self._on_event(assertion))
                local += added if assertion.local else []
        top.entries = [each for each in top.entries if each not in local]
        self._leave_conditions(passage)

    def _leave_conditions(self, passage: Passage) -> None:
        """Keep the conditions of this sentence for the text that may rely on them.

        A theorem's proof gets those beside its formula as hypotheses. Other text gets only a doubt.
        """
        scope, claims = self._scope, [each for each in passage.assertions if each.role in ("claim", "converse")]
        beside = dict.fromkeys(given for claim in claims for given in claim.given if not given.is_claimed)
        if not scope.innermost("proof") and any(part.is_statement for part in scope.parts):
            for said in beside:
                if all(said in each.given and not each.local for each in claims):
                    scope.top.lapsed.append(Entry(said, scope.serial(), "sentence"))  # which its proof takes up
                else:  # the proof may be at another row, or may argue from the contrapositive
                    scope.top.entries += lapsed(Entry(said, scope.serial()), Weight.STRONG)
        elif passage.announces or not passage.concludes:
            for said in (*beside, *(each for each in passage.hypotheses if each.reach == "sentence")):
                reach: Reach = "text" if passage.announces else "paragraph"
                scope.top.entries += lapsed(Entry(said, scope.serial(), reach), Weight.STRONG)

    def _on_event(self, assertion: Assertion) -> Assertion:
        event = next((part.event for part in reversed(self._scope.parts) if part.event), "")
        if not event or assertion.chance or assertion.link.relation in EQUALS:
            return assertion
        doubt = Doubt(
            f"it may be claimed only “{event}”", Weight.DECISIVE if assertion.opens else Weight.STRONG, quote=event
        )
        return replace(assertion, chance=event, doubts=(*assertion.doubts, doubt))

    def _supposed(self, assertion: Assertion) -> None:
        span = assertion.link.span
        for label in assertion.labels:
            said = [each for each in self._scope.top.entries if isinstance(each.item, Hypothesis)]
            own = [
                each
                for each in said
                if isinstance(each.item, Hypothesis)
                and each.item.span.path == span.path
                and each.item.span.line <= span.end_line
                and span.line <= each.item.span.end_line
            ]
            self._labels.suppose(label, (replace(each, reach="scope") for each in own))
        is_proofread = self.is_own and assertion.role == "hypothesis" and assertion.link.relation in EQUALS
        self._add(assertion, self._context(assertion, self._scope.visible())() if is_proofread else Context())
        self._chain.append((assertion, None))

    def _add(
        self,
        assertion: Assertion,
        context: Context,
        *,
        is_definition: bool = False,
        redefines: Hypothesis | None = None,
    ) -> None:
        if not self.is_own:
            return
        parts, labels, cited = self._scope.parts, self._labels, self._passage.references
        if cited and all(labels.parts(name) or labels.claims(name) for name in cited):
            assertion = replace(assertion, doubts=tuple(each for each in assertion.doubts if not each.is_citation))
        formal = next(
            (part for part in reversed(parts) if part.is_statement or part.kind == "proof" or part.proves), None
        )
        place: Literal["text", "statement", "proof"] = (
            "text" if formal is None else "statement" if formal.is_statement else "proof"
        )
        step = Step(assertion, context, parts[-1].number, self._chains, is_definition, redefines, place)
        self._steps.append(replace(step, expressions=tuple(self._expressions)))
        proof, proving = formal if place == "proof" else None, tuple(x for part in parts for x in part.proving)
        self._places.append(_Place(tuple(parts), tuple(self._cited(assertion)), proof, proving))

    def _cited(self, assertion: Assertion) -> list[Claim]:
        found = [claim for name in assertion.cites for claim in self._labels.claims(name)]
        if PREVIOUS in assertion.cites:
            earlier = [
                each
                for each in self._claims[-_LONGEST_CHAIN:]
                if each.equation.chain < self._chains and each.is_display
            ]
            found += [
                each for each in earlier if each.equation.chain == earlier[-1].equation.chain and not each.is_inner
            ]
        return [*found, *(self._reasons if assertion.role == "claim" else ())]

    def _shadowed(self, assertion: Assertion, entries: Sequence[Entry]) -> list[Entry]:
        """What was said earlier of a letter that "for all" binds anew. Without a new range it keeps the old."""
        own = [*self._passage.hypotheses, *assertion.given]
        letters = {squeezed(each) for each in (*assertion.quantified, *self._passage.general)}
        letters |= {name for each in assertion.given if each.kind == "declaration" for name in each.names}
        ranged = {name for each in own for name in each.names if name in letters}
        placed = {name for each in own for name in each.names if r"\in" in words_of(each.text)}
        texts = {each.text for each in own}

        def is_shadowed(old: Hypothesis) -> bool:
            subject = squeezed(old.text.split(" = ")[0])
            if not old.names or any(f"{name}_" in subject or f"{name}(" in subject for name in old.names):
                return False  # w_t and w(t) are not w
            if old.kind == "definition":
                return old.names <= letters
            is_about = old.names <= ranged and old.names <= {*map(squeezed, subjects(old.text))}
            return old.kind == "given" and is_about and not (is_whole(old) and old.names.isdisjoint(placed))

        said = ((each, each.item) for each in entries if letters and isinstance(each.item, Hypothesis))
        found = [entry for entry, old in said if old.text not in texts and not old.explicit and is_shadowed(old)]
        earlier = (each for each in entries if not (isinstance(each.item, Hypothesis) and each.item.text in texts))
        return [*found, *(x for x in earlier if not isinstance(x.item, Doubt) and x.item.particular & letters)]

    def _context(self, assertion: Assertion, entries: Sequence[Entry]) -> Callable[[], Context]:
        scope, shadowed = self._scope, self._shadowed(assertion, entries)
        kept = [each for each in entries if each not in shadowed]
        kept += [doubt for each in shadowed for doubt in lapsed(each, Weight.STRONG)]
        kept += [Entry(each, scope.serial()) for each in assertion.given]
        mentioned = frozenset().union(*(part.mentioned for part in scope.parts))
        fixed: set[str] = set()
        for part in scope.parts:
            fixed = (fixed - part.general) | part.fixed
        cited = [each.equation for each in self._cited(assertion)]
        return cache(partial(select, assertion.latex, kept, mentioned, frozenset(fixed), cited))

    def _assert(self, assertion: Assertion) -> list[Entry]:
        """Add the step, and the equations that later steps may use."""
        scope = self._scope
        visible = scope.visible()
        context = self._context(assertion, visible)
        definition, old = assertion.defines, None
        is_concluded = (
            assertion.is_concluded
            and any(part.is_statement for part in scope.parts[-3:])
            and not scope.innermost("proof")
        )
        if definition is not None:
            said = in_force(visible)
            old = next(
                (
                    each
                    for each, entry in said.items()
                    if _is_same(each, definition) and (not entry.is_distant or each.is_rule or assertion.is_concluded)
                ),
                None,
            )
            if old is None and not (is_concluded or definition.particular) and self._is_unknown(definition, context()):
                self._add(assertion, context(), is_definition=True)
                is_formal = any(part.kind == "proof" or part.is_statement for part in scope.parts)
                is_local = is_formal and definition.reach == "scope"  # it may be a claim, so it stays in its proof
                definition = replace(definition, is_uncued=True)
                self.suppose(replace(definition, reach="text") if is_local else definition, scope.top)
                for label in assertion.labels:
                    self._labels.suppose(label, scope.top.entries[-1:])
                self._chain.append((assertion, None))
                return []
        number = self.count
        self._add(assertion, context() if self.is_own else Context(), redefines=old)
        return self._claim(assertion, context, (number,) if self.is_own else ())

    def _is_unknown(self, definition: Hypothesis, context: Context) -> bool:
        """Whether nothing has been said of the name that the equation could be a claim about."""
        if definition.is_rule:
            return not any(
                head(definition) <= head(each) and "_" in spelling(each.text) for each in context.definitions
            )
        near = [each for each in context.givens if each.kind == "given" and each not in context.distant]
        is_general = bool(indices(definition.text.split(" = ")[0]))  # beside its rule, x_t = … is a closed form
        said = [each.text for each in near if not each.is_rule or (is_general and head(each) == head(definition))]
        return not any(
            head(definition) & subjects(text) for text in (*said, *(each.latex for each in context.equations))
        )

    def _claim(self, assertion: Assertion, context: Callable[[], Context], steps: tuple[int, ...]) -> list[Entry]:
        """The link, and after the last link of a chain the relation between its ends."""
        scope, link = self._scope, assertion.link
        found = context() if self.is_own else Context()
        under = tuple(each for each in (*found.givens, *found.definitions) if _restricts(each))
        general = (indices(assertion.latex) - found.fixed) | (assertion.quantified & symbols(assertion.latex))
        general = frozenset(x for x in general if x in assertion.quantified or (x.islower() and len(x) == 1))
        general = general.difference(
            *(
                subjects(each.text)
                for each in under
                if not each.is_rule and subjects(each.text) <= general and not each.names <= assertion.quantified
            )
        )
        beside = (x.text for x in assertion.given if _is_a_condition(x) and subjects(x.text) - INDEX_LETTERS)
        equation = Equation(
            assertion.latex,
            link.sign.line,
            steps,
            self._chains,
            assertion.labels,
            False,
            general - assertion.particular,
            assertion.chance,
            under,
            self._particular(assertion),
            frozenset([*self._conditions(), *beside]).difference(each.text for each in context().givens)
            if self.is_own
            else frozenset(),
            tuple(each.text for each in under if _is_a_range(each, indices(assertion.latex))),
            tuple(each.text for each in found.givens if is_limit_of(each.text, assertion.latex)),
        )
        owner = next(part for part in reversed(scope.parts) if part.kind not in (*BLOCKS, "item"))
        claims = [
            Claim(
                equation,
                link.span.path,
                self.count + (not self.is_own and self.count > 0),
                owner,
                context,
                is_display=assertion.display,
            )
        ]
        self._chain.append((assertion, claims[0]))
        signs = {each.link.relation for each, _ in self._chain} - {"=", ":="}
        is_monotone = signs <= {"<", r"\le"} or signs <= {">", r"\ge"}
        if link is assertion.chain[-1] and len(self._chain) > 1 and is_monotone:
            ends = self._ends(claims[0], min(signs, default="="))
            claims += [ends] if symbols(ends.equation.latex) else []  # 0 ≤ p ≤ 1 says more than 0 ≤ 1
        if assertion.link.problem is None and not assertion.local:
            self._claims += claims
            for claim in claims:
                self._labels.claim(claim)
        self._reasons += claims if assertion.role == "reason" else []
        return [scope.add(claim.equation) for claim in claims if self.is_own]

    def _conditions(self) -> Iterator[str]:
        """What is supposed for a while, in a case or in a theorem. A claim may need it, and share no symbol with it."""
        for part in self._scope.parts:
            for entry in part.entries:
                said, is_brief = entry.item, entry.reach in ("sentence", "paragraph") or entry in part.supposed
                if isinstance(said, Doubt) and said.is_condition and is_brief:
                    yield said.quote
                elif isinstance(said, Hypothesis) and _is_a_condition(said) and not entry.is_distant:
                    is_stated = part.is_statement and not _is_usual(said.text)
                    yield from (
                        [said.text] if is_stated or part.kind == "case" or (is_brief and not part.is_statement) else []
                    )

    def _particular(self, assertion: Assertion) -> frozenset[str]:
        """What follows while something is supposed of one index is about that index too."""
        said = (entry.item for part in self._scope.parts for entry in part.entries if not entry.is_distant)
        supposed = frozenset().union(*(x.particular for x in (*said, *assertion.given) if isinstance(x, Hypothesis)))
        supposed = supposed.union(*(part.singled for part in self._scope.parts))
        return assertion.particular | (supposed - assertion.quantified)

    def _ends(self, last: Claim, sign: str) -> Claim:
        links = [claim for _, claim in self._chain if claim]
        for claim in links:
            claim.is_inner = True
        parts = [claim.equation for claim in links]
        first = self.count - len(self._chain)
        equation = replace(
            last.equation,
            latex=f"{self._chain[0][0].link.left} {sign} {self._chain[-1][0].link.right}",
            steps=tuple(range(first, self.count)) if self.is_own else (),
            labels=tuple(dict.fromkeys(label for each in parts for label in each.labels)),
            general=frozenset().union(*(each.general for each in parts)),
            chance=max(each.chance for each in parts),
            under=tuple(dict.fromkeys(hypothesis for each in parts for hypothesis in each.under)),
            particular=frozenset().union(*(each.particular for each in parts)),
            conditions=frozenset().union(*(each.conditions for each in parts)),
            ranges=tuple(dict.fromkeys(condition for each in parts for condition in each.ranges)),
            limits=tuple(dict.fromkeys(condition for each in parts for condition in each.limits)),
        )
        contexts = [claim.context for claim in links]
        return replace(last, equation=equation, context=lambda: _merged([each() for each in contexts]), is_inner=False)

    def finished(self) -> list[Step]:
        stated: dict[Part, list[Claim]] = {}
        for claim in (each for each in self._claims if each.owner.is_statement):
            stated.setdefault(claim.owner, []).append(claim)
        claimed = [
            (place.proof, step)
            for step, place in zip(self._steps, self._places, strict=True)
            if step.assertion.role == "claim"
        ]
        last = {proof: step.chain for proof, step in sorted(claimed, key=lambda pair: pair[1].assertion.display)}
        proofs: dict[Part | None, list[Step]] = {}
        for step, place in zip(self._steps, self._places, strict=True):
            proofs.setdefault(place.proof and place.proof.proves, []).append(step)
        found = []
        for number, (step, place) in enumerate(zip(self._steps, self._places, strict=True)):
            statement = place.proof.proves if place.proof else None
            proves = tuple(each.result for each in stated.get(statement, ()) if not each.is_inner) if statement else ()
            step = replace(
                step, proves=proves, is_last_chain=place.proof is not None and last.get(place.proof) == step.chain
            )
            if step.assertion.role in ("claim", "reason") and not step.is_definition:
                named = [
                    claim
                    for part in self._labels.statements(step.assertion.cites)
                    for claim in stated.get(part, ())
                    if not claim.is_inner
                ]
                later = [
                    claim
                    for name in step.assertion.cites
                    for claim in self._labels.claims(name)
                    if claim.owner.is_statement
                ]
                cited = {*place.cited, *later, *([] if later else named)} | {
                    each for each in named if not any(x.owner is each.owner for x in later)
                }
                within = [
                    each for part in place.open for each in (part.proves, part if part.is_statement else None) if each
                ]
                within += place.proving
                results = related(step.assertion.latex, number, step.context, self._claims, cited, within, place.open)
                step = replace(step, context=replace(step.context, results=tuple(results)))
                step = with_terminology(step, (x for part in place.open for x in proofs.get(part, ())))
            found.append(step)
        return found


def _is_same(old: Hypothesis, new: Hypothesis) -> bool:
    return old.names == new.names and (old.kind == "definition" or old.is_rule)


def _restricts(hypothesis: Hypothesis) -> bool:
    """Whether it says more than a kind, or the range of an index."""
    return hypothesis.kind != "declaration" and not hypothesis.is_claimed and not is_whole_range(hypothesis.text)


def _is_a_condition(hypothesis: Hypothesis) -> bool:
    is_supposed = not (hypothesis.is_rule or hypothesis.is_uncued or hypothesis.is_provided)
    return hypothesis.kind == "given" and is_supposed and _restricts(hypothesis) and not is_whole(hypothesis)


def _is_usual(text: str) -> bool:
    r"""Whether it only gives a letter its range, as `\delta \in (0, 1)` does for another claim of its theorem."""
    return r"\text" not in text and (
        r"\in" in words_of(text) or (len(subjects(text)) < 2 and not re.search(r"[2-9]|\d\d", text))
    )


def _is_a_range(hypothesis: Hypothesis, letters: frozenset[str]) -> bool:
    """Whether it confines one of these indices, as `t > 2` does."""
    is_plain = hypothesis.kind == "given" and not hypothesis.is_rule and not is_whole(hypothesis)
    return is_plain and any(name.text in letters for name in bound_by(hypothesis.text)[:1])


def _merged(contexts: Sequence[Context]) -> Context:
    return Context(
        tuple(dict.fromkeys(each for context in contexts for each in context.givens)),
        tuple(dict.fromkeys(each for context in contexts for each in context.definitions)),
        doubts=tuple(dict.fromkeys(each for context in contexts for each in context.doubts)),
    )
