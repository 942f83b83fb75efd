"""Finds a bracket or a bar that has no partner. Intervals, conditioning and evaluation bars need none."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby

from ..pieces import Math, Piece, Problem, Prose
from ..text import Text
from .signs import OPERATORS, SIZE, Atom, atoms

_SHAPES = {"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\langle": r"\rangle", "⟨": "⟩"}
_BARS = {"|": "|", r"\vert": "|", r"\lvert": "|", r"\rvert": "|", "‖": r"\|"} | dict.fromkeys(
    (r"\|", r"\Vert", r"\lVert", r"\rVert"), r"\|"
)
_REVERSED_INTERVAL = re.compile(r"[\[\]][^\[\],;]+[,;][^\[\],;]+\[|\][^\[\],;]+[,;][^\[\],;]+\]")


def unbalanced(text: Text) -> Problem | None:
    """The first fault in one side of a relation, or in a bare expression."""
    if (found := _fault(atoms(text.string))) is None:
        return None
    atom, message = found
    printed = [each for each in atoms(text.string) if each.string not in ("{", "}")]
    braces = re.findall(r"\\.|[{}]", text.string)
    if atom.kind != "other" and braces.count("{") == braces.count("}") and _fault(printed) is None:
        return None  # a group crosses a bracket, which the page does not show
    if _shape(atom) in "[]" and _REVERSED_INTERVAL.search(text.string):
        return None
    if "angle" in atom.string and re.search(r"\||\\vert|\\mid", text.string):  # a bra or a ket
        return None
    return Problem("unbalanced", message, text[atom.start : atom.end].span)


def excused(pieces: list[Piece]) -> list[Piece]:
    """A bracket may open in one inline formula and close in a later one: `$A = [$heads$]$`."""
    found: list[Piece] = []
    for _, group in groupby(pieces, lambda p: isinstance(p, Prose) or (isinstance(p, Math) and not p.display)):
        run = list(group)
        inline = [piece for piece in run if isinstance(piece, Math) and not piece.display]
        if any(math.problems for math in inline):
            depths = [sum((a.kind == "open") - (a.kind == "close") for a in atoms(m.text.string)) for m in inline]
            parted = {id(math) for math, depth in zip(inline, depths, strict=True) if depth and not sum(depths)}
            run = [_fragment(piece) if isinstance(piece, Math) and id(piece) in parted else piece for piece in run]
        found += run
    return found


def _fragment(math: Math) -> Math:
    problem = Problem("incomplete", "a bracket of this formula closes in another, after some words", math.span)
    chains = [replace(c, links=tuple(replace(link, problem=problem) for link in c.links)) for c in math.chains]
    return replace(math, chains=tuple(chains), problems=())


def _shape(atom: Atom) -> str:
    return re.sub(rf"^(?:{SIZE}|\\(?:left|right)(?![A-Za-z])\s*)", "", atom.string)


def _fault(found: list[Atom]) -> tuple[Atom, str] | None:
    openers: list[Atom] = []
    levels: list[list[Atom]] = [[]]  # what stands directly inside each open bracket
    stray = None
    for atom in found:
        if atom.kind == "open":
            openers.append(atom)
            levels.append([])
            continue
        if atom.kind == "close":
            if not openers:
                return atom, f"this {atom.string} closes nothing"
            opener, inside = openers.pop(), levels.pop()
            if not _match(opener, atom, inside):
                if _shape(atom) == "}" or any(_match(each, atom, []) for each in openers):
                    return opener, f"this {opener.string} is never closed"
                return atom, f"this {atom.string} does not match the {opener.string} before it"
            if not opener.string.startswith(r"\begin") and _shape(opener) not in ("{", r"\langle"):
                stray = stray or _stray_bar(inside)
        levels[-1].append(atom)
    if openers:
        return openers[-1], f"this {openers[-1].string} is never closed"
    return stray or _stray_bar(levels[0])


def _match(opener: Atom, closer: Atom, inside: list[Atom]) -> bool:
    left, right = _shape(opener), _shape(closer)
    if left in "([]" and right in ")][" and any(atom.string in ",;" for atom in inside):
        return True
    if "{" in (left,) or "}" in (right,):
        return (left, right) == ("{", "}")
    return left not in _SHAPES or right not in _SHAPES.values() or _SHAPES[left] == right


def _stray_bar(level: list[Atom]) -> tuple[Atom, str] | None:
    """Of an odd number of bars, one with nothing to hold on one side. A bar between two operands says "given"."""
    if len(level) <= 3 and any(atom.string in OPERATORS for atom in level):  # p(+|x), p(\cdot|x)
        return None
    for kind in ("|", r"\|"):
        bars = [k for k, atom in enumerate(level) if _BARS.get(_shape(atom)) == kind and atom.kind == "other"]
        if len(bars) % 2 == 0:
            continue
        pending: list[int] = []
        free = False  # some bar may be one that needs no partner
        for k in bars:
            before, after = level[k - 1] if k else None, level[k + 1] if k + 1 < len(level) else None
            opens = before is None or bool(before.relation) or before.string in ("+", "-", ",")
            closes = after is None or bool(after.relation) or after.string in ("+", ",", "^")
            if pending and pending[-1] >= 0 and not opens:
                pending.pop()
            elif opens != closes:
                pending.append(k if opens else -k)
            else:
                free = True
        if pending and not free:
            bar = level[abs(pending[0])]
            return bar, f"this {bar.string} has no partner"
    return None
