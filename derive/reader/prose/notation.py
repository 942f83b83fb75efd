"""Signs that the author gives a meaning of their own. No proof counts that takes them for the usual ones."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from . import vocabulary as words
from .descriptions.mentions import signature
from .sentences import Sentence
from .statements import Doubt, Weight
from .uses import subjects, symbols, tokens_of, uses


@dataclass(frozen=True, slots=True)
class _Sign:
    form: str  # a pattern for its tokens, with x for any letter or dot, and without braces
    other: str  # a pattern for the words or the value that give it another meaning
    use: str  # see `uses.py`; with none, the doubt is about the letters of the form
    settled_by: str = ""
    is_a_norm: bool = False


_NORM, _INNER_PRODUCT = r"\\\| x \\\|", r"\\langle x , x \\rangle"
_SIGNS = (
    _Sign(r"log( x| \( x \))?", r"^(?!.*(?:natural|\be\b)).*(?:base|binary|decimal|log_|\\max|\\vee)", "log"),
    _Sign(r"\| x \|", "determinant", "capital in bars", "matrix matrices definite"),
    _Sign(r"\| x \|", "hamming|length of (?:an?|the) (?:word|string|path|sequence)", ""),
    _Sign(_NORM, r"=(?!.*(?:sqrt|\^\{?2)).*(?:\\max|\\sup|\\sum|\\\|_\{?(?:1|p|\\infty))", "norm", is_a_norm=True),
    _Sign(_NORM + r" _ 2( \^ 2)?", r"= ?\\frac ?\{?1|= ?n\^\{-1", "in a p-norm"),
    _Sign(_INNER_PRODUCT, "bilinear|symplectic|hermitian|indefinite|minkowski|lorentz", "inner product"),
    _Sign(_INNER_PRODUCT, r"\b(?:an|any|some|arbitrary) inner product", "inner product in coordinates"),
    _Sign("Expect|Pr", "sublinear|nonlinear|outer|upper|pseudo|quasi|capacity", "mean"),
    _Sign("Var|Cov", "sample|empirical|unbiased", "variance"),
    _Sign("trace", "normali[sz]ed", "trace"),
    _Sign(r"sign \( 0 \)", r"= ?[-+]?1", "sign"),
    _Sign(r"0 \^ 0", "= ?0", "superscript"),
    _Sign(r"\\sqrt x", r"\b(?:any|either|complex|branch)\b", "root"),
    _Sign("Naturals", r"\\\{ ?0|non-?negative|(?:includ|contain)\w+ (?:\$?0|zero)", "Naturals"),
    _Sign(r"\[ x \]", r"\\\{ ?0", "range in brackets"),
    _Sign("x '", "transpos", "prime", "Reals vector matrix"),
    _Sign(r"x ([+*^] |<= )?[x\d]", r"composition|\\circ|concatenation|minkowski|hadamard|stochastic (?:dom|ord)", ""),
)
_SAME = {r"\lVert": r"\|", r"\rVert": r"\|", r"\mid": "|", "*": "x"}


def doubts(sentence: Sentence, k: int) -> Iterator[Doubt]:
    """What the sentence makes of the sign in its k-th formula."""
    formula, (start, end) = str(sentence.formulas[k].text), sentence.slot(k)
    if sentence.formulas[k].display or len(formula) > 120 or signature(formula):
        return
    definition = re.match(r" ?(?:be|is|denotes?|for|to denote|stands for) (?:(?!\band\b)[^,.;])*", sentence.text[end:])
    noun = re.search(r"(?:[\w-]+ ){0,3}$", sentence.text[:start])
    place = (noun.start() if noun else start, end + (definition.end() if definition else 0))
    said, signs = sentence.typed(*place), [token.text for token in tokens_of(formula)][:-1]
    remark = sentence.remark(*place, Weight.DECISIVE, "changes what a sign means")
    left, _, value = formula.partition("=")
    if not value or left.endswith(":") or words.INTRODUCES_A_SIGN.search(sentence.text[:start]):
        yield from _redefined(left.rstrip(":"), value, said.lower(), remark)
    is_norm = signs[:1] in ([r"\|"], [r"\lVert"], ["|"]) and signs[-1] in (r"\|", r"\rVert", "|") and "=" not in signs
    is_chosen = "*" in signs and words.OF_ONES_CHOICE.search(sentence.text[:start])
    is_named = (is_chosen or ("norm" in said and (definition or "*" in signs))) and signs[:2] != ["|", "*"]
    if is_norm and is_named and not words.STANDARD_NORM.search(said.lower()):
        remark = replace(remark, is_a_norm=not words.NO_NORM.search(said.lower()))
        yield (remark if definition or is_chosen else replace(remark, reach="text")).of_kind("norm")
    is_mean = signs[:2] in (["Expect", "_"], ["Pr", "_"]) and len(symbols(left)) <= 1
    if is_mean and signs[2:3] != ["t"] and re.search(r"\\mid|\||condition", value + said * bool(definition)):
        yield replace(remark, uses=frozenset(["indexed mean"]))
        yield remark.of_kind("mixed means")  # read as a plain mean, it is sound until it meets another
    is_call = len(signs) == 4 and signs[0] in ("E", "P") and (f"letter {signs[0]}", "") in uses(formula)
    if is_call and words.NAMES_A_FUNCTION.search(said) and not re.search("expect|probab|mean", sentence.text):
        yield remark.of_kind(f"letter {signs[0]}")


def _redefined(left: str, value: str, said: str, remark: Doubt) -> Iterator[Doubt]:
    tokens = (token for token in tokens_of(left)[:-1] if token.text not in ("{", "}"))
    form = " ".join("x" if token.kind == "name" else _SAME.get(token.text, token.text) for token in tokens)
    for sign in _SIGNS:
        if re.fullmatch(sign.form, form) and re.search(sign.other, said):
            found = replace(remark, settled_by=frozenset(sign.settled_by.split()), is_a_norm=sign.is_a_norm)
            yield found.of_kind(sign.use) if sign.use else found.of_kind(about=subjects(left))
    if re.fullmatch(_INNER_PRODUCT, form) and len(subjects(value)) > 2:  # it has weights
        yield remark.of_kind("inner product in coordinates")
