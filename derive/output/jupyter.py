"""What a notebook shows: HTML with MathML, as on the page; LaTeX, for export to PDF; and the text of the terminal."""

from __future__ import annotations

from collections.abc import Sequence

from derive.report import Answer, FileReport, Formula, Report, Sketch, StepReport, TheoremReport

from .latex.escaping import ascii_math
from .latex.vetting import is_harmless
from .notes.handout import Handout, chains
from .notes.page import html
from .terminal.answers import answer_text
from .terminal.reports import explanation_text, report_text


def bundle(item: object) -> dict[str, str]:
    """The forms of `item`, by their media types."""
    match item:
        case Report(files):
            return {"text/html": _html(files, report=item), "text/plain": report_text(item)}
        case FileReport():
            return bundle(Report((item,)))
        case TheoremReport():
            return {"text/html": _html(_file(item), theorem=item), "text/plain": explanation_text(item)}
        case StepReport():
            files = _file(TheoremReport("", item.line, item.formula, item.verdict, steps=(item,)))
            return {"text/html": _html(files, steps=[item]), **_latex(item.formula.latex)}
        case Sketch(theorem, is_whole=True):
            return {"text/html": _html(_file(theorem), False, theorem=theorem), **_latex(theorem.statement.latex)}
        case Sketch(theorem):
            return {"text/html": _html(_file(theorem), False, steps=theorem.steps), **_aligned(theorem.steps)}
        case Answer():
            return {"text/html": _html((), answer=item), "text/plain": answer_text(item, lambda text, _: text)}
        case Formula():
            return {"text/html": _html((), formula=item), "text/plain": item.text, **_latex(item.latex)}
    raise TypeError(f"a {type(item).__name__} cannot be displayed")


def _file(theorem: TheoremReport) -> tuple[FileReport]:
    return (FileReport("", theorem.name, (theorem,), document=any(step.excerpt for step in theorem.steps)),)


def _html(files: Sequence[FileReport], checked: bool = True, **shown: object) -> str:
    handout = Handout(tuple(files))
    view = {"handout": handout, "file": files[0] if files else None, "errata": (), "checked": checked}
    return html("cell.html.j2", handout, view=view, **shown)


def _latex(latex: str) -> dict[str, str]:
    # An export runs TeX on it.
    return {"text/latex": rf"$\displaystyle {ascii_math(latex)}$"} if is_harmless(latex) else {}


def _aligned(steps: Sequence[StepReport]) -> dict[str, str]:
    [(first, *rest)] = chains(steps)
    if not (rest and first.left):
        return _latex(first.formula.latex)
    rows = [f"{step.relation.latex} {step.right.latex}" for step in steps if step.relation and step.right]
    if not all(map(is_harmless, [first.left.latex, *rows])):
        return {}
    body = ascii_math(first.left.latex + " &" + r" \\ &".join(rows))
    return {"text/latex": rf"$\displaystyle \begin{{aligned}} {body} \end{{aligned}}$"}
