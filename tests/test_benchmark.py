"""The benchmark's workloads are what it says they are. Nothing here is timed."""

import pytest
from bench import rivals, timing, workloads

from derive.checker.claims.answering import answer_text


def test_every_claim_is_settled_as_labelled():
    for row in workloads.claims(1):
        verdict = answer_text(row["claim"], row["given"])[0].verdict
        assert verdict == ("proved" if row["truth"] else "refuted"), row


def test_ten_times_the_work_repeats_nothing():
    claims = workloads.batch(workloads.claims(20)).splitlines()
    sections = workloads.lecture(10).split("\n# ")
    assert len(set(claims)) == 20 * len(workloads.claims(1))
    assert len(set(sections)) == 10 * len(workloads.lecture(1).split("\n# "))


@pytest.mark.parametrize(
    ("claim", "names"),
    [
        (r"x^2/2 \ge x - 1", {"simplify", "ask", "z3"}),
        (r"e^x e^{-x} = 1", {"simplify"}),
        (r"\sum_{i=1}^n a_i^2 \ge 0", set()),
    ],
)
def test_each_rival_gets_the_claims_that_it_can_take(claim, names):
    assert set(rivals.timers({"claim": claim, "given": []})) == names


def test_a_run_that_fails_is_no_measurement():
    with pytest.raises(SystemExit, match="exited 2"):
        timing.run(*timing.DERIVE, "prove")
