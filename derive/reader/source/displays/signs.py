"""The signs that give a formula its outline: relations, operators and brackets. And its atoms, with their depth."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

_RELATIONS = r"""
    = == \xlongequal ;; < \lt ;; > \gt ;; \le \leq \leqslant \leqq <= ≤ ⩽ ≦ ;; \ge \geq \geqslant \geqq >= ≥ ⩾ ≧
    \ne \neq ≠ \not= ;; := \coloneqq \coloneq \triangleq \doteq \defeq \eqdef ≔ ≜ ;; =: \eqqcolon ;; \equiv ≡
    \approx \simeq \cong \approxeq \thickapprox ≈ ≃ ;; \propto \varpropto ∝ ;; \sim ∼ ;; \asymp
    \lesssim ≲ ;; \gtrsim ≳
    \ll << ≪ ;; \gg >> ≫ ;; \in ∈ ;; \notin \not\in ∉ ;; \ni ;; \subseteq ⊆ ;; \subset \subsetneq ⊂ ;; \supseteq ⊇
    \supset ⊃ ;; \to \rightarrow \longrightarrow \xrightarrow -> → ;; \mapsto \longmapsto ↦ ;; \gets \leftarrow ←
    \preceq ⪯ ;; \succeq ⪰ ;; \prec ;; \succ ;; \nleq \not\le \not\leq ;; \ngeq \not\ge \not\geq ;; \not\equiv
    \nless \not< ;; \ngtr \not> ;; \lessapprox ;; \gtrapprox ;; \leadsto \rightsquigarrow
    \overset{!}{=} ;; \overset{?}{=} ;; \overset{d}{=} ;; \overset{iid}{\sim} ;; \overset{?}{\le} ;; \overset{?}{\ge}
"""
RELATIONS = {sign: each.split()[0] for each in re.split(r";;|\n", _RELATIONS) for sign in each.split()}
_CONNECTIVES = r"""
    \Rightarrow \implies \Longrightarrow \therefore => ⇒ ⟹ ∴ ;; \Leftarrow \impliedby \Longleftarrow ⇐ ⟸
    \Leftrightarrow \iff \Longleftrightarrow \leftrightarrow <=> ⇔ ⟺ ;; \because ∵ ;; \forall ∀ ;; \exists ∃
"""
CONNECTIVES = {sign: each.split()[0] for each in re.split(r";;|\n", _CONNECTIVES) for sign in each.split()}
OPERATORS = frozenset(re.findall(r"\S+", r"+ - * / \cdot \times \pm \mp \div \circ \otimes \cup \cap · × ⋅"))
SIZE = r"\\(?:[bB]igg?[lrm]?|middle)(?![A-Za-z])\s*"
TEXT = r"\\(?:text(?:rm|it|bf|up|sf|sl|tt|normal)?|mbox|hbox)(?![A-Za-z])"

_WORDS = re.compile(rf"({TEXT}\s*\{{)((?:\\.|[^{{}}\\]|\{{[^{{}}]*\}})*)\}}")
_ATOM = re.compile(
    rf"""(?P<skip>(?<=\d),\\!(?=\d{{3}}(?!\d))|\s+|\x00\d+\x01)
      | (?P<thin>\\[,;:!>\s]|~)
      | (?P<open>\\left(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|\\begin\s*\{{[^{{}}]*\}}|{SIZE}<
            |(?:{SIZE})?(?:[(\[{{⟨⌊⌈]|\\\{{|\\(?:langle|lfloor|lceil|lbrace|lbrack)(?![A-Za-z])))
      | (?P<close>\\right(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|\\end\s*\{{[^{{}}]*\}}|{SIZE}>
            |(?:{SIZE})?(?:[)\]}}⟩⌋⌉]|\\\}}|\\(?:rangle|rfloor|rceil|rbrace|rbrack)(?![A-Za-z])))
      | \\overset\{{(?:[!?d]|iid)\}}\{{(?:=|\\sim|\\le|\\ge)\}}
      | [_^]\s*(?:[-+*<>=|]|\\(?:circ|times|pm|le|ge|leq|geq|sim)(?![A-Za-z]))
      | \\not\s*(?:\\[A-Za-z]+|.) | (?:{SIZE})?(?:\\[A-Za-z]+|\\.|\|) | <=>|<=|>=|==|:\s*=|=:|=>|->|<<|>>|\.\.\.|.""",
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Atom:
    string: str
    start: int
    end: int
    kind: Literal["open", "close", "other"]
    depth: int  # a bracket has the depth of what is around it

    @property
    def relation(self) -> str | None:
        sign = "".join(self.string.split())
        return RELATIONS.get(sign) or (sign if sign.startswith((r"\not\sim", r"\not\sub", r"\not\app")) else None)


def atoms(string: str) -> list[Atom]:
    """Without spaces, marks and words. A closing bracket of any kind closes an opening one, as in `(0, 1]`."""
    found: list[Atom] = []
    depth = 0
    if re.search(TEXT, string):
        string = _WORDS.sub(lambda match: f"{match[1]}{' ' * len(match[2])}}}", string)
    for match in _ATOM.finditer(string):
        if match.lastgroup == "open":
            found.append(Atom(match[0], *match.span(), "open", depth))
            depth += 1
        elif match.lastgroup == "close":
            depth = max(depth - 1, 0)
            found.append(Atom(match[0], *match.span(), "close", depth))
        elif match.lastgroup is None:
            found.append(Atom(match[0], *match.span(), "other", depth))
    return found


def has_relation(string: str) -> bool:
    return any(atom.depth == 0 and atom.relation for atom in atoms(string))
