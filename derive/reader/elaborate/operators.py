"""The meaning of whatever binds a variable: sums, extrema, quantifiers, integrals and expectations."""

from __future__ import annotations

from dataclasses import replace

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.domain import obligations
from derive.terms.sorts import INT, REAL, VECTOR, Measure, Sort
from derive.terms.term import Op, Term, Var, abstract, lam, subterms, variable_for

from ..leniency import is_lenient
from ..symbols.table import Key, size_letters
from ..syntax.binders import INDEX_LETTERS, links_of, parts
from ..syntax.optimisation import is_optimum
from ..syntax.tree import Node, ungrouped, walk
from .laws import distribution
from .optimisation import argmin
from .ranges import Affine, extent, reads
from .scope import Scope, meaning
from .sets import elements
from .special import unknown
from .values import AMBIENT, OUTCOME, Matrix, Value, Vector, as_number, as_vector, entries_of, mapped

_RANGED = {"sum": "sum", "prod": "prod", "max": "maxof", "min": "minof"}
_MEANS = {"Expect": "expect", "Pr": "prob", "Var": "var", "Cov": "cov"}


def infinite(node: Node) -> int:
    """1 or -1 for an infinity, and else 0."""
    node = ungrouped(node)
    if (node.kind, node.text) == ("terms", "-"):
        return -infinite(node.args[0])
    return int(node.kind == "infinity")


def over_outcomes(term: Term) -> Term:
    return abstract(OUTCOME, term, r"\omega")


def linear(value: Value, node: Node) -> Value:
    return value if not isinstance(value, Term) else as_number(value, node)


@meaning("range")
def _range(scope: Scope, node: Node) -> Value:
    x, lower, upper, mask, body = node.args
    inner, i = scope.bind(x, INT)
    low, high = scope.integer(lower), None
    if upper.kind == "set":
        high, member = elements(scope, upper)
        inner = replace(inner, bound=inner.bound | {x.text: member(i)})
    elif infinite(upper) <= 0:
        high = scope.integer(upper)
    condition = None if mask.kind == "omitted" else inner.statement(mask)
    left_out = None
    if condition is not None and condition.op == "ne" and high is not None and i in condition.args:
        spared = next((arg for arg in condition.args if arg != i), i)
        is_free = not any(v.name.startswith("\0") for term in (spared, low, high) for v in term.free)
        if is_free and isinstance(spared, Var) and spared.sort == INT:
            scope.facts[b.between(low, spared, high)] = f"the index {spared.name} that is left out lies in the range"
            left_out = spared

    if node.text == "vector" and high is not None:
        return Vector(high, abstract(i, inner.number(body), x.text))

    def total(term: Term) -> Term:
        if condition is not None and condition.op == "ne" and node.text == "sum" and not obligations(term):
            if left_out is not None:
                return b.sum_(low, high, abstract(i, term, x.text)) - abstract(i, term)(left_out)
            term = term - b.ite(b.eq(*condition.args), term, 0)  # the normal form of sums sees through this
        elif condition is not None:
            term = b.ite(condition, term, int(node.text == "prod"))
        summand = abstract(i, term, x.text)
        if high is not None:
            return Op(_RANGED[node.text], (low, high, summand))
        if node.text in ("max", "min"):
            upper.span.refuse(r"write \sup or \inf over an infinite range")
        return (
            d.series(low, summand) if node.text == "sum" else b.limit(lam("n", INT, lambda n: b.prod(low, n, summand)))
        )

    return mapped(linear(inner.value(body), body) if node.text == "sum" else inner.number(body), total)


def kind_of_bound(scope: Scope, node: Node) -> Sort | Node:
    x, condition, body = node.args
    symbols = scope.symbols
    for part in parts(condition):
        if part.kind == "member" and part.args[0] == x:
            name = part.args[1].text
            if name == "matrices":
                x.span.refuse("only a number or a vector can be bound here")
            if name == "named":
                continue
            return part.args[1].args[1] if name == "vectors" else INT if name in ("Integers", "range") else REAL
    is_ordered = any(x in (low, high) for part in parts(condition) for low, _, high in links_of(part))
    if Key(x.text) in symbols.vectors:
        if is_ordered:
            return REAL
        return symbols.vectors[Key(x.text)]
    if Key(x.text) in symbols.distributions:
        space = symbols.kind_of()
        return Measure(VECTOR if isinstance(space, Node) else space)
    if Key(x.text) in symbols.functions | symbols.random | symbols.matrices.keys():
        x.span.refuse("only a number or a vector can be bound here")
    if any(part.kind == "norm" and part.args[0] == x for part, _ in walk(condition)):
        sizes = set(symbols.vectors.values())
        if len(sizes) != 1:
            x.span.refuse(rf"give the dimension, with {x.text} \in \mathbb{{R}}^d")
        return sizes.pop()
    declared = x.text in symbols.integers & symbols.counted
    if node.text == "lim" or declared or x.text in symbols.integer_letters(body) | symbols.integer_letters(condition):
        if x.text not in INDEX_LETTERS and not declared and node.text != "lim":
            x.span.refuse(rf"{x.text} is used as an index; if it is one, write {x.text} \in \mathbb{{Z}}")
        return INT
    return symbols.kind_of(x.text)


