"""The parts that are open at a place in a document, and what each of them holds.

Nothing is ever deleted because a letter is used again. The new introduction hides the older entries about that letter
for as long as its own part is open, so a theorem leaves the text around it as it found it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count
from math import inf

from ..prose.names import name_of, squeezed
from ..prose.statements import Doubt, Hypothesis, Introduction, Reach
from ..prose.uses import arguments, spelling, spellings, subjects, symbols, words_of
from .records import Equation

STATEMENTS = ("theorem", "lemma", "proposition", "corollary", "claim", "fact", "observation", "property", "result")
PROBLEMS = ("conjecture", "exercise", "problem")  # stated like a theorem, but no result


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    item: Hypothesis | Doubt | Equation
    serial: int
    reach: Reach = "scope"
    is_distant: bool = False  # its part has closed
    origin: int = 0  # if so, where that part began
    is_assumed: bool = False  # after "we assume"
    is_standing: bool = False  # meant for the rest of the paper
    is_commentary: bool = False  # left by a theorem, for the text up to the next one
    assumption: Part | None = None  # the one that states it, which a theorem may leave out


@dataclass(eq=False, slots=True)
class Part:
    kind: str  # "section", "list", "item", "case", "box", "aside", or that of an environment
    number: int = 0  # of the section or theorem in the report
    level: int = 0
    title: str = ""
    line: int = 0
    is_own: bool = True
    is_shared: bool = False  # a section such as "Setting"
    labels: list[str] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    lapsed: list[Entry] = field(default_factory=list)  # the hypotheses whose sentence or paragraph has ended
    introduced: list[tuple[int, Introduction]] = field(default_factory=list)  # each hides the entries before a serial
    mentioned: set[str] = field(default_factory=set)
    fixed: set[str] = field(default_factory=set)
    general: set[str] = field(default_factory=set)
    chosen: set[str] = field(default_factory=set)  # to the end of the paragraph, or of a proof
    singled: set[str] = field(default_factory=set)  # likewise
    witnesses: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    names_its_assumptions: bool = False
    is_case: bool = False  # an item that opens with "suppose" or "if"
    concludes: int = 0  # the sentences in it that claim something
    supposed: Sequence[Entry] = ()  # by the last sentence that opened with "suppose" or "if"
    stipulated: Sequence[Entry] = ()  # by the last sentence that gave any lasting hypothesis
    alternative: tuple[str, int] = ("", 0)  # the last one that was named, and the serial at which it began
    concluded_at: int = 0  # the serial at which the first of them begins
    first_claim_end: int = 0  # and at which it ends
    event: str = ""
    inducts: bool = False  # from here on, what is supposed is an induction hypothesis
    proving: Sequence[Part] = ()  # the statements that its running text has turned to prove
    proves: Part | None = None
    start: int = 0  # the first serial that is its own. In a proof, the entries before it are the theorem's
    proof_start: int | None = None  # the first step of its proof
    visible: Sequence[Entry] = ()  # what held at the end of a statement

    @property
    def is_statement(self) -> bool:
        return self.kind in (*STATEMENTS, *PROBLEMS)

    @property
    def name(self) -> str:
        return self.title if self.kind == "section" else f"{self.kind.capitalize()} {self.title}".strip()


class Scope:
    def __init__(self) -> None:
        self.parts = [Part("section", level=-9)]
        self._serials = count(1)

    @property
    def top(self) -> Part:
        return self.parts[-1]

    def serial(self) -> int:
        return next(self._serials)

    def innermost(self, *kinds: str) -> Part | None:
        return next((part for part in reversed(self.parts) if part.kind in kinds), None)

    def add(self, item: Hypothesis | Doubt | Equation, part: Part | None = None) -> Entry:
        entry = Entry(item, self.serial(), "scope" if isinstance(item, Equation) else item.reach)
        (part or self.top).entries.append(entry)
        return entry

    def grant(self, entries: Sequence[Entry]) -> None:
        """Say again what another part has said."""
        self.top.entries += [replace(each, serial=self.serial(), assumption=None) for each in entries]

    def visible(self) -> list[Entry]:
        formal = [k for k, part in enumerate(self.parts) if part.is_statement or part.proves]
        section = max(k for k, part in enumerate(self.parts) if part.kind == "section")
        is_selective = any(part.names_its_assumptions for part in self.parts)
        introduced: dict[str, list[tuple[int, Introduction, Part]]] = {}
        for part in self.parts:
            for before, each in part.introduced:
                for symbol in subjects(each.name) or [each.name]:
                    introduced.setdefault(symbol, []).append((before, each, part))
        found: list[Entry] = []
        for depth, part in enumerate(self.parts):
            is_outside = bool(formal) and depth < formal[-1] and not (part.is_statement or part.kind == "proof")
            for entry in part.entries:
                is_local = entry.is_commentary or entry.reach != "scope"
                if (is_local and (is_outside or depth < section)) or (entry.assumption and is_selective):
                    continue
                is_stated = part.proves is not None and entry.serial < part.start and not entry.is_distant
                later = [
                    each
                    for symbol in _symbols(entry.item)
                    for before, each, owner in introduced.get(symbol, ())
                    if entry.serial < before and not (is_stated and owner is part)
                ]
                found += _after(entry, later) if later else [entry]
        return sorted(self._nearest(found), key=lambda entry: entry.serial)

    def _nearest(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """A symbol has one declaration: of the closed parts only the last that spoke of it counts, and no open one."""
        latest: dict[str, float] = {}
        for entry in entries:
            is_said = isinstance(entry.item, Hypothesis) or (isinstance(entry.item, Doubt) and entry.item.describes)
            if is_said and not _is_never_superseded(entry):
                for symbol in _principals(entry.item):
                    latest[symbol] = max(latest.get(symbol, 0), entry.origin if entry.is_distant else inf)
        for entry in entries:
            is_superseded = any(latest.get(symbol, 0) > entry.origin for symbol in _principals(entry.item))
            if not (entry.is_distant and is_superseded) or _is_never_superseded(entry) or entry.is_assumed:
                yield entry


def _is_never_superseded(entry: Entry) -> bool:
    said = entry.item
    return isinstance(said, Hypothesis) and (said.is_rule or (said.kind == "definition" and is_distinctive(said)))


def _principals(item: Hypothesis | Doubt | Equation) -> frozenset[str]:
    """The symbols that it is first of all about."""
    if isinstance(item, Hypothesis):
        return subjects(item.text.split(" = ")[0]) if item.kind == "definition" else _named(item.text, item.names)
    return item.symbols if isinstance(item, Doubt) else frozenset()


@lru_cache(maxsize=8192)
def _named(text: str, keys: frozenset[str]) -> frozenset[str]:
    return frozenset(x for x in subjects(text) if any(key.partition("_")[0] == squeezed(x) for key in keys))


def _symbols(item: Hypothesis | Doubt | Equation) -> frozenset[str]:
    if isinstance(item, Doubt):
        return item.symbols
    text = item.latex if isinstance(item, Equation) else item.text
    return symbols(text) | (item.names if isinstance(item, Hypothesis) else frozenset())


def _after(entry: Entry, introduced: Sequence[Introduction]) -> Iterator[Entry]:
    """What is left of an entry when some of its letters are introduced again."""
    item, new = entry.item, [each for each in introduced if each.is_new]
    if not isinstance(item, Doubt) and any(_changes(each, item) for each in introduced):
        return
    introduced = [each for each in introduced if not each.is_reassigned]
    if isinstance(item, Doubt):
        rest = item.symbols.difference(*(subjects(each.name) for each in new))
        yield from [replace(entry, item=replace(item, symbols=rest))] if rest else []
    elif isinstance(item, Equation):
        yield from [] if any(_is_about(item.latex, each) for each in new) else [entry]
    elif item.explicit or not any(_hides(each, item, entry) for each in introduced):
        yield entry


def _changes(introduction: Introduction, old: Hypothesis | Equation) -> bool:
    """Whether it was about the value that the letter had. In `f(w) = w²` the letter is only a placeholder."""
    text = old.latex if isinstance(old, Equation) else old.text
    is_kept = isinstance(old, Hypothesis) and (old.kind == "declaration" or old.explicit or old.is_rule)
    if not introduction.is_reassigned or is_kept or (isinstance(old, Hypothesis) and is_whole(old)):
        return False
    is_bound = isinstance(old, Hypothesis) and introduction.name in arguments(text.split(" = ")[0])
    return _is_about(text, introduction) and not is_bound


def _is_about(text: str, introduction: Introduction) -> bool:
    """A new x is no new x_t or x_0."""
    own = spelling(introduction.name)
    return subjects(introduction.name) <= subjects(text) and own in spellings(text)


def _hides(introduction: Introduction, old: Hypothesis, entry: Entry) -> bool:
    name, left = name_of(introduction.name), old.text.split(" = ")[0]
    if old.is_rule:
        return False
    if introduction.is_witness:
        return old.kind == "given" and not entry.is_standing and _is_about(old.text, introduction)
    if old.kind == "definition":
        is_stale = entry.is_distant and not is_distinctive(old) and _is_about(old.text, introduction)
        return introduction.is_new and (spelling(left) == spelling(introduction.name) or is_stale)
    is_named = name is not None and name.key in old.names
    if not introduction.is_new:
        is_sole = subjects(old.text) == subjects(introduction.name) or introduction.at_once
        return (
            old.kind == "given"
            and is_sole
            and (is_named or introduction.at_once)
            and (introduction.at_once or not entry.is_standing)
            and not is_whole(old)
        )
    is_bound = rf"\text{{ for all }} {introduction.name}" in old.text or introduction.name in _arguments(old)
    return (
        (is_named and _is_about(old.text, introduction))
        or (is_named and not entry.is_standing)
        or (not is_bound and not old.names and _is_about(old.text, introduction))
    )


def _arguments(hypothesis: Hypothesis) -> frozenset[str]:
    return arguments(hypothesis.text) if "for all" in hypothesis.text else frozenset()


def is_whole(hypothesis: Hypothesis) -> bool:
    """Whether it says that a letter is an integer, which a new bound leaves true."""
    return bool(words_of(hypothesis.text) & {"Integers", "Naturals", "integer", "count", r"\dots"})


def is_distinctive(definition: Hypothesis) -> bool:
    """Whether its name is unlikely to be used for something else: it is no plain letter, and no f(x)."""
    name = name_of(definition.text.split(" = ")[0])
    if name is None:
        return False
    is_marked = name.key != name.base or "{" in name.base or " " in name.base
    return is_marked or (bool(name.arguments) and name.text not in ("f", "g", "h", "F", "p", "q", "u", "y", r"\phi"))
