r"""Superscripts that are no powers, as in `\|x^{k+1} - x^k\|` and `v^\pi`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ..leniency import note
from .cursor import after_bracket
from .tree import Token, is_capital, unmarked

if TYPE_CHECKING:
    from .parser import Parser

_STEPS = frozenset("ijklnst")
_BASES = ("e", r"\gamma", r"\beta", r"\rho")  # of powers, as a rule
_POINTS = (*"uvwxyz", r"\theta", r"\lambda")
_OF_A_POLICY, _VALUES = frozenset("vqVQdAPT"), ("V", "Q")
_OPENERS, _CLOSERS = (r"\lVert", r"\langle"), (r"\rVert", r"\rangle")


def _script(tokens: Sequence[Token], k: int) -> list[str]:
    return [token.text for token in tokens[k : after_bracket(tokens, k)] if token.text not in ("{", "}")]


def _is_a_step(script: list[str]) -> bool:
    is_shifted = len(script) == 3 and script[1] in "+-" and script[2].isdecimal()
    return bool(script) and script[0] in _STEPS and (len(script) == 1 or is_shifted)


def _is_a_policy(script: list[str]) -> bool:
    return script[:1] == [r"\pi"] or (script[1:2] == [r"\pi"] and script[0] in ("hat", "tilde", "bar"))


def _superscripts(tokens: Sequence[Token]) -> Iterator[tuple[str, str, list[str], list[str]]]:
    """Each letter with a superscript: it, its name with an accent, the script, and the two tokens after all scripts."""
    for k, token in enumerate(tokens[:-2]):
        if token.kind != "name":
            continue
        is_braced = k > 1 and (tokens[k - 2].kind, tokens[k - 1].text, tokens[k + 1].text) == ("accent", "{", "}")
        accent, end, script = tokens[k - 1 - is_braced], k + 1 + is_braced, list[str]()
        while tokens[end].text in ("_", "^"):
            start = end + 1 + (tokens[end + 1].kind == "accent")
            script = _script(tokens, start) if tokens[end].text == "^" else script
            end = after_bracket(tokens, start)
        name = rf"\{accent.text}{{{token.text}}}" if accent.kind == "accent" else token.text
        yield from [(token.text, name, script, [each.text for each in tokens[end : end + 2]])] if script else ()


def _of_decision_processes(tokens: Sequence[Token]) -> set[str]:
    r"""The likes of `\nu^\pi(s)` and `\hat Q_h^k(s_h^k, a_h^k)`."""
    raised = list(_superscripts(tokens))
    found = {
        name
        for letter, name, script, after in raised
        if (_is_a_policy(script) and (letter in _OF_A_POLICY or (after[0] == "(" and letter != "e")))
        or (letter in _VALUES and _is_a_step(script) and after in (["(", "s"], ["(", "S"]))
    }
    ends = {(name, *after) for _, name, script, after in raised if _is_a_step(script) and after[0] in ",)"}
    return found | {end[0] for end in ends if end[0] in ("s", "a") and (found or ("s", ",", "a") in ends)}


def _defined_by_superscript(tokens: Sequence[Token]) -> set[str]:
    r"""No power is defined anew, so in `\Delta^k := \hat\mu^k - \mu^k` each k is an index."""
    raised = list(_superscripts(tokens))
    sign = next((token for token in tokens if token.text == "="), None)
    if not (raised and sign and sign.span.text in (":=", r"\coloneqq", r"\triangleq")):
        return set()
    letter, name, script, after = raised[0]
    is_first = letter in (tokens[0].text, tokens[1].text, tokens[2].text) and after[0] == "="
    if not (is_first and len(script) == 1 and _is_a_step(script)) or any(each[1] == name for each in raised[1:]):
        return set()
    return {name, *(other for base, other, own, _ in raised if own == script and base not in _BASES)}


def _arguments(tokens: Sequence[Token]) -> set[str]:
    r"""The x and y of `f(x^{k+1}, y^k) \le f(x^k, y^k)`: each is only a whole argument, and one takes a step."""
    found, elsewhere, stepping = set[str](), set[str](), set[str]()
    for k, token in enumerate(tokens[:-1]):
        script = _script(tokens, k + 2) if token.text in _POINTS and tokens[k + 1].text == "^" else []
        is_opened = tokens[k - 1].text == "," or (tokens[k - 1].text == "(" and tokens[k - 2].kind == "name")
        is_raised = is_opened and _is_a_step(script) and script[0] in ("k", "t")
        is_argument = is_raised and tokens[after_bracket(tokens, k + 2)].text in (",", ")")
        (found if is_argument else elsewhere).add(token.text)
        stepping.update([token.text] if is_argument and len(script) > 1 else [])
    return found - elsewhere if stepping - elsewhere else set()


def raised_names(tokens: Sequence[Token], vectors: Collection[str] = ()) -> Iterator[str]:
    """A vector has no powers, and nobody updates a number by `x^{k+1} = x^k - ...`."""
    yield from _of_decision_processes(tokens)
    yield from _defined_by_superscript(tokens)
    yield from _arguments(tokens)
    starred = {name for _, name, script, _ in _superscripts(tokens) if script in (["*"], [r"\star"])}
    depth, in_bars, are_paired = 0, False, sum(token.text == r"\|" for token in tokens) % 2 == 0
    for k, token in enumerate(tokens[:-2]):
        depth += (token.text in _OPENERS) - (token.text in _CLOSERS)
        in_bars ^= token.text == r"\|" and are_paired
        if token.kind != "name" or tokens[k + 1].text != "^" or token.text == "e":
            continue
        script, end = _script(tokens, k + 2), after_bracket(tokens, k + 2)
        after = [each.text for each in tokens[end : end + 3]]
        if _is_a_step(script) and not is_capital(token.text):
            is_alone = tokens[k - 1].text in ("+", "-", ",", r"\|", *_OPENERS) and after[0] in (
                "+",
                "-",
                ",",
                r"\|",
                *_CLOSERS,
            )
            is_alone &= not (k > 2 and tokens[k - 3].text == "(" and tokens[k - 2].kind == "number")  # (1 - γ^k + …
            is_point = k > 1 and (tokens[k - 2].kind, tokens[k - 1].text, after[0]) == ("name", "(", ")")
            is_point &= tokens[k - 3].text == r"\nabla" or token.text in {*vectors, *starred}
            is_update = (
                k == 0
                and len(script) == 3
                and after == ["=", token.text, "^"]
                and _adds_another(tokens, end + 3, token)
            )
            if ((depth > 0 or in_bars) and is_alone) or is_point or is_update or "bf{" in token.text:
                yield token.text


def _adds_another(tokens: Sequence[Token], script: int, name: Token) -> bool:
    """Whether the power is followed by a term that has no such letter, unlike that of `x^{k+1} = x^k + x^k (x - 1)`."""
    rest = tokens[after_bracket(tokens, script) :]
    return rest[0].text in ("+", "-") and any(
        token.text == r"\nabla"
        or (token.kind == "name" and token.text not in (name.text, *_STEPS) and after.text in ("^", "("))
        for token, after in pairwise(rest)
    )


def at_index(p: Parser, name: str) -> bool:
    """Whether the superscript that comes next, on such a name, says which one it is."""
    script = _script(p.tokens, p.position)
    if _is_a_policy(script):
        return True
    is_chosen = script[:1] in (["a"], ["b"], ["hat"]) or (_is_a_step(script[:1]) and script[1:2] in (["^"], ["_"]))
    is_index = _is_a_step(script) or is_chosen or script in (["0"], ["1"], ["K"], ["N"])
    if found := is_index and (not is_capital(name) or unmarked(name) in (*_VALUES, r"\Delta")):
        note(f"the superscript of {name} is an index")
    return found
