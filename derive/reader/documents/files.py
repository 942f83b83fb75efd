"""Files as editors save them, and the project that a document may not leave."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from itertools import chain
from pathlib import Path

from ...errors import DeriveError
from .limits import FILE_BYTES
from .text import File

KINDS = {".tex": "tex", ".ltx": "tex", ".md": "md", ".markdown": "md", ".qmd": "md", ".rmd": "md", ".txt": "txt"}
# While it is set, it gains each file that is read.
opened: ContextVar[set[Path]] = ContextVar("opened")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_SPACES = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\xa0\u1680\u2000-\u200f\u2028-\u202f\u205f-\u2069\u3000\ufeff\ud800-\udfff]"
)
_SKIPPED_FOLDERS = frozenset(["node_modules", "__pycache__", "site-packages", "_site", "_build", "_book"])


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 with or without a mark, else a legacy encoding. Lines end in a line feed."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 8:
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        contents = data.decode(encoding or "utf-8-sig")
    except UnicodeDecodeError:
        contents = data.decode(encoding, "replace") if encoding else _legacy(data)
    return re.sub(r"\r+\n|\r", "\n", contents)


def utf8_lines(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The lines of a stream in UTF-8, each as soon as it comes. A stream in UTF-16 or UTF-32 is read whole first."""
    lines = iter(stream)
    first = next(lines, b"")
    if b"\0" in first[:4] or first.startswith(tuple(mark for mark, _ in _MARKS)):
        first = decode(first + b"".join(lines)).encode()
    for line in chain([first], lines):
        yield from (decode(each).encode() for each in line.splitlines())


def _legacy(data: bytes) -> str:
    # A few stray bytes do not make a file Latin-1, and Latin-1 has no long runs of high bytes, as Chinese has.
    lenient = data.decode("utf-8-sig", "replace")
    if len(re.findall(r"[^\x00-\x7f\ufffd]", lenient)) > 2 * lenient.count("\ufffd"):
        return lenient
    if re.search(rb"[\xa1-\xfe]{6}", data):
        try:
            return data.decode("gb18030")
        except UnicodeDecodeError:
            pass
    return data.decode("cp1252", "replace")


def normalised(contents: str) -> str:
    """Odd spaces and minus signs made plain, one character for one, so that columns stay."""
    return _SPACES.sub(" ", contents).replace("\u2212", "-")


def read_file(path: Path) -> File:
    opened.get(set()).add(path)
    try:
        if path.exists() and not path.is_file():  # reading a pipe would wait for ever
            raise DeriveError("this is not a regular file", str(path))
        with path.open("rb") as stream:
            data = stream.read(FILE_BYTES + 1)
    except OSError as error:
        raise DeriveError(f"cannot read it: {error.strerror}", str(path)) from None
    if len(data) > FILE_BYTES:
        raise DeriveError(f"a document may have at most {FILE_BYTES:,} bytes", str(path))
    if data.startswith(b"%PDF-"):
        raise DeriveError("this is a PDF: give its LaTeX source, or its text with the formulas in LaTeX", str(path))
    contents = decode(data)
    if len(_CONTROLS.findall(contents)) > 2 + len(contents) // 50:
        raise DeriveError("this is a binary file, not text", str(path))
    return File(str(path), normalised(contents))


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def project_of(path: Path, folder: Path | None = None) -> Path:
    """The git repository that holds the file, else the folder that was given, else the file's own."""
    own = real(path.parent)
    repository = next((each for each in (own, *own.parents) if os.path.exists(each / ".git")), None)
    return repository or (real(folder) if folder else own)


def inside(path: Path, root: Path) -> bool:
    """Symbolic links are followed first."""
    return real(path).is_relative_to(root)


def documents_in(folder: Path) -> list[Path]:
    """In a fixed order, without hidden or generated folders, and without links that lead out of the folder."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS)
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        found += [path for path in paths if path.suffix.lower() in KINDS and inside(path, real(folder))]
    return [path for path in found if not _is_notes(path)]


def _is_notes(path: Path) -> bool:
    """Whether `derive notes` wrote it."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(19) == b"% Written by derive"
    return False
