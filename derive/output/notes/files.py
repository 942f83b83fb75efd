"""Writes notes to a folder. Each file appears whole or not at all, and TeX's own files never do."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from derive.errors import DeriveError
from derive.writing import write_whole

from .checksums import state, with_checksum

TEX_PACKAGES = "latexmk lmodern texlive-latex-extra texlive-fonts-recommended texlive-pictures"
CHINESE_PACKAGES = "texlive-luatex texlive-lang-chinese"
_LATEXMK = ("latexmk", "-norc", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode")
_SECONDS = 900
_REFUSALS = {
    "edited": "this was edited after derive wrote it",
    "foreign": "derive did not write this, or its checksum is gone",
}


def has_tex() -> bool:
    return bool(shutil.which("latexmk") and shutil.which("pdflatex"))


def check_replaceable(folder: Path, names: Iterable[str], *, force: bool = False) -> None:
    """Raise if one of the names is a file that derive did not write, or that was edited since."""
    with _writing(folder):
        for path in (folder / name for name in names):
            if not os.path.lexists(path):
                continue
            if not path.is_file() and not (force and path.is_symlink()):
                raise DeriveError("derive did not write this, and it is not a file: choose another folder", str(path))
            # Notes on paper.py must not replace the author's paper.tex or paper.pdf.
            found = state(path.read_bytes()) if path.is_file() else "foreign"
            if found in _REFUSALS and not force:
                raise DeriveError(f"{_REFUSALS[found]}: choose another folder, or replace it with --force", str(path))


def write_files(folder: Path, contents: Mapping[str, bytes], *, force: bool = False) -> list[Path]:
    check_replaceable(folder, contents, force=force)
    with _writing(folder):
        write_whole(folder, {name: with_checksum(name, content) for name, content in contents.items()})
    return [folder / name for name in contents]


def write_pdfs(
    sources: Sequence[Path], *, force: bool = False, jobs: int | None = None, inputs: Path | None = None
) -> list[Path]:
    """Compile each .tex file, all of one folder, to a PDF beside it. One that fails does not cost the others."""
    if not has_tex():
        raise DeriveError(
            "the LaTeX files are written, but a PDF needs latexmk and pdflatex. Install TeX Live or MacTeX "
            f"(on Debian or Ubuntu: apt-get install {TEX_PACKAGES})",
            str(sources[0].parent),
        )
    stop = Event()
    with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        try:
            runs = {f"{source.stem}.pdf": pool.submit(compile_latex, source, inputs, stop) for source in sources}
            wait(runs.values())
        finally:
            stop.set()  # an interrupt reaches this thread alone
    done = {name: run.result() for name, run in runs.items() if not run.exception()}
    written = write_files(sources[0].parent, {name: pdf for name, (pdf, _) in done.items()}, force=force)
    for name, (_, log) in done.items():
        if codes := dict.fromkeys(re.findall(r"derive Warning: no glyph for U\+([0-9A-F]+)", log)):
            lacking = " ".join(chr(int(code, 16)) for code in codes)
            needs = f"lualatex and the Fandol fonts (on Debian or Ubuntu: apt-get install {CHINESE_PACKAGES})"
            warnings.warn(f"{name}: no glyph for {lacking}; code points stand in. Chinese needs {needs}", stacklevel=2)
    for run in runs.values():
        run.result()
    return written


def _engine(latex: bytes) -> str:
    """lualatex if the file asks for it and it can load fonts, which on Debian is a separate package."""
    if b"% !TeX program = lualatex" not in latex[:400] or not (shutil.which("lualatex") and shutil.which("kpsewhich")):
        return "pdflatex"
    found = subprocess.run(["kpsewhich", "luaotfload.sty"], stdin=subprocess.DEVNULL, capture_output=True)
    return "pdflatex" if found.returncode else "lualatex"


def _run(command: Sequence[str], folder: str, variables: Mapping[str, str], stop: Event) -> tuple[int, bytes] | None:
    """The exit code and standard error. None if time ran out or `stop` was set: then its children are killed too."""
    import psutil

    deadline, null = time.monotonic() + _SECONDS, subprocess.DEVNULL
    with psutil.Popen(command, cwd=folder, env=variables, stdin=null, stdout=null, stderr=subprocess.PIPE) as process:
        try:
            while time.monotonic() < deadline and not stop.is_set():
                with suppress(subprocess.TimeoutExpired):
                    errors = process.communicate(timeout=0.1)[1]
                    return process.poll(), errors
            return None
        finally:
            with suppress(psutil.NoSuchProcess):
                process.suspend()  # so that it starts nothing more
                for each in (*process.children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()


def compile_latex(source: Path, inputs: Path | None = None, stop: Event | None = None) -> tuple[bytes, str]:
    """The PDF and the log. TeX looks in the folder `inputs` too, for the packages and pictures of a template."""
    variables = {**os.environ, "max_print_line": "1000"}
    if inputs:
        variables["TEXINPUTS"] = os.pathsep.join([".", str(inputs.resolve()), os.environ.get("TEXINPUTS", "")])
    with tempfile.TemporaryDirectory(prefix="derive-") as scratch:
        # Under a fixed name, since TeX reads some characters of a file's name as commands.
        job = Path(shutil.copy(source, Path(scratch, "notes.tex")))
        engine = _engine(job.read_bytes())
        command = [*_LATEXMK, "-pdf" if engine == "pdflatex" else "-lualatex", job.name]
        if (done := _run(command, scratch, variables, stop or Event())) is None:
            raise DeriveError(f"{engine} did not finish in {_SECONDS} seconds", str(source))
        code, errors = done
        log_file, pdf = job.with_suffix(".log"), job.with_suffix(".pdf")
        log = (log_file.read_bytes() if log_file.exists() else errors).decode(errors="replace")
        # A missing glyph is no error to TeX, but the page would lack a symbol.
        if code or "\nMissing character" in log or not pdf.exists():
            raise _tex_error(engine, log, source)
        return pdf.read_bytes(), log


def _tex_error(engine: str, log: str, source: Path) -> DeriveError:
    cause = re.search(r"^(?:! |(?=Missing character|No pages of output))(.*)(\n.*)?", log, re.MULTILINE)
    line = re.search(r"^l\.(\d+)", log, re.MULTILINE)
    message = " ".join((cause[0].removeprefix("! ") if cause else log[-200:]).split())
    if re.search(r"\.(sty|cls|def|fd)' not found", message):
        message += f" (on Debian or Ubuntu: apt-get install {TEX_PACKAGES})"
    return DeriveError(f"{engine} failed: {message}", str(source), int(line[1]) if line else None)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "this is a file, not a folder" if folder.is_file() else error.strerror
        raise DeriveError(f"cannot write the notes: {cause}", str(folder)) from None
