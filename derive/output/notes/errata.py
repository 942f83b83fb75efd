"""The checker's findings as numbered errata: each with its theorem and step, and what becomes of the theorem."""

from __future__ import annotations

from dataclasses import dataclass

from derive.report import FileReport, Finding, Formula, StepReport, TheoremReport

_SUGGESTION = "Editor's suggestion (not machine-found): "


@dataclass(frozen=True, slots=True)
class Erratum:
    number: int  # from 1, within its file
    finding: Finding
    theorem: TheoremReport | None
    step: StepReport | None
    says: Formula | None  # the step or statement at fault
    repair: str | None  # the checker's, in plain text
    suggestion: str | None  # an editor's, in plain text
    survival: str | None  # what becomes of the theorem, in a sentence


def errata(file: FileReport) -> list[Erratum]:
    """The findings, in the order of the report. A sound step that rests on a false one is no erratum."""
    found = [finding for finding in file.findings if not finding.by_editor and finding.code != "rests-on"]
    return [_erratum(number, finding, file) for number, finding in enumerate(found, 1)]


def _erratum(number: int, finding: Finding, file: FileReport) -> Erratum:
    named = [theorem for theorem in file.theorems if theorem.name == finding.theorem]
    # Two theorems or sections may share a title. Then the line tells them apart.
    pairs = [(theorem, step) for theorem in named for step in theorem.steps if step.number == finding.step]
    before = [theorem for theorem in named if theorem.line <= finding.line] or named
    theorem, step = min(pairs, key=lambda pair: abs(pair[1].line - finding.line)) if pairs else (None, None)
    theorem = theorem or (before[-1] if before else None)
    says = finding.formula
    if theorem and not file.document:
        says = step.formula if step else theorem.statement
    words = finding.repair and suggested(finding.repair)
    repair, suggestion = (words, None) if words == finding.repair else (None, words)
    fate = survival(theorem) if theorem and not file.document and finding.severity != "note" else None
    return Erratum(number, finding, theorem, step, says, repair, suggestion, fate)


def suggested(repair: str) -> str:
    """An editor's own words, without the label that a report gives them."""
    return repair.removeprefix(_SUGGESTION)


def survival(theorem: TheoremReport) -> str:
    if theorem.verdict == "refuted":
        return "The theorem is false as stated."
    if theorem.verdict == "proved":
        return "The theorem stands, given what it is listed as assuming." if theorem.assumes else "The theorem stands."
    if theorem.repaired and theorem.repaired.verdict == "proved":
        same = theorem.repaired.statement == theorem.statement
        how = "Its conclusion survives, with another proof" if same else "A repaired statement is proved"
        return f"This proof does not establish the theorem. {how}."
    return "This proof does not establish the theorem, and no counterexample to the theorem was found."
