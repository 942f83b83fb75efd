"""`python -m derive.prover` proves the lemma library and writes its index. With `--changed`, only what is stale."""

from __future__ import annotations

import sys

from derive.kernel import index

from .library import rebuild

if __name__ == "__main__":
    facts = rebuild(everything="--changed" not in sys.argv)
    index.store(facts)
    print(f"{len(facts)} lemmas in {index.PATH}")
