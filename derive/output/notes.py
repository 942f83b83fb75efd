"""Lecture notes in LaTeX, through the templates of `derive.templates`.

Whatever a template prints is escaped as text, unless it passed through a filter that returns `Latex`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_CEILING, Context, Decimal
from functools import cache, partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from ..report import FileReport, Finding, Formula, StepReport, TheoremReport, Value
from . import wording
from .breaking import pieces
from .escaping import ascii_math, escape
from .vetting import is_harmless

if TYPE_CHECKING:
    from jinja2 import Environment

_DIGITS_IN_PROSE = 3
_LONGEST = 600  # characters of a formula that is shown as its source
_SYMBOL = re.compile(r"(?<!\S)\\\S*[^\s.,;:]")
_WORD = re.compile(r"^(?=[a-z]{2,}[ ,:]|a [a-z]{3})(?!(log|exp|sup|inf|max|min|sin|cos) )[a-z]")


class Latex(str):
    """Text that is LaTeX already."""


def notes_latex(file: FileReport) -> str:
    """A whole document, which needs no other file."""
    names = {theorem.name for theorem in file.theorems}
    general = [finding for finding in file.findings if finding.theorem not in names]
    template = "document.tex.j2" if file.document else "notes.tex.j2"
    return _environment(file.document).get_template(template).render(file=file, general=general)


@cache
def _environment(vetted: bool) -> Environment:
    """With `vetted`, formulas may be someone's own LaTeX, which TeX must not be left to run."""
    from importlib.resources import files

    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(lambda name: files("derive.templates").joinpath(name).read_text(encoding="utf-8")),
        # Jinja's usual braces are TeX's too.
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        finalize=lambda value: value if isinstance(value, Latex) else escape(str(value)),
    )
    environment.filters.update(
        latex=Latex,
        math=partial(_math, vetted=vetted),
        fitted=partial(_fitted, vetted=vetted),
        side=_side,
        number=_number,
        rounded_up=_rounded_up,
        sentences=_sentences,
        typeset=partial(_typeset, vetted=vetted),
        worth_showing=_worth_showing,
        chains=_chains,
        about=_about,
        file_name=lambda path: PurePath(path).name,
    )
    environment.globals["wording"] = wording
    return environment


def _math(formula: Formula, *, vetted: bool) -> Latex:
    if vetted and not is_harmless(formula.latex):
        return Latex(rf"\text{{\tiny {escape(formula.latex)}}}")
    return Latex(ascii_math(formula.latex))


def _fitted(*parts: Formula | str, limit: int = 44, vetted: bool) -> Latex:
    """The parts as one formula, which is broken or shrunk to the width of its line."""
    source = " ".join(part if isinstance(part, str) else part.latex for part in parts)
    if vetted and not is_harmless(source):
        words = re.findall(r" ?\\?[^ \\]{0,20}", source if len(source) <= _LONGEST else source[:_LONGEST] + "…")
        return Latex(r"{\ttfamily\footnotesize " + r"\allowbreak{}".join(map(escape, filter(None, words))) + "}")
    latex = ascii_math(source)
    return Latex("%\n    ".join(rf"\fit{{{piece}}}" for piece in pieces(latex, limit)))


def _side(value: Formula) -> str:
    return wording.side(value.latex) + value.latex


def _number(decimal: str) -> Latex:
    return Latex(re.sub(r"[eE]\+?(-?\d+)$", r" \\times 10^{\1}", decimal))


def _rounded_up(value: Value) -> str:
    """A short number that is still an upper bound."""
    rounded = Context(_DIGITS_IN_PROSE, ROUND_CEILING, Emin=-(10**17), Emax=10**17).plus(Decimal(value.upper))
    return format(rounded, "f" if -6 <= rounded.adjusted() < 9 else "e")


def _sentences(text: str) -> str:
    """Each line with a full stop, and a capital unless it opens with a symbol, whose case matters."""
    lines = [_WORD.sub(lambda word: word[0].upper(), line.strip()) for line in text.splitlines() if line.strip()]
    return " ".join(line if line.endswith((".", "?", "!", "。")) else line + "." for line in lines)


def _typeset(text: str, formulas: Iterable[Formula | None], *, vetted: bool) -> Latex:
    """Text in which the formulas that it quotes are set as mathematics. A lone letter may be a word, and stays."""
    known = {formula.text: formula for formula in formulas if formula and not formula.text.isalpha()}
    if vetted:  # messages about a document name its symbols as they were typed
        known |= {name: Formula(name, name) for name in _SYMBOL.findall(text) if is_harmless(name)}
    if not known:
        return Latex(escape(text))
    quoted = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    parts = re.split(rf"(?<!\S)({quoted})(?=[.,;:]?(?:\s|$))", text)
    return Latex(
        "".join(_fitted(known[part], vetted=vetted) if k % 2 else escape(part) for k, part in enumerate(parts))
    )


def _worth_showing(
    steps: Sequence[StepReport], findings: Sequence[Finding], section: TheoremReport
) -> list[StepReport]:
    """Displays, and of the relations within sentences those that were settled or flagged."""
    flagged = {finding.step for finding in findings if finding.theorem == section.name}
    return [step for step in steps if step.display or step.verdict in ("proved", "refuted") or step.number in flagged]


def _chains(steps: Sequence[StepReport], same_hypotheses: bool = True) -> Iterator[list[StepReport]]:
    """Runs of steps of which each starts where the one before ended, under the same hypotheses."""
    run: list[StepReport] = []
    for step in steps:
        if run and not (_continues(run[-1], step) and (step.given == run[-1].given or not same_hypotheses)):
            yield run
            run = []
        run.append(step)
    if run:
        yield run


def _continues(last: StepReport, step: StepReport) -> bool:
    linked = step.chain is not None and step.left is not None and step.left == last.right
    return linked and step.chain == last.chain


def _about(
    findings: Sequence[Finding], theorem: TheoremReport, steps: Sequence[StepReport] | None = None
) -> list[Finding]:
    """The findings on `steps`, or else those on the theorem as a whole."""
    own = [finding for finding in findings if finding.theorem == theorem.name]
    numbers = {step.number for step in (theorem.steps if steps is None else steps)}
    return [finding for finding in own if (finding.step in numbers) == (steps is not None)]
