"""The meaning of densities, and of the means and integrals over their variables.

Each variable has a base measure, of which nothing is known. So what is proved holds of sums and of integrals alike, and
the refuter may take a few atoms: they stand for densities that are step functions.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.printing import text
from derive.terms.sorts import INT, REAL, Measure, Sort, fun
from derive.terms.term import Op, Term, Var, abstract, spine

from ..leniency import is_lenient
from ..symbols.table import Key
from ..syntax.probability.densities import variable_name
from ..syntax.tree import Node, walk
from .operators import linear
from .scope import Scope, meaning
from .special import has_an_atom
from .values import Value, mapped

_MOST_VARIABLES = 4


def _nodes(scope: Scope, kind: str) -> list[Node]:
    return [node for tree in scope.symbols.trees for node, _ in walk(tree) if node.kind == kind]


def _space(scope: Scope, node: Node) -> Sort:
    kind = scope.symbols.kind_of()
    if isinstance(kind, Node):
        node.span.refuse("densities of vectors are read only where nothing else is computed from the vectors")
    return kind


def _base(scope: Scope, name: str, node: Node) -> Term:
    """Sums are over the counting measure. In a document, so may a density be that is never integrated."""
    space, whole = _space(scope, node), [each for each in _nodes(scope, "against") if each.args[1].kind == "omitted"]
    ways = {each.text for each in whole if variable_name(each.args[0]) == name}
    is_counted = "sum" in ways or (not ways and any(each.text == "sum" for each in whole))
    if space == REAL and not is_counted:
        return b.LEBESGUE
    base = Var(rf"\nu_{{{name}}}", Measure(space))
    if is_counted or (is_lenient() and not whole):
        unit = d.over(base, lambda u: b.eq(b.integral(base, d.over(base, lambda v: b.indicator(b.eq(v, u)))), 1))
        scope.facts[b.ae(base, unit) if space == REAL else Op("forall", [unit])] = (
            f"{text(base)} counts the values of {text(Var(name, space))}"
        )
    return base


@meaning("against")
def _against(scope: Scope, node: Node) -> Value:
    x, weight, body = node.args
    inner, variable = scope.bind(x, _space(scope, node))
    base = _base(scope, variable_name(x), node)
    value = linear(inner.value(body), body)
    if weight.kind == "omitted":
        return mapped(value, lambda term: b.integral(base, abstract(variable, term, x.text)))
    law = b.weight(base, abstract(variable, inner.number(weight), x.text))
    return mapped(value, lambda term: d.expect(law, abstract(variable, term, x.text)))


@meaning("density")
def _density(scope: Scope, node: Node) -> Value:
    value = scope.number(node.args[0])
    function, arguments = spine(value)
    if has_an_atom(function):
        return value
    labels = [label.text for label in node.args[1].args]
    names = [*(rf"\theta_{k + 1}" for k in range(len(arguments) - len(labels))), *labels]
    places = [Var(name, REAL if x.sort == INT else x.sort) for name, x in zip(names, arguments, strict=True)]
    scope.facts[b.forall(places, function(*places) >= 0)] = f"{text(function)} is a density"
    if is_lenient() and _is_divided_by(scope.symbols.trees[0]):
        scope.facts[b.forall(places, function(*places) > 0)] = f"{text(function)} is taken to be positive"
    parameters = places[: -len(node.args[1].args)]
    for fact in _marginals(scope, node, parameters) if node.text else ():
        scope.facts[b.forall(parameters, fact)] = f"{text(Var(node.text, REAL))} is a density, with its marginals"
    return value


def _is_divided_by(link: Node) -> bool:
    """Whether a step has a conditional density or the logarithm of one: it is then about where they are positive."""
    logarithms = [node for node, _ in walk(link) if (node.kind, node.text) == ("call", "log")]
    quotients = [node for node, _ in walk(link) if node.kind == "quotient" and node.span == node.args[1].span]
    return any(part.kind == "density" for node in [*logarithms, *quotients] for part, _ in walk(node))


def _marginals(scope: Scope, node: Node, parameters: list[Var]) -> Iterator[Term]:
    """That each density of the family is an integral of the larger ones, and has mass 1."""
    used = [each for each in _nodes(scope, "density") if each.text == node.text]
    sets = list(dict.fromkeys(tuple(label.text for label in each.args[1].args) for each in used))
    everything = tuple(sorted({name for names in sets for name in names}))
    if len(everything) > _MOST_VARIABLES:
        node.span.refuse(f"a density may have at most {_MOST_VARIABLES} variables")
    space = _space(scope, node)
    points = {name: Var(name, space) for name in everything}

    def at(names: tuple[str, ...]) -> Term:
        key = Key(f"{{{node.text}}}_{{{', '.join(names)}}}")
        sort = fun(*(x.sort for x in parameters), *[space] * len(names), REAL)
        return scope.variable(key, sort)(*parameters, *map(points.__getitem__, names)) if names else b.ONE

    if everything not in sets:  # marginals that overlap must agree
        yield b.forall(list(points.values()), at(everything) >= 0)
        sets.append(everything)
    is_nested = any(part.kind == "against" for each in _nodes(scope, "against") for part, _ in walk(each.args[2]))
    for larger in sets:
        smaller = [names for names in sets if set(names) < set(larger)]
        for names in [*smaller, *[()] * (not smaller or is_nested)]:
            for order in list(permutations(name for name in larger if name not in names))[:2]:
                total = at(larger)
                finite: Term = b.TRUE
                for name in order:
                    base, integrand = _base(scope, name, node), abstract(points[name], total)
                    inner = b.TRUE if finite == b.TRUE else b.ae(base, abstract(points[name], finite))
                    total, finite = b.integral(base, integrand), b.conj(inner, b.integrable(base, integrand))
                yield from (
                    b.forall([points[name] for name in names], part) for part in (finite, b.eq(total, at(names)))
                )
