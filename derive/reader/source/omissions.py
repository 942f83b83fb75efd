"""Mathematics that is passed over. It is counted as unread, so that none is dropped in silence."""

from __future__ import annotations

import re

from .delimiters import OPENER, extent
from .displays.signs import atoms
from .pieces import PASSED_OVER, Directive, Math, Piece, Problem
from .tex import MARK
from .text import Text

# These stand where the page has something that we cannot know. No parser reads them, so no step is judged without it.
UNREAD, CODE = r"\unread", r"\unreadcode "
CLAIMS = ("=", "<", ">", r"\le", r"\ge", r"\ne")

_UNKNOWN = re.compile(r"\\unread(?:code|\s*(\\(?:[A-Za-z@]+|.)))?")
_OPENER = re.compile(rf"({OPENER})|\\.", re.DOTALL)
_SIGN = re.compile(r"[=≤≥]|\s[<>]\s|\\[lg]eq?(?:slant)?(?![A-Za-z])")
_ONLY_IN_FORMULAS = re.compile(
    r"""&\s*= | [\w)}]\^[\w{(\\-] | \b[a-z\d]\s*\+\s*\d*[a-z\d]\b[^\n.,]*=
      | \\(?:[dt]?frac|sqrt|sum|prod|int|cdot|times|left|[lg]eq?|log|exp|sin|cos|mathbb)(?![A-Za-z])
      | \\b(?:e|e?qn?|ea|eqa|al)(?![A-Za-z])
      | ^(?![^\n]*[A-Za-z]{3})[\w +*/()-]+\ =\ [\w +*/().,-]+$""",
    re.VERBOSE | re.MULTILINE,
)


def omitted(text: Text, reason: str, code: str = PASSED_OVER, *, inline: bool = True) -> list[Piece]:
    """One problem for a stretch that is not read, if a formula in it claims something."""
    position = 0
    while match := _OPENER.search(text.string, position):
        position = match.end()
        if match[1] and (found := extent(text, match[1], position, latex=False)):
            position, formula = found.after, text.string[found.start : found.end]
            if (inline or match[1] not in ("$", r"\(")) and any(atom.relation in CLAIMS for atom in atoms(formula)):
                return [Problem(code, reason, text[match.start() : position].span)]
    return []


def stray(words: Text) -> list[Piece]:
    """A formula among the words, whose delimiters are missing or are macros that we do not know."""
    string = re.sub(r"https?:\S+|\\(?:label|\w*ref|cite\w*)\{[^{}]*\}", lambda match: " " * len(match[0]), words.string)
    if (sign := _SIGN.search(string)) is None or not _ONLY_IN_FORMULAS.search(string):
        return []
    reason = "this looks like a formula, but it is in no delimiters that are known"
    return [Problem(PASSED_OVER, reason, words[sign.start() : sign.end()].span)]


def fragment(math: Math) -> list[Piece]:
    r"""An inline formula such as `$\le 1$`, whose left side is in the words before it."""
    found = atoms(math.text.string)
    if math.display or math.links or len(found) < 2 or found[0].relation not in CLAIMS:
        return []
    return [Problem(PASSED_OVER, f"this {found[0].string} has no left side", math.span)]


def unknown(side: Text) -> Problem | None:
    """Why one side of a link is not known, if it is not."""
    if (match := _UNKNOWN.search(side.string)) is None:
        return None
    if side.string.startswith("!", match.end()):
        reason = r"TeX sets != as a factorial and an equals sign; write \ne, or close up the space before the !"
        return Problem("typesetting", reason, side[match.start() : match.end()].span)
    reason = f"the definition of {match[1]} cannot be followed" if match[1] else "code or a picture stands in it"
    return Problem("incomplete", reason, side[match.start() : match.end()].span)


def hidden_relation(text: Text, display: bool) -> Problem | None:
    """Why what looks like a bare expression may be a statement. A relation in a script or in P(X = 1) is none."""
    found = atoms(text.string)
    openings: list[bool] = []  # whether each open bracket may hold a statement
    for k, atom in enumerate(found):
        if atom.kind == "open":
            before = found[k - 1].string if k else ""
            is_box = atom.string == "{" and before not in ("^", "_", r"\underset", r"\overset", r"\stackrel")
            holds_rows = any(each.string.startswith(r"\begin") for each in found[k : k + 2])
            is_aside = display and not before and atom.string.endswith(("(", "[", "."))
            openings.append(is_box or holds_rows or is_aside)
        elif atom.kind == "close":
            del openings[-1:]
        elif atom.relation in CLAIMS and openings and all(openings):
            return Problem("incomplete", f"this {atom.string} is within something that is not read", text.span)
    return unknown(text) if display else None


def without_ignored(pieces: list[Piece]) -> list[Piece]:
    """A `derive: ignore` is spent on a formula that could not be read, and does not pass on to the next."""
    kept: list[Piece] = []
    waiting: int | None = None  # the place in `kept` of a comment that has met no formula yet
    for piece in pieces:
        is_unread = (isinstance(piece, Math) and not piece.chains) or (isinstance(piece, Problem) and piece.is_omission)
        if is_unread and waiting is not None:
            del kept[waiting]
            waiting = None
            continue
        if isinstance(piece, Directive) and piece.kind == "ignore":
            waiting = len(kept)
        elif isinstance(piece, Math) and piece.links:
            waiting = None
        kept.append(piece)
    return kept


def in_title(title: Text) -> list[Piece]:
    return omitted(title.sub(MARK, " "), "a formula in a title is not read")
