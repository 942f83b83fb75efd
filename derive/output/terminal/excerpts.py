"""The source of a step, underlined. A long line is cut down to the part that matters."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from derive.report import Excerpt

_WIDTH, _BEFORE, _LINES = 110, 24, 5


def underlined(excerpt: Excerpt) -> Iterator[tuple[str, str]]:
    """Each line with its number, and the marks that go beneath it."""
    margin = len(str(excerpt.end_line))
    rows = list(enumerate(excerpt.lines, excerpt.line))
    for number, line in rows if len(rows) <= _LINES else [*rows[: _LINES - 1], rows[-1]]:
        indent = len(line) - len(line.lstrip())
        start = excerpt.column - 1 if number == excerpt.line else indent
        end = excerpt.end_column - 1 if number == excerpt.end_line else len(line.rstrip())
        before, marked, after = (part.replace("\t", " ") for part in (line[indent:start], line[start:end], line[end:]))
        if not marked.strip():
            continue
        if len(line.strip()) > _WIDTH:
            before = before if len(before) <= _BEFORE else "…" + before[-_BEFORE:]
            room = _WIDTH - len(before)
            if len(marked) > room:
                marked = f"{marked[: room // 2]} … {marked[-(room // 2) :]}"
            after = after if len(after) <= room - len(marked) else after[: max(0, room - len(marked))] + "…"
        yield (
            f"{number:>{margin}} | {before}{marked}{after}".rstrip(),
            f"{'':>{margin}} | {' ' * _width(before)}{'^' * _width(marked)}",
        )


def _width(text: str) -> int:
    """In terminal cells: Chinese takes two, and a combining accent none."""
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
