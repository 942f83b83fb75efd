r"""What stands under `\sum`, `\max` or `\sup`, or after "for all": which variables it binds, and over what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..leniency import choose, is_lenient
from ..spans import Span
from .tree import (
    Node,
    as_letter,
    conjunction,
    join,
    letters,
    names,
    omitted,
    opaque,
    rewritten,
    subscript_letters,
    ungrouped,
    unmarked,
    walk,
)

if TYPE_CHECKING:
    from .parser import Parser

COUNTERS = frozenset("ijkl")  # letters that nobody uses for a continuous variable under a maximum
INDEX_LETTERS = frozenset([*"ijklmnstKMNT", r"\ell"])
_PAIRS = (["i", "j"], ["k", "l"], ["u", "v"])  # `i < j` binds both
_Terms = list[tuple[str, Node]]
_Link = tuple[Node, str, Node]


def variable(node: Node) -> Node:
    if not node.is_letter:
        node.span.refuse("expected a variable without a subscript")
    return node


def parts(condition: Node) -> list[Node]:
    if condition.kind in ("and", "list"):
        return [part for arg in condition.args for part in parts(arg)]
    return [] if condition.kind == "omitted" else [condition]


def _introduced(part: Node, outer: list[str]) -> list[Node]:
    if is_lenient() and part.kind == "group" and part.args[0].kind == "list":
        return list(part.args[0].args)
    if is_lenient() and part.kind == "product" and [arg.text for arg in part.args] in _PAIRS:
        return list(part.args)
    if part.kind != "chain":
        return [part.args[0] if part.kind == "member" else part]
    if len(part.args) > 2:
        return list(part.args[1:-1])
    pair = [arg.text for arg in part.args if arg.is_letter]
    if len(pair) == 2 and pair[0] in outer and pair[1] not in outer and set(pair) <= COUNTERS:
        return [part.args[1]]  # the i of `i < j` already runs
    if pair in _PAIRS and pair[1] not in outer and part.text in ("<", "!="):
        return list(part.args)
    return [_measured(part.args[part.args[0].kind == "number"])]


def _measured(side: Node) -> Node:
    """What one side of a condition is the size of."""
    while side.kind in ("norm", "power") or (side.kind, side.text) == ("call", "abs"):
        side = side.args[0]
    if is_lenient() and side.kind in ("terms", "apply"):  # in \|x - x^*\|, a marked letter is one value
        plain = [arg for arg in side.args[side.kind == "apply" :] if arg.is_letter and unmarked(arg.text) == arg.text]
        return plain[0] if len(plain) == 1 else side
    return side


def _with_components(below: Node) -> Node:
    r"""`(i, j) \in E`: i is in an unknown set, and j in one that depends on i."""
    if below.kind != "member" or (items := ungrouped(below.args[0])).kind != "list" or below.args[0].kind != "group":
        return below
    found = []
    for k, x in enumerate(items.args):
        part = Node("opaque", f"component {k}", (opaque(below.args[1], random=False), *items.args[:k]), below.span)
        found.append(Node("member", "", (x, Node("set", "named", (part,), below.span)), below.span))
    return conjunction(found)


def _with_letters(below: Node, outer: list[str]) -> tuple[Node, Callable[[Node], Node]]:
    """The condition with a name for each variable that has a subscript, and what does the same to the body."""
    first = [x for part in parts(below) for x in _introduced(part, outer)]
    own = {x for x in first if is_lenient() and not any(y.is_letter and y.text in letters(x) for y in first)}
    if any(x.is_letter for x in first[:1]):  # the rest are conditions on it, unless they stand alone
        own &= set(parts(below))

    def renamed(tree: Node) -> Node:
        return rewritten(tree, lambda node: as_letter(node) if node in own else node) if own else tree

    return renamed(below), renamed


def bindings(condition: Node, outer: list[str], extra: Node | None = None) -> list[tuple[Node, list[Node]]]:
    """The variables that a condition binds, each with the parts of the condition that can be stated by then."""
    found: dict[str, Node] = {}
    for part in parts(condition):
        for x in _introduced(part, outer):
            if x.is_letter or not letters(part) & found.keys():
                found.setdefault(variable(x).text, x)
    order = list(found)
    result: list[tuple[Node, list[Node]]] = [(x, []) for x in found.values()]
    for part in [*parts(condition), *(parts(extra) if extra else [])]:
        if not (part.is_letter or ungrouped(part).kind in ("list", "product")):
            result[max((k for k, name in enumerate(order) if name in letters(part)), default=-1)][1].append(part)
    return result


def quantified(word: str, bound: list[tuple[Node, list[Node]]], body: Node, span: Span, *, open: bool = False) -> Node:
    for x, conditions in reversed(bound):
        body = Node("bind", word, (x, conjunction(conditions) if conditions else omitted(x.span), body), span, open)
    return body


def big_operator(p: Parser, word: str, start: Span) -> Node:
    if word == "lim" and is_lenient() and p.at("_") and not p.bracket_holds(r"\infty", ahead=1):
        first = p.position - 1
        p.position += p.bracket_end(1)
        p.expression()  # where the limit ends is unknown, so it takes in all that it could
        return p.opaque(first)
    scripts: dict[str, Node] = {}
    extra = None
    while sign := p.accept("_", "^"):
        if sign.text in scripts:
            sign.span.refuse(f"this {word} has two such limits")
        if sign.text == "^" or not p.accept("{"):
            scripts[sign.text] = p.argument()
            continue
        p.in_script = True
        with p.inside("}"):
            scripts["_"] = _towards_infinity(p) if word == "lim" else p.clause()
            extra = p.implication() if p.accept(":") else None
        p.in_script = False
        p.expect("}")
    if not scripts and word in ("sum", "prod") and is_lenient():
        body = p.signed()
        indices = subscript_letters(body) - set(p.bound)
        if len(indices := (indices & COUNTERS or indices & {"t"})) == 1:
            return _ranged(word, [(Node("symbol", min(indices), (), start), [])], body, p.since(start))
    if "_" not in scripts or (word == "lim" and ("^" in scripts or p.last.text != "}")):
        p.since(start).refuse(f"say which variable this {word} runs over, in a subscript")
    below = scripts["_"]
    below = _with_components(below) if is_lenient() else below
    below, renamed = _with_letters(below, p.bound)
    extra = extra and renamed(extra)
    if "^" in scripts:
        below = _with_upper_limit(below, scripts["^"])
    bound = bindings(below, p.bound, extra)
    p.bound += [x.text for x, _ in bound]
    body = renamed(p.signed())
    del p.bound[-len(bound) :]
    span, after = p.since(start), list[Node]()
    if word not in ("sum", "prod", "lim") and below.kind == "chain" and len(below.args) == 2 and len(bound) == 1:
        other = _measured(below.args[1])
        if other.is_letter and other.text in letters(body) - set(p.bound) and bound[0][0].text not in names(body):
            bound = [(other, bound[0][1])]  # `a <= x` under an extremum of f(x)
    if word == "prod" and not is_lenient():
        _check_product_end(body, {x.text for x, _ in bound}, span)
    if is_lenient() and word not in ("sum", "lim"):
        body, after = _shortened(word, body, {x.text for x, _ in bound}, span)
    whole = _bound_over(word, bound, body, span, has_limits="^" in scripts)
    return join("product", "", whole, *after) if after else whole


def factors_of(node: Node) -> list[Node]:
    return [part for arg in node.args for part in factors_of(arg)] if node.kind in ("product", "times") else [node]


def _check_product_end(body: Node, variables: set[str], span: Span) -> None:
    r"""By the rule of scope the second product of `\prod_i a_i \prod_i b_i` is inside the first, which nobody means."""
    *before, last = body.args if body.kind == "quotient" else factors_of(body)
    if before and last.kind == "range" and last.open and not letters(last) & variables:
        span.refuse("it is unclear where the first product ends; add parentheses")


def _shortened(word: str, body: Node, variables: set[str], span: Span) -> tuple[Node, list[Node]]:
    """The body and the factors after it. Unlike a sum, a product or an extremum is changed by taking in a constant."""
    factors = factors_of(body)
    last = max((k for k, factor in enumerate(factors, 1) if names(factor) & variables), default=len(factors))
    readings = f"the {word} ends with the last use of its variable", f"the {word} takes in every factor"
    readings = readings if word == "prod" else readings[::-1]  # the likelier first
    if last == len(factors) or choose(span, "", *readings) == (word == "prod"):
        return body, []
    return (join("product", "", *factors[:last]) if last > 1 else factors[0]), factors[last:]


def _bound_over(word: str, bound: list[tuple[Node, list[Node]]], body: Node, span: Span, *, has_limits: bool) -> Node:
    if word == "lim" and bound[0][0].text not in INDEX_LETTERS and not is_tame(body):
        bound[0][0].span.refuse("the limit in a real variable is supported for powers, exponentials and logarithms")
    if word != "lim" and (word in ("sum", "prod") or has_limits or _counts(word, bound, body)):
        return _ranged(word, bound, body, span)
    return quantified({"max": "sup", "min": "inf"}.get(word, word), bound, body, span, open=True)


def _towards_infinity(p: Parser) -> Node:
    x = variable(p.symbol())
    p.expect(r"\to")
    p.accept("+")
    if not p.accept(r"\infty"):
        p.since(x.span).refuse(r"only the limit of a sequence is supported, as in \lim_{n \to \infty}")
    return x


def is_tame(body: Node) -> bool:
    """Whether the formula cannot oscillate, so that its limit along the integers is its limit along the reals."""
    plain = ("number", "symbol", "label", "terms", "product", "times", "quotient", "group")
    return all(
        node.kind in plain
        or (node.kind == "call" and node.text in ("exp", "log", "sqrt", "abs", "tanh", "cosh", "sinh"))
        or (node.kind == "power" and (node.args[1].kind == "number" or ungrouped(node.args[0]).text != "-"))
        for node, _ in walk(body)
    )


def _with_upper_limit(below: Node, high: Node) -> Node:
    """`i = 1` below and `n` above, as `1 <= i <= n`."""
    result = []
    for part in parts(below):
        if part.kind == "chain" and part.text == "=":
            part = Node("chain", "<= <=", (part.args[1], variable(part.args[0]), high), part.span)
        elif part.kind == "chain" and part.text == "!=" and part is below and part.args[0].is_letter:
            result.append(Node("chain", "<= <=", (Node("number", "1", (), part.span), part.args[0], high), part.span))
        elif part.is_letter:
            part = Node("chain", "<=", (part, high), part.span)
        result.append(part)
    if result == parts(below):
        below.span.refuse("expected a lower limit such as i = 1")
    return conjunction(result)


def _counts(word: str, bound: list[tuple[Node, list[Node]]], body: Node) -> bool:
    """Whether an extremum runs over a finite range of integers, and not over a set of reals or vectors."""
    x = bound[0][0].text
    links = [link for _, conditions in bound for part in conditions for link in links_of(part)]
    low, high = (_limit(x, links, {y.text for y, _ in bound}, upper=upper)[0] for upper in (False, True))
    finite = low is not None and high is not None and high.kind != "infinity"
    listed = any(part.kind == "member" and part.args[1].text == "range" for part in bound[0][1])
    if any(part.kind == "member" and part.args[1].text == "named" for part in bound[0][1]):
        return False
    if word in ("sup", "inf"):
        if finite and high and x in COUNTERS and not (listed or letters(high) & INDEX_LETTERS or _is_counted(x, body)):
            refusal = rf"say whether {x} is an integer: write {x} \in \{{a, \dots, b\}} or {x} \in [a, b]"
            return not choose(bound[0][0].span, refusal, f"{x} is an integer", f"{x} is real")
        return finite and (listed or x in COUNTERS or x in subscript_letters(body))
    sized = high is not None and x in INDEX_LETTERS and bool(letters(high) & INDEX_LETTERS)
    return listed or sized or x in COUNTERS or x in subscript_letters(body)


def _is_counted(x: str, body: Node) -> bool:
    counts = [node for node, _ in walk(body) if node.kind == "range" or node.text in ("binom", "factorial")]
    places = [place for node in counts for place in (node.args[1:3] if node.kind == "range" else node.args)]
    return x in subscript_letters(body).union(*map(letters, places))


def links_of(part: Node) -> list[_Link]:
    """A condition as inequalities that point upwards, or [] if it is anything else."""
    if part.kind == "member" and part.args[1].text == "range":
        x, (low, high) = part.args[0], part.args[1].args
        return [(low, "<=", x), (x, "<=", high)]
    signs = part.text.split()
    if part.kind != "chain" or not set(signs) <= {"<", "<=", ">", ">="}:
        return []
    links = zip(part.args, signs, part.args[1:], strict=False)
    return [(a, sign, b) if sign[0] == "<" else (b, sign.replace(">", "<"), a) for a, sign, b in links]


def _limit(x: str, links: list[_Link], inner: set[str], *, upper: bool) -> tuple[Node | None, _Link | None]:
    """A limit of x that mentions no `inner` variable, and the link that says no more than this limit."""
    ends = [(link, link[2] if upper else link[0]) for link in links if _is(link[0] if upper else link[2], x)]
    for link, end in ends:
        if not letters(end) & inner:
            if link[1] == "<" and end.kind != "infinity":
                end = join("terms", "+-" if upper else "++", end, Node("number", "1", (), end.span))
            return end, link
    for link, end in ends:
        if end.is_letter:  # in `1 <= i < j <= n`, i stops at n too
            return _limit(end.text, [other for other in links if other is not link], inner, upper=upper)[0], None
    return None, None


def _is(node: Node, name: str) -> bool:
    return node.is_letter and node.text == name


def _ranged(word: str, bound: list[tuple[Node, list[Node]]], body: Node, span: Span) -> Node:
    """Nested operators with limits. Conditions that are not limits mask the terms of a sum or a product."""
    word = {"sup": "max", "inf": "min"}.get(word, word)
    conditions = [part for _, own in bound for part in own]
    members = [part for part in conditions if part.kind == "member" and part.args[1].text in ("named", "listed")]
    sets = {part.args[0].text: part.args[1] for part in members if word in ("sum", "prod")}
    conditions = [part for part in conditions if part not in members or not sets]
    links = [link for part in conditions for link in links_of(part)]
    ranges, used = [], []
    for k, (x, _) in enumerate(bound):
        inner = {y.text for y, _ in bound[k:]}
        (low, first), (high, last) = (_limit(x.text, links, inner, upper=upper) for upper in (False, True))
        if x.text in sets:  # the limits are then those of an enumeration, so any others are masks
            ranges.append((x, Node("number", "1", (), x.span), sets[x.text]))
            continue
        ranges.append((x, low or omitted(x.span), high or omitted(x.span)))
        used += [first, last]
    masks = [part for part in conditions if not links_of(part)]
    masks += [join("chain", sign, a, b) for a, sign, b in links if (a, sign, b) not in used]
    if word in ("max", "min") and (masks or (len(bound) > 1 and any(sign == "<" for _, sign, _ in links))):
        span.refuse(f"give this {word} a plain range, as in 1 \\le i \\le n")
    if any(mask.kind == "member" for mask in masks):
        span.refuse(f"give this {word} a range of integers, as in 1 \\le i \\le n")
    for x, low, high in reversed(ranges):
        mask, masks = conjunction(masks) if masks else omitted(span), []
        body = Node("range", word, (x, low, high, mask, body), span, open=True)
    return body


def added(terms: _Terms) -> Node:
    """The sum of the terms. A binder takes in later terms as far as its variable is used again."""
    later: _Terms = []
    for sign, term in reversed(terms):
        term, taken = _with_comparator(term, later) or _extended(term, later)
        later = [(sign, term), *later[taken:]]
    if len(later) == 1 and later[0][0] == "+":
        return later[0][1]
    return join("terms", "".join(sign for sign, _ in later), *(term for _, term in later))


def _with_comparator(node: Node, later: _Terms) -> tuple[Node, int] | None:
    r"""`\sum_t f(x_t) - f(u)` is often meant as a sum of differences, though u has no index."""
    if not (is_lenient() and later and node.open and node.text == "sum") or _reach(node, later):
        return None
    first, (sign, second) = node.args[-1], later[0]
    is_alike = first.kind == second.kind == "apply" and first.args[0] == second.args[0]
    if sign != "-" or not is_alike or not second.args[-1].is_letter:
        return None
    readings = "the sum takes in the term after it", "the sum ends before the minus sign"
    if choose(span := node.span.to(second.span), "", *readings, key=readings):
        return None
    return replace(node, args=(*node.args[:-1], join("terms", "+-", first, second)), span=span), 1


def _reach(node: Node, later: _Terms) -> int:
    """How many of the later terms belong to a binder at the right end of the node."""
    is_bare = node.kind == "mean" and node.span.end == node.args[-1].span.end and not is_lenient()
    is_open = node.open or is_bare or node.kind in ("product", "times", "quotient")
    if not (is_open or (node.kind, node.text) == ("terms", "-")):
        return 0
    own = [k for k, (_, term) in enumerate(later, 1) if node.open and node.args[0].text in letters(term)]
    return max([_reach(node.args[-1], later), *own])


def _extended(node: Node, later: _Terms) -> tuple[Node, int]:
    taken = _reach(node, later)
    if not taken:
        return node, 0
    last = node.args[-1]
    if not node.open:
        last = _extended(last, later)[0]
    else:
        first = ("-", last.args[0]) if (last.kind, last.text) == ("terms", "-") else ("+", last)
        last = added([first, *later[:taken]])
    return replace(node, args=(*node.args[:-1], last), span=node.span.to(last.span)), taken
