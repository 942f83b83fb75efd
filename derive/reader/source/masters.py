"""Finds the file that takes a chapter in, since that is where the chapter's macros are."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from derive.errors import DeriveError

from .files import inside, read_file, real

CLASS = re.compile(r"^[^%\n]*\\documentclass(?![^\n]*\{subfiles\})", re.MULTILINE)
_NAMED = re.compile(r"%\s*!\s*TeX\s+root\s*=\s*([^\n]*\S)|\\documentclass\[([^\]\n]*)\]\{subfiles\}", re.IGNORECASE)
_MACRO_FILES = ("tex", "sty", "md", "qmd", "html", "js", "jax")
_CANDIDATES = 300


def candidates(path: Path, contents: str, root: Path) -> Iterator[Path]:
    """Files of the project that may be the chapter's master: the one that it names, then the nearest first."""
    if named := _NAMED.search(contents):
        name = named[1] or named[2]
        master = path.parent / (name if name.lower().endswith(".tex") else f"{name}.tex")
        if inside(master, root) and os.path.isfile(master):
            yield master
    own = real(path)
    folders = [folder for folder in own.parents if folder.is_relative_to(root)]
    nearby = [each for folder in folders for each in sorted(folder.glob("*.[tT][eE][xX]"))]
    for each in nearby[:_CANDIDATES]:
        if each != own and inside(each, root):
            try:
                if CLASS.search(read_file(each).contents):
                    yield each
            except DeriveError:
                continue


def site_macros(path: Path, root: Path) -> Iterator[Path]:
    """Where a site keeps the macros of its Markdown pages: the layouts of Jekyll, or a file named for them."""
    patterns = ("_layouts/*.html", "_includes/*.html", "_*.tex", *(f"*[mM]acro*.{end}" for end in _MACRO_FILES))
    for folder in reversed([folder for folder in real(path).parents if folder.is_relative_to(root)]):
        found = (each for pattern in patterns for each in sorted(folder.glob(pattern)))
        yield from (each for each in found if inside(each, root) and each.is_file() and each != real(path))
