"""A report as text. Whatever is not proved is shown, at a `file:line` that an editor can follow."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Iterator, Sequence

from ..report import Counterexample, FileReport, Finding, Report, StepReport, TheoremReport, WorkedNumber
from . import wording

# Takes a text and its role: a verdict, a severity, "title" or "aside".
Paint = Callable[[str, str], str]


def _plain(text: str, _role: str) -> str:
    return text


def report_text(report: Report, *, steps: bool = False, paint: Paint = _plain) -> str:
    """With `steps`, proved steps are listed too."""
    blocks = ["\n".join(_file(file, steps, paint)) for file in report.files]
    return "\n\n".join([*blocks, paint(wording.summary(report.files), "title")])


def explanation_text(theorem: TheoremReport, paint: Paint = _plain) -> str:
    lines = [f"{paint(theorem.name, 'title')}  {paint(theorem.verdict, theorem.verdict)}"]
    lines += [f"  {text}" for text in (theorem.say, theorem.message) if text]
    sections = {
        "Statement": [theorem.statement.text],
        "Hypotheses": [formula.text for formula in theorem.given],
        "Definitions": [f"{item.name.text} := {item.value.text}" for item in theorem.definitions],
        "Counterexample": [counterexample_text(theorem.counterexample)] if theorem.counterexample else [],
        "Steps": [line for step in theorem.steps for line in _step(step, paint)],
        "Assumes": theorem.assumes,
        "Lemmas": _paragraph(theorem.lemmas),
        "Axioms": _paragraph(theorem.axioms),
        "Worked number": [worked_text(theorem.example)] if theorem.example else [],
    }
    for title, items in sections.items():
        if items:
            lines += ["", paint(title, "title"), *(f"  {item}" for item in items)]
    return "\n".join(lines)


def worked_text(number: WorkedNumber) -> str:
    inputs = ", ".join(f"{item.name.text} = {item.value.text}" for item in number.inputs)
    value = number.value
    result = f"= {value.value}" if value.lower == value.upper else f"≈ {value.value}"
    return (
        f"{number.formula.text} {result}"
        + (f"   at {inputs}" if inputs else "")
        + ("" if value.certified else "   (not certified)")
    )


def table_text(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _paragraph(names: Sequence[str]) -> list[str]:
    return textwrap.wrap(", ".join(names), 100, break_long_words=False, break_on_hyphens=False)


def _file(file: FileReport, steps: bool, paint: Paint) -> Iterator[str]:
    yield paint(f"{file.name}: {wording.heading(file)}" if file.name else wording.heading(file), "title")
    remarks = [(finding.line, list(_finding(file, finding, paint))) for finding in file.findings]
    for theorem in file.theorems:
        for step in theorem.steps:
            if step.verdict not in ("proved", "assumed") and not _is_explained(step, theorem, file):
                remarks.append((step.line, list(_unsettled(file, theorem, step, paint))))
    for _, lines in sorted(remarks, key=lambda remark: remark[0]):
        yield from lines
    for theorem in file.theorems:
        yield from _theorem(theorem, file, steps, paint)


def _is_explained(step: StepReport, theorem: TheoremReport, file: FileReport) -> bool:
    """Whether a finding already says that the step is false or open."""
    return any(
        (finding.theorem, finding.step) == (theorem.name, step.number)
        and (finding.severity == "error" or step.verdict in finding.code)
        for finding in file.findings
    )


def _theorem(theorem: TheoremReport, file: FileReport, steps: bool, paint: Paint) -> Iterator[str]:
    size = paint(f"  ({wording.count(len(theorem.steps), 'step')})", "aside") if theorem.steps else ""
    yield f"  {paint(theorem.verdict.ljust(8), theorem.verdict)} {theorem.name}{size}"
    details = [theorem.message] if theorem.message else []
    if theorem.counterexample and all(finding.counterexample != theorem.counterexample for finding in file.findings):
        details.append(counterexample_text(theorem.counterexample))
    details += [f"assumes: {assumption}" for assumption in theorem.assumes]
    if steps:
        details += [line for step in theorem.steps for line in _step(step, paint)]
    yield from (" " * 11 + line for line in details)


def _step(step: StepReport, paint: Paint) -> Iterator[str]:
    yield f"{step.number:>2}. {step.formula.text}"
    reason = f" by {step.by}" if step.by and step.verdict == "proved" else f": {step.by}" if step.by else ""
    yield f"    {paint(step.verdict, step.verdict)}{reason}" + (f" ({step.message})" if step.message else "")
    yield from (f"    {line}" for line in _context(step))


def _context(step: StepReport) -> Iterator[str]:
    if step.given:
        yield "given " + "; ".join(formula.text for formula in step.given)
    if step.counterexample:
        yield counterexample_text(step.counterexample)
    if step.cites:
        yield "cites, without proof: " + ", ".join(step.cites)
    if step.rests_on:
        yield "rests on what is not proved: " + ", ".join(step.rests_on)


def _unsettled(file: FileReport, theorem: TheoremReport, step: StepReport, paint: Paint) -> Iterator[str]:
    verdict = paint("false" if step.verdict == "refuted" else step.verdict, step.verdict)
    why = f": {step.message}" if step.message else ""
    origin = _origin(file, theorem.name, step.source_line, "", paint)
    yield f"{_place(file.path, step.line)}  step {step.number} is {verdict}{why}{origin}"
    yield from (f"  {line}" for line in (step.formula.text, *_context(step)))


def _finding(file: FileReport, finding: Finding, paint: Paint) -> Iterator[str]:
    first, *details = finding.message.splitlines() or [""]
    origin = _origin(file, finding.theorem, finding.source_line, wording.provenance(finding), paint)
    yield f"{_place(file.path, finding.line)}  {paint(finding.severity, finding.severity)}: {first}{origin}"
    if finding.formula and not first.endswith(finding.formula.text):
        details.append(finding.formula.text)
    if finding.counterexample:
        details.append(counterexample_text(finding.counterexample))
    if finding.repair:
        details.append(f"repair: {finding.repair}")
    if finding.repaired:
        details.append(f"should read: {finding.repaired.text}")
    yield from (f"  {line}" for line in details)


def counterexample_text(example: Counterexample) -> str:
    sides = [
        f"{name} {wording.side(value.text)}{value.text}"
        for name, value in (("left", example.left), ("right", example.right))
        if value
    ]
    fault = f"{example.undefined.text} is undefined" if example.undefined else ", ".join(sides) or "it fails"
    point = ", ".join(f"{item.name.text} = {item.value.text}" for item in example.values)
    return "   ".join(filter(None, [fault, point and f"at {point}", f"({wording.rigour(example)})"]))


def _origin(file: FileReport, theorem: str | None, source_line: int | None, remark: str, paint: Paint) -> str:
    theorem = theorem if len(file.theorems) > 1 else None  # each theorem numbers its steps from 1
    parts = "; ".join(filter(None, [theorem, f"source line {source_line}" if source_line else "", remark]))
    return paint(f"  [{parts}]", "aside") if parts else ""


def _place(path: str, line: int) -> str:
    """Relative to the working folder, when the file lies within it."""
    return f"{path.removeprefix(os.getcwd() + os.sep)}:{line}"
