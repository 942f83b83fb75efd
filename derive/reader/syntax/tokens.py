r"""Text to tokens. Spacing and sizes are dropped, and `\le`, `<=` and `≤` become one token.

Every token keeps its span, so a caller that expands macros can hand the parser tokens of its own.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate

from derive.terms.printing.names import ACCENTS, GREEK, GREEK_NAMES
from derive.theory import FUNCTIONS

from ..leniency import Record, choose, doubt, is_lenient, is_mendable, leniently, tolerate
from ..spans import InexactError, ReadError, Span
from .lexicon import (
    COMMA_IN_NUMBER,
    FONTS,
    FUNCTION_WORDS,
    IN_FONT,
    INEXACT,
    LOOSE_SIGNS,
    MATRIX_WORDS,
    OF_FUNCTIONS,
    OLD_FONTS,
    SIGNS,
    SPACING,
    SPECIAL_FUNCTIONS,
    UNSUPPORTED,
    WITH_CONSTANT,
    WORD_SIGNS,
    WORDS,
)
from .optimisation import as_name
from .tree import Token
from .typesetting import with_arguments, with_braces

MAX_LENGTH, MAX_DIGITS = 10_000, 1000

_AFTER_A_HYPHEN = (*WITH_CONSTANT, "measurable", "algebra")  # as in L-Lipschitz
_HYPHENED = "|".join(f"-{spelling}" for spelling, word in WORDS.items() if word in _AFTER_A_HYPHEN)
# Words that stand for one property together, as in "strongly convex".
_PHRASES = "|".join("-?" + word.replace("-", r"[\s-]+") for word in OF_FUNCTIONS if "-" in word and word in WORDS)
_NEXT = re.compile(
    r"""(?P<grouped>(?<![_^])[0-9]+(?:\{,\}[0-9]+|(?:\\[, ]|,\\!)[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?)
      | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<letters>i\.i\.d\.?|a\.s\.|"""
    + _HYPHENED
    + r"""|non-[a-z]+ing|non-negative|[A-Za-z]+)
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
_ARGUMENT = re.compile(r"\*?\s*(?:(\{)|(\\[A-Za-z]+|[^\s{}\\]))")
_BRACE = re.compile(r"\\.|[{}]")
_RELATION = re.compile(r"\s*(?:[=<>]|:=|\\[lg]e)")
_UP_TO_A_CONSTANT = "only exact relations can be checked, and this one holds up to a constant"
_LOOSE_ACCENTS = ("underline", "breve", "mathring", "acute", "grave", "ddot")
_ORDER_MACRO = re.compile(
    r"\\(?:(?:[bB]ig|til(?:de)?|cal|c|t|little)(?:Oh?|Theta|Omega)|(?:big|little)oh?|Oh|Otil(?:de)?|Ocal)"
)
_CONSTANTS = ("const", "constant", "cst")


def tokenize(source: str) -> list[Token]:
    return with_arguments(_tokens(source), is_typeset=is_lenient())


def as_typeset(typed: str) -> str:
    r"""A formula that is typed and never set, as a document would have to write it.

    >>> as_typeset("2^10 x^-1")
    '2^{10} x^{-1}'
    """
    with leniently(Record()), suppress(ReadError):
        return with_braces(_tokens(typed))
    return typed


def _tokens(source: str) -> list[Token]:
    if len(source) > MAX_LENGTH:
        Span(source, MAX_LENGTH, MAX_LENGTH + 1).refuse(f"a formula may have at most {MAX_LENGTH} characters")
    start, end = 0, len(source)
    if wrapped := _WRAPPED.fullmatch(source):
        start, end = wrapped.span(wrapped.lastindex or 0)
    tokens: list[Token] = []
    for token in _math(Span(source, start, end)):
        pair = (tokens[-1].text, token.text) if tokens else None
        if joined := {(r"\not", r"\in"): r"\notin", (r"\not", "="): "!=", (r"\mid", r"\mid"): r"\|"}.get(
            pair or ("", "")
        ):
            token = Token("sign", joined, tokens.pop().span.to(token.span))
        if pair in (("arg", "min"), ("arg", "max")):
            token = Token("word", "".join(pair), tokens.pop().span.to(token.span))
        elif pair in (("argmin", "}"), ("argmax", "}")) and [each.text for each in tokens[-2:-1]] == ["{"]:
            del tokens[-2]  # the braces of \mathop
            continue
        if token.text == "}" and [each.text for each in tokens[-2:]] == ["{", ","]:  # braces that only set the spacing
            token, _ = tokens.pop(), tokens.pop()
        if token.text == "}" and [each.text for each in tokens[-4:]] == ["^", "{", r"\prime", r"\prime"]:
            tokens[-4:] = [Token("sign", "'", tokens[-4].span.to(tokens[-2].span))]
            token = Token("sign", "'", tokens[-1].span.to(token.span))
        if token.text == r"\dots" and is_lenient() and _opens_a_range(tokens):
            tokens.append(Token("sign", ",", token.span))
        is_listed = [each.text for each in tokens[-2:]] == [",", r"\dots"] and token.kind in ("name", "accent")
        if is_listed and is_lenient():  # x_1, \dots x_n
            tokens.append(tokens[-2])
        tokens.append(token)
    for k, token in enumerate(tokens):
        if token.text == r"\lvert" and is_lenient() and not any(later.text in ("|", r"\rvert") for later in tokens[k:]):
            tokens[k] = Token("sign", r"\mid", token.span)
        if token.text == r"\mathbf{P}" and _has_event([later.text for later in tokens[k + 1 : k + 200]]):
            tokens[k] = Token("word", "Pr", token.span)
    tokens.append(Token("end", "", Span(source, end, end)))
    return [as_name(tokens, k) for k in range(len(tokens))] if is_lenient() else tokens


def _opens_a_range(before: list[Token]) -> bool:
    r"""Whether dots after these tokens are those of `t = 1 \dots T` or `\{1, 2 \dots n\}`, and no product."""
    return (
        re.search(
            r"(?:(?:^| [{,] |forall |all |for )[i-lst] =|\\\{) [01](?: , [12])?$", " ".join(t.text for t in before[-8:])
        )
        is not None
    )


def _has_event(following: list[str]) -> bool:
    r"""Whether a bracket follows, perhaps after a subscript. Without one, `\mathbf{P}_X` is a matrix."""
    depths = accumulate((text == "{") - (text == "}") for text in following[1:])
    skipped = next((k for k, depth in enumerate(depths, 2) if not depth), 0) if following[:1] == ["_"] else 0
    return following[skipped : skipped + 1] in (["("], ["["], [r"\{"])


def _group_end(source: str, start: int, limit: int) -> int:
    """The place of the brace that closes the group in which `start` lies, or else the limit."""
    depth = 1
    for match in _BRACE.finditer(source, start, limit):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.start()
    return limit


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
        if text == r"\iint":
            tokens += [Token("sign", r"\int", span)] * 2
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
            inner, position = Span(source, *argument.span(argument.lastindex or 0)), argument.end()
            if argument[1]:
                inner = Span(source, position, _group_end(source, position, within.end))
                if (position := inner.end + 1) > within.end:
                    span.refuse(f"{text} needs a plain argument in braces")
            font = r"\mathbf" if text == r"\textbf" and len(inner.text.strip()) == 1 else FONTS[text]
            tokens += _or_unknown(partial(_in_font, font, inner), Span(source, span.start, position))
        elif text in OLD_FONTS:
            inner = Span(source, position, position := _group_end(source, position, within.end))
            tokens += _or_unknown(partial(_in_font, OLD_FONTS[text], inner), span.to(inner))
        elif match.lastgroup == "grouped":
            tokens.append(Token("number", _ungrouped(span), span))
        elif match.lastgroup == "number":
            if re.match("0[0-9]", text) and re.search("[0-9],$", source[: span.start][-2:]):
                span.refuse(COMMA_IN_NUMBER)
            tokens.append(Token("number", text, span))
        elif match.lastgroup == "letters":
            if is_lenient() and text in ("if", "is", "in") and source[: span.start].endswith("_"):  # \sigma_if(z_i)
                span = Span(source, span.start, position := span.start + 1)
            tokens += _or_unknown(_letters, span)
        elif match.lastgroup in ("raised", "lowered"):
            tokens += _script("^" if match.lastgroup == "raised" else "_", span)
        elif match.lastgroup == "iid":
            tokens.append(Token("sign", r"\iid", span))
        elif side is not None and (SIGNS.get(text), side) in _SIDED:
            tokens.append(Token("sign", _SIDED[SIGNS[text], side], span))
        elif not (side is not None and text == "."):
            tokens += _or_unknown(lambda span: [_symbol(span)], span)
        side = None
    return tokens


def _or_unknown(read: Callable[[Span], list[Token]], span: Span) -> list[Token]:
    """In a document, what means nothing here is a token all the same, and the parser makes an atom around it."""
    try:
        return read(span)
    except ReadError as error:
        if not is_mendable(error):
            raise
        text = "".join(span.text.split())
        return [Token("unknown", re.sub(r"^\\(?:operatorname|mathrm|text)\{(\w+)\}$", r"\\\1", text), span)]


def _ungrouped(span: Span) -> str:
    r"""The digits of `10\,000` or `0{,}125`. One comma before three digits is a decimal point in many countries."""
    whole, *rest = re.sub(r"\\[, ]|,\\!", "", span.text).split("{,}")
    is_grouped = (
        len(whole) <= 3 and whole[0] != "0" and re.fullmatch(r"([0-9]{3},)*[0-9]{3}(\.[0-9]+)?", ",".join(rest))
    )
    if len(rest) == 1 and "." not in rest[0]:
        readings = "the comma sets off thousands", "the comma is a decimal point"
        if not is_grouped or (rest[0][1:] != "00" and choose(span, COMMA_IN_NUMBER, *readings, key=readings)):
            return f"{whole}.{rest[0]}"
    if rest and not is_grouped:
        span.refuse(COMMA_IN_NUMBER)
    return "".join([whole, *rest])


def _script(sign: str, span: Span) -> list[Token]:
    digits = span.text.translate(_DIGITS)
    signs = [Token("sign", text, span) for text in (sign, "{", "-")[: 2 + digits.startswith("-")]]
    return [*signs, Token("number", digits.lstrip("-"), span), Token("sign", "}", span)]


def _symbol(span: Span) -> Token:
    text = span.text
    command = text[1:] if text[0] == "\\" else GREEK_NAMES.get(text, "")
    if text in LOOSE_SIGNS and is_lenient():
        return Token("sign", LOOSE_SIGNS[text], span)
    if text == r"\bullet" and is_lenient():
        return Token("name", text, span)
    if command in _LOOSE_ACCENTS and is_lenient():
        return Token("accent", command, span)
    if text in (r"\pm", "±") and is_lenient():
        return Token("sign", r"\pm", span)
    if command in SPECIAL_FUNCTIONS and is_lenient():
        return Token("name", rf"\mathrm{{{command}}}", span)
    if command in MATRIX_WORDS:
        return Token("word", MATRIX_WORDS[command], span)
    if text == "!=" and _may_be_a_factorial(span):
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
    if _ORDER_MACRO.fullmatch(text):
        raise InexactError("only exact relations can be checked, and this may be an order of growth", span)
    if text in INEXACT:
        raise InexactError(f"cannot read {text}: {UNSUPPORTED[text]}", span)
    if reason := UNSUPPORTED.get(text) or UNSUPPORTED.get(command):
        span.refuse(f"cannot read {text}: {reason}")
    span.refuse(f"unknown command {text}" if len(text) > 1 and text.isprintable() else f"unexpected character {text!r}")


def with_computed_spellings(source: str) -> str:
    """A formula that is to be computed has no unknown function, so there W(x) can only be Lambert's."""
    for function in FUNCTIONS.values():
        if typed := function.computed_as:
            spelled = rf"(?:\\(?:operatorname|mathrm|text)\{{(?:{typed})\}}|(?<![A-Za-z\\_])(?:{typed}))"
            source = re.sub(spelled + r"(?=\s*(?:\\left|\\[bB]igg?l?)?\()", f" {function.name}", source)
    return source


def _may_be_a_factorial(sign: Span) -> bool:
    """TeX sets `n != 1` as n! = 1, with or without the space."""
    source, before = sign.source, sign.source[: sign.start]
    is_counted = not before[-1:].isspace() or re.search(r"(?:(?<![A-Za-z])[i-nKMN]|[0-9)])\s*$", before)
    return bool(is_counted) and ("\\" in source or source.count("!") > source.count("!="))


def _letters(span: Span) -> list[Token]:
    """A known word is that word. Other letters side by side are a product, unless they look like a word."""
    text = span.text.lstrip("-")
    is_applied = span.source[span.end :].lstrip().startswith(("(", r"\left("))
    if text in MATRIX_WORDS and is_applied and (is_lenient() or text != "tr"):
        return [Token("word", MATRIX_WORDS[text], span)]
    if text in _CONSTANTS:
        raise InexactError(_UP_TO_A_CONSTANT, span)
    if is_lenient() and len(text) > 2 and text.strip("ijklmn") and _is_whole_subscript(span):
        return [Token("prose", text, span)]
    if text in WORDS and text not in GREEK:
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
        if span.source[: span.start].endswith(("_", "_{", "^{(", "\\begin{", "\\end{")):
            return [Token("prose", text, span)]
        refusal = rf"unknown word '{text}'; put spaces between the factors of a product, or write \mathrm{{{text}}}"
        if not text.isalpha() or any(word in text for word in FUNCTION_WORDS):
            span.refuse(refusal)
        tolerate(span, refusal)
        if is_applied and text.isupper():
            return [Token("name", rf"\mathrm{{{text}}}", span)]
        if re.fullmatch("[A-Za-z][a-z]{3,}", text) and re.search("[aeiou]", text[1:]):
            if text.islower() or len(text) < 5:
                doubt(f"{text} may be a word or a product", text)
            return [Token("name", rf"\mathrm{{{text}}}", span)]
    return [Token("name", letter, Span(span.source, k, k + 1)) for k, letter in enumerate(text, span.start)]


def _is_whole_subscript(span: Span) -> bool:
    return span.source[: span.start].endswith("_{") and span.source[span.end :].startswith("}")


def _in_font(font: str, inner: Span, whole: Span) -> list[Token]:
    text = re.sub(r"^arg(?:\\[,;! ]|[\s~\\])+(?=m(?:in|ax)$)", "arg", inner.text.strip())
    if text.rstrip(".") in _CONSTANTS:
        raise InexactError(_UP_TO_A_CONSTANT, whole)
    if font == r"\text":
        # A word that touches both braces and means nothing to us is a name.
        is_name = is_lenient() and inner.text.isalpha() and text not in WORDS and text not in ("a", "on", "where")
        is_side = not whole.source[: whole.start].strip() and _RELATION.match(whole.source, whole.end)
        is_applied = text == inner.text and whole.source.startswith(("(", r"\left("), whole.end)
        is_phrase = re.fullmatch("[A-Za-z]+( [A-Za-z]+)+", text) and text.split()[0] not in WORDS
        if is_lenient() and is_phrase and (is_side or is_applied):
            return [Token("name", rf"\mathrm{{{text.title().replace(' ', '')}}}", whole)]
        if not (is_name or text in MATRIX_WORDS):
            return _prose(inner)
        font = r"\mathrm"
    if text in MATRIX_WORDS:
        return [Token("word", MATRIX_WORDS[text], whole)]
    if font == r"\mathbf" and text == "P":
        return [Token("name", r"\mathbf{P}", whole)]
    if word := IN_FONT.get(font, {}).get(text):
        return [Token("word", word, whole)]
    if text in WORDS:
        return [Token("word", WORDS[text], whole)]
    if text in UNSUPPORTED and not (text in SPECIAL_FUNCTIONS and is_lenient()):
        whole.refuse("this function is not supported")
    if font == r"\operatorname":
        tolerate(whole, "this function is not supported")
        font = r"\mathrm"
    if font == r"\mathrm" and text in ("d", "e", "T"):
        return [Token("name", text, whole)]
    if font == r"\mathbf" and text == "0":
        return [Token("number", text, whole)]
    if text[:1] == "\\" and text[1:] in GREEK:
        return [Token("name", rf"\boldsymbol{{{text}}}" if font == r"\mathbf" else text, whole)]
    is_word = re.fullmatch("[A-Za-z]+", text)
    if font == r"\mathbf" and (not is_word or (len(text) > 1 and is_lenient())):
        return _bold(inner, whole)
    if font == r"\mathrm" and not is_word and is_lenient():
        return _math(inner)
    if not is_word or (font == r"\mathbb" and text != "Q" and not is_lenient()):
        whole.refuse("cannot read this symbol")
    return [Token("name", f"{font}{{{text}}}", whole)]


def _bold(inner: Span, whole: Span) -> list[Token]:
    r"""`\mathbf{\hat x_i}` is `\hat{\mathbf{x}}_i`: scripts stay as they are."""
    tokens, depth, in_script = [], 0, False
    for token in _math(inner):
        if token.kind == "name" and not in_script and (len(token.text) == 1 or token.text[1:] in GREEK):
            font = r"\mathbf" if len(token.text) == 1 else r"\boldsymbol"
            token = replace(token, text=f"{font}{{{token.text}}}")
        depth += in_script and (token.text == "{") - (token.text == "}")
        in_script = depth > 0 or token.text in ("_", "^")
        tokens.append(token)
    return tokens or whole.refuse("cannot read this symbol")


def _prose(within: Span) -> list[Token]:
    tokens = []
    pattern = re.compile(
        rf"\$([^$]*)\$|{_PHRASES}|{_HYPHENED}|i\.i\.d\.?|a\.s\.|almost surely|semi-definite"
        r"|non-\w+|[A-Za-z]+|[0-9.]*[0-9]|\S"
    )
    for match in pattern.finditer(within.source, within.start, within.end):
        text, span = match[0].replace("almost surely", "a.s."), Span(within.source, *match.span())
        word = WORDS.get(re.sub(r"[\s-]+", "-", text.lstrip("-"))) or {
            "a": "a",
            "an": "a",
            "semi-definite": "semidefinite",
        }.get(text)
        if text == "~":
            continue
        if match[1] is not None:
            tokens += _math(Span(within.source, *match.span(1)))
        elif word:
            tokens.append(Token("word", word, span))
        elif re.fullmatch(r"[0-9]+(\.[0-9]+)?|[A-Za-z,.]", text):
            tokens += _math(span)
        else:
            tokens.append(Token("prose", text, span))
    return tokens
