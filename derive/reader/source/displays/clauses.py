r"""Cuts a row into clauses: `a = b, \quad \text{for } x > 0` has two, and the second has the lead "for"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..limits import SEPARATORS, LimitError
from ..tex import Cursor
from ..text import Text
from .signs import CONNECTIVES, OPERATORS, TEXT, Atom, atoms, has_relation

_LINKING = re.compile(
    r"(?i)\W*(and|or|if|iff|for|forall|where|when|whenever|with|since|because|by|as|so|then|thus|hence|otherwise|else"
    r"|using|from|s\.t|a\.s|a\.e|w\.p|i\.e|implies|given|provided|subject)\b"
)
_NAME = re.compile(r"\s*(?:\\[A-Za-z]+\s*\{\\?\w+\}|\\?[A-Za-z]+)'*(?:[_^](?:\{[^{}]*\}|\\?\w+))*\s*")
_WORDS = re.compile(rf"{TEXT}|\\(?:mathrm|because|\w*ref|checkmark|vdots)|(?<![\\\w])[A-Za-z][a-z]{{3}}|[^\x00-\x7f]")
_TAG = re.compile(r"(?:[\s*]|\\(?:star|ast|d?dagger|[,;! ]))*(?:[A-Za-z]|[ivx]+)?[\s\d.']*")
_DOTS = re.compile(r"\\[lc]?dots|\.\.\.|…")


@dataclass(slots=True)
class Clause:
    text: Text
    lead: str = ""
    column: bool = False  # an alignment sign set it apart
    words: list[Text] = field(default_factory=list)  # those before it


def clauses(row: Text) -> list[Clause]:
    """The last clause is empty if the row ends in words."""
    top = [atom for atom in atoms(row.string) if atom.depth == 0]
    if sum(atom.string in (",", ";", ":", ".", "&", r"\quad") for atom in top) > SEPARATORS:
        raise LimitError("size-limit", f"a row may have at most {SEPARATORS} commas and spacing signs")
    found, start = [Clause(row[:0])], 0
    held: list[Atom] = []  # the atoms of the clause so far

    def cut(end: int, resume: int, lead: str = "", column: bool = False) -> None:
        nonlocal start
        if held:
            found[-1].text = row[start:end]
            found.append(Clause(row[:0], lead, column))
            held.clear()
        elif lead:
            found[-1].lead = f"{found[-1].lead.strip(',;')} {lead}".strip()
        start = resume

    for k, atom in enumerate(top):
        if atom.start < start:
            continue
        if atom.string in CONNECTIVES:
            cut(atom.start, atom.end, CONNECTIVES[atom.string])
        elif words := _words(row, top, k, held, len(found) > 1):
            content, end = words
            cut(atom.start, end, " ".join(content.string.replace("~", " ").split()))
            found[-1].words += [content.strip()] if content else []
        elif atom.string in ("&", r"\quad"):
            if held and _stands_apart(row, atom, held, top[k + 1 :], found[-1].lead):
                cut(atom.start, atom.end, column=atom.string == "&")
        elif atom.string in ",;:." and not held and len(found) > 1:
            start = atom.end
        elif atom.string in ",;:." and held and _separates(row, atom, held, top[k + 1 :], found[-1].lead):
            cut(atom.start, atom.end, "" if atom.string == ":" else ",")
        else:
            held.append(atom)
    found[-1].text = row[start:] if held else row[:0]
    return found


def _is_open(held: list[Atom]) -> bool:
    return bool(held) and (bool(held[-1].relation) or held[-1].string in OPERATORS or held[-1].string in "^_")


def _words(row: Text, top: list[Atom], k: int, held: list[Atom], later: bool) -> tuple[Text, int] | None:
    r"""The words at this atom and where they end, unless they name something, as `\text{Var}` does."""
    atom, before = top[k], row.string[max(0, top[k].start - 12) : top[k].start]
    spaced = bool(re.search(r"(?:\\quad|&|\\[,; ]|~|,)\s*$", before))
    if _is_open(held):
        return None
    if atom.kind == "open" and atom.string[-1] in "([" and spaced and held and k + 1 < len(top):
        inner = row[atom.end : top[k + 1].start]
        remark = re.match(rf"\s*(?:{TEXT}\s*\{{[^{{}}]*\}}(?!\s*[(\[_^]|\s*\\left)|\\because)", inner.string)
        last = all(each.string in ",.&" for each in top[k + 2 :])
        return (inner, top[k + 1].end) if remark and last else None
    cursor = Cursor(row, atom.end)
    upright = atom.string == r"\mathrm"
    if not (upright or re.fullmatch(TEXT, atom.string)) or (content := cursor.group()) is None:
        return None
    string = re.sub(r"~|\\[ ,;]", " ", content.string)
    if not upright and re.fullmatch(r"[\s().,;\]]+", string):  # what is left of a remark that held a formula
        return content[:0], cursor.position
    if _LINKING.match(string) and (not upright or spaced or " " in string):
        return content, cursor.position
    after = next((each for each in top[k + 3 :] if each.string != "&"), None)
    operand = after is not None and (after.relation or after.string in OPERATORS or after.string in "^_")
    is_name = " " not in string or (not held and re.fullmatch("[A-Za-z]+ [A-Za-z]+", string))
    if upright or operand or (after is not None and after.kind == "open" and is_name):
        return None
    wide = bool(re.search(r"(?:\\quad|&)\s*$", before)) and (bool(held) or later)
    sentence = " " in string or string.startswith("(") or string.endswith(":") or not string.isascii()
    return (content, cursor.position) if sentence or wide else None


def _stands_apart(row: Text, atom: Atom, held: list[Atom], rest: list[Atom], lead: str) -> bool:
    """Whether what follows an alignment sign or a wide space is no part of the clause."""
    following = next((each for each in rest if each.string not in ("&", r"\quad")), None)
    if following is None or _is_open(held) or following.string in ",.;":
        return False
    related, doubled = any(each.relation for each in held), atom.string == "&" == rest[0].string
    if following.relation:
        return related and doubled
    if following.string in OPERATORS:
        return following.string == "-" and related and _next_is_statement(row, rest)
    if atom.string == "&" and not doubled:
        return related and (_next_is_statement(row, rest) or (following.kind == "open" and _is_beside(row, atom, rest)))
    return related or bool(lead)


def _is_beside(row: Text, sign: Atom, rest: list[Atom]) -> bool:
    r"""Whether the bracket after an alignment sign may be a remark. TeX sets no gap at the first sign of a row."""
    bracket = row.string[rest[0].end : rest[1].start] if rest[1:] else ""
    is_last = all(each.string in ",.&" for each in rest[2:])
    return has_relation(bracket) or (is_last and (is_a_remark(bracket) or "&" in row.string[: sign.start]))


def is_a_remark(bracketed: str) -> bool:
    r"""Whether it is a tag or has words, as `2`, `\star` and `\text{by Jensen}` do, and `b + c` does not."""
    return has_words(bracketed) or bool(_TAG.fullmatch(bracketed))


def has_words(string: str) -> bool:
    return bool(_WORDS.search(string))


def _next_is_statement(row: Text, rest: list[Atom]) -> bool:
    for atom in rest:
        if atom.relation or atom.string in CONNECTIVES or atom.string in ",;":
            return bool(atom.relation)
    return False


def _separates(row: Text, atom: Atom, held: list[Atom], rest: list[Atom], lead: str) -> bool:
    r"""Whether punctuation ends the clause. It does not in `x, y \in A`, `i = 1, \dots, n` or `f: A \to B`."""
    if not rest:
        return True
    after = row.string[atom.end :]
    if atom.string == ".":
        return bool(re.match(r"\s*(?:\\quad|&|\\\\|\\text|\\[,; ])", after)) and held[-1].string != "."
    if re.match(r"\s*(?:\\[,; ]\s*)*(?:\\quad|&)", after) and not _DOTS.search(after[:20]):
        return True
    until = next((each for each in rest if each.relation or each.string in CONNECTIVES), None)
    if rest[0].string in CONNECTIVES or (
        re.fullmatch(TEXT, rest[0].string) and _LINKING.match(after.partition("{")[2])
    ):
        return True
    if until is None or not until.relation:
        return False
    between = row.string[atom.end : until.start]
    commas = [each for each in rest if each.string == "," and each.start < until.start]
    items = [row.string[a.end : b.start] for a, b in zip([atom, *commas], [*commas, until], strict=True)]
    names = all(_NAME.fullmatch(re.sub(r"\\[,; ]", "", item)) or _DOTS.search(item) for item in items)
    if not has_relation(row.string[held[0].start : atom.start]):
        is_listed = bool(commas and _NAME.fullmatch(items[0]))  # the y of "for all x, y, f(x) ≤ f(y)"
        return lead.endswith((r"\forall", r"\exists", "all")) and (atom.string == ":" or not (names or is_listed))
    if atom.string == ":":
        return bool(lead)
    listing = _DOTS.search(items[0]) or _DOTS.fullmatch(held[-1].string)
    return not commas or (names and not listing) or not between.strip()
