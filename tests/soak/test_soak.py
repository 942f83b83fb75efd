"""A slice of the soak, and that the soak would notice if something were wrong."""

import json
import os
import time
from collections import Counter
from dataclasses import replace
from itertools import islice

import soak
from soak_statements import SHARES, kind_of, statement

from derive.kernel import AXIOMS
from derive.kernel.axioms import table
from derive.terms.build import TRUE
from derive.workers.pool import Pool

PATIENT = 300


def seeds_of(kind, count):
    return list(islice((seed for seed in range(10**6) if kind_of(seed) == kind), count))


def test_no_statement_is_both_proved_and_refuted(tmp_path):
    seeds = [seed for kind in SHARES for seed in seeds_of(kind, 20)]
    rows = soak.soak(seeds, tmp_path / "log", timeout=PATIENT)
    assert [row for row in rows if "message" in row] == []
    counts = Counter((row["kind"], row["verdict"]) for row in rows)
    assert all(counts[kind, "refuted"] for kind in SHARES)
    assert all(counts[kind, "proved"] >= 3 for kind in SHARES.keys() - {"lemmas", "theorems"})
    assert len({row["digest"] for row in rows}) > 0.9 * len(rows)


def plant():
    """In a worker: even an empty sum has a last term."""
    table._axioms["sum_last"] = replace(AXIOMS["sum_last"], conditions=(TRUE | TRUE,))


def test_an_unsound_axiom_is_caught():
    with Pool(1, PATIENT, soak.PRELOAD) as pool:
        pool.submit(plant).result()
        conflicts = (row for row in soak.trials(seeds_of("sums", 400), pool) if row["verdict"] == "both")
        assert "sum_last" in next(conflicts)["message"]


def erratic(seed, *_):
    if seed == 1:
        time.sleep(PATIENT)
    return os._exit(1) if seed == 2 else {"verdict": "open"}


def test_a_statement_that_hangs_or_crashes_costs_only_its_row():
    with Pool(1, 3, ("test_soak",)) as pool:
        rows = list(soak.trials(range(4), pool, task=erratic))
    assert [row["verdict"] for row in rows] == ["open", "late", "crashed", "open"]


def test_a_run_resumes_from_its_log_and_fails_on_a_conflict(tmp_path, capsys):
    earlier = {"seed": 0, "kind": kind_of(0), "verdict": "both", "digest": 0, "seconds": 0, "message": "0 = 1"}
    log = tmp_path / "log"
    log.write_text(json.dumps(earlier) + '\n{"seed": 1, "ki')
    assert soak.main(["--seeds", "0:3", "--log", str(log), "--timeout", str(PATIENT)]) == 1
    assert "seed 0, both: 0 = 1" in capsys.readouterr().out
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    assert rows[0] == earlier and [row["digest"] for row in rows[1:]] == [statement(1).digest, statement(2).digest]
    assert soak.main(["--seeds", "1:3", "--log", str(log)]) == 0
