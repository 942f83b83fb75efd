"""From the source of one formula to its chains and links."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from .. import limits
from ..limits import LimitError
from ..omissions import UNREAD, hidden_relation, unknown
from ..pieces import Chain, Link, Math, Problem
from ..text import Text
from .brackets import unbalanced
from .clauses import Clause, clauses, has_words, is_a_remark
from .decoration import Cleaner, plain
from .rows import as_cases, rows, significant, system, without_layout
from .signs import atoms, has_relation

_STOP = re.compile(r"(?<![.\\])(?<!\\right)(?<!\\right )[.,;:]$")
_OPERATES = re.compile(r"(?:times|plus|minus|multiplied by|divided by)$")
_QUANTIFIER = re.compile(r"(?i)\\forall|\\exists|for(?: all| any| every| each)?")
# TeX sets `n != 1` as n! = 1, and programmers mean "not equal".
_FACTORIAL = re.compile(r"(?<=\s)!=")
_MODULUS = re.compile(r"\\pmod\b|(?:\(|\\tag\*?\{|\\quad|\\qquad|&)\s*(?:\\[a-z]+\{\s*\(?|\\b?)?mod(?:ulo)?(?![a-z])")
# Elsewhere than after \in, these brackets may be an indicator or the meaning of a program.
_INTEGERS = re.compile(r"(\\in\s*)(?:\\left)?\\llbracket([^=<>]{1,60}?)(?:\\right)?\\rrbracket")
# `<x, y>` where an operand must stand is an inner product.
_ANGLES = re.compile(
    r"(?:^|(?<=[=+(&$])|(?<=[=+(&-] ))\s*<(?=[^<>=,\n]+,[^<>=,\n]+>)|(?<=[^<>=,\s])>(?=\s*(?:[=+)^]|$))"
)


@dataclass(slots=True)
class _Open:
    """A chain that later rows may extend."""

    text: Text
    end: Text | None  # its last expression
    lead: str
    new_row: bool
    continues: bool = False
    fault: Problem | None = None  # in its last expression
    reasons: list[Text] = field(default_factory=list)  # the captions in its last expression
    links: list[Link] = field(default_factory=list)


def read_math(source: Text, whole: Text, display: bool, carried: Text | None = None) -> Math:
    """`whole` takes in the delimiters. `carried` is the left side for a display that opens with a relation."""
    cleaner = Cleaner()
    try:
        if len(source) > limits.FORMULA_LENGTH:
            raise LimitError("size-limit", f"a formula may have at most {limits.FORMULA_LENGTH:,} characters")
        if any(atom.depth > limits.NESTING for atom in atoms(source.string)):
            raise LimitError("nesting-limit", f"a formula may nest at most {limits.NESTING} deep")
        text = _angles(without_layout(cleaner.clean(as_cases(source).sub(_FACTORIAL, rf"{UNREAD}!="))))
        text = text.sub(_INTEGERS, lambda match: f"{match[1]}[[{match[2]}]]")
        builder = _Builder(cleaner, carried, display)
        for row in rows(text, one_formula=r"\begin{multline" in source.string):
            builder.add(row)
        is_system = bool(re.search(r"\\begin\s*\{empheq\}\s*\[[^\]]*brace", source.string))
        if (braced := system(text)) is not None:
            inner = _Builder(cleaner, None, display)
            for row in rows(braced):
                inner.add(row)
            if is_system := inner.is_plain:  # rows with conditions are cases, and stay unread
                text, builder = braced, inner
        builder.count_hidden()
        builder.doubt_loose_rows()
        if modulus := _MODULUS.search(source.string):
            builder.leave_unread(
                Problem("incomplete", "it holds modulo something", source[slice(*modulus.span())].span)
            )
    except LimitError as error:
        return refused(whole, display, Problem(error.code, error.message, whole.span))
    chains = tuple(Chain(_side(c.text), tuple(c.links), c.lead, c.new_row, c.continues) for c in builder.chains)
    asides = cleaner.asides.items
    labels = tuple(each.text.string for each in asides if each.kind in ("label", "tag"))
    stop = _STOP.search(plain(text).string)
    problems = tuple(dict.fromkeys(builder.problems))
    return Math(_side(text), display, whole.span, chains, labels, stop[0] if stop else "", problems, is_system)


def refused(whole: Text, display: bool, problem: Problem) -> Math:
    return Math(whole[:0], display, whole.span, problems=(problem,))


def _angles(text: Text) -> Text:
    found = [match[0].strip() for match in _ANGLES.finditer(text.string)]
    if not found or found != ["<", ">"] * (len(found) // 2):
        return text
    return text.sub(_ANGLES, lambda match: r" \langle " if "<" in match[0] else r"\rangle ")


def _side(text: Text) -> Text:
    text = plain(text)
    while _STOP.search(text.string):
        text = text[:-1].strip()
    return text


class _Builder:
    def __init__(self, cleaner: Cleaner, carried: Text | None, display: bool) -> None:
        self.chains: list[_Open] = []
        self.problems: list[Problem] = []
        self._asides, self._carried, self._display = cleaner.asides, carried, display
        self._columns: list[_Open] = []  # the chains that the next row may extend, from left to right
        self._words = ""  # those that filled the row before
        self._worded = False  # some row has words in it

    @property
    def is_plain(self) -> bool:
        """Whether every row is a statement, with no condition beside it."""
        is_bare = all(chain.links and chain.new_row and not chain.lead for chain in self.chains)
        return bool(self.chains) and is_bare and not self._worded

    def leave_unread(self, problem: Problem) -> None:
        for chain in self.chains:
            chain.links = [replace(link, problem=link.problem or problem) for link in chain.links]

    def count_hidden(self) -> None:
        """A statement within a box or an environment that we cannot open is one unread link."""
        for chain in self.chains:
            if not chain.links and (problem := hidden_relation(chain.text, self._display)):
                whole = _side(chain.text)
                chain.links.append(Link(whole, "", whole[:0], whole, whole.span, problem=problem))

    def doubt_loose_rows(self) -> None:
        """A row that no relation ties to anything may be a factor of the row above it or below it."""
        for above, below in pairwise(self.chains):
            if not below.new_row or below.lead or _STOP.search(plain(above.text).string):
                continue
            for chain, place, row in ((above, -1, below), (below, 0, above)):
                if chain.links and row.new_row and not (row.links or row.lead or has_words(row.text.string)):
                    link = chain.links[place]
                    chain.links[place] = replace(link, problem=link.problem or _factor_beside(row.text))

    def add(self, row: Text) -> None:
        parts = [inner for k, clause in enumerate(clauses(row)) for inner in (_unwrapped(clause) if k else [clause])]
        asides = self._asides.within(row)
        labels = tuple(each.text.string for each in asides if each.kind in ("label", "tag"))
        remarks = [each.text for each in asides if each.kind in ("tag", "remark")]
        remarks += [words for clause in parts for words in clause.words]
        self._worded |= any(clause.words for clause in parts)
        parts = [clause for clause in parts if _side(clause.text)]
        remarks += [_side(clause.text) for clause in parts[1:] if not has_relation(clause.text.string)]
        if not parts:
            self._words = " ".join(each.string for each in remarks)
            return
        columns: list[_Open] = []
        for k, clause in enumerate(parts):
            chain = self._chain(clause, columns, first=k == 0)
            self._link(chain, clause.text, tuple(remarks), labels)
            if k + 1 < len(parts) and _may_be_a_factor(*parts[k + 1 : k + 3]) and chain.links:
                chain.fault = _factor_beside(parts[k + 1].text)
                chain.links[-1] = replace(chain.links[-1], problem=chain.links[-1].problem or chain.fault)
            is_quantified = k > 0 and _QUANTIFIER.fullmatch(columns[-1].lead) and chain.links
            if k == 0 or (clause.column and chain is not columns[-1] and not is_quantified):
                columns.append(chain)
            elif is_quantified or (re.search("arrow", clause.lead) and chain.links):
                columns[-1] = chain
        self._columns, self._words = columns, ""

    def _chain(self, clause: Clause, columns: list[_Open], first: bool) -> _Open:
        if significant(clause.text)[0].relation:
            earlier = self._columns[len(columns) :] if first or clause.column else []
            if extended := earlier[:1] or ([] if first or clause.lead else self.chains[-1:]):
                extended[0].text += clause.text[:1].replaced(" ") + clause.text
                return extended[0]
        carried = self._carried if not self.chains and significant(clause.text)[0].relation else None
        lead = clause.lead or (self._words if first else "")
        self.chains.append(_Open(clause.text, carried, lead, first, carried is not None))
        return self.chains[-1]

    def _link(self, chain: _Open, text: Text, remarks: tuple[Text, ...], labels: tuple[str, ...]) -> None:
        signs = [atom for atom in atoms(text.string) if atom.depth == 0 and atom.relation]
        bounds = zip([0, *(sign.end for sign in signs)], [*(sign.start for sign in signs), len(text)], strict=True)
        typed = [text[start:end] for start, end in bounds]
        sides = [_side(each) for each in typed]
        # An inline formula with no relation may be a mere fragment, such as an opening bracket.
        checked = self._display or (any(atom.relation for atom in atoms(text.string)) and r"\{" not in text.string)
        faults = [unbalanced(side) if checked or signs else None for side in sides]
        self.problems += filter(None, faults)
        faults = [fault or unknown(side) for fault, side in zip(faults, sides, strict=True)]
        self.problems += [fault for fault in faults if fault and fault.code == "typesetting"]
        if sides[0]:
            chain.end = sides[0]
        elif chain.end is not None:
            faults[0] = chain.fault or unbalanced(chain.end) or unknown(chain.end)
        chain.fault = None
        for k, atom in enumerate(signs):
            sign, left, right = text[atom.start : atom.end], chain.end or text[:0], sides[k + 1]
            chain.end = right
            if not ((left and right) or self._display):
                continue
            span = sign.join([sides[0] if k == 0 else sign, sign, right] if k == 0 else _near(left, sign, right)).span
            link = Link(left, atom.relation or "", right, sign, span, remarks, labels, faults[k] or faults[k + 1])
            reasons, chain.reasons = [*chain.reasons, *self._reasons(typed[k])], []
            if reasons:
                link = replace(link, remarks=(*reasons, *remarks))
            if not (left and right):
                lacking = "right" if left else "left"
                link = replace(link, problem=Problem("incomplete", f"this {sign} has no {lacking} side", sign.span))
            chain.links.append(link)
        chain.reasons = self._reasons(typed[-1])

    def _reasons(self, side: Text) -> list[Text]:
        return [each.text for each in self._asides.within(side) if each.kind == "reason"]


def _may_be_a_factor(clause: Clause, following: Clause | None = None) -> bool:
    """Whether only a space, or a word such as "times", parts this bare expression from the formula before it."""
    if clause.column and following and re.match(r"(?:is|are)\b", following.lead):
        return False  # it is the subject of a remark
    is_bare = not (clause.lead or clause.words or (clause.column and has_words(clause.text.string)))
    return (is_bare or bool(_OPERATES.match(clause.lead))) and not has_relation(clause.text.string)


def _factor_beside(text: Text) -> Problem:
    return Problem("incomplete", f"{_side(text)} may be a remark or a factor", _side(text).span)


def _near(left: Text, sign: Text, right: Text) -> list[Text]:
    return [left, sign, right] if left and left.line == sign.line else [sign, right]


def _unwrapped(clause: Clause) -> list[Clause]:
    """A condition in parentheses beside a formula is a clause like any other."""
    top = [atom for atom in significant(clause.text) if atom.depth == 0 and atom.string not in ".,"]
    if len(top) != 2 or top[0].kind != "open" or top[1].kind != "close":
        return [clause]
    bracketed = clause.text[top[0].end : top[1].start]
    if not (top[0].string.endswith("(") and (has_relation(bracketed.string) or is_a_remark(bracketed.string))):
        return [clause]
    inner = clauses(bracketed)
    inner[0].lead, inner[0].words = inner[0].lead or clause.lead or "(", clause.words + inner[0].words
    return inner
