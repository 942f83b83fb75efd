"""docs/kernel.md names every axiom, and says how large the kernel is."""

import re
from pathlib import Path

import pytest

from derive.kernel import AXIOMS

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "kernel.md").read_text(encoding="utf-8")


def lines(*patterns):
    return sum(len(path.read_bytes().splitlines()) for pattern in patterns for path in ROOT.glob(f"derive/{pattern}"))


def test_it_names_each_axiom_once():
    section = PAGE.partition("\n## The axioms\n")[2].partition("\n## ")[0]
    table = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(AXIOMS)
    assert f"There are {len(AXIOMS)}." in section


def test_it_gives_the_size():
    stated = re.search(r"The kernel is about ([\d,]+) lines.* it is about ([\d,]+)\.", PAGE).groups()
    counted = lines("kernel/**/*.py"), lines("kernel/**/*.py", "terms/*.py", "enclosures/*.py")
    assert [int(size.replace(",", "")) for size in stated] == pytest.approx(counted, rel=0.05)
    assert counted[0] <= 2000 and counted[1] <= 5000
