"""Writes notes to a folder. Each file appears whole or not at all, and TeX's own files never do."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from ..errors import DeriveError

TEX_PACKAGES = "latexmk lmodern texlive-latex-recommended texlive-latex-extra texlive-fonts-recommended"
_LATEXMK = ("latexmk", "-norc", "-pdf", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode")
_SECONDS = 300
_OURS = re.compile(rb"\A% Written by derive|/Creator ?\(Written by derive\)")


def has_tex() -> bool:
    return bool(shutil.which("latexmk") and shutil.which("pdflatex"))


def write_files(folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
    """Nothing is replaced until all has been written."""
    with _writing(folder):
        for name in contents:
            # Notes on paper.py must not replace the author's paper.tex or paper.pdf.
            if (path := folder / name).is_dir() or (path.exists() and not _OURS.search(path.read_bytes())):
                raise DeriveError("derive did not write this and will not replace it: choose another folder", str(path))
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".derive-", dir=folder) as scratch:
            for name, content in contents.items():
                Path(scratch, name).write_bytes(content)
            for name in contents:
                os.replace(Path(scratch, name), folder / name)
    return [folder / name for name in contents]


def write_pdfs(sources: list[Path]) -> list[Path]:
    """Compile each .tex file, all of one folder, to a PDF beside it."""
    if not has_tex():
        raise DeriveError(
            "the LaTeX files are written, but a PDF needs latexmk and pdflatex. Install TeX Live or MacTeX "
            f"(on Debian or Ubuntu: apt-get install {TEX_PACKAGES})",
            str(sources[0].parent),
        )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pdfs = list(pool.map(lambda source: compile_latex(source)[0], sources))
    return write_files(
        sources[0].parent, {f"{source.stem}.pdf": pdf for source, pdf in zip(sources, pdfs, strict=True)}
    )


def compile_latex(source: Path) -> tuple[bytes, str]:
    """The PDF and the log."""
    with tempfile.TemporaryDirectory(prefix="derive-") as scratch:
        # Under a fixed name, since TeX reads some characters of a file's name as commands.
        job = Path(shutil.copy(source, Path(scratch, "notes.tex")))
        try:
            done = subprocess.run(
                [*_LATEXMK, job.name], cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise DeriveError(f"pdflatex did not finish in {_SECONDS} seconds", str(source)) from None
        log_file = job.with_suffix(".log")
        log = (log_file.read_bytes() if log_file.exists() else done.stderr).decode(errors="replace")
        # A missing glyph is no error to TeX, but the page would lack a symbol.
        if done.returncode or "\nMissing character" in log:
            raise _tex_error(log, source)
        return job.with_suffix(".pdf").read_bytes(), log


def _tex_error(log: str, source: Path) -> DeriveError:
    cause = re.search(r"^(?:! |(?=Missing character))(.*)(\n.*)?", log, re.MULTILINE)
    line = re.search(r"^l\.(\d+)", log, re.MULTILINE)
    message = " ".join((cause[0].removeprefix("! ") if cause else log[-200:]).split())
    if re.search(r"\.(sty|cls|def|fd)' not found", message):
        message += f" (on Debian or Ubuntu: apt-get install {TEX_PACKAGES})"
    return DeriveError(f"pdflatex failed: {message}", str(source), int(line[1]) if line else None)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "this is a file, not a folder" if folder.is_file() else error.strerror
        raise DeriveError(f"cannot write the notes: {cause}", str(folder)) from None
