"""The two ways to read: strictly, for a claim that is typed, and leniently, for a formula of a document.

Where notation has several readings, the strict reader refuses. The lenient one follows a script of answers and records
each question, so that the caller can come back for the other answers. It also records all that it had to guess.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, TypeVar, cast

from .spans import NotationError, ReadError, Span

T = TypeVar("T")


@dataclass(slots=True)
class Record:
    """One lenient reading. The dictionaries with no values are sets that keep their order."""

    script: dict[Hashable, int] = field(default_factory=dict)  # a question that it lacks gets the first answer
    asked: dict[Hashable, int] = field(default_factory=dict)  # with the number of answers
    places: dict[tuple[Hashable, str], None] = field(default_factory=dict)  # each question with a formula that has it
    choices: dict[str, None] = field(default_factory=dict)
    # Each with what it is about, and whether it is only an omission.
    doubts: dict[tuple[str, tuple[Hashable, ...]], bool] = field(default_factory=dict)
    guessed: dict[str, None] = field(default_factory=dict)
    is_unsure: bool = False  # shapes were guessed, so those that do not fit prove nothing against the author

    def add(self, other: Record) -> None:
        self.asked |= other.asked
        self.places |= other.places
        self.choices |= other.choices
        self.doubts |= other.doubts
        self.guessed |= other.guessed


_RECORD: ContextVar[Record | None] = ContextVar("record", default=None)


@contextmanager
def leniently(record: Record) -> Iterator[Record]:
    before = _RECORD.set(record)
    try:
        yield record
    finally:
        _RECORD.reset(before)


def recalled(function: Callable[..., T], *args: Hashable) -> T:
    """A call within a lenient reading, made once: the links of a section have the same hypotheses."""
    record = _RECORD.get() or Record()
    result, found = _recorded(function, args, tuple(record.script.items()))
    record.add(found)
    if isinstance(result, ReadError):
        raise result.with_traceback(None)
    return cast("T", result)


@lru_cache(maxsize=512)
def _recorded(
    function: Callable[..., object], args: tuple[Hashable, ...], script: tuple[tuple[Hashable, int], ...]
) -> tuple[object, Record]:
    with leniently(Record(dict(script))) as record:
        try:
            return function(*args), record
        except ReadError as error:
            return error, record


@contextmanager
def tentatively() -> Iterator[None]:
    """If the block fails, what it asked and doubted is forgotten."""
    record = _RECORD.get() or Record()
    kept: list[dict[Any, Any]] = [record.asked, record.choices, record.doubts]
    sizes = [len(each) for each in kept]
    try:
        yield
    except ReadError:
        for each, size in zip(kept, sizes, strict=True):
            while len(each) > size:
                each.popitem()
        raise


def is_mendable(error: ReadError) -> bool:
    """Whether an atom may take the place of what failed. A slip of the author's is to be reported instead."""
    record = _RECORD.get()
    return record is not None and (type(error) is ReadError or (type(error) is NotationError and record.is_unsure))


def is_lenient() -> bool:
    return _RECORD.get() is not None


def tolerate(span: Span, refusal: str) -> Record:
    """Go on only if the reading is lenient."""
    return _RECORD.get() or span.refuse(refusal)


def choose(span: Span, refusal: str, *readings: str, key: Hashable = None) -> int:
    """Which of the readings to follow. Places with one key, by default with one text, get one answer."""
    record = tolerate(span, refusal)
    key = key or ("".join(span.text.split()), readings)
    record.asked[key], record.places[key, span.source] = len(readings), None
    answer = record.script.get(key, 0)
    note(f"in {span.text.strip()}, {readings[answer]}")
    return answer


def note(choice: str) -> None:
    if record := _RECORD.get():
        record.choices[choice] = None


def doubt(reason: str, *about: Hashable) -> None:
    """Say why a counterexample to this reading need not be one to what the author meant.

    The doubt is about these names, or the symbols of these nodes. With none, it is about the whole step.
    """
    if record := _RECORD.get():
        record.doubts[reason, about] = False


def omit(reason: str, *about: Hashable) -> None:
    """A lesser doubt: the reading is the author's formula, but leaves out something that is known of a part of it."""
    if record := _RECORD.get():
        record.doubts[reason, about] = True


def guess(name: str, kind: str) -> None:
    if record := _RECORD.get():
        record.guessed[name] = None
        is_wrapped = re.fullmatch(r"\{(?:[^{}]|\{[^{}]*\})*\}", name)
        note(f"{name[1:-1] if is_wrapped else name} is taken for {kind}")
