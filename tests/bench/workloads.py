"""Claims and lecture notes in up to 20 copies. Each copy has other letters and constants, so no cache can answer it.

The notes have 100 links. As in real ones, most are true, a few are out of reach, and one is an error.
"""

import json
import re
from pathlib import Path
from random import Random

_HERE = Path(__file__).parent
_LETTERS = [*"abcqrsuvwxyz", r"\alpha", r"\beta", r"\gamma", r"\eta", r"\theta", r"\kappa", r"\nu", r"\rho", r"\tau"]
EDITABLE = "1000"  # in the notes and the proof file, a constant that may be any larger one


def _filled(text, random):
    values = dict(zip("abcde", random.sample(_LETTERS, 5), strict=True))
    values |= dict(zip("XY", random.sample("UVWXYZ", 2), strict=True)) | {"k": str(random.randrange(2, 10))}
    return re.sub("@(.)", lambda found: values[found[1]], text)


def _varied(templates, copies):
    random, found = Random(0), {}
    for template in templates * copies:
        draws = (_filled(template, random) for _ in range(1000))
        found[next(text for text in draws if text not in found)] = None
    return list(found)


def claims(copies):
    """Rows of a batch, each with its truth."""
    lines = [line for line in (_HERE / "claims.txt").read_text().splitlines() if not line.startswith("#")]
    rows = (map(str.strip, line.split(" ; ")) for line in _varied(lines, copies))
    return [{"claim": claim, "given": given, "truth": truth == "true"} for truth, claim, *given in rows]


def batch(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def lecture(copies):
    sections = re.split("(?m)^(?=# )", (_HERE / "lecture.md").read_text())[1:]
    return "\n".join(_varied(sections, copies))


def proof_file():
    """A bundled source, and one more theorem to edit."""
    return f"""{(_HERE.parent.parent / "proofs" / "margin.py").read_text()}
p, q = positives("p q")
means = Theorem("Two means", shows=sqrt(p * q) <= p + q + {EDITABLE})
with means.chain(sqrt(p * q)) as c:
    c.le((p + q) / 2)
    c.le(p + q + {EDITABLE})
"""
