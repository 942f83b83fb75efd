"""Exit code 1 means an error in the mathematics, and nothing else does."""

import os
import subprocess
import sys

import click.core
import pytest
from click.testing import CliRunner

from derive.cli import derive

COMMANDS = [["--help"], ["eval", "1/3"], ["prove", "x = x", "--json"], ["check", "a.md", "--jobs", "1"]]


def run(arguments, folder, **streams):
    (folder / "a.md").write_text("$$x = x$$")
    return subprocess.run([sys.executable, "-m", "derive", *arguments], cwd=folder, text=True, **streams)


@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_a_closed_pipe(arguments, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(arguments, tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", COMMANDS, ids=lambda arguments: arguments[0])
def test_a_full_disk(arguments, tmp_path):
    with open("/dev/full", "w") as full:
        done = run(arguments, tmp_path, stdout=full, stderr=subprocess.PIPE)
        assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device\n")
        assert run([*arguments[:1], "--no-such-option"], tmp_path, stdout=full, stderr=full).returncode == 2


def test_a_fault_of_our_own():
    code = "from derive import cli; from derive.api import checking; checking.theorems = None; cli.main()"
    done = subprocess.run([sys.executable, "-c", code, "list"], capture_output=True, text=True)
    assert done.returncode == 70 and "TypeError" in done.stderr


def test_a_formula_is_no_file_pattern_on_windows(tmp_path, monkeypatch, capsys):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    (tmp_path / "2023").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(click.core, "os", Windows())
    monkeypatch.setattr(sys, "argv", ["derive", "eval", "2*3"])
    with pytest.raises(SystemExit):
        derive(prog_name="derive")
    assert capsys.readouterr().out == "6\n"


def test_an_interrupt_while_printing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("derive.output.terminal.reports.table_text", interrupt)
    assert CliRunner().invoke(derive, ["list", "--as-written"]).exit_code == 130
