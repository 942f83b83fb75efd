"""Small labelled cases, and the verdict that each is expected to get.

`claims/`, `errata/` and `pitfalls/` hold the cases. Their labels are model-labelled, and a claim that was sampled from
a collection names it in `source`. `verdicts/` holds what derive says of each case today, right or not.

After a change that is meant to alter verdicts, record them again and read the diff:

    python tests/cases/recording.py [SET...]
"""

import json
import sys
from pathlib import Path

import derive
from derive.errors import DeriveError

FOLDER = Path(__file__).parent
CLAIMS = ("claims/public", "claims/misread", "claims/field")
DOCUMENTS = ("errata", "pitfalls/notation", "pitfalls/prose", "pitfalls/appendix")
SETS = (*CLAIMS, *DOCUMENTS, "as-written")
TIMEOUT = 120  # far more than any case takes, so that the machine's speed decides nothing


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _path(name):
    return FOLDER / "verdicts" / f"{Path(name).name}.jsonl"


def recorded(name):
    return {row.pop("case"): row for row in rows(_path(name))}


def found(name, jobs=None):
    """The verdicts on one set of cases, by the name of the case."""
    if name in CLAIMS:
        answers = derive.prove_batch(FOLDER / f"{name}.jsonl", repair=False, jobs=jobs, timeout=TIMEOUT)
        return {answer.id: _of_answer(answer) for answer in answers}
    if name == "as-written":
        files = derive.check(as_written=True, jobs=jobs, timeout=TIMEOUT).files
        return {f"{Path(file.path).stem}:{each.key}": _of_theorem(each) for file in files for each in file.theorems}
    paths = sorted(path for path in (FOLDER / name).iterdir() if path.is_file() and path.name != "index.jsonl")
    documents = [path for path in paths if path.suffix != ".py"]
    files = derive.check(*documents, jobs=jobs, timeout=TIMEOUT).files
    verdicts = {path.name: _of_file(file) for path, file in zip(documents, files, strict=True)}
    return verdicts | {path.name: _of_proof_file(path) for path in paths if path.suffix == ".py"}


def _of_answer(answer):
    return {"verdict": answer.verdict} | ({"witnessed": answer.witnessed} if answer.verdict == "proved" else {})


def _of_theorem(theorem):
    return {"verdict": theorem.verdict, "steps": [step.verdict for step in theorem.steps]}


def _of_file(file):
    steps = [step for theorem in file.theorems for step in theorem.steps if step.verdict != "assumed"]
    return {
        "steps": [[step.line, step.end_line, step.verdict] for step in steps],
        "findings": [[each.line, each.end_line, each.severity, each.code] for each in file.findings],
    }


def _of_proof_file(path):
    try:
        return _of_file(derive.check(path, jobs=1, timeout=TIMEOUT).files[0])
    except DeriveError:
        return {"steps": [], "findings": [], "refused": True}


if __name__ == "__main__":
    for name in sys.argv[1:] or SETS:
        lines = (json.dumps({"case": case, **verdicts}) + "\n" for case, verdicts in found(name).items())
        _path(name).write_text("".join(lines), encoding="utf-8")
