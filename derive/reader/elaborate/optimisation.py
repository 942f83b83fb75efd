"""The meaning of gradients of unknown functions, subgradients, sets of vectors, minimisers and projections."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.printing import text
from derive.terms.sorts import INT, VECTOR, Measure, Sort
from derive.terms.term import App, Op, Term, Var, abstract, spine, subterms
from derive.terms.vectors import reads_coordinates_only
from derive.theory import gradients
from derive.theory import optimisation as o
from derive.theory.properties import ON_VECTORS, PROPERTIES

from ..leniency import doubt, is_lenient, omit
from ..symbols.table import Key
from ..syntax.binders import links_of, parts
from ..syntax.lexicon import WITH_CONSTANT
from ..syntax.optimisation import SET_WORDS, is_optimum
from ..syntax.tree import Node, walk
from .scope import Scope, meaning
from .values import Matrix, Value, Vector, as_vector, entries_of


def _restricted(scope: Scope, call: Node, place: int = 0, said: str = "") -> tuple[Term, Term, Term]:
    """The dimension, the function of the argument at this place alone, and that argument.

    Notation such as a gradient supposes a property, which `said` names. It becomes a given, for all other arguments.
    """
    if call.kind != "apply" or call.text:
        call.span.refuse("this is read for an unknown function only")
    head, arguments = spine(scope.number(call))
    key, indices = scope.split(call.args[0])
    shapes = scope.signatures.get(key, ())
    if head != scope.variables.get(key) or not isinstance(vector := shapes[place], Vector):
        call.span.refuse(r"this is read for a function of a vector; declare one with x \in \mathbb{R}^d")
    place += len(indices)

    def at(others: tuple[Term, ...]) -> Term:
        point = Var("\0point", VECTOR)
        return abstract(point, head(*others[:place], point, *others[place + 1 :]), "x")

    if said:
        sorts = [*[INT] * len(indices), *(VECTOR if isinstance(shape, Vector) else shape for shape in shapes)]
        xs = tuple(Var(f"\0{k}", sort) for k, sort in enumerate(sorts))
        given = PROPERTIES[said].of_vectors(at(xs), vector.size)
        for x in reversed([x for x in xs if x in given.free]):
            given = Op("forall", [abstract(x, given, "i" if x.sort == INT else "z")])
        scope.facts[given] = f"{key.name} is taken to be {PROPERTIES[said].word.replace('-', ' ')}"
    return vector.size, at(arguments), arguments[place]


def gradient_of(scope: Scope, call: Node, place: int) -> Vector:
    size, f, x = _restricted(scope, call, place, "differentiable_everywhere")
    return Vector(size, gradients.gradient(size, f, x))


@meaning("hessian")
def _hessian(scope: Scope, node: Node) -> Value:
    call = node.args[0]
    if call.kind == "apply" and isinstance(scope.value(call.args[1]), Term):
        return scope.value(replace(call, text=call.text + "''"))
    size, f, x = _restricted(scope, call, said="twice_differentiable")
    return Matrix(size, size, gradients.hessian(size, f, x))


@meaning("bregman")
def _bregman(scope: Scope, node: Node) -> Value:
    (size, f, x), (*_, y) = (_restricted(scope, call, said="differentiable_everywhere") for call in node.args)
    return gradients.bregman(size, f, x, y)


@meaning("subgradient")
def _subgradient(scope: Scope, node: Node) -> Value:
    slope, call = node.args
    if call.kind == "apply" and isinstance(x := scope.value(call.args[1]), Term):
        f, g, at = scope.function(call.args[0])[0], scope.number(slope), x
        return b.every("y", d.space_of(f), lambda y: scope.number(call) + g * (y - at) <= f(y))
    size, f, point = _restricted(scope, call)
    return o.is_subgradient(size, f, point, as_vector(scope.value(slope), slope, size).entries)


@meaning("prox")
def _prox(scope: Scope, node: Node) -> Value:
    size, f, x = _restricted(scope, node.args[1])
    return Vector(size, o.prox(size, scope.number(node.args[0]), f, x))


ANY_NORM = r"\mathrm{norm}"


def has_any_norm(scope: Scope) -> bool:
    return any(tree.kind == "any_norm" for tree in scope.symbols.trees[1:])


@meaning("any_norm")
def _any_norm(scope: Scope, node: Node) -> Value:
    if not has_any_norm(scope):
        node.span.refuse("this can only be a given")
    for part in (part for tree in scope.symbols.trees for part, _ in walk(tree)):
        if part.kind in ("projection", "prox") or (part.kind == "property" and {*WITH_CONSTANT} & {*part.text.split()}):
            part.span.refuse("this is read for the Euclidean norm only; for another, write the inequality out")
    return b.TRUE


def in_any_norm(scope: Scope, x: Vector, *, dual: bool) -> Term:
    size = scope.variable(Key(ANY_NORM), gradients.FIELD)
    scope.facts[o.is_norm(x.size, size)] = "it is given that this is a norm"
    return o.dual_norm(x.size, size, x.entries) if dual else size(x.entries)


def region(scope: Scope, name: Node) -> tuple[Term, Term]:
    """The dimension of a set of vectors, and the set."""
    key, indices = scope.split(name)
    size = replace(scope, bound={}).integer(scope.symbols.regions[key])
    inside = scope.variable(key, o.REGION)
    scope.facts[reads_coordinates_only(inside, [*[INT] * key.indices, size])] = f"{key.name} is a set of vectors"
    return size, inside(*indices)


def in_region(scope: Scope, element: Node, name: Node) -> Term:
    size, inside = region(scope, name)
    return inside(as_vector(scope.value(element), element, size).entries)


def of_region(scope: Scope, word: str, name: Node) -> Term:
    if name.kind != "symbol" or scope.symbols.key(name) not in scope.symbols.regions:
        name.span.refuse(r"expected the name of a set; declare one with C \subseteq \mathbb{R}^d")
    return b.TRUE if word == "region" else o.OF_SETS[SET_WORDS[word]](*region(scope, name))


@meaning("projection")
def _projection(scope: Scope, node: Node) -> Value:
    name, point = node.args
    of_region(scope, "region", name)
    size, inside = region(scope, name)
    for word in ("nonempty", "closed", "convex") if is_lenient() else ():
        scope.facts[o.OF_SETS[word](size, inside)] = f"{name.span.text} is projected onto, so is taken to be {word}"
    if all(node.kind != "member" or node.args[1].args != (name,) for t in scope.symbols.trees for node, _ in walk(t)):
        omit(f"it is not said which points lie in {name.span.text}", name)
    return Vector(size, o.projection(size, inside, as_vector(scope.value(point), point, size).entries))


def customs(scope: Scope, terms: Sequence[Term]) -> Iterator[tuple[Term, str]]:
    """What goes without saying in a document on optimisation. No proof uses it, but a counterexample must meet it."""
    parts = list(dict.fromkeys(part for term in (*terms, *scope.facts) for part in subterms(term) if not part.loose))
    said = {part.args[-1] for part in parts if part.op in ("minimises", "maximises", "only_minimiser")}
    starred = [x for x in scope.variables.values() if x.sort == VECTOR and x.name.endswith("*")]
    functions = {part.args[-2]: part.op for part in parts if part.op in ON_VECTORS}
    functions |= {part.args[-2]: part.op for part in parts if part.op.startswith("concave_")}
    solved = {part.args[-2] for part in parts if part.args and part.args[-1] in said.intersection(starred)}
    unsolved = [(f, op) for f, op in functions.items() if f not in solved]  # a second starred point is something else
    for x, (f, op) in product([x for x in starred if x not in said], unsolved):
        best = o.maximises if op.startswith("concave") else o.minimises
        yield best(o.EVERYWHERE, f, x), f"{text(x)} may be meant to be optimal"
    points = [*starred, *(part.args[1] for part in parts if isinstance(part, App) and part.args[0] in functions)]
    for inside, point in product([x for x in scope.variables.values() if x.sort == o.REGION], points):
        yield inside(point), f"{text(point)} may be meant to lie in {text(inside)}"


def _problem(scope: Scope, node: Node, like: Value) -> tuple[Term, Term]:
    """The feasible set and the objective, over points of the kind of this value."""
    x, condition, body = node.args
    sort: Sort = VECTOR if isinstance(like, Vector) else entries_of(like).sort
    if isinstance(like, Matrix) or isinstance(sort, Measure):
        x.span.refuse("only a number or a vector can be bound here")
    ends = sum(len(links_of(part)) or 2 * (part.kind == "member") for part in parts(condition))
    if sort == INT and ends < 2:
        x.span.refuse(rf"give the range of {x.text}, as in 1 \le {x.text} \le n")
    inner, variable = scope.bind(x, sort)
    if isinstance(like, Vector):
        inner = replace(inner, bound=inner.bound | {x.text: Vector(like.size, variable)})
    value = inner.number(body)
    if variable not in value.free:
        body.span.refuse(f"it is not said how this depends on {x.text}")
    guard = b.TRUE if condition.kind == "omitted" else inner.statement(condition)
    return abstract(variable, guard, x.text), abstract(variable, value, x.text)


def _minimised(node: Node, f: Term) -> Term:
    return f if node.text == "argmin" else o.negated(f)


def _variable_like(scope: Scope, node: Node, kind: Sort | Node) -> Value:
    return scope.bind(node.args[0], kind)[0].bound[node.args[0].text]


def argmin(scope: Scope, node: Node, kind: Sort | Node) -> Value:
    if not isinstance(like := _variable_like(scope, node, kind), Vector):
        node.span.refuse(rf"name this point, as in x^* \in \arg\{node.text[3:]} …")
    inside, f = _problem(scope, node, like)
    return Vector(like.size, o.argmin(like.size, inside, _minimised(node, f)))


@meaning("optimum")
def _optimum(scope: Scope, node: Node) -> Value:
    point, where = node.args
    if is_optimum(point):  # two sets of minimisers
        like = _variable_like(scope, point, scope.symbols.kind_of(point.args[0].text))
        first, second = (
            (inside, _minimised(each, f)) for each in node.args for inside, f in [_problem(scope, each, like)]
        )
        return b.every("z", d.space_of(first[0]), lambda z: b.eq(o.minimises(*first, z), o.minimises(*second, z)))
    like = scope.value(point)
    inside, f = _problem(scope, where, like)
    x = entries_of(like)
    if node.text != "=":
        return (o.minimises if where.text == "argmin" else o.maximises)(inside, f, x)
    if is_lenient() and node == scope.symbols.trees[0]:
        doubt("the minimiser may not be meant to be the only one")
    f = _minimised(where, f)
    if isinstance(like, Vector):
        return o.only_minimiser(like.size, inside, f, x)
    others = b.every("z", d.space_of(f), lambda z: b.implies(o.minimises(inside, f, z), b.eq(z, x)))
    return o.minimises(inside, f, x) & others
