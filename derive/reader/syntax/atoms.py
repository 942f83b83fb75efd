r"""What a document's formula has that cannot be parsed becomes an atom: a node of kind `opaque`.

The atom is the smallest stretch of which the limits are sure: a factor, the rest of a term, a term, or the whole
expression. In `2 \limsup_n a_n + b` it is `\limsup_n a_n`, but in `a + b \setminus c` it is everything, since nothing
says how tightly the sign binds.

Its text is its tokens, with `#` for each free symbol. Those symbols are its arguments, so that definitions and indices
reach them. Every other name is a `mention`, and these marks say what else it may be:

    outcome      random
    hidden       a function of variables that it does not name, as an unknown macro may be
    operator     a matrix, an operator or a set
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import Record, is_lenient, is_mendable, leniently, tentatively
from ..spans import ReadError, Span
from .cursor import CLOSERS, after_bracket
from .lexicon import FUNCTION_WORDS, LAWS, MATRIX_WORDS, OPERATOR_WORDS
from .tree import Node, Token, names, opaque, rewritten, walk

if TYPE_CHECKING:
    from .parser import Parser


def _signs(table: str) -> frozenset[str]:
    return frozenset(table.split())


_PRODUCTS = _signs(r"\otimes \odot \oslash \circ \star \diamond \boxtimes \circledast ⊗ ⊙ ∘")  # they bind as `*` does
_BINDERS = _signs(
    r"""\sum \prod \int \oint \bigcup \bigcap \bigotimes \bigoplus \bigvee \bigwedge \coprod \limsup \liminf \arg
    sum prod max min sup inf lim argmin argmax Expect Pr Var"""
)
_INFIXES = _signs(r"\setminus \backslash \oplus \ominus \uplus \bmod \mod \triangle \sqcup \sqcap")
_OF_SETS = _signs(r"\cup \cap \setminus \backslash \times ∪ ∩ ×")
_MARKS = _signs(r"\dagger \ddagger \sharp \flat \natural \emptyset \varnothing \downarrow \uparrow \# \%")
_KNOWN = _PRODUCTS | _BINDERS | _INFIXES | _MARKS
_APPLIED = FUNCTION_WORDS | OPERATOR_WORDS | {*MATRIX_WORDS.values(), *LAWS, "Expect", "Pr", "Var", "Cov", "KL"}
_APPLIED |= {"Indicator"}
_FRACTIONS = {r"\frac": 2, r"\binom": 2, r"\sqrt": 1}
_WITHIN = _signs(r"+ - * / ^ ** _ ! ' | \| \dots \top \star \prime \nabla \partial \infty \abs \norm \begin")
_WITHIN |= _KNOWN | _APPLIED | {*_FRACTIONS, *CLOSERS, "Reals", "Integers", "Naturals"}
_SPELLINGS = {r"\mid": "|", r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|", "[": "(", "]": ")"}
_WHOLE = ("apply", "range", "bind", "integral", "derivative", "mean", "over", "draw", "norm")
_TWO_VALUED = (r"\pm", r"\mp")


def attempted(p: Parser, parse: Callable[[], Node], end_of: Callable[[Parser], int | None]) -> Node:
    """What `parse` gives, or else an atom up to the place that `end_of` finds."""
    if not is_lenient():
        return parse()
    first, state = p.position, (list(p.bound), p.integrals, p.in_script)
    try:
        with tentatively():
            return parse()
    except ReadError as error:
        p.position, (p.bound, p.integrals, p.in_script) = first, state
        end = end_of(p) if is_mendable(error) else None
        if end is None or not _is_one_value(p.tokens[first:end]):
            raise
        p.position = end
        return atom(p, first)


def _is_one_value(tokens: Sequence[Token]) -> bool:
    """Whether the same text is the same thing wherever it stands, unlike `± 1`, bare dots or a sum of nothing."""
    if any(token.text in _TWO_VALUED for token in tokens) or _lacks_an_operand(tokens):
        return False
    return any(token.text not in (r"\dots", r"\infty", "+", "-") for token in tokens)


def _lacks_an_operand(tokens: Sequence[Token]) -> bool:
    ended, k = [*tokens, Token("end", "", tokens[-1].span)], 0
    while (after := _after_scripts(ended, _after(ended, k))) < len(tokens) and after > k:
        k = after
    return tokens[k].kind != "name" and tokens[k].text in (*_BINDERS, *FUNCTION_WORDS)


def _after(tokens: Sequence[Token], k: int) -> int:
    """The place after the token, bracket or environment that starts here."""
    if tokens[k].text != r"\begin":
        return after_bracket(tokens, k)
    depth = 0
    for j in range(k, len(tokens) - 1):
        depth += (tokens[j].text == r"\begin") - (tokens[j].text == r"\end")
        if not depth:
            return after_bracket(tokens, j + 1)
    return len(tokens) - 1


def _after_argument(tokens: Sequence[Token], k: int) -> int:
    while tokens[k].kind == "accent":
        k += 1
    return _after(tokens, k)


def _after_scripts(tokens: Sequence[Token], k: int) -> int:
    while tokens[k].kind == "sign" and tokens[k].text in ("^", "_", "'", "!"):
        k = _after_argument(tokens, k + 1) if tokens[k].text in "^_" else k + 1
    return k


def end_of_factor(p: Parser) -> int | None:
    """The end of a symbol, a bracket or an applied operator, with its scripts and arguments."""
    tokens, k, head = p.tokens, p.position, p.peek()
    if head.text in _FRACTIONS and not any(token.text in (r"\partial", "d") for token in tokens[k + 1 : k + 3]):
        k += 1 + (p.bracket_end(1) - 1) * p.at("[", ahead=1)
        for _ in range(_FRACTIONS[head.text]):
            k = _after_argument(tokens, k)
        return _after_scripts(tokens, k)
    if p.at(*CLOSERS, r"\begin"):
        end = _after(tokens, k)
        is_closed = tokens[end - 1].text in CLOSERS.values() and end > k + 1
        return _after_scripts(tokens, end) if is_closed else None
    is_symbol = head.kind in ("name", "accent")
    if not (is_symbol or (p.at(*_APPLIED) and head.text not in OPERATOR_WORDS)):
        return None
    k = bare = _after_scripts(tokens, _after_argument(tokens, k))
    while tokens[k].kind == "sign" and tokens[k].text in ("(", "[", r"\{"):
        k = _after_scripts(tokens, _after(tokens, k))
    return k if is_symbol or k > bare else None


def _outline(p: Parser) -> tuple[list[int], int] | None:
    """The places of the tokens that stand outside all brackets and bars, and where the expression ends."""
    tokens, k, top, bars = p.tokens, p.position, list[int](), list[str]()
    wants_operand = True
    while (token := tokens[k]).kind != "end":
        is_differential = token.text == "d" and tokens[k + 1].kind in ("name", "accent") and p.integrals > 0
        is_outside = token.kind in ("sign", "word") and token.text not in _WITHIN
        if is_differential or is_outside or (token.kind == "prose" and top and not wants_operand):
            break
        if token.text in ("|", r"\|"):
            if not wants_operand and not bars and token.text == p.closer:
                break
            closes = not wants_operand and bars[-1:] == [token.text]
            bars = bars[:-1] if closes else [*bars, token.text]
            wants_operand, k = not closes, k + 1
            continue
        if token.text == r"\int" and p.integrals:
            return None
        top += [k] * (not bars)
        if token.kind == "sign" and token.text in ("^", "_"):
            k = _after_scripts(tokens, k)
        else:
            is_prefix = token.kind in ("accent", "prose") or token.text in _WITHIN - {*CLOSERS, "'", "!", r"\begin"}
            wants_operand, k = is_prefix, _after(tokens, k)
    return None if bars or k == p.position else (top, k)


def end_of_expression(p: Parser) -> int | None:
    found = _outline(p)
    return found and found[1]


def continues_a_set(p: Parser) -> bool:
    token = p.peek()
    return token.span.text in _OF_SETS or token.kind == "unknown" or p.at("(", "+", "-", "_")


def end_of_set(p: Parser) -> int | None:
    k = p.position
    while p.tokens[k].kind in ("name", "accent", "number", "unknown") or (
        p.tokens[k].text in _WITHIN - {"|", r"\|"} or p.tokens[k].span.text in _OF_SETS
    ):
        k = _after(p.tokens, k)
    return k if k > p.position else None


def end_of_term(p: Parser) -> int | None:
    """The next + or -, unless something in the term may reach past it."""
    if (found := _outline(p)) is None:
        return None
    tokens, (top, last) = p.tokens, found
    signs = [k for k in top if tokens[k].text in ("+", "-") and k > p.position and tokens[k - 1].text not in ("*", "/")]
    end, later = [*signs, last][0], [tokens[a:z] for a, z in zip(signs, [*signs[1:], last], strict=False)]
    for k in (k for k in top if k < end):
        text = tokens[k].text
        if text == r"\dots" or text in _INFIXES or (k > p.position and _may_be_infix(tokens, k, end)):
            return None
        if text == r"\int" and later and not any(token.text == "d" for token in tokens[k:end]):
            return None
        if text in _BINDERS or (tokens[k].kind == "unknown" and tokens[k + 1].text == "_"):
            own = _below(tokens, k) or {token.text for token in tokens[k:end] if token.kind == "name"}
            if any(_uses(term, own) for term in later):
                return None
    return end


def end_of_operand(p: Parser) -> int | None:
    """The end of the term, if an operator here takes only what follows it. The factors before it then stay outside."""
    is_prefix = p.peek().kind in ("sign", "word") or p.peek().text in _BINDERS
    is_scaled = p.peek().kind == "unknown" and p.last.kind == "number" and p.peek().text not in _KNOWN
    end = end_of_term(p) if is_prefix or is_scaled else None
    if end is None or any(token.text in _PRODUCTS for token in p.tokens[p.position : end]):
        return None
    return end if is_prefix or _after_macro(p.tokens, p.position) >= end else None


def _after_macro(tokens: Sequence[Token], k: int) -> int:
    k += 1
    while tokens[k].text == "{":
        k = _after(tokens, k)
    return _after_scripts(tokens, k)


def _may_be_infix(tokens: Sequence[Token], k: int, end: int) -> bool:
    is_unknown = tokens[k].kind == "unknown" and tokens[k].text not in _KNOWN
    return is_unknown and tokens[k - 1].text not in ("*", "/", "-") and _after_macro(tokens, k) < end


def _below(tokens: Sequence[Token], k: int) -> set[str]:
    """The names in the subscript of the token here."""
    k += 1 if tokens[k + 1].text != "^" else after_bracket(tokens, k + 2) - k
    script = tokens[k + 1 : _after_argument(tokens, k + 1)] if tokens[k].text == "_" else ()
    return {token.text for token in script if token.kind == "name"}


def _uses(term: Sequence[Token], variables: set[str]) -> bool:
    """Whether a later term has one of the variables before any binder of its own."""
    for k, token in enumerate(term[:-1]):
        if token.text in _BINDERS:
            own = _below([*term, term[-1], term[-1]], k)
            variables = variables - own if own else set()
        elif token.text in variables:
            return True
    return term[-1].text in variables


def _may_be_bound(tokens: Sequence[Token]) -> set[str]:
    """The names that something among the tokens may bind."""
    found = set[str]()
    for k, token in enumerate(tokens[:-1]):
        if token.kind in ("word", "unknown") or token.text in (*_BINDERS, r"\nabla", r"\partial", "E", "P"):
            found |= _below(tokens, k)
        if token.text in ("d", r"\partial", "forall", "exists"):
            found |= {each.text for each in tokens[k + 1 : k + 4] if each.kind == "name"}
        if token.text in (r"\{", r"\mapsto"):
            inside = tokens[k : after_bracket(tokens, k)] if token.text == r"\{" else tokens[:k]
            found |= {each.text for each in inside if each.kind == "name"}
    return found


def _at_shifted_index(p: Parser, bound: set[str]) -> bool:
    """Whether the likes of `t + 1` come next, as all of a script or of an item in it."""
    is_shifted = p.peek().kind == "name" and p.at("+", "-", ahead=1) and p.peek(2).kind == "number"
    is_whole = p.position > 0 and p.last.text in ("{", ",", ":") and p.at("}", ",", ":", ahead=3)
    return is_shifted and is_whole and p.peek().text not in bound


def _parts(p: Parser, tokens: list[Token]) -> Iterator[tuple[str, list[Node]]]:
    """Each piece of the atom's text, with the free symbol or the mentions that stand there."""
    inner, bound = type(p)(tokens, p.functions), _may_be_bound(tokens)
    while (token := inner.peek()).kind != "end":
        first, found = inner.position, None
        if _at_shifted_index(inner, bound):
            yield "#", [inner.expression()]
            continue
        if token.kind in ("name", "accent"):
            with suppress(ReadError):  # what is an index in x_i^2 is none in x_{1:n}
                found = inner.symbol()
        spelled = {each.text for each in tokens[first : inner.position]}
        if found and not (spelled & bound or inner.at("(") or found.text.startswith(r"\mathrm")):
            yield "#", [found]
            continue
        inner.position = first + 1
        said = names(replace(found, args=())) if found else {token.text} if token.kind == "name" else set()
        if token.kind == "name" and not found:  # a marked name is spelt with its marks
            said |= {token.text + "'", token.text + "^*"}
        if token.kind == "accent" and not found:
            said |= {rf"\{token.text}{{{each.text}}}" for each in tokens[first + 1 : first + 3] if each.kind == "name"}
        yield _SPELLINGS.get(token.text, token.text), [Node("mention", name, (), token.span) for name in sorted(said)]


