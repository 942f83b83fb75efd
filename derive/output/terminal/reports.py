"""A report as text. Whatever is not proved is shown, at a `file:line` that an editor can follow."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import get_args

from derive.report import (
    Counterexample,
    Excerpt,
    FileReport,
    Finding,
    Report,
    StepReport,
    TheoremReport,
    Verdict,
    WorkedNumber,
)

from .. import wording
from .excerpts import underlined

# Takes a text and its role: a verdict, a severity, "title" or "aside".
Paint = Callable[[str, str], str]


def _plain(text: str, _role: str) -> str:
    return text


def report_text(report: Report, *, steps: bool = False, strict: bool = False, paint: Paint = _plain) -> str:
    """With `steps`, every step is listed. With `strict`, a document's open and unread steps are."""
    listed = get_args(Verdict) if steps else ("open", "unread") if strict else ()
    blocks = [
        "\n".join(_document(file, listed, paint) if file.document else _file(file, steps, paint))
        for file in report.files
    ]
    return "\n\n".join([*filter(None, blocks), paint(wording.summary(report.files), "title")])


def explanation_text(theorem: TheoremReport, paint: Paint = _plain) -> str:
    lines = [f"{paint(theorem.name, 'title')}  {paint(theorem.verdict, theorem.verdict)}"]
    lines += [f"  {text}" for text in (theorem.say, theorem.message) if text]
    lines += [f"  {wording.VACUOUS}"] if theorem.verdict == "proved" and not theorem.witnessed else []
    sections = {
        "Statement": [theorem.statement.text],
        "Hypotheses": [formula.text for formula in theorem.given],
        "Definitions": [f"{item.name.text} := {item.value.text}" for item in theorem.definitions],
        "Counterexample": [counterexample_text(theorem.counterexample)] if theorem.counterexample else [],
        "Steps": [line for step in theorem.steps for line in _step(step, paint)],
        "Assumes": [*theorem.assumes, *wording.added(theorem.added)],
        "Lemmas": _titled(theorem.lemmas, theorem),
        "Axioms": _titled(theorem.axioms, theorem),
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


def _titled(names: Sequence[str], theorem: TheoremReport) -> list[str]:
    titles = dict(theorem.titles)
    return table_text([(name, titles.get(name, "")) for name in names]).splitlines()


def _document(file: FileReport, listed: Sequence[str], paint: Paint) -> Iterator[str]:
    """Findings and the steps with a `listed` verdict, file by file and line by line."""
    steps = {(section.name, step.number): step for section in file.theorems for step in section.steps}
    blocks: list[tuple[str, int, list[str]]] = []

    def add(at: Excerpt | None, line: int, role: str, message: str, details: Iterable[str]) -> None:
        path = at.path if at else file.path
        lines = [f"{_place(path, line)}  {paint(role, role)}{message}"]
        for source, marks in underlined(at) if at else ():
            lines += [f"  {source}", f"  {paint(marks, role)}"]
        blocks.append((path, line, [*lines, *(f"  {each}" for each in details)]))

    for finding in file.findings:
        first, *details = finding.message.splitlines() or [""]
        step = steps.get((finding.theorem or "", finding.step or 0))
        if finding.formula and finding.counterexample:
            details.append(f"read as: {finding.formula.text}")
        if step and step.given and finding.counterexample:
            details.append("given " + "; ".join(formula.text for formula in step.given))
        if step and step.verdict == "refuted" and finding.severity == "error":
            details += _unwritten(step)
        add(finding.excerpt, finding.line, finding.severity, f": {first}", [*details, *_evidence(finding)])
    for section in file.theorems:
        for step in section.steps:
            if step.verdict in (*listed, "refuted") and not _is_explained(step, section, file):
                reason = (" by " if step.verdict == "proved" else ": ") + step.by if step.by else ""
                is_said = step.verdict == "proved" and step.guessed  # the message only lists the guesses
                why = f": {' '.join(step.message.split())}" if step.message and not is_said else ""
                add(step.excerpt, step.line, step.verdict, reason + why, _context(step))
    paths = list(dict.fromkeys(path for path, _, _ in blocks))
    for k, (_, _, lines) in enumerate(sorted(blocks, key=lambda block: (paths.index(block[0]), block[1]))):
        yield from ["", *lines] if k else lines
    if "proved" not in listed and (premises := list(_beyond_the_text(file))):
        yield from [*([""] if blocks else []), paint("What the proofs rest on, beyond the text", "title"), *premises]


def _beyond_the_text(file: FileReport) -> Iterator[str]:
    """Each remark once, after the lines of the proved steps that it concerns."""
    lines: dict[tuple[str, str], set[int]] = {}
    for step in (step for section in file.theorems for step in section.steps if step.verdict == "proved"):
        for remark in _unwritten(step):
            lines.setdefault((step.excerpt.path if step.excerpt else file.path, remark), set()).add(step.line)
    for (path, remark), concerned in lines.items():
        first, *others = sorted(concerned)
        yield f"{', '.join([_place(path, first), *map(str, others)])}  {remark}"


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
    details += [f"assumes: {each}" for each in wording.added(theorem.added)]
    details += [wording.VACUOUS] if theorem.verdict == "proved" and not theorem.witnessed else []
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
    yield from _unwritten(step)


def _unwritten(step: StepReport) -> Iterator[str]:
    """What its verdict rests on that the author did not write."""
    yield from (f"assumes: {each}" for each in wording.added(step.added))
    yield from step.guessed
    if step.cites:
        yield "cites, without proof: " + ", ".join(step.cites)
    if step.rests_on:
        yield "rests on what is not proved: " + ", ".join(step.rests_on)
    if step.verdict == "proved" and not step.witnessed:
        yield wording.VACUOUS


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
    yield from (f"  {line}" for line in [*details, *_evidence(finding)])


def _evidence(finding: Finding) -> Iterator[str]:
    if finding.counterexample:
        yield counterexample_text(finding.counterexample)
    if finding.repair:
        yield f"repair: {finding.repair}"
    if finding.repaired:
        yield f"should read: {finding.repaired.text}"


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
