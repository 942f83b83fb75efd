"""The `derive` command: arguments and exit codes. The work is done by `derive.api`, imported when it is needed."""

from __future__ import annotations

import io
import signal
import sys

import click

from .commands import check, explain, list_theorems, notes, prove
from .computing import compare, evaluate, solve, tightness
from .deriving import apply, invert, optimise


@click.group(
    commands=[
        list_theorems,
        check,
        prove,
        explain,
        evaluate,
        solve,
        compare,
        tightness,
        apply,
        invert,
        optimise,
        notes,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="derive-proofs", message="derive %(version)s")
def derive() -> None:
    """Check mathematical derivations step by step.

    \b
    Exit codes:
      0  no error; in a proof file or a claim, nothing is left open either
      1  an error was found
      2  bad usage or unusable input
      3  no error, but a step is open (in a document, only with --strict) or a value is not certified
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Formulas are Unicode, and a terminal that lacks a symbol must not end the run.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Ending by an exception stops the workers too.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    derive(prog_name="derive")