def _leaves_the_start_open(x: Node, part: Node) -> bool:
    r"""Whether the condition is like `i \ne j` or `i \le n`."""
    if (part.kind, part.text) == ("chain", "!="):
        return all(side.is_letter for side in part.args)
    return bool(links := links_of(part)) and all(low == x and high.is_letter for low, _, high in links)


def _from_the_first(scope: Scope, node: Node, variable: Var) -> Term:
    """An upper limit or an index that is bound with no lower limit starts where the sequences do."""
    x, condition, body = node.args
    if not all(_leaves_the_start_open(x, part) for part in parts(condition)):
        return b.TRUE
    if variable.sort != INT or node.text == "lim" or x.text in scope.symbols.stated_integers:
        return b.TRUE
    if x.text in size_letters(body):
        return variable >= 1
    if x.text not in scope.symbols.index_letters(body):
        return b.TRUE
    nodes = [part for tree in scope.symbols.trees for part, _ in walk(tree)]
    starts = [start for part in nodes for start in (part.args if part.kind == "symbol" else ())]
    starts += [part.args[1] for part in nodes if part.kind == "range"]
    return variable >= (0 if any((start.kind, start.text) == ("number", "0") for start in starts) else 1)


@meaning("bind")
def _bind(scope: Scope, node: Node) -> Value:
    x, condition, body = node.args
    if is_optimum(node):
        return argmin(scope, node, kind_of_bound(scope, node))
    within = [part for part in parts(condition) if part.kind == "member" and part.args[0] == x]
    within = [part for part in within if part.args[1].text == "named"]
    if within and scope.symbols.key(within[0].args[1].args[0]) in scope.symbols.sets:
        size, member = elements(scope, within[0].args[1])
        inner, variable = scope.bind(x, INT)
        inner = replace(inner, bound=inner.bound | {x.text: member(variable)})
        others = [inner.statement(part) for part in parts(condition) if part != within[0]]
        if node.text in ("sup", "inf") and not others:
            values = abstract(variable, inner.number(body), x.text)
            return (b.maxof if node.text == "sup" else d.minof)(1, size, values)
        guard = b.conj(b.between(1, variable, size), *others)
    else:
        inner, variable = scope.bind(x, kind_of_bound(scope, node))
        guard = b.TRUE if condition.kind == "omitted" else inner.statement(condition)
        if (first := _from_the_first(scope, node, variable)) != b.TRUE:
            guard = b.conj(first, guard)
    if isinstance(variable.sort, Measure):
        divergences = [part for part in subterms(entries_of(inner.value(body))) if part.op == "kl" and not part.loose]
        finite = [d.finite_kl(*part.args) for part in divergences if variable in part.args]
        guard = b.conj(d.is_probability(variable), *finite, guard)

    def closed(term: Term) -> Term:
        return abstract(variable, term, x.text)

    if node.text == "forall":
        claim = inner.statement(body)
        return claim if claim == b.TRUE else Op("forall", [closed(b.implies(guard, claim))])
    if node.text == "exists":
        return d.exists(closed(b.conj(guard, inner.statement(body))))
    if node.text == "lim":
        return b.limit(closed(inner.number(body)))
    return Op(node.text, (closed(guard), closed(inner.number(body))))


@meaning("integral")
def _integral(scope: Scope, node: Node) -> Value:
    x, lower, upper, body = node.args
    inner, variable = scope.bind(x, REAL)
    integrand = abstract(variable, inner.number(body), x.text)
    if node.text:
        return b.integral(Var(node.text, Measure(REAL)), integrand)
    match infinite(lower) < 0, infinite(upper) > 0:
        case True, True:
            return b.integral(b.LEBESGUE, integrand)
        case True, False:
            return d.integral_upto(scope.number(upper), integrand)
        case False, True:
            return d.integral_from(scope.number(lower), integrand)
    return d.integral_between(scope.number(lower), scope.number(upper), integrand)


