"""Which names are functions. The parser must know, since `f(x)^2` and `a(x + 1)^2` group differently."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from .leniency import choose
from .spans import InexactError, ReadError, Span
from .syntax.clauses import FUNCTION_PROPERTIES, clauses, declarations
from .syntax.cursor import after_bracket
from .syntax.iterates import raised_names
from .syntax.lexicon import FUNCTION_LETTERS
from .syntax.optimisation import PREFIXES, UPDATED, marked_names, projected_onto
from .syntax.parser import PREFIXED, RAISED, Parser, parse
from .syntax.probability import densities
from .syntax.probability.conditions import mark, shorthands
from .syntax.probability.laws import DISCRETE, has_discrete_variables
from .syntax.tree import Token

# In any font, with a tilde or a star, and with a subscript as in O_p(1).
_ORDER = re.compile(r"(?:\\(?:tilde|math[a-z]+)\{)*(?:[Oo]\}*(?:\^\*)?_?|(?:\\Theta|\\Omega|poly|polylog)\}*)")
_USUAL = (*"fghFG", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", *FUNCTION_LETTERS)
_OPERATORS = ("E", "I")
_INCREMENTS = (r"\Delta", r"\delta", "d")
_VARYING = frozenset([*"fgrstuvwxyzABFSUVWXYZ", r"\theta", r"\phi"])  # dn and dL may well be products
_TO_A_NUMBER = (r"\|", r"\lVert", r"\langle", r"\int", r"\{", "[")
_ABOUT_FUNCTIONS = ("positive", "nonnegative", "distribution", "KL")


def declared_functions(givens: Sequence[Sequence[Token]]) -> frozenset[str]:
    """The names that are declared as functions, with and without the mark of a subscript."""
    found = {DISCRETE} if has_discrete_variables(givens) else set()
    found.update(marked_names(givens), shorthands(givens))
    for tokens in givens:
        if not any((token.kind == "word" and token.text not in PREFIXES) or token.text == r"\to" for token in tokens):
            continue
        # A declaration may share its given with a use: `f convex, f(0) = 0`.
        ends = [k + 1 for k, token in enumerate(tokens) if token.kind == "word" and token.text != "is"]
        for end in [len(tokens) - 1, *ends[:8]]:
            with suppress(ReadError):
                said = list(declarations(list(clauses(parse([*tokens[:end], tokens[-1]])))))
                found |= {x.text + "_" * bool(x.args) for x, word, _ in said if word in FUNCTION_PROPERTIES}
                found |= {marked for x, word, _ in said if (marked := mark(x.text, word))}
    return frozenset(found)


@dataclass(frozen=True, slots=True)
class Use:
    name: str  # with `_` at its end if it has a subscript
    span: Span
    inside: tuple[Token, ...] | None  # the parenthesis that follows
    is_defined: bool  # it opens the formula, and `=` follows the parenthesis
    is_label: bool  # it stands in a subscript, or names a law

    @property
    def has_list(self) -> bool:
        return _has_list(self.inside or ()) and not any(token.text == ";" for token in self.inside or ())


def uses(tokens: Sequence[Token]) -> Iterator[Use]:
    # What a raised + means is for the parser proper to doubt.
    marks = [*(name + RAISED for name in raised_names(tokens)), *(token.text + UPDATED for token in tokens)]
    p, script_end = Parser(tokens, frozenset(marks)), 0
    for k, token in enumerate(tokens):
        if token.text == "_":
            script_end = max(script_end, after_bracket(tokens, k + 1))
        before = [earlier.text if earlier.kind != "accent" else "accent" for earlier in tokens[max(0, k - 2) : k]]
        if token.kind not in ("name", "accent") or before[-1:] == ["accent"] or before == ["accent", "{"]:
            continue
        p.tokens, p.position = list(tokens), k
        try:
            symbol = p.symbol() if before[-1:] not in (["_"], ["^"]) else None
        except ReadError:
            continue
        if symbol is None:
            yield Use(token.text, token.span, None, is_defined=False, is_label=before[-1] == "_")
            continue
        if p.at("^") and p.at("(", ahead=(after := p.bracket_end(1))):  # f^2(x) and F^{-1}(1 - p), but not p^2(1 - p)
            is_lone = p.peek(after + 1).kind == "name" and p.at(")", ahead=after + 2)
            p.position += after if is_lone or (symbol.text in _USUAL and p.at("-", ahead=2)) else 0
        end = p.position + p.bracket_end()
        inside = tuple(p.tokens[p.position + 1 : end - 1]) if p.at("(") else None
        is_defined = k == 0 and inside is not None and p.tokens[end].text == "="
        name = symbol.text.rstrip("'") if inside is not None else symbol.text
        is_label = k < script_end or before[-1:] == [r"\sim"]
        yield Use(name + "_" * bool(symbol.args), symbol.span, inside, is_defined, is_label)


def _has_list(inside: Sequence[Token]) -> bool:
    if sum(token.text == r"\|" for token in inside) == 1:  # as in D(p \| q)
        return True
    k = 0
    while k < len(inside) and inside[k].text not in (",", ";"):
        k = after_bracket([*inside, inside[-1]], k)
    return k < len(inside)


def _is_sum(inside: Sequence[Token]) -> bool:
    """Whether a product would need the parentheses."""
    return any(token.text in ("+", "-", "/", r"\frac", r"\sum", r"\int") for token in inside)


def _is_one_symbol(inside: Sequence[Token]) -> bool:
    """Whether it is like x, x_i, x^{(i)} or h(x)."""
    texts, padded = [token.text for token in inside], [*inside, inside[-1]]
    is_indexed = texts[1:2] == ["_"] or texts[1:4] == ["^", "{", "("]
    end = after_bracket(padded, 2) if is_indexed else 1
    end = end + 3 if texts[end : end + 3 : 2] == ["(", ")"] else end
    return inside[0].kind == "name" and end == len(inside)


def _is_numeral(inside: Sequence[Token]) -> bool:
    return all(token.kind == "number" or token.text in ("-", "/", r"\frac", "{", "}") for token in inside)


def _made_of_functions(definition: Sequence[Token], functions: set[str]) -> set[str]:
    """The name that it defines, if that is like the g of `g = -f` or `g = f'`. An extremum or a norm is a number."""
    if any(token.kind == "word" or token.text in _TO_A_NUMBER for token in definition):
        return set()
    bare = [use for use in uses(definition) if use.inside is None and not use.is_label]
    is_made = any(use.name.rstrip("'") in functions for use in bare[1:])
    return {bare[0].name} if is_made and bare[0].span.start == definition[0].span.start else set()


def _is_increment(name: str, formulas: Sequence[Sequence[Token]]) -> bool:
    """Whether it stands only before other things, and before several: Δy/Δx is not y/x, and d(uv) is not duv."""
    following = [second for tokens in formulas for first, second in pairwise(tokens) if first.text == name]
    texts = {token.text for token in following}
    is_prefix = all(token.kind in ("name", "accent") or token.text == "(" for token in following)
    if name == "d" and _has_differentials(formulas[0], formulas[1:]):
        return True
    is_change = name == r"\Delta" and not texts.isdisjoint(_VARYING)  # a gap may well multiply n or T
    return is_prefix and (is_change or len(texts) > 1) and (name != "d" or "(" in texts)


def _has_differentials(link: Sequence[Token], context: Sequence[Sequence[Token]]) -> bool:
    """Whether it is like `dy = 2x dx`. With more on its left, d may be a dimension, but no other number."""
    following = [second for first, second in pairwise(link) if first.text == "d"]
    texts = {token.text for token in link}
    is_prefix = all(token.kind in ("name", "accent") or token.text == "(" for token in following)
    if len(following) < 2 or not is_prefix or "=" not in texts or r"\int" in texts:
        return False
    if link[0].text == "d" and link[2].text == "=":
        return True
    is_subject = any(tokens[0].text == "d" and tokens[1].kind not in ("name", "accent") for tokens in context)
    return not is_subject and r"\sqrt" not in texts and any(token.text in _VARYING for token in following)


def _names_an_update(tokens: Sequence[Token]) -> bool:
    return [token.text for token in tokens[:8] if token.text not in "{}"][1:4] == ["^", "+", "="]


def functions_by_use(
    formulas: Sequence[Sequence[Token]], definitions: Sequence[Sequence[Token]], declared: frozenset[str]
) -> frozenset[str]:
    """The functions of a document. A name that also stands alone is a number, and one that never does is a function.

    The first formula is the link.
    """
    found = set(declared) | densities.by_use([*formulas, *definitions], declared)
    found |= projected_onto([*formulas, *definitions])
    for tokens in definitions:
        found |= {use.name for use in uses(tokens) if use.is_defined and use.inside and not _is_sum(use.inside)}
    for tokens in definitions:
        found |= _made_of_functions(tokens, found)
    found |= {each[0].text + UPDATED for each in definitions if _names_an_update(each)}
    found -= {DISCRETE} if "H" in found else set()
    found |= {
        name + PREFIXED for name in _INCREMENTS if name not in found and _is_increment(name, [*formulas, *definitions])
    }
    vectors = {name.removesuffix(UPDATED) for name in found if name.endswith(UPDATED)}
    found |= {name + RAISED for tokens in [*formulas, *definitions] for name in raised_names(tokens, vectors)}
    by_name: dict[str, list[Use]] = {}
    for k, tokens in enumerate([*formulas, *definitions]):
        is_declaration = k > 0 and any(token.kind == "word" and token.text in _ABOUT_FUNCTIONS for token in tokens)
        for use in uses(tokens):
            is_growing = use.name == r"\omega" and [token.text for token in use.inside or ()] == ["1"]
            if (_ORDER.fullmatch(use.name) or is_growing) and use.inside and use.name not in found:
                raise InexactError("only exact relations can be checked, and this is an order of growth", use.span)
            if not use.is_label and not (is_declaration and use.inside is None):
                by_name.setdefault(use.name, []).append(use)
    for name, each in by_name.items():
        applied = [use.inside for use in each if use.inside]
        if name in found or name + PREFIXED in found or name in _OPERATORS or not applied:
            continue
        is_usual = name.rstrip("_") in _USUAL or name.startswith((r"\mathrm", r"\mathcal")) or name[:-1] in declared
        # Nobody writes a product as a(x), or as g(1/2).
        has_point = name.rstrip("_") in _USUAL and any(map(_is_numeral, applied))
        if name == "f" or has_point or any(_has_list(inside) or _is_one_symbol(inside) for inside in applied):
            found.add(name)
        elif len(applied) == len(each):
            readings = f"{name.rstrip('_')} is a factor", f"{name.rstrip('_')} is a function"
            if (
                is_usual
                or not all(map(_is_sum, applied))
                or choose(each[0].span, "", *readings, key=(name, "function"))
            ):
                found.add(name)
    return frozenset(found)
