r"""What a formula does with its symbols, from its syntax tree. A remark matters to a step only through these.

That w depends on the sample matters where w is averaged, and that logarithms are binary where there is one:

>>> found = uses(r"\mathbb{E}[w X] \le v \log w")
>>> ("averaged", "w") in found, ("averaged", "v") in found, ("log", "") in found
(True, False, True)

| Of a symbol | | Of the formula | |
|---|---|---|---|
| averaged | under a mean or a probability | mean, function, array | it has such a thing |
| varied by x | under a derivative, an integral or an extremum | log, angle, norm, bracket | it has such a sign |
| computed | an operand, as a whole | letter E, letter P | E(x) or P(x), in no special font |
| multiplied | a factor beside another symbol | indexed mean, plain mean | E_t; a mean or a law without an index |
| multiplied values | f in f(x) f(y) | convolution | f * g |
| taken out | both under a mean and outside | | |
| ordered | in the arithmetic of an inequality | | |
| in a p-norm | under a norm with a subscript | | |
| at a chosen index | the x of x_{i_t} | | |
| complex part | under Re or Im | | |
| index | in a subscript | real | it is no identity that complex numbers share |
| only averaged | and not taken out | mean over signs, order statistic | E_σ; X_(1) |
| capital in bars | the A of a determinant, perhaps | mean of a function | E[f] under sup_f |
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from derive.theory import FUNCTIONS

from ..applications import functions_by_use
from ..applications import uses as applications
from ..leniency import Record, leniently
from ..links import symbols_in, symbols_of
from ..spans import ReadError
from ..symbols.constants import mentioned_constants
from ..syntax.parser import RAISED, parse
from ..syntax.tokens import tokenize
from ..syntax.tree import Node, Token, letters, names, ungrouped, walk

_MEANS = ("mean", "draw", "over")
_VARYING = ("derivative", "gradient", "evaluated", "integral", "bind")
_ARITHMETIC = ("terms", "product", "times", "quotient", "power")
_RANDOM_WORDS = frozenset(["Expect", "Pr", "Var", "Cov", "random", "independent", "iid", r"\sim", r"\perp"])
_ARRAY_WORDS = frozenset([r"\top", r"\|", r"\lVert", r"\langle", r"\sum", "matrix", "vector", "trace", "T"])
_KINDS = ("random", "matrix", "vector", "real", "function", "distribution", "set", "event", "filtration")
_ANGLES = frozenset(name for name, function in FUNCTIONS.items() if function.is_periodic)
_ANALYTIC = frozenset([*_ARITHMETIC, "symbol", "number", "group", "apply", "omitted", "label"])


@lru_cache(maxsize=8192)
def tokens_of(text: str) -> tuple[Token, ...]:
    with leniently(Record()), suppress(ReadError, RecursionError):
        return tuple(tokenize(text))
    return ()


@lru_cache(maxsize=8192)
def tree_of(text: str) -> Node | None:
    with leniently(Record()), suppress(ReadError, RecursionError):
        if tokens := list(tokens_of(text)):
            return parse(tokens, functions_by_use([tokens], [], frozenset()))
    return None


@lru_cache(maxsize=8192)
def symbols(text: str) -> frozenset[str]:
    return symbols_of(text) if (tree := tree_of(text)) is None else symbols_in(tree)


@lru_cache(maxsize=8192)
def constants(text: str) -> frozenset[str]:
    """Its letters that are constants unless a hypothesis says otherwise."""
    return mentioned_constants(list(tokens_of(text))) if tokens_of(text) else frozenset()


def words_of(text: str) -> frozenset[str]:
    """Its words and signs, each in one spelling."""
    return frozenset(token.text for token in tokens_of(text) if token.kind in ("word", "sign"))


def _plain(name: str) -> str:
    name = name.replace(RAISED, "")
    return name[1:-1] if name.startswith("{") and name.endswith("}") else name


def _names(*nodes: Node) -> set[str]:
    return {_plain(name) for node in nodes for name in names(node)}


@lru_cache(maxsize=8192)
def subjects(text: str) -> frozenset[str]:
    """The symbols that a formula says something of: not its dimensions, limits and indices, nor a law's parameters."""
    if (tree := tree_of(text)) is not None:
        found = {_plain(node.text) for node in _spoken_of(tree)}
    else:
        tokens = tokens_of(text)
        law = next((token.span.start for token in tokens if token.text == r"\sim"), len(text))
        with leniently(Record()):
            used = [use for use in applications(tokens) if not use.is_label and use.span.start < law]
        found = {_plain(use.name.rstrip("_")) for use in used}
    return symbols(text) & found or symbols(text)