def _take_as_absolute(scope: Scope, mean: Term) -> None:
    """Two means in a row are finite as one is, so that they may be exchanged. A named law could contradict that."""
    law, body = mean.args
    inner = body(x := variable_for(body))
    is_open = inner.op == "expect" and all(isinstance(each, Var) for each in (law, inner.args[0]))
    has_laws = any(node.kind == "law" for tree in scope.symbols.trees for node, _ in walk(tree))
    if is_open and not has_laws and not any(y.name.startswith("\0") for y in mean.free):
        size = b.integral(inner.args[0], d.over(inner.args[1], lambda y: abs(inner.args[1](y))))
        scope.facts[b.integrable(law, abstract(x, size))] = "means in a row are taken to converge absolutely"


def _averaged(scope: Scope, word: str, bodies: tuple[Node, ...], law: Term, x: Var, hint: str) -> Value:
    if len(bodies) > 1 + (word == "Cov"):
        bodies[0].span.to(bodies[-1].span).refuse("a covariance takes two arguments")
    if word == "Expect":
        mean = mapped(linear(scope.value(bodies[0]), bodies[0]), lambda term: d.expect(law, abstract(x, term, hint)))
        if isinstance(mean, Term) and is_lenient():
            _take_as_absolute(scope, mean)
        return mean
    arrays = [scope.value(body) for body in bodies] if word != "Pr" else []
    if arrays and all(isinstance(array, Vector) for array in arrays):
        first, last = as_vector(arrays[0], bodies[0]), as_vector(arrays[-1], bodies[-1])
        return Matrix.of(
            first.size,
            last.size,
            lambda i, j: d.cov(law, abstract(x, first.entries(i), hint), abstract(x, last.entries(j), hint)),
        )
    if len(bodies) != 1 + (word == "Cov"):
        bodies[0].span.refuse("a covariance of numbers takes two arguments")
    terms = map(scope.statement if word == "Pr" else scope.number, bodies)
    return Op(_MEANS[word], [law, *(abstract(x, term, hint) for term in terms)])


@meaning("mean")
def _mean(scope: Scope, node: Node) -> Value:
    symbols = scope.symbols
    for part, _ in walk(node):
        forgotten = part.kind == "symbol" and part.text in ("X", "Y", "Z") and not symbols.is_random(part)
        if (
            forgotten
            and not is_lenient()
            and symbols.key(part) not in symbols.declared
            and part.text not in scope.bound
        ):
            name = part.span.text
            part.span.refuse(rf"say whether {name} is random: give {name} \text{{ random}}, or {name} \in \mathbb{{R}}")
    if not symbols.random and not is_lenient():
        node.span.refuse(r"nothing here is random; declare a random variable with X \text{ random}")
    return _averaged(scope, node.text, node.args, AMBIENT, OUTCOME, r"\omega")


@meaning("under")
def _under(scope: Scope, node: Node) -> Value:
    law, mean = entries_of(unknown(scope, node.args[0], sort=AMBIENT.sort)), node.args[1]
    return _averaged(scope, mean.text, mean.args, law, OUTCOME, r"\omega")


def _among_the_signs(scope: Scope, node: Node, signs: Var) -> None:
    """A sign that is read must be one of those that are drawn."""
    count = Affine.of(scope.integer(node.args[1].args[0]))
    for (head, _), index, binders in reads(entries_of(scope.value(node.args[-1])), {}):
        used = extent(index, binders) if head == signs else None
        for gap in [*(end + -1 for end in used.lows), *(count - end for end in used.highs)] if used else ():
            if not gap.multiples and gap.constant < 0:
                node.span.refuse("a sign is read that is not drawn")
            if gap.multiples and not any(x.name.startswith("\0") for x in gap.free):
                scope.facts[gap.term >= 0] = "each sign is one of those that are drawn"


@meaning("draw")
def _draw(scope: Scope, node: Node) -> Value:
    x, source, *bodies = node.args
    if source.kind == "marginal":
        inner, variable = scope.bind(x, INT if x.text in scope.symbols.integers else scope.symbols.kind_of(x.text))
        law = entries_of(unknown(scope, source.args[0], sort=Measure(variable.sort)))
        return _averaged(inner, node.text, tuple(bodies), law, variable, x.text)
    if source.text == "signs" and Key(x.text, 1) in scope.symbols.vectors | scope.symbols.matrices:
        x.span.refuse("a sign is read as a vector")
    law = distribution(scope, source)
    assert isinstance(law.sort, Measure)
    kind = scope.symbols.kind_of() if source.kind == "symbol" else law.sort.space
    inner, variable = scope.bind(x, source.args[0] if source.text == "signs" else kind)
    if source.text == "signs" and is_lenient():
        _among_the_signs(inner, node, variable)
    return _averaged(inner, node.text, tuple(bodies), law, variable, x.text)
