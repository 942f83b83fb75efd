"""A report in SARIF 2.1.0, which code-review tools show beside the lines that it concerns."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from derive.report import FileReport, Finding, Report

from ..terminal.reports import counterexample_text
from .json import Data


def sarif_data(report: Report, *, strict: bool = False) -> Data:
    """With `strict`, each open or unread step of a document is a note. In a proof file it always is."""
    results = [_result(file, finding) for file in report.files for finding in _findings(file, strict)]
    codes = sorted({result["ruleId"] for result in results})
    rules = [{"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}} for code in codes]
    driver = {"name": "derive", "version": version("derive-proofs"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _findings(file: FileReport, strict: bool) -> Iterator[Finding]:
    yield from file.findings
    for theorem in file.theorems if strict or not file.document else ():
        for step in theorem.steps:
            code = f"{step.verdict}-step"
            said = any((each.line, each.code) == (step.line, code) for each in file.findings)
            if step.verdict in ("open", "unread") and not said:
                message = f"this step is {step.verdict}" + (f": {step.message}" if step.message else "")
                yield Finding(step.line, step.end_line, "note", code, message, excerpt=step.excerpt)


def _result(file: FileReport, finding: Finding) -> Data:
    lines = [
        finding.message,
        f"Counterexample: {counterexample_text(finding.counterexample)}" if finding.counterexample else None,
        finding.repair and f"Repair: {finding.repair}",
        f"It should read: {finding.repaired.text}" if finding.repaired else None,
    ]
    region = {"startLine": finding.line, "endLine": finding.end_line}
    if at := finding.excerpt:
        region = {"startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column}
    location = {"artifactLocation": {"uri": _uri(at.path if at else file.path)}, "region": region}
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        # In SARIF a lone brace marks a placeholder.
        "message": {"text": "\n".join(filter(None, lines)).replace("{", "{{").replace("}", "}}")},
        "locations": [{"physicalLocation": location}],
    }


def _uri(path: str) -> str:
    """Relative to the working folder where it can be, since reviews name files from the top of a repository."""
    whole, here = Path(path).resolve(), Path.cwd().resolve()
    if whole.is_relative_to(here):
        return quote(whole.relative_to(here).as_posix(), errors="surrogateescape")
    return whole.as_uri()