def _spoken_of(node: Node) -> Iterator[Node]:
    if node.kind in ("symbol", "mention"):
        yield node
    elif not (node.kind == "law" or (node.kind, node.text) == ("call", "law")):
        is_space = node.kind == "set" and node.text in ("vectors", "matrices")
        for arg in node.args[:1] if is_space else node.args[3:] if node.kind == "range" else node.args:
            yield from _spoken_of(arg)


@lru_cache(maxsize=8192)
def spellings(text: str) -> frozenset[str]:
    """Its free symbols, told apart by their indices: `x`, `x_0`, and `x_` for any letter as an index."""
    if (tree := tree_of(text)) is None:
        with leniently(Record()):
            found = {
                _plain(use.name.rstrip("_")) + "_" * use.name.endswith("_") for use in applications(tokens_of(text))
            }
        return frozenset(found or (name + mark for name in symbols(text) for mark in ("", "_")))
    free = [node for node, bound in walk(tree) if node.text not in bound]
    hidden = (_plain(node.text) + mark for node in free if node.kind == "mention" for mark in ("", "_"))
    return frozenset([*(_spelling(node) for node in free if node.kind == "symbol"), *hidden])


def spelling(name: str) -> str:
    """Of the symbol that a formula opens with."""
    tree = tree_of(name)
    first = next((node for node, _ in walk(tree) if node.kind == "symbol"), None) if tree else None
    return _spelling(first) if first else min(symbols(name), default=name)


def overlap(first: Collection[str], second: Collection[str]) -> bool:
    """Whether two sets of spellings may name one thing. `x_` may be `x_0`, but neither is `x`."""

    def covers(general: Collection[str], others: Collection[str]) -> bool:
        return any(x == y or (x.endswith("_") and y.startswith(x)) for x in general for y in others)

    return covers(first, second) or covers(second, first)


def _spelling(symbol: Node) -> str:
    labels = [arg.text for arg in symbol.args if arg.kind in ("number", "label")]
    return _plain(symbol.text) + "_" * bool(symbol.args) + ",".join(labels) * (len(labels) == len(symbol.args))


@lru_cache(maxsize=8192)
def indices(text: str) -> frozenset[str]:
    """The free letters in its subscripts."""
    nodes = walk(tree) if (tree := tree_of(text)) else ()
    return frozenset(
        x for node, bound in nodes if node.kind == "symbol" for arg in node.args for x in letters(arg) - bound
    )


@lru_cache(maxsize=8192)
def arguments(text: str) -> frozenset[str]:
    """The free letters to which it applies a function."""
    applied = [(node, bound) for node, bound in walk(tree) if node.kind == "apply"] if (tree := tree_of(text)) else []
    return frozenset(arg.text for node, bound in applied for arg in node.args[1:] if arg.is_letter) & symbols(text)


@lru_cache(maxsize=8192)
def events(text: str) -> frozenset[Node]:
    """What it takes the probability of."""
    nodes = (node for node, _ in walk(tree)) if (tree := tree_of(text)) else ()
    return frozenset(ungrouped(node.args[-1]) for node in nodes if node.kind in _MEANS and node.text == "Pr")


@lru_cache(maxsize=8192)
def is_kind(text: str) -> bool:
    """Whether it says only what sort of thing a symbol is."""
    tree = tree_of(text)
    parts = () if tree is None else tree.args if tree.kind == "and" else (tree,)
    spaces = [each.args[1] for each in parts if each.kind == "member"]
    spaces = [each.args[0] if each.text in ("vectors", "matrices") else each for each in spaces]
    said = [each.text for each in parts if each.kind == "property"]
    count = sum(each.text == "Reals" and not each.args for each in spaces) + sum(each in _KINDS for each in said)
    return 0 < count == len(parts)


