"""docs/kernel.md names every axiom that does not come from a record."""

import re
from pathlib import Path

from derive.kernel import AXIOMS
from derive.kernel.axioms.analysis import FROM_RECORDS

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs" / "kernel.md").read_text(encoding="utf-8")


def test_it_names_each_axiom_once():
    written = AXIOMS.keys() - FROM_RECORDS
    section = PAGE.partition("\n## The axioms\n")[2].partition("\n## ")[0]
    table = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(written)
    assert f"There are {len(written)}, besides" in section
