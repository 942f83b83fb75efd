"""Other people's documents, untouched. The expected lines are model-labelled."""

import json

import derive


def errors(file):
    return [finding for finding in file.findings if finding.severity == "error"]


def steps(file):
    return [step for theorem in file.theorems for step in theorem.steps]


def test_published_errors_are_found_with_no_false_alarm(shared):
    folder = shared / "errata"
    cases = [json.loads(line) for line in (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()]
    paths = [folder / f"{case['name']}.{version}.{case['ext']}" for case in cases for version in ("wrong", "right")]
    files = derive.check(*paths, jobs=2).files
    found = proved = 0
    for case, wrong, right in zip(cases, files[::2], files[1::2], strict=True):
        first, last = case["wrong_lines"]
        assert [error.line for error in errors(wrong) if error.line > last or error.end_line < first] == [], case[
            "name"
        ]
        assert errors(right) == [], case["name"]
        found += bool(errors(wrong))
        proved += min(case["links"], sum(step.verdict == "proved" for step in steps(right)))
    assert found >= 18
    assert proved >= 0.8 * sum(case["links"] for case in cases)