def updated(left: str, right: str, *, is_announced: bool = False) -> str:
    """The symbol of which an equation gives the next value: x for `x_{t+1} = ...` and `x_t = 2 x_{t-1}`.

    `x(t+1) = ...` counts only if words announce a rule, since Γ(t + 1) = t Γ(t) is none.
    """
    name, value = tree_of(left), tree_of(right)
    if is_announced and name and name.kind == "apply" and len(name.args) == 2 and _is_offset(name.args[1], "++"):
        return _plain(name.args[0].text) if name.args[1].args[0].text in ("t", "k") else ""
    if name is None or name.kind != "symbol" or not name.args:
        return ""
    is_next = any(_is_offset(arg, "++") for arg in name.args)
    same = [node for node, _ in walk(value) if node.kind == "symbol" and node.text == name.text] if value else []
    is_recursive = any(_is_offset(arg, "+-") for node in same for arg in node.args)
    return _plain(name.text) if (is_next or is_recursive) and name not in same else ""


def _is_offset(index: Node, signs: str) -> bool:
    is_sum = (index.kind, index.text) == ("terms", signs)
    return is_sum and index.args[0].is_letter and index.args[1].kind == "number"


@lru_cache(maxsize=8192)
def uses(text: str) -> frozenset[tuple[str, str]]:
    """Each use with its symbol, and with "" as well."""
    tree = tree_of(text)
    found = set(_of_tokens(tokens_of(text)))
    if tree is None:  # it may do anything with them
        possible = ["varied by any", "real", *["averaged"] * (("mean", "") in found)]
        found |= {(use, x) for use in possible for x in symbols(text)}
        found |= {("real", ""), ("function", ""), *[("norm", "")] * (r"\|" in words_of(text))}
    else:
        found |= {each for node, _ in walk(tree) for each in _of_node(node)}
        found |= {("taken out", x) for x in outside_means(tree) if ("averaged", x) in found}
        found |= {("only averaged", x) for use, x in found if use == "averaged" and ("taken out", x) not in found}
    return frozenset(found | {(use, "") for use, _ in found})


def as_premise(text: str) -> frozenset[tuple[str, str]]:
    """A proof may take from a premise that a square is not negative, which is so only of real numbers."""
    powers = (node for node, _ in walk(tree) if node.kind == "power") if (tree := tree_of(text)) else ()
    supposed = {("supposed", x) for x in subjects(text)}
    return uses(text) | supposed | {("real", x) for node in powers for x in _names(node.args[0])}


def outside_means(node: Node) -> set[str]:
    if node.kind in _MEANS:
        return set()
    return {_plain(node.text)} if node.kind == "symbol" else set().union(*map(outside_means, node.args))


def _of_tokens(tokens: tuple[Token, ...]) -> Iterator[tuple[str, str]]:
    texts = ["", *(token.text for token in tokens), "", ""]
    for k, token in enumerate(tokens, 1):
        before, text, after = texts[k - 1 : k + 2]
        is_letter = text in ("E", "P") and after in ("(", "[", "_")
        is_mean = is_letter or text in _RANDOM_WORDS
        is_star = token.span.text in ("*", r"\ast") and before in ("f", "g", "h") and after in ("f", "g", "h")
        found = {
            "mean": is_mean,
            "indexed mean": is_mean and after == "_",
            "plain mean": is_mean and after != "_" and text != "random",
            f"letter {text}": is_letter and after == "(",
            "array": text in _ARRAY_WORDS or (text, after) == ("Reals", "^"),
            "function": text in (r"\nabla", "function"),
            "log": text == "log" and after != "_" and "ln" not in token.span.text,
            "angle": text in _ANGLES,
            "bracket": text in ("[", r"\{"),
            "norm": text in ("Lipschitz", "smooth", "strongly-convex"),
            "inner product": text == r"\langle",
            "inner product in coordinates": text == r"\langle" and _has_coordinates(texts),
            "variance": text in ("Var", "Cov"),
            "superscript": text == "^",
            "root": text == r"\sqrt",
            "prime": text == "'",
            "range in brackets": (before, text) == (r"\in", "[") and texts[k + 2] == "]",
            **{word: text == word for word in ("trace", "sign", "Naturals")},
            "convolution": is_star,
            "order statistic": before in ("X", "Y", "Z", "U") and texts[k : k + 3] == ["_", "{", "("],
            "mean over signs": is_mean and after == "_" and r"\sigma" in texts[k + 2 : k + 6],
        }
        if text == "_":
            yield "index", texts[k + 2] if after == "{" else after
        yield from ((use, "") for use, is_there in found.items() if is_there)


