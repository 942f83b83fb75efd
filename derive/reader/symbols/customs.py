r"""What statisticians write without explaining it: `\mathrm{sd}(X)`, the beta function, a posterior `\mu_n`.

A name gets a definition like the author's own, which is used only if the text does not define it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..leniency import note, omit
from ..syntax.lexicon import FUNCTION_WORDS
from ..syntax.tree import Node, is_capital, join, names, rewritten, walk

_WORDS = {
    "sd SD std Std": r"(X) = \sqrt{\mathrm{Var}[X]}",
    "Corr corr Cor cor": r"(X, Y) = \frac{\mathrm{Cov}[X, Y]}{\sqrt{\mathrm{Var}[X]} \sqrt{\mathrm{Var}[Y]}}",
    "logit": r"(p) = \ln \frac{p}{1 - p}",
    "sigmoid Sigmoid expit logistic": r"(x) = \frac{1}{1 + \exp(-x)}",
    "ReLU relu": r"(x) = \max(x, 0)",
    "softplus": r"(x) = \ln(1 + \exp(x))",
}
_VALUES = {word: value for words, value in _WORDS.items() for word in words.split()}
_BETA = r"(a, b) = \frac{\Gamma(a) \Gamma(b)}{\Gamma(a + b)}"
_OPENS = r"\s*(?:\\left|\\[bB]igg?l?)?\("
_APPLIED = re.compile(r"(\\(?:operatorname|mathrm|text)\s*\{(\w+)\}|(?<![\w\\])B)" + _OPENS)
_GAMMA = re.compile(rf"\\Gamma{_OPENS}|\{{(?:Gam(?:ma)?|Beta?|Dir(?:ichlet)?)\}}")
_DECORATION = re.compile(r"\\(?:left|right|mathbf|boldsymbol|bm|mathrm|mathsf)|\\[,;]|[\s{}]")
_LISTED = re.compile(r"(\\?[A-Za-z]+)=[(\[]\1_1,(?:\1_2,)?\\[lc]?dots,\1_([A-Za-z])[)\]](?:\^(?:T|\\top)|')?")


def _speaks_of_gamma(sources: Sequence[str]) -> bool:
    """Whether Γ or a law that is made of it stands in them. Then B and ψ are its relatives."""
    return any(map(_GAMMA.search, sources))


def customary(link: str, context: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each such name that the link applies, with its definition."""
    for name, word in dict.fromkeys(_APPLIED.findall(link)):
        is_beta = (word or name) == "B" and _speaks_of_gamma([link, *context])
        is_own = any(re.match(rf"\s*{re.escape(name)}{_OPENS}[^=<>]*=", each) for each in context if each != link)
        if not is_own and (value := _BETA if is_beta else _VALUES.get(word)):
            yield rf"\mathrm{{{word}}}" if word else name, name + value


def is_idle(given: str) -> bool:
    """Whether it says only that a known function is one, as "erf is the error function" does."""
    said = re.fullmatch(r"\\(?:(?:operatorname|mathrm|text)\{)?(\w+)\}? \\text\{ function\}", given)
    return said is not None and said[1] in FUNCTION_WORDS


def with_digamma(link: Node, given: list[Node], sources: Sequence[str]) -> list[Node]:
    """The givens, and that ψ is the usual function if it stands beside Γ and nothing is said of it."""
    calls = [node for node, _ in walk(link) if node.kind == "apply" and node.args[0].text == r"\psi"]
    if not calls or any(len(node.args) > 2 or node.args[0].args for node in calls) or not _speaks_of_gamma(sources):
        return given
    said = [clause for clause in given if r"\psi" in names(clause)]
    if any((clause.kind, clause.text) != ("property", "function") for clause in said):
        return given
    note(r"\psi is the digamma function")
    omit(r"\psi may have another meaning than the usual one", calls[0])
    return [*(each for each in given if each not in said), Node("property", "usual", calls[0].args[:1], link.span)]


def with_entropies(link: Node) -> Node:
    r"""Beside a sum of p_i \log …, H(p) and KL(p \| q) are the usual sums over the same range."""
    sums = [node for node, _ in walk(link) if (node.kind, node.text) == ("range", "sum")]
    entries = {
        (part.args[0] if part.kind == "apply" else part).text: (node, part)
        for node in sums
        if any((part.kind, part.text) == ("call", "log") for part, _ in walk(node))
        for part, _ in walk(node.args[-1])
        if part.args[part.kind == "apply" :] == node.args[:1] and part.kind in ("apply", "symbol")
    }

    def rule(node: Node) -> Node:
        is_entropy = node.kind == "apply" and not node.text and node.args[0].text == "H" and len(node.args) == 2
        laws = node.args[1:] if is_entropy else node.args if (node.kind, node.text) == ("call", "KL") else ()
        found = [entries[law.text] for law in laws if law.is_letter and law.text in entries]
        if not laws or len(found) < len(laws) or len({total.args[:4] for total, _ in found}) > 1:
            return node
        note(f"{node.span.text.strip()} is the usual sum")
        omit(f"{node.span.text.strip()} may have another meaning than the usual one", node)
        (total, p), *other = found
        logarithm = join("call", "log", join("quotient", "", p, other[0][1]) if other else p)
        total = replace(total, args=(*total.args[:4], join("product", "", p, logarithm)), open=False, span=node.span)
        return Node("group", "", (total if other else join("terms", "-", total),), node.span)

    return rewritten(link, rule) if entries else link


def with_posteriors(trees: list[Node]) -> list[Node]:
    r"""In `b_n = b_0 + s` the subscripts are labels, if b has no others. Read for every n, it would make s vanish."""
    nodes = [pair for tree in trees for pair in walk(tree)]
    below: dict[str, set[str]] = {}
    for node, bound in nodes:
        if node.kind == "symbol" and node.args:
            below.setdefault(node.text, set()).add("" if node.args[-1].text in bound else node.args[-1].text)
    paired = {name for name, found in below.items() if found <= {"0", "n"}}

    def is_at(node: Node, subscript: str) -> bool:
        return node.kind == "symbol" and node.text in paired and [x.text for x in node.args[-1:]] == [subscript]

    def rule(node: Node) -> Node:
        return replace(node, args=(*node.args[:-1], replace(node.args[-1], kind="label"))) if is_at(node, "n") else node

    updates = (tree.args for tree in trees if tree.kind == "chain" and tree.text[0] == "=" and is_at(tree.args[0], "n"))
    if any(is_at(part, "0") and part.text == left.text for left, right, *_ in updates for part, _ in walk(right)):
        return [rewritten(tree, rule) for tree in trees]
    return trees


def listed_vector(tree: Node) -> Node | None:
    r"""`y = (y_1, \dots, y_n)` says that y is a vector with those coordinates. A capital may have them for columns."""
    said = _LISTED.fullmatch(_DECORATION.sub("", tree.span.source))
    if said is None or tree.kind != "chain" or not tree.args[0].is_letter or is_capital(said[1]):
        return None
    size = Node("symbol", said[2], (), tree.span)
    where = Node("set", "vectors", (Node("set", "Reals", (), tree.span), size), tree.span)
    return Node("member", "listed", (tree.args[0], where), tree.span)
