"""What matters to one link: the hypotheses that share a symbol with it, or with another that matters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..claims import MAX_GIVENS
from ..prose.names import BRACED, name_of
from ..prose.statements import Doubt, Hypothesis, Weight
from ..prose.uses import (
    arguments,
    constants,
    events,
    indices,
    overlap,
    spelling,
    spellings,
    subjects,
    symbols,
    tokens_of,
    tree_of,
    uses,
    words_of,
)
from ..syntax.lexicon import CONSTANTS
from ..syntax.probability.conditions import shorthands
from ..syntax.tree import unmarked
from .dependence import tied_to_chance
from .parts import Entry, is_distinctive
from .records import Context, Equation

__all__ = ["Context", "Equation", "head", "pinned", "randomised", "select", "unpinned"]

_MOST_GIVENS, _MOST_EQUATIONS = 40, 24
_FEW = 30  # hypotheses in force; with no more, every standing one is followed up
_FUNCTION = r"(?<![\\A-Za-z])[a-zA-Z]'*|\\(?:phi|varphi|psi|ell)"
_MEAN_OVER = re.compile(rf"(\\mathbb\{{E\}}|(?<![A-Za-z\\])E)_({BRACED}|[a-z])")


def head(definition: Hypothesis) -> frozenset[str]:
    """The symbol that it defines."""
    left = definition.text.split(" = ")[0]
    if definition.is_rule:
        return frozenset(name[:-1] for name in definition.names)
    name = name_of(left)
    return (
        subjects(left)
        if name is None
        else symbols(name.base + "'" * name.text.count("'")) & symbols(left) or subjects(name.text)
    )


def names_a_mean(latex: str) -> bool:
    r"""Whether it is like `E_t[\cdot] = E[\cdot | F_t]`."""
    return r"\cdot" in latex and bool(tokens := tokens_of(latex)) and any(shorthands([tokens]))


def in_force(entries: Sequence[Entry]) -> dict[Hypothesis, Entry]:
    """The hypotheses. A name has its latest definition or rule, and a near one before any that is distant."""
    said = [(each.item, each) for each in entries if isinstance(each.item, Hypothesis)]
    denials = [(x.serial, x.item) for x in entries if isinstance(x.item, Doubt) and x.item.denies]
    said = [(x, entry) for x, entry in said if not any(k > entry.serial and _is_denied(x, y) for k, y in denials)]
    restated = {name for each, entry in said if not entry.is_distant and each.kind != "given" for name in each.names}
    latest: dict[object, tuple[Hypothesis, Entry]] = {}
    for each, entry in sorted(said, key=lambda pair: not pair[1].is_distant):
        if not (entry.is_distant and each.names & restated and not _is_function(each)):
            latest.pop(key := _key(each), None)
            latest[key] = each, entry
    return dict(latest.values())


def _is_denied(hypothesis: Hypothesis, denial: Doubt) -> bool:
    has_it = denial.denies in hypothesis.text.lower().replace("i.i.d", "independent")
    return (
        has_it
        and "set}" not in hypothesis.text
        and (not denial.symbols or bool(denial.symbols & subjects(hypothesis.text)))
    )


def _is_function(hypothesis: Hypothesis) -> bool:
    """To call a defined name a function again does not undo its definition."""
    return hypothesis.kind == "definition" and is_distinctive(hypothesis)


def _key(hypothesis: Hypothesis) -> object:
    if hypothesis.kind != "definition" and not hypothesis.is_rule:
        return hypothesis.text
    name = name_of(left := hypothesis.text.split(" = ")[0])
    is_sequence = hypothesis.is_rule or (name is not None and len(name.index) == 1 and name.key == name.base)
    return spelling(left) if is_sequence else hypothesis.names


class _Closure:
    """The hypotheses that matter. One from far away is taken for what it says of the link, and leads to no others."""

    def __init__(self, latex: str, waiting: dict[Hypothesis, Entry]) -> None:
        self._latex = latex
        self.own = set(symbols(latex))  # those of the link once its definitions are written out
        self.tied, self.seen = set(self.own), {*self.own, *constants(latex)}
        self.used, self.spelled, self.taken = set(uses(latex)), set(spellings(latex)), set[Hypothesis]()
        self._near = [each for each, entry in waiting.items() if each.kind == "definition" and not entry.is_distant]
        while len(self.taken) <= MAX_GIVENS and (
            found := [x for x in waiting if x not in self.taken and self._bears(x)]
        ):
            self.taken.update(found)
            for each in found:
                self._take(each, is_far=waiting[each].is_distant or (waiting[each].is_standing and len(waiting) > _FEW))

    def _take(self, hypothesis: Hypothesis, *, is_far: bool) -> None:
        text = hypothesis.text
        name = name_of(text.split(" = ")[0]) if hypothesis.kind == "definition" else None
        own = symbols(text).difference(*map(symbols, name.arguments if name else ()))
        self.seen |= own | constants(text)
        if hypothesis.kind == "definition" or hypothesis.is_rule or not is_far:
            self.tied |= own if hypothesis.kind == "definition" else subjects(text)
            self.spelled |= spellings(text)
        if hypothesis.kind == "definition" and head(hypothesis) <= self.own:
            self.own |= own
            self.used |= uses(text) | _inherited(hypothesis, self.used)

    def _bears(self, hypothesis: Hypothesis) -> bool:
        if CONSTANTS & self.seen & hypothesis.names:
            return True
        if hypothesis.is_rule or hypothesis.kind == "definition":
            left, own = spelling(hypothesis.text.split(" = ")[0]), head(hypothesis)
            return bool(own) and own <= self.seen and ("_" not in left or overlap([left], self.spelled))
        if names_a_mean(hypothesis.text):
            return any(map(_MEAN_OVER.search, [self._latex, *(each.text for each in self.taken)]))
        own = subjects(hypothesis.text)
        if own & self.tied or own <= self.seen:
            return True
        if hypothesis.kind == "declaration":
            return bool(own.intersection(map(unmarked, self.seen)))
        # "Let S = X + Y, and suppose S > 0" constrains X and Y.
        return any(head(each) & own and subjects(each.text) & self.tied for each in self._near)

    def has(self, entry: Entry, doubt: Doubt) -> bool:
        """Whether a remark is about a symbol as it is indexed here. A near one on x is one on its entries too."""
        is_whole = not entry.is_distant and any("_" not in each for each in doubt.spelled)
        return not doubt.spelled or is_whole or overlap(doubt.spelled, self.spelled)


def select(
    latex: str,
    entries: Sequence[Entry],
    mentioned: frozenset[str] = frozenset(),
    fixed: frozenset[str] = frozenset(),
    cited: Sequence[Equation] = (),
) -> Context:
    waiting = in_force(entries)
    found = _Closure(latex, waiting)
    seen, tied, own, used = found.seen, found.tied, found.own, found.used
    # Nobody takes the probability of what is supposed to be sure, so that was one case.
    uncertain = [each for each in found.taken if not each.explicit and tree_of(each.text) in events(latex)]
    chosen = [each for each in waiting if each in found.taken and each not in uncertain]
    givens = tuple(each for each in chosen if each.kind != "definition")[-_MOST_GIVENS:]
    definitions = tuple(each for each in chosen if each.kind == "definition")
    holding = {each.text for each in waiting}
    worded = (each.item for each in entries if not each.is_commentary)
    supposed = frozenset([*holding, *(each.quote for each in worded if isinstance(each, Doubt) and each.is_condition)])
    remarks = [
        replace(each.item, is_lapsed=each.is_commentary)
        for each in entries
        if isinstance(each.item, Doubt)
        and found.has(each, each.item)
        and (each.item.changes_kind or each.item.quote not in holding)
        and not each.item.denies
    ]
    remarks = _unsettled(remarks, chosen)
    doubts = [*_bearing(remarks, chosen, tied, own, used), *_by_custom(own, used, chosen)]
    doubts += [_from_afar(each) for each in chosen if waiting[each].is_distant and _is_written_out(each, own, latex)]
    doubts += tied_to_chance(chosen, {x for use, x in used if use == "taken out"}, fixed)
    doubts += [_one_case(each) for each in waiting if each in uncertain]
    if len(chosen) > min(len(givens) + len(definitions), MAX_GIVENS):
        doubts.append(Doubt("there are too many hypotheses to read", Weight.DECISIVE))
    related = [
        replace(each.item, is_cited=each.item in cited)
        for each in reversed(entries)
        if isinstance(each.item, Equation)
        and (each.item in cited or subjects(each.item.latex) & tied)
        and all(hypothesis.text in holding for hypothesis in each.item.under)
        and each.item.conditions <= supposed
        and tree_of(each.item.latex) not in events(latex)
    ]
    return Context(
        givens,
        definitions,
        tuple(each for each in chosen if waiting[each].is_distant),
        tuple(sorted(related, key=lambda each: not each.is_cited)[:_MOST_EQUATIONS]),
        tuple(dict.fromkeys(doubts)),
        mentioned.union(*(symbols(each.text) for each in chosen)),
        fixed,
        frozenset(seen - CONSTANTS),
        supposed,
        varying=frozenset().union(*(x.item.symbols for x in entries if isinstance(x.item, Doubt) and x.item.varies)),
        latent=tuple(x for x in remarks if x.changes_kind and x.uses and x not in doubts),
    )


def _is_written_out(hypothesis: Hypothesis, own: set[str], latex: str) -> bool:
    if not (hypothesis.is_rule or hypothesis.kind == "definition"):
        return False
    if not head(hypothesis):  # it defines π or e, which count as no symbols
        return not constants(hypothesis.text.split(" = ")[0]).isdisjoint(constants(latex))
    return head(hypothesis) <= own


def _one_case(said: Hypothesis) -> Doubt:
    reason = f"“{said.text}” at line {said.span.line} may hold only on an event"
    return Doubt(reason, Weight.DECISIVE, subjects(said.text), quote=said.text, line=said.span.line)


def _from_afar(definition: Hypothesis) -> Doubt:
    """A plain letter may well mean something else by now. A distant kind or sign only narrows the search."""
    weight = Weight.FAIR if definition.is_rule or is_distinctive(definition) else Weight.DECISIVE
    reason = f"“{definition.text}” is from another part, at line {definition.span.line}"
    return Doubt(reason, weight, head(definition), quote=definition.text, line=definition.span.line)


def _inherited(definition: Hypothesis, used: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """What is averaged or varied is so with all that it is made of."""
    passed = [
        use
        for use in {use for use, _ in used if use.startswith(("averaged", "varied", "real"))}
        if any((use, x) in used for x in head(definition))
    ]
    return {(use, x) for use in passed for x in symbols(definition.text)}


def _bearing(
    doubts: Sequence[Doubt], chosen: Sequence[Hypothesis], tied: set[str], own: set[str], used: set[tuple[str, str]]
) -> list[Doubt]:
    """A kind matters to the symbols of the link itself, and a restriction to all that are tied to them."""
    wider = used.union(*(uses(each.text) for each in chosen if each.kind == "given"))
    if {("indexed mean", ""), ("plain mean", "")} <= wider and ("indexed mean", "") in used:
        used = used | {("mixed means", "")}
    # A proof about a complex number may not rest on its order or its modulus.
    used = used | {
        use
        for each in chosen
        if each.kind == "given" and not _is_space(each)
        for use in uses(each.text)
        if use[0] == "real"
    }
    members = {
        x for each in doubts if "multiplied members" in each.uses for x in each.symbols if ("multiplied", x) in used
    }
    members -= {x for use, x in wider if use == "ordered"}
    used = used | {("multiplied members", x) for x in members if len(members) > 1}
    found = []
    for doubt in doubts:
        if doubt.is_about(own if doubt.changes_kind else tied, used if doubt.symbols or doubt.changes_kind else wider):
            is_indirect = doubt.symbols and doubt.symbols.isdisjoint(own) and doubt.weight == Weight.STRONG
            found.append(replace(doubt, weight=Weight.FAIR) if is_indirect else doubt)
    return found


def _is_space(hypothesis: Hypothesis) -> bool:
    return r"\mathbb{C}" in symbols(hypothesis.text) or (
        "for all" not in hypothesis.text and r"\text" in hypothesis.text
    )


def _unsettled(doubts: Iterable[Doubt], chosen: Sequence[Hypothesis]) -> list[Doubt]:
    defined = {
        name for each in chosen if each.kind == "definition" or each.is_rule for name in (*each.names, *head(each))
    }
    defined |= {
        name for each in chosen if "Reals" in words_of(each.text) and r"\subset" in each.text for name in each.names
    }
    return [each for each in doubts if each.describes not in defined and not _is_settled(each, chosen)]


def _is_settled(doubt: Doubt, chosen: Sequence[Hypothesis]) -> bool:
    about = (each for each in chosen if not doubt.symbols or doubt.symbols <= subjects(each.text))
    return bool(doubt.settled_by) and any(doubt.settled_by & words_of(each.text) for each in about)


def _by_custom(own: set[str], used: set[tuple[str, str]], chosen: Sequence[Hypothesis]) -> Iterable[Doubt]:
    """Notation that may change a kind with no word said."""
    if ("convolution", "") in used:
        yield Doubt("* may be a convolution", Weight.DECISIVE, changes_kind=True)
    for x in sorted(x for use, x in used if use == "at a chosen index" and x and ("taken out", x) in used):
        yield Doubt(f"the index of {x} may be random", Weight.NONE, frozenset([x]), changes_kind=True)
    for x in sorted(x for use, x in used if use == "multiplied" and x.isupper() and (use, f"{x}^*") in used):
        yield Doubt(f"{x}^* may be an adjoint", Weight.NONE, frozenset([x]), changes_kind=True)
    if {("order statistic", ""), ("mean", "")} <= used:
        yield Doubt("an index in brackets may mean an order statistic", Weight.STRONG, changes_kind=True)
    if ("mean of a function", "") in used:
        yield Doubt("a mean of a function may vary with the function", Weight.STRONG, changes_kind=True)
    is_explained = any("i" in subjects(each.text.split("=")[0]) or "i" in indices(each.text) for each in chosen)
    is_index = ("index", "i") in used
    if "i" in own and {("real", "i"), ("computed", "i")} <= used and not (is_explained or is_index):
        yield Doubt("i may be the imaginary unit", Weight.NONE, frozenset("i"), changes_kind=True)
    for x in sorted(x for use, x in used if use == "complex part" and x and ("real", x) in used):
        yield Doubt(f"{x} may be complex", Weight.NONE, frozenset([x]), changes_kind=True)


def pinned(text: str, fixed: frozenset[str]) -> str:
    """A given `f(x) = 0` is about every x, and `f((x)) = 0` about one: the second is meant after "let x be"."""
    for letter in sorted(fixed & arguments(text)):
        if re.search(r"forall|for (?:all|every|each|any)|\\sim|\\text", text) is None:
            call = rf"({_FUNCTION})(?:\\left)?\(\s*{re.escape(letter)}\s*(?:\\right)?\)"
            text = re.sub(call, lambda match, letter=letter: f"{match[1]}(({letter}))", text)  # type: ignore[misc]
    return text


def uncaptured(rule: str, definitions: Sequence[Hypothesis]) -> str:
    """The rule in another index, if a name in it is defined by that letter, as η is by the number t of rounds."""
    used = [each.text.split(" = ", 1) for each in definitions if head(each) <= symbols(rule)]
    taken = frozenset(token.text for token in tokens_of(rule)).union(*(symbols(each.text) for each in definitions))
    for letter in sorted(indices(rule) & {x for name, value in used for x in symbols(value) - symbols(name)}):
        fresh = next(each for each in (*"kjils", r"\iota") if each not in taken)
        for token in reversed([each for each in tokens_of(rule) if each.text == letter]):
            rule = f"{rule[: token.span.start]} {fresh} {rule[token.span.end :]}"
        taken |= {fresh}
    return rule


def unpinned(text: str) -> str:
    return re.sub(r"\(\(([A-Za-z]|\\[a-z]+)\)\)", r"(\1)", text)


def randomised(latex: str, givens: Sequence[Hypothesis]) -> tuple[str, tuple[str, ...]]:
    """In `E_z[a b]`, where a is defined in terms of z, a is a random variable: the link, and the givens that say so."""
    declared = []
    for mean in reversed(list(_MEAN_OVER.finditer(latex))):
        over = symbols(mean[2])
        hidden = [each.stands_for.split(" = ")[0] for each in givens if over and over <= symbols(each.stands_for)]
        if hidden and not over & symbols(latex[mean.end() :]):
            latex = latex[: mean.end(1)] + latex[mean.end() :]
            declared += [rf"{name} \text{{ random}}" for name in hidden]
    return latex, tuple(dict.fromkeys(declared))
