"""Answering claims in workers: one at a time, or a stream of JSON lines."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from ..errors import DeriveError
from ..report import Answer, Premise
from ..terms.domain import obligations
from . import claims
from .claims import Question
from .formulas import formula
from .pool import Pool, WorkerLost
from .repairs import repair

PRELOAD = ("derive.reader", "derive.prover", "derive.refuter", "derive.checker.repairs", "z3")
_AHEAD = 16  # claims read for each worker before the first is answered


def ask(pool: Pool, task: Callable[..., tuple[Answer, Question | None]], *args: object, repairs: bool) -> Answer:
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


def _line(pool: Pool, number: int, line: bytes, repairs: bool) -> Answer:
    row = None
    try:
        row = json.loads(line.decode("utf-8-sig"), parse_constant=_no_constant)
        answer = ask(pool, claims.answer_text, *_fields(row), repairs=repairs)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        answer = Answer("unread", message=f"this is not JSON: {cause}")
    except DeriveError as error:
        answer = Answer("unread", message=str(error))
    if answer.verdict == "unread":
        answer = replace(answer, message=f"line {number}: {answer.message}")
    return replace(answer, id=row.get("id") if isinstance(row, dict) else None)


def answer_lines(lines: Iterable[bytes], pool: Pool, *, repairs: bool) -> Iterator[Answer]:
    """An answer for each line that is not blank, in order, each as soon as it is known."""
    waiting: deque[Future[Answer]] = deque()
    threads = ThreadPoolExecutor(pool.jobs)
    try:
        for number, line in enumerate(lines, 1):
            if line.removeprefix(b"\xef\xbb\xbf").strip():
                waiting.append(threads.submit(_line, pool, number, line, repairs))
            while waiting and (waiting[0].done() or len(waiting) >= _AHEAD * pool.jobs):
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