def _has_coordinates(texts: list[str]) -> bool:
    pairs = set(pairwise(texts))
    return r"\sum" in texts or r"\top" in texts or not pairs.isdisjoint([("^", "T"), (r"\|", "_"), (r"\rVert", "_")])


def _of_node(node: Node) -> Iterator[tuple[str, str]]:
    if node.kind in _MEANS:
        yield from (("averaged", x) for x in _names(*node.args))
    if node.kind in _VARYING or (node.kind == "range" and node.text in ("max", "min")):
        variable = _plain(node.args[0].text) if len(node.args) > 1 and node.args[0].kind == "symbol" else "any"
        yield from ((f"varied by {variable}", x) for x in _names(node.args[-1]) - {variable})
        means = (each for each, _ in walk(node.args[-1]) if each.kind in _MEANS)
        if variable in ("f", "g", "h") and any(ungrouped(each.args[-1]).text == variable for each in means):
            yield "mean of a function", ""
    if node.kind == "symbol" and any(arg.kind == "symbol" and arg.args for arg in node.args):
        yield "at a chosen index", _plain(node.text)
    if node.kind == "norm" and node.args[-1].kind == "omitted":
        yield "norm", ""
    elif node.kind == "norm":
        yield from (("in a p-norm", x) for x in _in_arithmetic(node.args[0]))
    if (node.kind, node.text) == ("call", "abs"):
        yield from (("capital in bars", x) for x in _in_arithmetic(node.args[0]) if x.strip("\\")[:1].isupper())
    if node.kind == "apply":
        yield "function", ""
        if node.args[0].text in (r"\mathrm{Re}", r"\mathrm{Im}"):
            yield from (("complex part", x) for x in _names(*node.args[1:]))

    operands = [ungrouped(arg) for arg in node.args]
    if node.kind in _ARITHMETIC or (node.kind == "chain" and node.text.strip("=! ")):
        yield from (("computed", _plain(arg.text)) for arg in operands if arg.kind == "symbol")
    if node.kind == "chain" and node.text.strip("=! "):
        yield from (("ordered", x) for arg in node.args for x in _in_arithmetic(arg))
    if node.kind in ("product", "times"):
        factors = {arg for arg in operands if arg.kind == "symbol"}
        yield from (("multiplied", _plain(arg.text)) for arg in factors if len(factors) > 1)
        applied = [arg.args[0].text for arg in operands if arg.kind == "apply"]
        yield from (("multiplied values", _plain(f)) for f in applied if applied.count(f) > 1)
    if not _is_analytic(node) and names(node):
        yield from (("real", x) for x in _names(node))


def _in_arithmetic(node: Node) -> set[str]:
    if node.kind in (*_ARITHMETIC, "group"):
        return set().union(*map(_in_arithmetic, node.args))
    return {_plain(node.text)} if node.kind == "symbol" else set()


def _is_analytic(node: Node) -> bool:
    """An identity in these that holds for real numbers holds for complex ones."""
    if node.kind == "power":
        exponent = [part for part, _ in walk(node.args[1])]
        is_whole = all(
            part.kind in ("number", "terms", "symbol", "product") and "." not in part.text for part in exponent
        )
        return node.args[0].text == "e" or (is_whole and letters(node.args[1]) <= set("ijklmnN"))
    if node.kind == "call":
        return node.text in ("exp", "binom", "factorial", *_ANGLES)
    if node.kind == "chain":
        return not node.text.strip("=! ")
    return node.kind in _ANALYTIC or (node.kind == "range" and node.text in ("sum", "prod"))
