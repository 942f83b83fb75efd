"""`python -m derive.prover` proves the lemma library and writes its index. With `--changed`, only what is stale."""

from __future__ import annotations

import sys

from derive.kernel import index

from .engine.library import entry_of, rebuild, sources
from .script import ScriptError


def main() -> int:
    entries = {} if "--changed" in sys.argv else rebuild()
    for name in sources():
        try:
            entries[name] = entry_of(name)
        except ScriptError as error:
            print(error, file=sys.stderr)
    index.store(entries)
    print(f"{len(entries)} of {len(sources())} lemmas in {index.PATH}")
    return int(len(entries) < len(sources()))


if __name__ == "__main__":
    sys.exit(main())
