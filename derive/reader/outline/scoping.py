r"""Walks the outline of a document, and gives each step what holds there.

>>> from derive.reader.prose import read_passages
>>> from derive.reader.source import read_text
>>> text = r'''
... \begin{lemma}\label{root} Let $x > 0$. Then $\sqrt{x^2} = x$. \end{lemma}
... \begin{lemma} Let $y > 1$. By \ref{root}, $\sqrt{y^2} > 1$. \end{lemma}
... \begin{proof}[Proof of \ref{root}] Clearly $|x| = x$. \end{proof}'''
>>> *_, second, proof = ScopeTracker("").read(read_passages(read_text(text, "tex"))).steps
>>> [each.text for each in proof.context.givens], proof.proves[0].conclusion
(['x > 0'], '\\sqrt{x^2} = x')
>>> [(each.conclusion, each.givens[0].text, each.is_cited) for each in second.context.results]
[('\\sqrt{x^2} = x', 'x > 0', True)]
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from ..prose.names import squeezed
from ..prose.particulars import confined, inductive
from ..prose.passages import ASSUMPTIONS, Boundary, Event
from ..prose.references import NUMBER, references
from ..prose.statements import Doubt, Hypothesis, Introduction, Passage, Weight
from ..prose.uses import arguments, indices, subjects, tree_of, words_of
from ..prose.vocabulary import ANOTHER_WORLD, DENIES
from ..source.pieces import BLOCKS, Begin, Break, End, Heading, Label, Problem
from ..syntax.tree import Node
from .closing import is_notation, is_to_be_proved, lapsed, legacy
from .labels import Labels
from .parts import STATEMENTS, Entry, Part, Scope
from .records import Equation, Step
from .selection import names_a_mean
from .steps import Steps

__all__ = ["ScopeTracker", "Step"]

_SHARED = re.compile(
    r"(?i)\b(?:set-?up|setting|notations?|assumptions?|preliminaries|definitions?|model"
    r"|problem (?:formulation|statement))\b"
)
_ASIDE = re.compile(
    r"(?i)\b(?:experiments?|simulations?|numerical (?:res|stud)\w+|related work|literature|examples?)\b"
)
_ABSURD = "supposed for a contradiction"
_STRUCTURAL = (*BLOCKS, "item", "case")


class ScopeTracker:
    def __init__(self, title: str) -> None:
        self.parts: list[tuple[str, int]] = [(title, 1)]
        self.problems: list[Problem] = []
        self.steps: list[Step] = []
        self._scope, self._labels = Scope(), Labels()
        self._steps = Steps(self._scope, self._labels)
        self._is_own = True
        self._unproved: list[Part] = []  # the statements whose proofs may follow, the latest last
        self._restated: Part | None = None
        self._paragraph = 0  # the serial at which it began

    def read(self, events: Iterable[Event]) -> ScopeTracker:
        for event in events:
            if isinstance(event, Passage):
                self._passage(event)
            elif isinstance(event, Heading):
                self._heading(event)
            elif isinstance(event, Begin):
                self._begin(event)
            elif isinstance(event, End):
                self._end(event)
            elif isinstance(event, Break):
                self._edge(event)
            elif isinstance(event, Label):
                self._labels.name(event.name, self._scope.top)
            elif isinstance(event, Boundary):
                self._is_own = self._steps.is_own = event.side == "own"
                self._close_to(lambda part: part.kind == "section")
                self._unproved = []
                for part in self._scope.parts:
                    part.entries = [each for each in part.entries if each.reach == "scope" and not each.is_commentary]
            else:
                self.problems.append(event)
        self.steps = self._steps.finished()
        return self

    def _open(self, part: Part, *, is_listed: bool = False) -> Part:
        part.number, part.is_own, part.start = self._scope.top.number, self._is_own, self._scope.serial()
        if is_listed and self._is_own:
            self.parts.append((part.name, part.line))
            part.number = len(self.parts) - 1
        self._scope.parts.append(part)
        return part

    def _close(self) -> None:
        scope, part = self._scope, self._scope.top
        visible = scope.visible()
        own = {each.serial for each in part.entries}
        if part.is_statement or part.kind in ASSUMPTIONS or part.kind == "item":
            part.visible = visible
        scope.parts.pop()
        outer = scope.top
        left = list(legacy(part, [each for each in visible if each.serial in own]))
        if part.kind == "aside":  # "some authors define" does not replace the text's own definition
            left = [each for each in left if not self._redefines(each)]
        if part.kind == "item" and part.labels and not part.concludes:  # "(A1)" may be cited alone
            left = [replace(each, assumption=part) if isinstance(each.item, Hypothesis) else each for each in left]
        if part.kind == "section" and part.level <= 0:  # another chapter starts afresh
            left = [each for each in left if part.is_own and (each.is_standing or not isinstance(each.item, Doubt))]
        if part.kind == "section" and _ASIDE.search(part.title):
            left = [each for each in left if part.is_own and isinstance(each.item, Hypothesis)]
        if outer.kind == "proof" or outer.proves:
            left = [each for each in left if not each.is_commentary]
        outer.entries += [replace(each, origin=each.origin or part.start) if each.is_distant else each for each in left]
        if (
            part.kind in ("list", "box", "definition", *ASSUMPTIONS)
            or part.is_shared
            or (part.kind == "item" and not part.concludes)
        ):
            outer.mentioned |= part.mentioned
            outer.fixed |= part.fixed if part.kind != "definition" else set()
        if part.kind in _STRUCTURAL:
            outer.concludes += part.concludes
            outer.supposed = () if part.is_case or part.kind == "case" else outer.supposed
            outer.lapsed += part.lapsed + [each for each in part.entries if part.concludes and outer.kind != "proof"]
        if part.is_statement:
            self._unproved.append(part)

    def _redefines(self, entry: Entry) -> bool:
        return isinstance(entry.item, Hypothesis) and any(map(self._steps.is_defined, entry.item.names))

    def _close_to(self, is_kept: Callable[[Part], bool]) -> None:
        while len(self._scope.parts) > 1 and not is_kept(self._scope.top):
            self._close()

    def _heading(self, heading: Heading) -> None:
        title = str(heading.title)
        is_proof = title.lower().startswith(("proof", "solution"))
        proved = self._labels.statements(references(title)) if is_proof else []
        if is_proof and not proved and not re.search(r"\d|\\eqref", title) and self._unproved:
            self._close_to(lambda part: part.kind == "section")
            return self._prove(Part("proof", line=heading.title.line), self._unproved[-1])
        self._close_to(lambda part: part.kind == "section" and part.level < heading.level)
        self._expire("sentence", "paragraph")
        self._unproved, self._restated, self._scope.top.proving = [], None, ()
        self._drop_commentary()
        part = Part("section", level=heading.level, title=title, line=heading.title.line)
        part.is_shared = bool(_SHARED.search(title)) and not is_proof
        if len(proved) == 1:
            self._prove(part, proved[0])
        else:
            self._open(part, is_listed=True)
        if denied := DENIES.search(title.lower()):
            self._scope.add(Doubt(title, Weight.NONE, denies=denied[1] or "independen"))
        if title.lower().startswith("case") or ANOTHER_WORLD.search(title.lower()):
            weight = Weight.STRONG if title.lower().startswith("case") else Weight.DECISIVE
            self._scope.add(Doubt(f"“{title}” at line {part.line} is unread", weight, quote=title, line=part.line))
        return None

    def _drop_commentary(self) -> None:
        for part in self._scope.parts:
            part.entries = [each for each in part.entries if not each.is_commentary]

    def _begin(self, begin: Begin) -> None:
        if self._scope.top.kind == "section":
            self._expire("sentence", "paragraph")
            self._scope.top.proving = ()
        part = Part(begin.kind, title=begin.title, line=begin.span.line)
        if begin.kind in ("proof", "solution"):
            named = self._labels.statements(references(begin.title))
            section = self._scope.innermost("section")
            implied = [self._restated, *self._unproved[-1:], section.proves if section else None]
            is_other = bool(references(begin.title)) and not named
            statement = next(filter(None, [*named, *([] if is_other else implied)]), None)
            part.kind, self._restated = "proof", None
            if statement:
                return self._prove(part, statement)
            self._open(part)
            if is_other:
                reason = f"the statement of “{begin.title}” was not found"
                self._scope.add(Doubt(reason, Weight.STRONG, quote=begin.title, line=part.line))
            return None
        if part.is_statement:
            self._drop_commentary()
            self._restated = None
        self._open(part, is_listed=True)
        for formula in (each for each in begin.title.split("$")[1::2] if _order(each) or r"\in" in words_of(each)):
            self._scope.add(_from_a_title(formula, part.line))
        self._labels.number(part, own[0] if (own := re.match(rf"\s*\(?({NUMBER})", begin.title)) else "")
        for original in self._labels.statements(references(begin.title)) if part.is_statement else ():
            if re.search(r"(?i)restate|formal|^\W*(?:\w+ )?\\eqref\S*$", begin.title):
                self._labels.alias(original, part)
        return None

    def _prove(self, part: Part, statement: Part) -> None:
        """A proof has what held in its theorem, but not its claims."""
        scope = self._scope
        near = {each.serial for each in scope.visible() if not (each.is_distant or each.is_commentary)}
        self._open(part, is_listed=part.kind == "section" or not statement.is_own)
        part.number = statement.number if statement.is_own and part.kind == "proof" else part.number
        part.proves, part.names_its_assumptions = statement, statement.names_its_assumptions
        part.introduced, part.mentioned, part.fixed = (
            [*statement.introduced],
            {*statement.mentioned},
            {*statement.fixed},
        )
        scope.grant(
            [each for each in _for_proof(statement) if each.serial not in near or each.serial > statement.start]
        )
        part.start = scope.serial()
        if statement.proof_start is None:
            statement.proof_start = (
                self._steps.count if self._is_own else 0 if not self._steps.count else self._steps.count + 1
            )
        self._unproved = [each for each in self._unproved if each is not statement and each.start < statement.start]

    def _end(self, end: End) -> None:
        kinds = STATEMENTS if end.kind in STATEMENTS else ("proof",) if end.kind == "solution" else (end.kind,)
        if part := self._scope.innermost(*kinds):
            self._close_to(lambda each: each is part)
            self._close()
            if part.kind == "proof":
                self._unproved = [each for each in self._unproved if each.start < part.start]

    def _edge(self, edge: Break) -> None:
        owner = self._scope.innermost(*BLOCKS)
        if edge.edge in BLOCKS:
            self._open(Part(edge.edge))
        elif owner is not None:
            self._close_to(lambda part: part is owner)
            if edge.edge == "item":
                self._open(Part("item"))
            else:
                self._close()

    def _expire(self, *reaches: str) -> None:
        part = self._scope.top
        ended = [each for each in part.entries if each.reach in reaches]
        part.entries = [each for each in part.entries if each.reach not in reaches]
        if "paragraph" in reaches:  # a word in passing counts for less as the text goes on
            part.entries = [_faded(each) for each in part.entries]
        for each in (each for each in ended if isinstance(each.item, Hypothesis)):
            part.lapsed.append(each)
            if isinstance(each.item, Hypothesis) and each.item.kind == "declaration":
                part.entries.append(replace(each, reach="text", is_distant=True, origin=each.serial))
            elif each.reach == "paragraph" or "paragraph" not in reaches:
                part.entries += lapsed(
                    replace(each, reach="text" if each.reach == "paragraph" else "paragraph"), Weight.FAIR
                )

    def _passage(self, passage: Passage) -> None:
        scope = self._scope
        while passage.case and scope.top.kind == "case":
            self._close()
        if "opens" in (passage.case, passage.absurd):
            self._expire("sentence")
            self._open(Part("case", title=passage.absurd and _ABSURD))
        part = scope.top
        own = (each for each in part.entries if each.serial > part.start and not part.is_statement)
        self._withdraw([each for each in own if any(_are_opposed(each, x) for x in passage.hypotheses)])
        self._withdraw(part.supposed if passage.is_other_case else ())
        self._withdraw(part.stipulated if passage.drops else ())
        if passage.alternative and passage.alternative != (last := part.alternative)[0]:
            said = (each for each in part.entries if last[0] and each.serial > last[1] and not is_notation(each))
            self._withdraw([each for each in said if not isinstance(each.item, Doubt)])
            part.alternative = passage.alternative, scope.serial()
        if passage.turns_to_a_proof and part.kind == "section":
            part.proving = self._labels.statements(passage.references) if passage.references else self._unproved[-1:]
        if part.kind == "item" and not (part.entries or part.concludes):
            part.is_case = passage.supposes
        # In a statement, "if A, then B. Moreover, C" says C under A.
        conditions = (each for each in passage.hypotheses if each.reach == "sentence")
        general = {*map(squeezed, passage.general)}
        is_carried = part.is_statement and all(each.names and each.names <= general for each in conditions)
        if passage.new_paragraph:
            self._expire("sentence", "paragraph")
            self._paragraph = scope.serial()
            if not scope.innermost("proof"):
                part.chosen, part.singled, part.inducts = set(), set(), False
        elif not (passage.goes_on or is_carried):
            self._expire("sentence")
        is_standing = passage.standing and not passage.is_aside and (passage.assumes or bool(passage.hypotheses))
        chapter = next(each for each in reversed(scope.parts) if each.kind == "section" and each.level <= 0)
        for each in scope.parts if passage.concludes else ():
            each.concluded_at = each.concluded_at or scope.serial()
        self._take(passage, chapter if is_standing else part, is_standing=is_standing)
        self._refer(passage)
        for each in scope.parts if passage.concludes else ():
            each.first_claim_end = each.first_claim_end or scope.serial()
        texts = {each.text for each in passage.hypotheses if each.kind != "declaration"}
        if stipulated := [x for x in part.entries if _is_a_given(x, texts)]:
            part.stipulated = stipulated
        if passage.supposes:
            part.supposed = [x for x in part.entries if isinstance(x.item, Hypothesis) and x.item.text in texts]
            part.supposed += [x for x in part.entries if x.item in passage.doubts and _is_worded(x)]
        part.concludes += passage.concludes
        if passage.leaves_event:
            self._leave_event()
        part.event = passage.event if passage.event and not passage.assertions else part.event
        self._steps.read(passage)
        if passage.absurd == "ends" and part.title == _ABSURD:
            self._close()
        elif passage.absurd == "ends":  # it was not announced
            self._withdraw([each for each in part.supposed if each.serial > self._paragraph or part.kind == "proof"])
        if passage.is_hypothetical and not part.is_statement:
            self._expire("sentence")

    def _withdraw(self, entries: Sequence[Entry]) -> None:
        part = self._scope.top
        ended = [each for each in entries if each in part.entries]
        part.entries = [each for each in part.entries if each not in ended]
        part.entries += [doubt for each in ended for doubt in lapsed(each, Weight.STRONG)]

    def _leave_event(self) -> None:
        for part in self._scope.parts:
            part.event = ""
            part.entries = [x for x in part.entries if not (isinstance(x.item, Equation) and x.item.chance)]

    def _take(self, passage: Passage, part: Part, *, is_standing: bool) -> None:
        scope, now = self._scope, self._scope.serial()
        is_stated = scope.top.is_statement
        new = [each for each in passage.introduced if is_stated or not each.is_passing]
        scope.top.introduced += [(now if each.at_once else self._paragraph, each) for each in new]
        scope.top.introduced += [
            (self._paragraph, Introduction(name, is_new=True))
            for name in passage.arbitrary
            if name not in passage.general and self._steps.is_defined(name)
        ]
        again = sorted(passage.witnesses & part.witnesses)
        scope.top.introduced += [(now, Introduction(name, is_witness=True)) for name in again]
        part.witnesses |= passage.witnesses
        part.constants |= passage.constants
        part.singled = (part.singled - passage.general) | passage.singled
        part.mentioned |= passage.mentioned
        part.fixed = (part.fixed | passage.fixed) - passage.general
        part.general = (part.general | passage.general) - passage.fixed
        first = len(part.entries)
        is_formal = scope.innermost("proof") is not None
        for doubt in passage.doubts:
            scope.add(doubt, part)
        scope.top.chosen = (scope.top.chosen - passage.general) | passage.chosen
        chosen = set() if is_standing else set().union(*(each.chosen for each in scope.parts)) - passage.general
        part.inducts |= passage.inducts
        is_inductive = passage.supposes and any(each.inducts for each in scope.parts)
        part.singled |= passage.fixed if is_inductive else set()
        for stated in passage.hypotheses:
            each = confined(stated, indices(stated.text) if passage.case == "opens" else chosen)
            if is_inductive:
                each = inductive(each)
                part.fixed |= arguments(each.text)
            is_lasting = (
                is_formal
                and each.reach == "paragraph"
                and bool(each.names)
                and each.names <= {*map(squeezed, passage.general)}
            )
            self._steps.suppose(replace(each, reach="scope") if is_lasting else each, part)
        for said in passage.assertions:  # whatever the words around it, it can only be notation
            if names_a_mean(said.latex) and not any(names_a_mean(each.text) for each in passage.hypotheses):
                self._steps.suppose(Hypothesis(said.latex, said.link.span, kind="declaration"), part)
        if passage.is_aside and (part.kind == "section" or not passage.assertions):
            part.entries[first:] = (
                [
                    replace(each, reach="paragraph") if each.reach in ("text", "scope") else each
                    for each in part.entries[first:]
                ]
                if not is_stated
                else part.entries[first:]
            )
        if passage.assumes:
            part.entries[first:] = [replace(each, is_assumed=True) for each in part.entries[first:]]
        if is_standing:
            part.entries[first:] = [replace(each, is_standing=True) for each in part.entries[first:]]

    def _refer(self, passage: Passage) -> None:
        """Take over the hypotheses that the sentence refers to."""
        scope, labels = self._scope, self._labels
        formal = next((part for part in reversed(scope.parts) if part.is_statement or part.kind == "proof"), None)
        tagged = [name for each in passage.assertions for name in each.cites]
        for name in dict.fromkeys([*passage.references, *tagged]):
            is_granted = name in passage.granted
            parts = [each for each in labels.parts(name) if each not in scope.parts]
            for part in parts:
                is_supposed = part.kind in ASSUMPTIONS or (part.kind == "item" and not part.concludes)
                if is_supposed and (formal or is_granted):
                    scope.grant([each for each in part.visible if each.serial > part.start and each.reach == "scope"])
                    if formal and formal.is_statement:
                        formal.names_its_assumptions = True
                elif part.is_statement and name.startswith("\\"):
                    self._restated = part
                elif part.is_statement and is_granted and formal and formal.is_statement:
                    scope.grant([each for each in _for_proof(part) if each.serial > part.start])
                    formal.names_its_assumptions |= part.names_its_assumptions
            said = labels.hypotheses(name)
            scope.grant(
                [
                    each
                    for each in said
                    if is_granted
                    or (isinstance(each.item, Hypothesis) and (each.item.kind == "definition" or each.item.is_rule))
                ]
            )
            is_assumption = re.search(r"(?i)ass|cond|hyp", name) and is_granted
            if is_assumption and not (labels.parts(name) or said):
                scope.add(Doubt(f"{name}, which is assumed, was not found", Weight.STRONG, quote=name))


def _from_a_title(formula: str, line: int) -> Doubt:
    """It may be a hypothesis, or the claim itself."""
    reason = f"“{formula}” in the title at line {line} may be a hypothesis"
    return Doubt(reason, Weight.STRONG, subjects(formula), quote=formula, formula=formula, line=line)


def _is_a_given(entry: Entry, texts: Collection[str]) -> bool:
    said = entry.item
    return isinstance(said, Hypothesis) and said.kind == "given" and said.text in texts and entry.reach == "scope"


def _is_worded(entry: Entry) -> bool:
    return isinstance(entry.item, Doubt) and entry.item.is_condition


def _are_opposed(old: Entry, new: Hypothesis) -> bool:
    """Whether they are like a ≥ b and a ≤ b, which are two cases."""
    order = _order(new.text)
    return bool(order) and isinstance(old.item, Hypothesis) and _order(old.item.text) == order[::-1]


def _order(text: str) -> tuple[Node, ...]:
    """The sides of an inequality, the lesser first."""
    tree = tree_of(text)
    if tree is None or tree.kind != "chain" or tree.text not in ("<", "<=", ">", ">="):
        return ()
    return tree.args[:: 1 if "<" in tree.text else -1]


def _faded(entry: Entry) -> Entry:
    if isinstance(doubt := entry.item, Doubt) and doubt.fades and doubt.weight == Weight.STRONG:
        return replace(entry, item=replace(doubt, weight=Weight.FAIR))
    return entry


def _for_proof(statement: Part) -> list[Entry]:
    """A range that only one of several claims has is a doubt, since the proof may be at any of them."""
    own = [each for each in statement.visible if not is_to_be_proved(each, statement)]
    ended = [each for each in statement.lapsed if isinstance(each.item, Hypothesis)]
    texts = {each.item.text for each in ended if isinstance(each.item, Hypothesis)}
    ended = [each for each in ended if not is_to_be_proved(each, statement)]
    provided = (x for x in statement.entries if isinstance(x.item, Hypothesis) and x.item.is_provided)
    found = [doubt for x in provided for doubt in lapsed(replace(x, reach="scope"), Weight.STRONG)]
    for each in sorted({each.serial: each for each in (*own, *ended)}.values(), key=lambda each: each.serial):
        item = each.item
        if isinstance(item, Hypothesis) and each.serial > statement.start:
            is_late = each.reach == "sentence" and each.serial > statement.first_claim_end
            is_partial = (is_late or each in ended) and statement.concludes > 1
            rivals = [
                x
                for x in (*own, *ended)
                if isinstance(x.item, Hypothesis)
                and x.item.text != item.text
                and x.item.names & item.names
                and x.item.kind == item.kind
                and (x.reach != "scope" or x in ended)
            ]
            is_range = bool(item.names) and item.names <= {*map(squeezed, statement.general)} and not rivals
            if (
                is_partial
                and item.kind != "declaration"
                and not is_range
                and (rivals or (item.kind == "given" and item.names))
            ):
                found += lapsed(replace(each, reach="scope"), Weight.STRONG)
                continue
        elif isinstance(item, Doubt) and item.quote in texts:
            continue
        found.append(replace(each, reach="scope", is_distant=each.is_distant and each.serial < statement.start))
    return found
