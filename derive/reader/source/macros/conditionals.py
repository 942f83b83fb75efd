r"""Finds the branches of `\if … \else … \fi`."""

from __future__ import annotations

import re

# Packages' tests, such as `\ifthenelse{..}` and `\iftoggle{..}`, take their branches as arguments and have no `\fi`.
OPENS = re.compile(r"\\if(?!f(?![A-Za-z@]))[A-Za-z@]*+(?!\s*\{)|\\if(?:true|false)(?![A-Za-z@])")
_EDGE = re.compile(rf"\\newif\s*\\\w+|(?P<opens>{OPENS.pattern})|\\(?P<ends>fi|else)(?![A-Za-z@])|\\.", re.DOTALL)


def branch_end(string: str, position: int) -> re.Match[str] | None:
    r"""The `\else` or `\fi` that ends the branch."""
    depth = 0
    for match in _EDGE.finditer(string, position):
        if match["ends"] and depth == 0:
            return match
        depth += bool(match["opens"]) - (match["ends"] == "fi")
    return None
