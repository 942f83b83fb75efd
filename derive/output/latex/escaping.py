r"""Plain text as LaTeX that pdflatex sets as it was typed.

Greek, accents and mathematical signs become commands, and Chinese is left readable for lualatex. Any other
character that the standard fonts lack is shown by its code point, so it is never lost.

    >>> print(escape("5% of δ₁, 泛化, ж"))
    5\% of \ensuremath{\delta}\textsubscript{1}, \hanzi{泛化}, \unicode{0436}
"""

from __future__ import annotations

import re
import unicodedata


def _table(entries: str) -> dict[str, str]:
    """Each entry is a character followed by the name of its command."""
    return {entry[0]: "\\" + entry[1:] for entry in entries.split()}


_MATH = _table(
    """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu
    ξxi οmathit{o} πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega Αmathrm{A} Βmathrm{B} Εmathrm{E}
    Ζmathrm{Z} Ηmathrm{H} Ιmathrm{I} Κmathrm{K} Μmathrm{M} Νmathrm{N} Οmathrm{O} Ρmathrm{P} Τmathrm{T} Χmathrm{X}
    ≤le ≥ge ⩽le ⩾ge ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≲lesssim ≳gtrsim ≺prec ≻succ ⪯preceq
    ⪰succeq ⊥perp ⟂perp ⊤top ∣mid ∥parallel ‖Vert ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap
    ∖setminus ∅emptyset ∀forall ∃exists ∄nexists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow ↦mapsto
    ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ↑uparrow ↓downarrow ⊢vdash
    ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ ∗ast ⋆star •bullet ⊕oplus ⊗otimes √surd ∞infty ∂partial ∇nabla ∑Sigma
    ∏Pi ∫smallint ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ℓell ℏhbar ℵaleph ⋯cdots ∴therefore □square
    ∎blacksquare ✓checkmark
    """
) | {"−": "-", "′": "{}'", "″": "{}''", "≔": ":=", "⁄": "/", "∕": "/", "𝟙": r"\mathbf{1}"}

_TEXT = (
    {char: "\\" + char for char in "#$%&_{}"}
    | {
        char: command + "{}"
        for char, command in _table(
            r"""
            \textbackslash ^textasciicircum ~textasciitilde <textless >textgreater |textbar "textquotedbl
            `textasciigrave ‘textquoteleft ’textquoteright “textquotedblleft ”textquotedblright „quotedblbase
            «guillemotleft »guillemotright –textendash —textemdash …dots §S ¶P †dag °textdegree ©copyright
            £pounds €texteuro ¡textexclamdown ¿textquestiondown ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi ðdh ÐDH
            þth ÞTH đdj ĐDJ
            """
        ).items()
    }
    # A bracket could be taken for the optional argument of the command before it.
    | {"[": "{[}", "]": "{]}", "\N{NO-BREAK SPACE}": "~", "‐": "-", "‑": "-"}
)

# A combining mark, with its command in text and in mathematics.
_ACCENTS = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0305": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030b": ("H", None),
    "\u030c": ("v", "check"),
    "\u0323": ("d", None),
    "\u0327": ("c", None),
    "\u0328": ("k", None),
    "\u20d7": (None, "vec"),
}
_ALPHABETS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BOLD": "mathbf"}
_LIGATURE = re.compile("(?<=[-‐‑–])(?=[-‐‑])|(?<=,)(?=,)|(?<=['’])(?=['’])|(?<=[!?‘])(?=‘)|(?<=<)(?=<)|(?<=>)(?=>)")
_HANZI = "[\u3001-\u3029\u3041-\u3096\u30a1-\u30ff\u3400-\u9fff\uff01-\uff5e]+"  # with kana and punctuation
_CLUSTER = re.compile(_HANZI + "|.[\u0300-\u036f\u20d7]*", re.DOTALL)


def escape(text: str) -> str:
    """`text` for LaTeX's text mode. Line breaks become spaces, so it is safe in any argument."""
    # An empty box parts a ligature in every engine. LuaTeX sees through an empty group.
    parts = _LIGATURE.split(unicodedata.normalize("NFC", text))
    return r"\mbox{}".join("".join(map(_cluster, _CLUSTER.findall(part))) for part in parts)


def ascii_math(latex: str) -> str:
    """A formula, with the characters in its names that pdflatex would not set in mathematics replaced."""

    def replace(cluster: str) -> str:
        if cluster.isascii():
            return cluster
        return rf"\ensuremath{{{_MATH[cluster]}}}" if cluster in _MATH else rf"{{\text{{{_cluster(cluster)}}}}}"

    latex = re.sub(r"\\.|[%#$]", lambda match: match[0] if len(match[0]) == 2 else "\\" + match[0], latex)
    return "".join(map(replace, _CLUSTER.findall(" ".join(unicodedata.normalize("NFC", latex).split()))))


def symbols(text: str) -> str:
    """A formula in plain text, such as "0 < δ₁ ≤ 1", for LaTeX's mathematics."""
    text = re.sub("[₀-₉]+", lambda digits: "_{" + unicodedata.normalize("NFKC", digits[0]) + "}", text)
    text = re.sub("[²³]+", lambda digits: "^{" + unicodedata.normalize("NFKC", digits[0]) + "}", text)
    text = re.sub(r"√([^\W_])(?![0-9.])", r"\\sqrt{\1}", text)
    spelt = "".join(char if char.isascii() else _MATH.get(char, ascii_math(char)) + "\0" for char in text)
    return re.sub(r"\0(?=[A-Za-z])", " ", spelt).replace("\0", "")


def without_glyph(latex: str) -> list[str]:
    """The characters that `latex` shows by their code points."""
    return [chr(int(code, 16)) for code in dict.fromkeys(re.findall(r"\\unicode\{([0-9A-F]+)\}", latex))]


def _cluster(cluster: str) -> str:
    """One character with its combining marks, or a run of Chinese."""
    if re.match(_HANZI, cluster):
        return rf"\hanzi{{{cluster}}}"
    if len(cluster) == 1 and (known := _character(cluster)):
        return known
    base, *marks = list(unicodedata.normalize("NFD", cluster))
    in_math = not (base.isalpha() and (base.isascii() or base in _TEXT)) or "\u20d7" in marks
    latex = _character(base)
    for mark in marks:
        accent = _ACCENTS.get(mark, (None, None))[in_math]
        latex = rf"\{accent}{{{latex}}}" if accent and latex else None
    if latex and marks:
        return rf"\ensuremath{{{latex}}}" if in_math else latex
    return "".join(_character(char) or rf"\unicode{{{ord(char):04X}}}" for char in cluster)


def _character(char: str) -> str | None:
    if char in _TEXT:
        return _TEXT[char]
    if char in _MATH:
        return rf"\ensuremath{{{_MATH[char]}}}"
    if char.isspace():
        return " "
    if char.isascii():
        return char if char.isprintable() else None
    kind = unicodedata.decomposition(char).partition(" ")[0]
    if not kind.startswith("<"):
        return None
    parts = [_character(part) for part in unicodedata.normalize("NFKC", char)]
    if None in parts:
        return None
    plain = "".join(filter(None, parts))
    if kind in ("<sub>", "<super>"):
        return rf"\text{kind[1:-1]}script{{{plain}}}"
    if kind == "<font>" and plain.isalpha():
        alphabet = next((font for word, font in _ALPHABETS.items() if word in unicodedata.name(char)), "mathit")
        return rf"\ensuremath{{\{alphabet if plain.isupper() or alphabet == 'mathbf' else 'mathit'}{{{plain}}}}}"
    return plain
