r"""Where TeX sets something other than the source suggests.

A script without braces is one token, so `2^10` is set as 2¹0. Braces do not show, so `{a+b}^2` is set as a + b².
A verdict on either reading would be about something that the author did not write or did not mean, so both are
refused. A typed claim has no page: there `2^10` and `e^(-x)` keep the one meaning that makes sense.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..spans import Span, TypesettingError
from .cursor import CLOSERS, after_bracket
from .lexicon import FONTS, FUNCTION_WORDS, OLD_FONTS
from .tree import Node, Token, letters, walk

_ARGUMENTS = {"^": 1, "_": 1, r"\sqrt": 1, r"\frac": 2, r"\binom": 2}
_OPERATORS = (r"\int", r"\sum", r"\prod", *FUNCTION_WORDS)
_FONT = re.compile(r"\\[A-Za-z]+")
_TEXT_FONTS = {r"\textit": r"\mathit", r"\textsf": r"\mathsf", r"\textbf": r"\mathbf", r"\bm": r"\boldsymbol"}
_TEXT_FONTS |= {r"\it": r"\mathit", r"\sf": r"\mathsf"}
_LOOKS = (r"\mathit", r"\mathsf", r"\mathscr", r"\boldsymbol")  # each has its letters filed under another font


@dataclass(frozen=True, slots=True)
class _Argument:
    """One without braces, which TeX ends after its first character."""

    command: Token
    span: Span
    is_ambiguous: bool  # what TeX sets is a formula too


def with_arguments(tokens: Sequence[Token], *, is_typeset: bool) -> list[Token]:
    r"""The tokens, with the digits of `\frac12` and `\int_0^12x` set apart."""
    tokens = list(tokens)
    for argument in _long_arguments(tokens):
        if is_typeset or (argument.is_ambiguous and "\\" in argument.span.source):
            text, command = argument.span.text, argument.command.span.text
            reason = f"TeX takes only “{text[0]}” of “{text}” for the argument of {command}; write {{{text}}}"
            raise TypesettingError(reason, argument.command.span.to(argument.span))
    return tokens


def with_braces(tokens: Sequence[Token]) -> str:
    """The source of a typed formula, with the braces that TeX needs to set what it means."""
    source = tokens[-1].span.source
    meant = [each.span for each in _long_arguments(list(tokens)) if not (each.is_ambiguous and "\\" in source)]
    for place, brace in sorted([(s.start, "{") for s in meant] + [(s.end, "}") for s in meant], reverse=True):
        source = source[:place] + brace + source[place:]
    return source


def _long_arguments(tokens: list[Token]) -> Iterator[_Argument]:
    """It splits, in place, the numbers of which the author meant the first digit only."""
    for k, command in enumerate(tokens):
        is_command = command.kind == "sign" and command.span.text[0] in "\\^_"
        place = k + 1
        if command.text == r"\sqrt" and tokens[place].text == "[":
            place = after_bracket(tokens, place)
        for left in reversed(range(_ARGUMENTS.get(command.text, 0) if is_command else 0)):
            token = tokens[place]
            if token.kind == "number" and len(token.text) > 1:
                if token.text.isdecimal() and (left or _ends_a_script(tokens, k, place)):
                    tokens[place : place + 1] = _split(token)
                else:
                    yield _Argument(command, token.span, token.text.isdecimal() and token.text[1] != "0")
            elif token.text in ("(", "-") and token.kind == "sign":
                operand = place + (token.text == "-")
                if tokens[operand].kind in ("number", "name") or tokens[operand].text in ("(", r"\infty"):
                    last = tokens[after_bracket(tokens, operand) - 1]
                    yield _Argument(command, token.span.to(last.span), is_ambiguous=False)
            place = after_bracket(tokens, place)


def _split(number: Token) -> list[Token]:
    span = number.span
    return [
        replace(number, text=number.text[0], span=replace(span, end=span.start + 1)),
        replace(number, text=number.text[1:], span=replace(span, start=span.start + 1)),
    ]


def _ends_a_script(tokens: Sequence[Token], command: int, place: int) -> bool:
    r"""Whether the later digits start the operand, as in `\int_0^12x` and `\log_28`, and unlike `\sum_i^25 a_i`."""
    number, following = tokens[place], tokens[place + 1]
    operator = _operator_of(tokens, command) if tokens[command].text in "^_" else None
    if operator is None or operator.text not in _OPERATORS or not operator.span.text.startswith("\\"):
        return False
    if number.text[1] == "0" or (operator.text == "log" and number.text[0] in "01"):
        return False
    starts_factor = following.kind in ("name", "accent", "word")
    if starts_factor or following.text in (*CLOSERS, *_ARGUMENTS, "|", r"\|", r"\sum", r"\prod", r"\int"):
        return starts_factor and following.span.start == number.span.end and following.text != "d"
    return operator.text in FUNCTION_WORDS


def _operator_of(tokens: Sequence[Token], script: int) -> Token | None:
    """What carries this script, which may be its second."""
    before = range(script - 2, 0, -1)
    first = next((k for k in before if tokens[k].text in ("_", "^") and after_bracket(tokens, k + 1) == script), script)
    return tokens[first - 1] if first else None


def check_braces(tree: Node) -> None:
    """Refuse braces that stand for parentheses."""
    for node, _ in walk(tree):
        for k, arg in enumerate(node.args):
            if arg.kind == "group" and arg.span.text.startswith("{") and _needs_parentheses(node, k):
                inner = arg.span.text[1:-1].strip()
                reason = f"braces do not show, so the page does not group “{inner}”; write ({inner})"
                raise TypesettingError(reason, arg.span)


def _needs_parentheses(node: Node, k: int) -> bool:
    group = node.args[k]
    inner = group.args[0]
    while inner.kind == "group" and inner.span.text.startswith("{"):
        inner = inner.args[0]
    is_first, is_last = group.span.start == node.span.start, group.span.end == node.span.end
    if is_first and (node.kind in ("power", "transpose", "coordinate") or node.text == "factorial"):
        return not _is_closed(inner)
    if inner.kind != "terms":
        return False
    if len(inner.args) == 1:
        return node.kind == "product" and k > 0
    if node.kind == "terms":
        return node.text[k] == "-"
    if (node.kind, node.text) == ("range", "sum"):  # it reaches as far as its variable is used
        return is_last and node.args[0].text not in letters(inner.args[-1])
    if node.kind == "bind" and node.text in ("sup", "inf", "lim"):
        return False
    operands = ("product", "times", "quotient", "call", "mean", "draw", "over", "derivative", "range")
    return node.kind == "product" or (node.kind in operands and (is_first or is_last))


def _is_closed(node: Node) -> bool:
    """Whether a script after it is seen to belong to all of it."""
    if node.kind in ("terms", "product", "times", "range", "bind", "integral"):
        return False
    is_operator = node.kind in ("quotient", "mean", "draw", "over") or node.text in FUNCTION_WORDS - {"sqrt"}
    return not is_operator or node.span.end > node.args[-1].span.end or not _is_spread(node)


def _is_spread(node: Node) -> bool:
    r"""Whether its parts stand side by side, unlike those of `\frac ab` and `a \over b`."""
    return node.kind != "quotient" or node.span.source[node.args[0].span.end : node.args[1].span.start].strip() == "/"


def check_fonts(formulas: Sequence[Sequence[Token]]) -> None:
    r"""`\mathcal{F}` and `\mathscr{F}` are read as one symbol, which is right unless an author uses both."""
    seen: dict[str, Span] = {}
    for token in (token for tokens in formulas for token in tokens if token.kind == "name"):
        if look := _look(token.span):
            other = seen.setdefault(token.text, token.span)
            if _look(other) != look:
                token.span.refuse(f"{token.span.text} and {other.text} look different, but cannot be told apart here")


def _look(span: Span) -> str | None:
    command = match[0] if (match := _FONT.match(span.text)) else ""
    command = _TEXT_FONTS.get(command, command)
    if command in _LOOKS:
        return command
    font = FONTS.get(command) or OLD_FONTS.get(command)
    if font == r"\mathbf" and re.search(r"\{\s*\\", span.text):
        return r"\boldsymbol"  # of a Greek letter
    return r"\mathrm" if font in (r"\text", r"\operatorname") else font
