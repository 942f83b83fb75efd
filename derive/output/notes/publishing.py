"""Which files a report becomes, in each format, and under which names."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from derive.report import FileReport

from ..latex.escaping import without_glyph
from .files import check_replaceable, write_files, write_pdfs
from .handout import Handout
from .tex import fragment_latex, notes_latex, preamble_latex, slides_latex

_PREAMBLE = "derive-preamble.tex"


def _html(handout: Handout) -> str:
    from .page import notes_html

    return notes_html(handout)


# For each format, the end of a file's name and what writes it.
_FORMS: dict[str, tuple[str, Callable[[Handout], str]]] = {
    "tex": (".tex", notes_latex),
    "slides": ("-slides.tex", slides_latex),
    "fragment": ("-fragment.tex", fragment_latex),
    "html": (".html", _html),
}


@dataclass(frozen=True, slots=True)
class Order:
    folder: Path
    formats: Sequence[str] = ("tex",)
    library: Sequence[str] = ()  # the bundled files that also make one set of notes, in its order
    student: bool = False
    templates: Path | None = None
    force: bool = False
    jobs: int | None = None


def publish(files: Sequence[FileReport], order: Order) -> list[Path]:
    """Write every format, and then compile. Nothing is written if some file may not be replaced."""
    wanted = {*order.formats, *(["tex"] if "pdf" in order.formats or not order.formats else [])}
    forms = {form: how for form, how in _FORMS.items() if form in wanted}
    sets: list[tuple[str, tuple[FileReport, ...]]] = [(_stem(file), (file,)) for file in files]
    if bundled := tuple(file for name in order.library for file in files if file.name == name):
        sets.append(("library" + "-as-written" * any(file.as_written for file in bundled), bundled))

    texts = {_PREAMBLE: preamble_latex(order.templates)} if "fragment" in forms else {}
    taken, whole = {_PREAMBLE} if texts else set(), []
    for stem, members in sets:
        stem = _unused(stem + "-student" * order.student, [end for end, _ in forms.values()], taken)
        for form, (end, write) in forms.items():
            texts[stem + end] = write(Handout(members, order.student, order.templates))
            whole += [stem + end] if "pdf" in wanted and form in ("tex", "slides") else []
    for name, text in texts.items():
        if name.endswith(".tex") and (missing := " ".join(without_glyph(text))):
            warnings.warn(f"{name}: the fonts have no glyph for {missing}; code points stand in", stacklevel=3)

    check_replaceable(order.folder, (name.removesuffix(".tex") + ".pdf" for name in whole), force=order.force)
    contents = {name: text.encode(errors="replace") for name, text in texts.items()}
    written = write_files(order.folder, contents, force=order.force)
    if whole:
        sources = [order.folder / name for name in whole]
        written += write_pdfs(sources, force=order.force, jobs=order.jobs, inputs=order.templates)
    return written


def _stem(file: FileReport) -> str:
    stem = file.name or Path(file.path).stem
    stem += "-as-written" if file.as_written and not re.search("as.written$", stem) else ""
    return stem + "-notes" * file.document  # so that they can lie beside the document


def _unused(stem: str, ends: Sequence[str], taken: set[str]) -> str:
    """A stem whose files differ from all before, even on a disk that ignores case. They join `taken`."""
    candidates = (f"{stem}-{k}" if k > 1 else stem for k in count(1))
    found = next(each for each in candidates if not any((each + end).lower() in taken for end in ends))
    taken.update((found + end).lower() for end in ends)
    return found
