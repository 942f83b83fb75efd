"""Remarks by which a symbol or a sign is not what the reader of formulas takes it for.

Most unread words can only excuse a counterexample. These void a proof as well: a minimiser of the empirical risk is not
a constant under a probability, and another norm is not the Euclidean one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import vocabulary as words
from .mentions import Mention
from .names import name_of, subjects, symbols
from .sentences import SLOT, Sentence
from .statements import Doubt, Weight

_AVERAGED = r"\\math(?:bb|rm|bf|sf)\s*\{?[EPV]|(?<![A-Za-z\\])[EP]\s*(?:\\left)?[_(\[]|\\Pr|[Vv]ar(?![a-z])|[Cc]ov"
_VARIED = rf"{_AVERAGED}|\\frac\s*\{{\s*(?:d|\\mathrm\{{d\}}|\\partial)|\\(?:partial|nabla|int|sup|inf|max|min|lim)"
_EMPIRICAL_ARGMIN = re.compile(r"\s*(?:=|:=|\\in).*arg\W*(?:\w+\W*)?m(?:in|ax).*(?:\\(?:wide)?hat|\\sum|_\{?[Sn]\b)")
_NORM = r"\\\||Vert"
_STANDARD_NORM = re.compile(r"euclid|frobenius|ell_?\{?2|[lL]_?\{?2|two-norm|usual|standard|length|inner product")


def hidden_meanings(sentence: Sentence, mentions: Sequence[Mention]) -> Iterator[Doubt]:
    text, place = sentence.text, f"line {sentence.line}"
    for pattern, about in (*words.REINTERPRETS, (words.NOT_REAL, ".")):
        if (match := pattern.search(text)) and not _is_real_space(sentence, match[0]):
            said = SLOT.sub(lambda slot: str(sentence.formulas[int(slot[1])].text), match[0])
            yield Doubt(f"the text says “{said}” at {place}", Weight.DECISIVE, about=about, voids=about)
    for slot in SLOT.finditer(text):
        yield from _notation(sentence, str(sentence.formulas[int(slot[1])].text), slot, place)
    for mention in mentions:
        formula = str(sentence.formulas[mention.slots[0]].text)
        for name in mention.names:
            own, said = subjects(name.text), f"{mention.before} {mention.after}"
            is_argmin = formula.startswith(name.text) and _EMPIRICAL_ARGMIN.match(formula, len(name.text))
            if is_argmin or words.EMPIRICAL_OPTIMUM.search(said):
                yield _dependence(f"{name.text} depends on the sample ({place})", own, _AVERAGED, name.text)
            elif re.fullmatch(rf"{_spelling(name.text)}\s*=\s*{_spelling(name.text)}\(.*\)", formula):
                yield _dependence(f"{formula} ({place})", own, _VARIED, name.text)
            elif (other := words.DEPENDS.search(said)) and not name.arguments and " not " not in said:
                reason = f"{name.text} depends on {sentence.formulas[int(other[1])].text} ({place})"
                yield replace(_dependence(reason, own, _VARIED, name.text), describes=name.key)


def _dependence(reason: str, own: frozenset[str], operators: str, name: str) -> Doubt:
    """It voids a proof in which the name, with no argument, stands after such an operator."""
    voids = rf"(?:{operators}).*(?<![A-Za-z]){_spelling(name)}(?!\s*'*(?:\\left)?\()"
    return Doubt(reason, Weight.STRONG, own, voids=voids, unless=rf"^{re.escape(name)} \\text\{{ random")


def _spelling(name: str) -> str:
    return r"[\s{}]*".join(map(re.escape, re.findall(r"\\[A-Za-z]+|[^\s{}]", name)))


def _is_real_space(sentence: Sentence, said: str) -> bool:
    """To work in some set changes the numbers only if that is a finite field or ring."""
    slot = SLOT.search(said) if said.startswith("work") else None
    return slot is not None and not re.search(r"\{[FZ]\}\s*[_/]|GF", str(sentence.formulas[int(slot[1])].text))


def _notation(sentence: Sentence, formula: str, slot: re.Match[str], place: str) -> Iterator[Doubt]:
    """A sign that the author defines for themselves."""
    before, after = sentence.text[: slot.start()], sentence.text[slot.end() :]
    definition = re.match(r" ?(?:be|is|denotes?|for|to denote|stands for) (?:(?!\band\b)[^,.;])*", after)
    spelled = SLOT.sub(lambda other: str(sentence.formulas[int(other[1])].text), definition[0]) if definition else ""
    is_norm = re.fullmatch(r"(?:\\left)?\\(?:\||l?Vert)[^|=]*\\(?:\||r?Vert)", formula) and "norm" in spelled
    if is_norm and not _STANDARD_NORM.search(spelled):
        yield Doubt(f"the norm at {place} may not be Euclidean", Weight.DECISIVE, about=_NORM, voids=_NORM)
    mean = re.match(r"(\\mathbb\s*\{?[EP]\}?_\s*\{?\w\}?)", formula)
    if (
        mean
        and re.search(r"\\mid|\||condition", formula.partition("=")[2] + spelled)
        and not symbols(formula.partition("=")[0]) - {*mean[1]}
    ):
        about = _spelling(mean[1])
        # It is read as a plain mean. That is sound unless it meets a law, or another mean.
        voids = rf"(?s)^(?=.*{about}).*(?:\\sim|indep|i\.i\.d|\\perp|(?!{about})\\mathbb\s*\{{?[EP])"
        yield Doubt(f"{mean[1]} is conditional ({place})", Weight.DECISIVE, about=about, voids=voids)
    call = re.fullmatch(r"([EP])\((.*)\)", formula)
    noun = re.search(r"\b(?:error|energy|loss|cost|objective|function|polynomial|potential)\b", before[-20:] + spelled)
    if call and noun and name_of(call[2]) and not re.search("expect|probab|mean", sentence.text):
        about = rf"(?<![A-Za-z\\{{]){call[1]}\s*(?:\\left)?\("
        yield Doubt(f"{call[1]} names the {noun[0]} ({place})", Weight.DECISIVE, about=about, voids=about)
