"""The index of bundled theorems, so that a run need not prove again what it only uses. It is trusted.

An entry is a statement that the checker has proved outright, with its hypotheses and what lies beneath it. Under
another kernel the index is empty. `python -m derive.checker` writes it, and a test proves it all again and compares.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from derive.catalogue import folder
from derive.kernel import index
from derive.terms.term import Term, strip_names

from .sequents import Proved


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    title: str
    premises: tuple[Term, ...]
    statement: Term
    conditions: tuple[Term, ...]  # what it assumes besides its hypotheses
    axioms: tuple[str, ...]
    lemmas: tuple[str, ...]

    @property
    def proof(self) -> Proved:
        axioms, lemmas = frozenset(self.axioms), frozenset(self.lemmas)
        return Proved(self.statement, frozenset(self.premises), axioms=axioms, lemmas=lemmas)

    def data(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "premises": list(map(index.write_term, self.premises)),
            "statement": index.write_term(self.statement),
            "conditions": list(map(index.write_term, self.conditions)),
            "axioms": self.axioms,
            "lemmas": self.lemmas,
        }

    def covers(self, givens: Iterable[Term], statement: Term) -> bool:
        return strip_names(statement) == self.statement and set(map(strip_names, givens)) <= set(self.premises)


def path() -> Path:
    return folder() / "index.json"


def written(entries: Sequence[Entry]) -> str:
    lines = (f"{json.dumps(entry.name)}:{json.dumps(entry.data(), separators=(',', ':'))}" for entry in entries)
    body = ",\n".join(lines)
    return f'{{"kernel":"{index.kernel_digest()}","theorems":{{\n{body}\n}}}}\n'


@cache
def _stored() -> dict[str, Any]:
    try:
        data = json.loads(path().read_text(encoding="utf-8"))
    except (OSError, ValueError):  # without an index, theorems are proved as they are needed
        return {}
    theorems: dict[str, Any] = data["theorems"] if data.get("kernel") == index.kernel_digest() else {}
    return theorems


def names() -> list[str]:
    return list(_stored())


@cache
def recall(name: str) -> Entry | None:
    if (item := _stored().get(name)) is None:
        return None
    premises, conditions = (tuple(map(index.read_term, item[key])) for key in ("premises", "conditions"))
    statement = index.read_term(item["statement"])
    return Entry(name, item["title"], premises, statement, conditions, tuple(item["axioms"]), tuple(item["lemmas"]))
