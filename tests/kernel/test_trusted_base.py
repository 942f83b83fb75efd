"""docs/kernel.md lists and counts the trusted base. These tests keep the list whole and the counts right."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "kernel.md").read_text("utf-8")
ROW = re.compile(r"^\| (`derive/.*?) \| ([\d,]+) \|", re.MULTILINE)


def table(heading):
    """Each row's files and its stated count. A file counts in the first row of the page that covers it."""
    seen, rows = set(), []
    start = PAGE.index(f"### {heading}")
    end = PAGE.index("\n#", start)
    for row in ROW.finditer(PAGE):
        paths = [ROOT / name for name in re.findall(r"`(derive/[^`]*)`", row[1])]
        assert all(path.exists() for path in paths), row[1]
        files = {file for path in paths for file in (path.glob("**/*.py") if path.is_dir() else [path])}
        # Printing is no part of what terms mean, and has a row of its own.
        files -= set() if "printing" in row[1] else set(ROOT.glob("derive/terms/printing/*.py"))
        rows += [(row[1], files - seen, int(row[2].replace(",", "")))] if start < row.start() < end else []
        seen |= files
    return rows


def lines(files):
    return sum(len(file.read_text("utf-8").splitlines()) for file in files)


@pytest.mark.parametrize("heading", ["That a fact is true", "That the fact is what was asked", "That a step is false"])
def test_the_counts_are_right_to_a_tenth(heading):
    rows = table(heading)
    assert {name: stated for name, _, stated in rows} == pytest.approx({n: lines(f) for n, f, _ in rows}, rel=0.1)
    total = re.search(rf"### {heading}\n\nAbout ([\d,]+) lines", PAGE)[1]
    assert int(total.replace(",", "")) == pytest.approx(sum(lines(files) for _, files, _ in rows), rel=0.1)


def test_all_that_the_kernel_imports_is_listed():
    code = (
        "import sys, derive; before = set(sys.modules); "
        "import derive.kernel.index, derive.enclosures, derive.checker.decide.sequents; "
        "print(*(m.__file__ for n, m in sys.modules.items() if n.startswith('derive.') and n not in before), sep='\\n')"
    )
    loaded = {Path(line) for line in subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()}
    listed = {file for _, files, _ in table("That a fact is true") for file in files}
    assert {path for path in loaded - listed if len(ast.parse(path.read_text("utf-8")).body) > 1} == set()
