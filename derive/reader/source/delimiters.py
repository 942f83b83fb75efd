"""Where a formula ends. A delimiter with no partner costs only its own paragraph."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .displays.rows import DISPLAYS
from .text import Text

OPENER = rf"\$\$|\$|\\\[|\\\(|\\begin\s*\{{(?:{DISPLAYS}|math|aligned|split|gathered)\}}"
# A paragraph of words, a heading or another display: the formula before it was left open.
_PROSE = re.compile(r"\n[ \t]*\n\s*(?:#|\*\*|[A-Za-z]{2,},? [A-Za-z]+,? [A-Za-z]|\\(?:sub)*section)")
_REACH = 100_000


@dataclass(frozen=True, slots=True)
class Extent:
    start: int  # of the contents
    end: int
    after: int  # the closing delimiter


def extent(text: Text, opener: str, start: int, latex: bool) -> Extent | None:
    """Of the formula whose opening delimiter ends at `start`."""
    string = text.string
    if opener.startswith(r"\begin"):
        name = re.escape(opener[opener.index("{") :])
        closer = re.compile(rf"\\end\s*{name}|(\\begin\s*{name})" if "ed}" not in opener else rf"\\end\s*{name}")
        found = closer.search(string, start, start + _REACH)
        text.file.searched_in_vain(0 if found else min(_REACH, len(string) - start))
        if found is None or found.lastindex or _PROSE.search(string, start, found.start()):
            return None
        return Extent(start - len(opener), found.end(), found.end())
    closing = opener.replace("[", "]").replace("(", ")")
    inline = opener.endswith("(") or opener == "$"
    depth, first = 0, None
    for match in re.compile(rf"{re.escape(closing)}|\\.|[{{}}]|\n[ \t]*\n").finditer(string, start, start + _REACH):
        if match[0] == closing:
            first = first or Extent(start, *match.span())
            if depth <= 0 or not re.search(r"\\(text\w*|mbox|tag)\*?\s*\{[^}]*$", string[start : match.start()][-300:]):
                first = Extent(start, *match.span())
                break
        elif match[0][0] == "\n" and (inline or _PROSE.match(string, match.start())):
            break
        depth += (match[0] == "{") - (match[0] == "}")
    else:
        text.file.searched_in_vain(min(_REACH, len(string) - start))
    if first and opener == "$" and not latex and _is_money(string, first):
        return None
    if first and opener == r"\[" and not latex and not re.search(r"[=<>\\^_]", string[first.start : first.end]):
        return None  # escaped brackets
    return first


def _is_money(string: str, found: Extent) -> bool:
    contents = string[found.start : found.end]
    if not re.search(r"[\\=<>^_]", contents) and re.search(
        r"[^\W\d]{2}[.,:;]? [^\W\d]{2}.*[\s(]\Z", contents, re.DOTALL
    ):
        return True  # words, up to the dollar that opens the next formula
    if not contents[:1].isdigit():
        return False
    words = "\\" not in contents and re.search(r"\s[A-Za-z]{2,}\s", contents) and contents[-1].isspace()
    return bool(words) or string[found.after : found.after + 1].isdigit()


def is_display(string: str, opener: str, before: int, found: Extent, latex: bool) -> bool:
    """In Markdown, `$$x$$` within a line of words is inline, as kramdown has it."""
    if opener != "$$" or latex or "\n" in string[found.start : found.end]:
        return opener not in ("$", r"\(", r"\\(", r"\begin{math}")
    end = string.find("\n", found.after)
    line = string[string.rfind("\n", 0, before) + 1 : before] + " " + string[found.after : None if end < 0 else end]
    return not re.search(r"[^\W\d_]", re.sub(r"\{#[^{}]*\}|\\label\{[^{}]*\}|\([\w:.-]*\)\s*$|</?\w+>", "", line))
