"""The value of every line of a proof in one model, for a terminal."""

from __future__ import annotations

from derive.report import Value
from derive.results import Tightness

from .reports import Paint, table_text


def _number(value: Value | None) -> str:
    return "?" if value is None else value.value + " ?" * (not value.certified)


def tightness_text(tightness: Tightness, paint: Paint) -> str:
    parts = []
    for chain in tightness.chains:
        rows = [
            [
                "",
                line.relation,
                _number(line.value),
                f"slack {_number(line.slack)}" * bool(line.slack),
                line.formula.text,
            ]
            for line in chain.lines
        ]
        parts += [paint(f"{chain.title} (line {chain.line})", "title"), table_text(rows)]
    return "\n".join([*parts, *(paint(note, "aside") for note in tightness.notes)])
