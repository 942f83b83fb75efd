"""The phrases that the terminal and the notes share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from derive.report import Counterexample, FileReport, Finding, Premise, StepReport, TheoremReport, Verdict

VACUOUS = "the proof may be vacuous: no values were found that meet the hypotheses"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def tally(noun: str, items: Sequence[TheoremReport | StepReport]) -> str:
    """Such as "7 steps (6 proved, 1 open)"."""
    verdicts = Counter(item.verdict for item in items)
    parts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in get_args(Verdict) if verdicts[verdict])
    return count(len(items), noun) + (f" ({parts})" if parts else "")


def summary(files: Iterable[FileReport]) -> str:
    files = list(files)
    theorems = [theorem for file in files for theorem in file.theorems]
    steps = [step for theorem in theorems for step in theorem.steps]
    severities = Counter(finding.severity for file in files for finding in file.findings)
    found = f"{count(severities['error'], 'error')}, {count(severities['warning'], 'warning')}"
    if not any(file.document for file in files):
        return f"{tally('theorem', theorems)}, {tally('step', steps)}: {found}"
    verdicts = Counter(step.verdict for step in steps)
    return ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in get_args(Verdict)) + f": {found}"


def added(premises: Iterable[Premise]) -> list[str]:
    """Hypotheses that the author did not write, together if they have one reason."""
    grouped: dict[str, list[str]] = {}
    for premise in premises:
        grouped.setdefault(premise.origin, []).append(premise.formula.text)
    return [f"{'; '.join(formulas)} ({reason})" for reason, formulas in grouped.items()]


def heading(file: FileReport) -> str:
    return f"{file.title} (as written)" if file.as_written and "as written" not in file.title.lower() else file.title


def rigour(example: Counterexample) -> str:
    return f"{'exact' if example.exact else 'checked in interval arithmetic'}; the hypotheses hold"


def side(value: str) -> str:
    """What to put between the word "left" and a value, which may be a bound such as ">= 1"."""
    return "" if value.lstrip().startswith(tuple("<>≤≥≈∈") + _RELATIONS) else "= "


_RELATIONS = (r"\le ", r"\leq", r"\ge", r"\approx", r"\in ", r"\in[")


def provenance(finding: Finding) -> str:
    return "an editor's remark, not machine-found" if finding.by_editor else ""