def atom(p: Parser, first: int, *, random: bool = False) -> Node:
    """The tokens from `first` to the last one taken, as a term that is not looked into."""
    tokens = p.tokens[first : p.position]
    span = tokens[0].span.to(tokens[-1].span)
    with leniently(Record()):
        parts = list(_parts(p, [*tokens, p.tokens[-1]]))
    found = [node for _, nodes in parts for node in nodes]
    is_hidden = any(token.kind in ("unknown", "prose") and token.text not in _KNOWN for token in tokens)
    marks = {"outcome": random, "hidden": is_hidden, "operator": _may_be_an_operator([*tokens, p.tokens[-1]])}
    args = [node for node in found if node.kind != "mention"]
    args += dict.fromkeys(node for node in found if node.kind == "mention")
    args += [Node(mark, "", (), span) for mark, holds in marks.items() if holds]
    text = " ".join(text for text, _ in parts)
    return Node("opaque", f"{text} at {span.start} of {span.source}" if _is_a_draw(tokens) else text, tuple(args), span)


def _is_a_draw(tokens: Sequence[Token]) -> bool:
    r"""Whether a law stands for a value, a new one each time. `\mathcal{N}(\epsilon, F)` is a covering number."""
    texts = [token.text for token in tokens]
    if texts[0] in ("Normal", "N"):
        return texts[1:4] in (["(", "0", ","], ["(", r"\mu", ","])
    return texts[0] in LAWS and {";", "|", r"\mid"}.isdisjoint(texts)


def with_atom_at(tree: Node, place: Span) -> Node:
    """The link, with an atom for each copy of the smallest operator or application around the place."""
    around = [node for node, _ in walk(tree) if node.span.start <= place.start and place.end <= node.span.end]
    whole = [node for node in around if node.kind in _WHOLE and node.text not in ("forall", "exists")]
    if not whole:
        return tree
    is_random = any(part.kind in ("mean", "over", "given", "outcome") for part, _ in walk(whole[-1]))
    return rewritten(tree, lambda node: opaque(node, random=is_random) if node == whole[-1] else node)


def _may_be_an_operator(tokens: Sequence[Token]) -> bool:
    if tokens[0].text in ("Pr", "KL", "Indicator", "sup", "inf", "max", "min", "det", "trace", "|", r"\|", r"\lVert"):
        return False
    is_set = tokens[0].text in ("(", "[", r"\{", "*", "Reals", r"\dots")
    strange = (r"\begin", r"\nabla", r"\partial", r"\star", r"\top", r"\perp", "argmin", "argmax")
    return is_set or any(
        (token.kind == "unknown" and token.text not in (r"\limsup", r"\liminf")) or token.text in strange
        for token in tokens
    )
