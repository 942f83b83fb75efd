"""The command, as a user runs it."""

import json
import os
import subprocess
import sys
from decimal import Decimal

import pytest
from click.testing import CliRunner

from derive.cli import derive

PROOF = """\
from derive import *
x = reals("x")
square = Theorem("A square", shows={claim})
square.qed()
print("chatter")
"""


def run(*arguments):
    return CliRunner().invoke(derive, [str(argument) for argument in arguments], catch_exceptions=False)


def run_process(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, encoding="latin-1", env=os.environ | environment
    )


@pytest.fixture
def proof(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(claim, name="square.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(PROOF.format(claim=claim))
        return name

    return write


def test_help_imports_nothing_heavy():
    done = run_process("-X", "importtime", "-m", "derive", "--help")
    assert "Exit codes" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "mpmath", "z3", "flint", "jinja2"}


def test_every_listed_theorem_names_its_file():
    listed = json.loads(run("list", "--json").stdout)["theorems"]
    assert {"imbalance", "margin", "pac-bayes"} <= {item["file"] for item in listed}
    assert all(item["name"] in run("list").stdout for item in listed[:2])


def test_a_true_theorem_exits_0_and_json_stands_alone(proof):
    result = run("check", proof("x**2 + 1 >= 2 * x"), "--json", "--jobs", 1)
    assert result.exit_code == 0
    assert [theorem["verdict"] for theorem in json.loads(result.stdout)["files"][0]["theorems"]] == ["proved"]


def test_a_false_theorem_exits_1_with_its_place_and_counterexample(proof):
    result = run("check", proof("x**2 >= x"))
    assert result.exit_code == 1
    assert "square.py:3  error" in result.stdout
    assert "at x = " in result.stdout


def test_a_step_out_of_time_exits_3(proof):
    result = run("check", proof("x**4 + 1 >= x"), "--timeout", "0.000001")
    assert result.exit_code == 3
    assert "is open" in result.stdout


def test_a_terminal_without_unicode_still_gets_the_report(proof):
    done = run_process("-m", "derive", "check", proof("x**2 >= x"), PYTHONIOENCODING="latin-1")
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "refuted" in done.stdout


def test_a_target_given_twice_is_checked_once(proof):
    name = proof("x**2 >= 0")
    assert len(json.loads(run("check", name, f"./{name}", "--json").stdout)["files"]) == 1


def test_explain_shows_the_axioms():
    result = run("explain", "linear-rademacher")
    assert result.exit_code == 0
    assert all(title in result.stdout for title in ("Statement", "Hypotheses", "Lemmas", "Axioms", "Worked number"))


GAP = r"\sqrt{\frac{K + \log(%s / \delta)}{2(n - 1)}}"
AT = ("n=10000", "delta=0.05", "K=5")


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (("pac-bayes", "n=10000", "delta=0.05", "KL=5"), "0.02933239968437006433428702075439164773708"),
        (("pac-bayes", "n=1e4", "δ=1/20", "KL=5", "--as-written"), "0.02933239968437006433428702075439164773708"),
        ((GAP % "(2n - 1)", *AT), "0.02991735275791640006943836293524711919913"),
        ((GAP % r"\sqrt{n}", *AT), "0.02510195478026528447897492723383830945177"),
        (("imbalance", "N=10^3", "delta=0.05", "zeta=1"), "0.03870227560204949365707854351361273967729"),
        (("margin", "m=10", "Lambda=1", "r=1"), "0.3162277660168379331998893544432718533720"),
        (("margin", "--example", "m=4"), "0.5"),
        ((r"\frac{1}{m 2^m} \sum_{k=0}^{m} \binom{m}{k} |2k - m|", "m=10"), "0.24609375"),
        (("-x^2", "x=-3"), "-9"),
        (("delta", "delta=0.1"), "0.1"),
    ],
)
def test_reference_values_to_40_digits(arguments, value):
    result = run("eval", *arguments, "--digits", 40, "--json")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["value"], data["certified"]) == (0, value, True)
    assert Decimal(data["lower"]) <= Decimal(value) <= Decimal(data["upper"])


def test_an_uncertified_value_exits_3():
    result = run("eval", r"\sin(1)^2 + \cos(1)^2 - 1")
    assert result.exit_code == 3
    assert "not certified" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check no-such-name", "no proof file or theorem called 'no-such-name'"),
        ("check missing.py", "missing.py: no such file"),
        ("check paper.tex", "paper.tex: no such file"),
        ("explain paper.tex", "this needs one theorem"),
        ("check margin --given x>0", "apply to documents"),
        ("check --jobs 0", "at least 1"),
        ("check --timeout nan", "timeout"),
        ("explain margn", "did you mean margin?"),
        ("eval pac-bays n=2", "did you mean pac-bayes?"),
        ("eval pac-bayes n=1 delta=0.05 KL=5", "the hypothesis n ≥ 2 fails at n = 1"),
        ("eval pac-bayes n=9 delta=0.05 KL=-1", "fails at KL = -1"),
        ("eval pac-bayes n=9.5 delta=0.05 KL=1", "n must be an integer"),
        ("eval pac-bayes n=9 delta=0,05 KL=1", "the value of delta is not a number"),
        ("eval pac-bayes n=9 KL=1", "needs a value for delta"),
        ("eval pac-bayes n=9 detla=1", "did you mean delta?"),
        ("eval x x=1e", "the value of x is not a number"),
        ("eval x x=sqrt(-2)", "the value of x is not a number"),
        ("eval x x=1 x=2", "x is given twice"),
        ("eval x x 1", "expected NAME=VALUE"),
        ("eval 1/x x=0", "division by zero"),
        ("eval x --example", "has no worked example"),
    ],
)
def test_bad_input_gets_one_message(arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    [line] = result.stderr.splitlines()
    assert message in line


def test_notes_exit_0_whatever_they_flag_and_files_of_one_name_stay_apart(proof, tmp_path):
    result = run("notes", proof("x**2 >= x", "a/square.py"), proof("x**2 >= 0", "b/square.py"), "-o", "out")
    assert result.exit_code == 0
    assert "Counterexample." in (tmp_path / "out/square.tex").read_text()
    assert "Counterexample." not in (tmp_path / "out/square-2.tex").read_text()


def test_a_broken_file_leaves_no_notes_at_all(proof, tmp_path):
    result = run("notes", proof("x**2 >= 0"), proof("y >= 0", "broken.py"), "-o", "out")
    assert result.exit_code == 2
    assert "broken.py:3: unknown name 'y'" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_character_without_a_glyph_is_reported(proof):
    result = run("notes", proof('x**2 >= 0, say="泛化 жд"'), "-o", "out")
    assert result.exit_code == 0
    assert "no glyph for ж д;" in result.stderr
