"""Each file of notes carries a checksum of the rest of itself, which tells whether it has been edited since.

The record is inside the file, so it survives copying, renaming and version control, and changes with the file in
one atomic step.

    >>> state(with_checksum("a.tex", b"text")), state(with_checksum("a.tex", b"text") + b"more"), state(b"text")
    ('intact', 'edited', 'foreign')
"""

from __future__ import annotations

import hashlib
import re
from typing import Literal

State = Literal["intact", "edited", "foreign"]

_WORDS = b"Written by derive, checksum %s. If you edit this file, derive will not replace it unless forced."
_LINE = re.compile(rb"(?:% |<!-- )" + re.escape(_WORDS) % rb"([0-9a-f]{16})" + rb"(?: -->)?\r?\n")


def _checksum(content: bytes) -> bytes:
    # Version control may change the line ends of text, which is no edit.
    same = content if content.startswith(b"%PDF") else content.replace(b"\r\n", b"\n")
    return hashlib.sha256(same).hexdigest()[:16].encode()


def with_checksum(name: str, content: bytes) -> bytes:
    """`content` with one more line, a comment in the syntax of its kind of file."""
    words = _WORDS % _checksum(content)
    if name.endswith(".html"):
        return content + b"<!-- " + words + b" -->\n"
    # In a PDF it goes after the last object, where it moves no offset.
    at = max(content.rfind(b"startxref"), 0) if name.endswith(".pdf") else 0
    return content[:at] + b"% " + words + b"\n" + content[at:]


def state(content: bytes) -> State:
    if not (line := _LINE.search(content)):
        return "foreign"
    rest = content[: line.start()] + content[line.end() :]
    return "intact" if _checksum(rest) == line[1] else "edited"
