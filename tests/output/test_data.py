import json

from made_reports import FILE

from derive.output.data.json import report_data
from derive.report import Report


def test_the_promised_fields():
    data = json.loads(json.dumps(report_data(Report((FILE,)))))
    assert data["schema"] == 1
    [file] = data["files"]
    assert file["path"] == "bounds.py"
    theorem = {"name": "A sound bound", "verdict": "proved", "assumes": ["Hoeffding's lemma"]}
    assert theorem.items() <= file["theorems"][0].items()
    assert [step["verdict"] for step in file["steps"]] == ["proved", "assumed", "refuted", "open"]
    place = {"line": 11, "end_line": 11, "source_line": 71}
    step = {"latex": r"a \le b", "by": None, "counterexample": {"a": "1", "b": "1/2"}}
    assert (place | step).items() <= file["steps"][2].items()
    finding = {
        "severity": "error",
        "code": "false-step",
        "message": "step 1 is false",
        "repair": "double the right side",
    }
    assert (place | finding).items() <= file["findings"][0].items()
    assert file["steps"][0]["counterexample"] is None
