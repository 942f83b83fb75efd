"""Answering claims in workers: one at a time, or a stream of JSON lines."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from queue import Queue
from threading import Thread
from typing import BinaryIO

from ..errors import DeriveError
from ..report import Answer, Premise
from ..terms.domain import obligations
from . import claims
from .claims import Question
from .formulas import formula
from .repairs import repair
from .workers import WorkerLost, Workers

PRELOAD = ("derive.reader", "derive.prover", "derive.refuter", "derive.checker.repairs", "z3")
_AHEAD = 500  # claims read ahead for each worker, so that one slow claim does not leave the others idle


def ask(pool: Workers, task: Callable[..., tuple[Answer, Question | None]], *args: object, repairs: bool) -> Answer:
    try:
        answer, question = pool.submit(task, *args).result()
    except WorkerLost as error:
        late = str(error).startswith("ran past")
        return Answer("open", message=f"the search {error}", seconds=pool.timeout if late else 0.0)
    if repairs and answer.verdict == "refuted":
        with suppress(WorkerLost):  # a search of its own, so that it cannot cost the verdict
            return replace(answer, repair=pool.submit(repair, question).result())
    return answer


def question_of(claim: object, givens: Sequence[object]) -> Question:
    """A claim in SymPy, under the same conventions as one in LaTeX."""
    from .document import unregistered
    from .theorem import Theorem

    with unregistered():
        outline = Theorem("Claim", shows=claim, given=givens).outline()
    stated = (*outline.givens, *outline.closing.guards)
    added = {owed.condition: "a given is taken as defined" for given in stated for owed in obligations(given)}
    added |= {owed.condition: "taken as finite" for owed in obligations(outline.statement) if owed.finiteness}
    premises = [Premise(formula(given), formula(given).text) for given in stated]
    premises += [Premise(formula(given), origin, False) for given, origin in added.items() if given not in stated]
    return Question(outline.statement, tuple(dict.fromkeys([*stated, *added])), tuple(premises))


def _fields(row: object) -> tuple[str, Sequence[str]]:
    if not isinstance(row, dict) or not isinstance(row.get("claim"), str):
        raise DeriveError('expected a JSON object with a string "claim"')
    givens = [] if row.get("given") is None else [row["given"]] if isinstance(row["given"], str) else row["given"]
    if not isinstance(givens, list) or not all(isinstance(given, str) for given in givens):
        raise DeriveError('"given" must be a list of strings')
    return row["claim"], givens


def _no_constant(name: str) -> object:
    raise ValueError(f"{name} is not a JSON value")


def _line(pool: Workers, number: int, line: bytes, repairs: bool) -> Answer:
    row = None
    try:
        row = json.loads(line.decode("utf-8-sig"), parse_constant=_no_constant)
        fields = _fields(row)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        answer = Answer("unread", message=f"this is not JSON: {cause}")
    except DeriveError as error:
        answer = Answer("unread", message=str(error))
    else:
        answer = ask(pool, claims.answer_text, *fields, repairs=repairs)
    if answer.verdict == "unread":
        answer = replace(answer, message=f"line {number}: {answer.message}")
    return replace(answer, id=row.get("id") if isinstance(row, dict) else None)


def lines_of(path: str | os.PathLike[str]) -> Iterator[bytes]:
    """The file is opened now, and closed by whoever reads it: closing it under a waiting reader would hang."""
    from ..reader.documents.files import utf8_lines

    def read(stream: BinaryIO) -> Iterator[bytes]:
        with stream:
            yield from utf8_lines(stream)

    if path == "-" and sys.stdin is not sys.__stdin__:
        return utf8_lines(sys.stdin.buffer)
    try:
        return read(open(0, "rb", closefd=False) if path == "-" else open(path, "rb"))
    except OSError as error:
        raise DeriveError(f"cannot read it: {error.strerror}", os.fspath(path)) from None


def answer_lines(lines: Iterable[bytes], pool: Workers, *, repairs: bool) -> Generator[Answer, None, None]:
    """An answer for each line that is not blank, in order, each as soon as it is known."""
    waiting: Queue[Future[Answer] | Exception | None] = Queue(_AHEAD * pool.jobs)
    threads = ThreadPoolExecutor(2 * pool.jobs)

    def read() -> None:
        """In a thread, so that a pipe with no more to say yet does not hold back the answers."""
        try:
            for number, line in enumerate(lines, 1):
                if line.removeprefix(b"\xef\xbb\xbf").strip():
                    waiting.put(threads.submit(_line, pool, number, line, repairs))
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    Thread(target=read, daemon=True).start()
    try:
        while (item := waiting.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        while not waiting.empty():  # the reader may be waiting for room, and ends at its next line
            waiting.get()
