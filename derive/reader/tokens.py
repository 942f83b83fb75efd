r"""Text to tokens. Spacing and sizes are dropped, and `\le`, `<=` and `≤` become one token.

Every token keeps its span, so a caller that expands macros can hand the parser tokens of its own.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ..terms.printing.names import ACCENTS, GREEK, GREEK_NAMES
from .lexicon import FONTS, FUNCTION_WORDS, IN_FONT, SIGNS, SPACING, UNSUPPORTED, WORD_SIGNS, WORDS
from .source import Span

MAX_LENGTH, MAX_DIGITS = 10_000, 1000

_NEXT = re.compile(
    r"""(?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<letters>i\.i\.d\.?|a\.s\.|-Lipschitz|non-[a-z]+ing|non-negative|[A-Za-z]+)
      | (?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+) | (?P<lowered>[₀-₉]+)
      | \\(?:overset|stackrel)\s*\{[^~]{0,12}?i\.?i\.?d\.?\}?\}\s*\{?\\sim\}?(?P<iid>)
      | \\[A-Za-z]+ | \\. | <=> | <= | >= | == | != | := | => | -> | << | \*\* | \.\.\. | .""",
    re.VERBOSE | re.DOTALL,
)
_SIZE = re.compile(r"\\(?:(left)|(right)|[bB]igg?(?:(l)|(r)|m)?)")
_SIDED = {("|", 0): r"\lvert", ("|", 1): r"\rvert", (r"\|", 0): r"\lVert", (r"\|", 1): r"\rVert"}
_SIDED |= {("<", 0): r"\langle", (">", 1): r"\rangle"}
_DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "-01234567890123456789")
_WRAPPED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))\s*", re.DOTALL)
_ARGUMENT = re.compile(r"\*?\s*(?:\{([^{}]*)\}|(\\[A-Za-z]+|[^\s{}\\]))")

Kind = Literal["number", "name", "accent", "sign", "word", "prose", "end"]


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind  # "prose" is a word that means nothing by itself
    text: str  # the canonical spelling
    span: Span


def tokenize(source: str) -> list[Token]:
    if len(source) > MAX_LENGTH:
        Span(source, MAX_LENGTH, MAX_LENGTH + 1).refuse(f"a formula may have at most {MAX_LENGTH} characters")
    start, end = 0, len(source)
    if wrapped := _WRAPPED.fullmatch(source):
        start, end = wrapped.span(wrapped.lastindex or 0)
    return [*_math(Span(source, start, end)), Token("end", "", Span(source, end, end))]


def value_of(token: Token) -> Fraction:
    mantissa, _, exponent = token.text.lower().partition("e")
    if len(token.text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
        token.span.refuse(f"a number may have at most {MAX_DIGITS} digits; write a power of 10 instead")
    if exponent[:1] in ("+", "-") and mantissa != "1" and "." not in mantissa and "e" in token.text:
        token.span.refuse(f"this could involve the constant e; write {mantissa}*10^({exponent}), or add spaces")
    return Fraction(token.text)


def _math(within: Span) -> list[Token]:
    source, position = within.source, within.start
    tokens: list[Token] = []
    side: int | None = None  # after \left or \right
    while match := _NEXT.match(source, position, within.end):
        text, span, position = match[0], Span(source, *match.span()), match.end()
        if text == "~" and "\\" not in source:  # in LaTeX it is a space
            tokens.append(Token("sign", r"\sim", span))
            continue
        if text.isspace() or text in SPACING:
            continue
        if size := _SIZE.fullmatch(text):
            side = 0 if size[1] or size[3] else 1 if size[2] or size[4] else None
            continue
        if text in FONTS:
            argument = _ARGUMENT.match(source, position, within.end)
            if argument is None:
                span.refuse(f"{text} needs a plain argument in braces")
            position = argument.end()
            inner = Span(source, *argument.span(argument.lastindex or 0))
            tokens += _in_font(FONTS[text], inner, Span(source, span.start, position))
        elif match.lastgroup == "number":
            tokens.append(Token("number", text, span))
        elif match.lastgroup == "letters":
            tokens += _letters(span)
        elif match.lastgroup in ("raised", "lowered"):
            tokens += _script("^" if match.lastgroup == "raised" else "_", span)
        elif match.lastgroup == "iid":
            tokens.append(Token("sign", r"\iid", span))
        elif side is not None and (SIGNS.get(text), side) in _SIDED:
            tokens.append(Token("sign", _SIDED[SIGNS[text], side], span))
        elif not (side is not None and text == "."):
            tokens.append(_symbol(span))
        side = None
    return tokens


def _script(sign: str, span: Span) -> list[Token]:
    digits = span.text.translate(_DIGITS)
    signs = [Token("sign", text, span) for text in (sign, "{", "-")[: 2 + digits.startswith("-")]]
    return [*signs, Token("number", digits.lstrip("-"), span), Token("sign", "}", span)]


def _symbol(span: Span) -> Token:
    text = span.text
    command = text[1:] if text[0] == "\\" else GREEK_NAMES.get(text, "")
    glued = text == "!=" and not span.source[span.start - 1 : span.start].isspace()
    if glued and ("\\" in span.source or span.source.count("!") > span.source.count("!=")):
        span.refuse(r"this could be a factorial or 'not equal'; write '! =' or '\ne'")
    if text in SIGNS:
        return Token("sign", SIGNS[text], span)
    if text in WORD_SIGNS:
        return Token("word", WORD_SIGNS[text], span)
    if command in GREEK or command == "eps":
        return Token("name", r"\epsilon" if command == "eps" else "\\" + command, span)
    if command in ACCENTS:
        return Token("accent", {"overline": "bar"}.get(command, command.removeprefix("wide")), span)
    if command in WORDS:
        return Token("word", WORDS[command], span)
    if reason := UNSUPPORTED.get(text) or UNSUPPORTED.get(command):
        span.refuse(f"cannot read {text}: {reason}")
    span.refuse(f"unknown command {text}" if len(text) > 1 and text.isprintable() else f"unexpected character {text!r}")


def _letters(span: Span) -> list[Token]:
    """A known word is that word. Other letters side by side are a product, unless they look like a word."""
    text = span.text.lstrip("-")
    if text in WORDS:
        return [Token("word", WORDS[text], span)]
    if text in GREEK or text == "eps":
        return [Token("name", r"\epsilon" if text == "eps" else "\\" + text, span)]
    if text in ("in", "oo", "infinity"):
        return [Token("sign", r"\in" if text == "in" else r"\infty", span)]
    if text in UNSUPPORTED:
        span.refuse(f"cannot read {text}: {UNSUPPORTED[text]}")
    in_order = list(text) == sorted(set(text))
    stem = re.sub("d.$", "", text) if r"\int" in span.source else text
    wordlike = len(stem) > 3 or (len(stem) == 3 and len(set(stem)) < 3)
    if (wordlike and not in_order) or not text.isalpha() or any(word in text for word in FUNCTION_WORDS):
        if span.source[: span.start].endswith(("_", "_{", "\\begin{", "\\end{")):
            return [Token("prose", text, span)]
        span.refuse(rf"unknown word '{text}'; put spaces between the factors of a product, or write \mathrm{{{text}}}")
    return [Token("name", letter, Span(span.source, k, k + 1)) for k, letter in enumerate(text, span.start)]


def _in_font(font: str, inner: Span, whole: Span) -> list[Token]:
    if font == r"\text":
        return _prose(inner)
    text = inner.text.strip()
    if word := IN_FONT.get(font, {}).get(text):
        return [Token("word", word, whole)]
    if text in WORDS:
        return [Token("word", WORDS[text], whole)]
    if text in UNSUPPORTED or font == r"\operatorname":
        whole.refuse("this function is not supported")
    if font == r"\mathrm" and text in ("d", "e", "T"):
        return [Token("name", text, whole)]
    if font == r"\mathbf" and text == "0":
        return [Token("number", text, whole)]
    if text[:1] == "\\" and text[1:] in GREEK:
        return [Token("name", rf"\boldsymbol{{{text}}}" if font == r"\mathbf" else text, whole)]
    if font == r"\mathbb" or not re.fullmatch("[A-Za-z]+", text):
        whole.refuse("cannot read this symbol")
    return [Token("name", f"{font}{{{text}}}", whole)]


def _prose(within: Span) -> list[Token]:
    tokens = []
    pattern = re.compile(r"\$([^$]*)\$|-Lipschitz|i\.i\.d\.?|a\.s\.|almost surely|non-\w+|[A-Za-z]+|[0-9.]*[0-9]|\S")
    for match in pattern.finditer(within.source, within.start, within.end):
        text, span = match[0].replace("almost surely", "a.s."), Span(within.source, *match.span())
        word = WORDS.get(text.lstrip("-")) or {"a": "a", "an": "a"}.get(text)
        if match[1] is not None:
            tokens += _math(Span(within.source, *match.span(1)))
        elif word:
            tokens.append(Token("word", word, span))
        elif re.fullmatch(r"[0-9]+(\.[0-9]+)?|[A-Za-z,.]", text):
            tokens += _math(span)
        else:
            tokens.append(Token("prose", text, span))
    return tokens
