"""Verdicts, reasons and witnesses depend on the question alone: not on order, jobs, hash seed or the machine's load."""

import json
import os
import subprocess
import sys
import time
from unittest.mock import patch

from soak_statements import kind_of, statement

from derive.checker.decide.proofs import proof
from derive.kernel import smt as oracle
from derive.refuter import refute
from derive.refuter.evaluate import smt
from derive.workers.pool import Pool

SEEDS = [seed for seed in range(130) if kind_of(seed) != "theorems"]
CLAIMS = [
    {"claim": r"(a+b)^2 \le a^2 + b^2"},
    {"claim": r"\sqrt{ab} \le (a+b)/2", "given": [r"a \ge 0", r"b \ge 0", r"a + b \ge 0"]},
    {"claim": r"\log x \le x - 1"},
    {"claim": r"\sum_{i=1}^n a_i^2 \ge (\sum_{i=1}^n a_i)^2"},
    {"claim": r"\sum_{k=1}^n a_k^2 \ge (\sum_{k=1}^n a_k)^2"},  # one term with the last, under another name
    {"claim": r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]", "given": [r"X, Y \text{ random}"]},
    {"claim": r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", "given": [r"X \text{ random}"]},
    {"claim": r"\mathrm{KL}(Q \| P) = \mathrm{KL}(P \| Q)", "given": [r"P, Q \text{ distributions}"]},
]
PROOF = """
from derive import *
n, H = integers("n", min=1), space("H")
i, h, f, (P, Q) = indices("i", 1, n), point("h", H), function("f", H), distribution("P Q", H)
a, b = sequence("a b", count=n)
t = Theorem("Mixed", given=[between(0, a[i], b[i]), between(0, f(h), 1)], shows=Sum(a[i], i) <= Sum(b[i], i))
t.step(Sum(a[i] * b[i], i) <= Sum(b[i], i))
t.step(E(f(h), h, Q) <= E(f(h), h, P))
t.step(E(f(h), h, Q) ** 2 <= E(f(h) ** 2, h, Q))
t.step(log(E(f(h), h, P)) <= 0)
"""


def answer(seed):
    """With all that z3 said on the way, which differs long before a verdict does."""
    found, said, run = statement(seed), [], oracle._run
    with patch.object(oracle, "_run", lambda script: said.append(run(script)) or said[-1]):
        proved = proof(found.goal, found.givens, None, 0.02)
    if proved:
        return "proved", said, proved.reason, sorted(proved.lemmas), sorted(map(repr, proved.hyps))
    witness = refute(found.goal, found.givens, effort=0.01)
    return ("refuted", said, witness.counterexample()) if witness else ("open", said)


def answers(seeds, jobs):
    with Pool(jobs, 300, ("test_repeatability",)) as pool:
        futures = {seed: pool.submit(answer, seed) for seed in seeds}
        return {seed: future.result() for seed, future in futures.items()}


def test_workers_answer_alike_in_any_order():
    first = answers(SEEDS, 1)
    second = answers(reversed(SEEDS), 2)
    assert [seed for seed in SEEDS if first[seed] != second[seed]] == []
    assert {"proved", "refuted"} <= {verdict for verdict, *_ in first.values()}


def printed(jobs, *arguments):
    command = [sys.executable, "-m", "derive", *arguments, "--json", "--timeout", "300", "--jobs", str(jobs)]
    environment = os.environ | {"PYTHONHASHSEED": str(jobs)}
    run = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    assert run.returncode == 1, run.stderr
    return run.stdout


def timeless(text):
    return json.loads(text, object_hook=lambda fields: {k: v for k, v in fields.items() if k != "seconds"})


def test_a_batch_is_answered_alike(tmp_path):
    def batch(rows, jobs):
        (path := tmp_path / "claims.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return list(map(timeless, printed(jobs, "prove", "--batch", str(path)).splitlines()))

    first = batch(CLAIMS, 1)
    assert first == batch(CLAIMS[::-1], 2)[::-1]
    assert {row["verdict"] for row in first} == {"proved", "refuted"}


def test_a_proof_file_is_checked_alike(tmp_path):
    (path := tmp_path / "mixed.py").write_text(PROOF)
    first, second = (timeless(printed(jobs, "check", str(path))) for jobs in (1, 2))
    assert first == second
    assert {step["verdict"] for step in first["files"][0]["steps"]} == {"proved", "refuted"}


def test_the_refuters_limit_on_z3_counts_work_and_not_waiting(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(smt.time, "process_time", lambda: clock[0])
    monkeypatch.setattr(smt, "_BACKSTOP", 0.01)
    with smt._backstop(lambda: None) as late:
        time.sleep(0.1)
        assert not late.is_set()
        clock[0] = 1.0
        assert late.wait(300)
