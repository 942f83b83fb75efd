"""Reads a file, or every document of a folder. A file that cannot be used costs only itself."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from derive.errors import DeriveError

from .files import KINDS, documents_in, project_of, read_file, real
from .pieces import Document
from .reading import read_document


def is_document(path: Path) -> bool:
    return path.suffix.lower() in KINDS


def read_documents(
    target: Path, *, root: Path | None = None, macros: Sequence[Path] = (), given: Sequence[str] = ()
) -> list[Document | DeriveError]:
    """A file that another takes in is read there, where its context is, and not again."""
    if root is not None and not root.is_dir():
        raise DeriveError("the root must be a folder", str(root))
    for each in macros:
        read_file(each)
    folder = target if target.is_dir() else None
    paths = documents_in(target) if folder else [target]
    if not paths:
        raise DeriveError(
            "this folder has no .tex, .md, .qmd or .txt file; a .py proof file runs only when it is named", str(target)
        )
    found: dict[Path, Document | DeriveError] = {}
    taken_in: set[Path] = set()
    for path in sorted(paths, key=lambda each: len(each.parts)):  # a master is seldom deeper than its chapters
        if real(path) in taken_in:
            continue
        try:
            document = read_document(path, root=root or project_of(path, folder), macros=macros, given=given)
        except DeriveError as error:
            found[path] = DeriveError(error.message, str(path), error.line if error.path == str(path) else None)
        else:
            found[path] = document
            taken_in.update(real(Path(each)) for each in document.included)
    return [found[path] for path in paths if path in found and real(path) not in taken_in]
