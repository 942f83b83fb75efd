"""The meaning of relations, membership, connectives and properties."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from derive.terms import build as b
from derive.terms import definitions as d
from derive.terms.domain import defined
from derive.terms.sorts import INT, REAL, VECTOR, Fun, Measure, is_number
from derive.terms.term import Num, Op, Term, Var, abstract, lam, variable_for
from derive.theory.matrices import everywhere, matrix_eq

from ..leniency import is_lenient
from ..spans import NotationError, PlainNotationError
from ..symbols.checks import check_size
from ..symbols.shapes import is_bold
from ..syntax.clauses import FUNCTION_PROPERTIES, JOINT_PROPERTIES, MATRIX_PROPERTIES, clauses
from ..syntax.lexicon import OF_FUNCTIONS
from ..syntax.optimisation import SET_WORDS
from ..syntax.probability.conditions import INCLUSIONS
from ..syntax.tree import Node, walk
from . import derivatives, expressions, matrices  # noqa: F401  (expressions registers its meanings)
from .laws import discrete, distribution, subgaussian, vector_law
from .operators import infinite, over_outcomes
from .optimisation import in_region, of_region
from .scope import Scope, meaning
from .sets import elements, membership
from .values import (
    AMBIENT,
    OUTCOME,
    Matrix,
    Value,
    Vector,
    as_matrix,
    as_number,
    as_vector,
    described,
    entries_of,
    shaped_like,
)

_ORDER = {"<=": "le", "<": "lt", ">=": "ge", ">": "gt", "=": "eq", "!=": "ne"}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "count": "ge"}


def almost_surely(prop: Term) -> Term:
    """The statement for almost every outcome. "For all" stays outside, and so does "there is a number"."""
    if OUTCOME not in prop.free:
        return prop
    if any(map(_concludes_about_a_law, b.conjuncts(prop))):
        return Op(prop.op, [almost_surely(part) for part in prop.args])
    if prop.op == "exists" and (x := variable_for(prop.args[0])).sort != INT:
        return d.exists(abstract(x, almost_surely(prop.args[0](x))))
    if prop.op != "forall":
        return b.ae(AMBIENT, over_outcomes(prop))
    x = variable_for(prop.args[0])
    guard: Term = b.TRUE
    body = prop.args[0](x)
    if body.op == "implies" and OUTCOME not in body.args[0].free:
        guard, body = body.args
    return b.forall(x, b.implies(guard, almost_surely(body)))


def _concludes_about_a_law(prop: Term) -> bool:
    """Whether it is like `X >= 0 implies E[X] >= 0`, whose premise is not about one outcome."""
    if prop.op != "implies":
        return False
    premise, conclusion = prop.args
    if OUTCOME in conclusion.free:
        return _concludes_about_a_law(conclusion)
    return OUTCOME in premise.free and AMBIENT in conclusion.free


@meaning("and", "or", "not", "implies", "iff")
def _connective(scope: Scope, node: Node) -> Value:
    args = [scope.statement(arg) for arg in node.args]
    if node.kind == "iff":
        return b.implies(*args) & b.implies(*args[::-1])
    return b.conj(*args) if node.kind == "and" else Op(node.kind, args)


@meaning("chain")
def _chain(scope: Scope, node: Node) -> Value:
    signs = node.text.split()
    if len(signs) > 1 and {"!=", r"\perp"} & set(signs):
        node.span.refuse("this relation cannot be chained; state each pair")
    return b.conj(*(_link(scope, *link) for link in zip(node.args, signs, node.args[1:], strict=False)))


def _link(scope: Scope, left: Node, sign: str, right: Node) -> Term:
    if sign in INCLUSIONS:
        left.span.to(right.span).refuse(r"only events and σ-algebras can be compared so; declare A \text{ event}")
    if sign == r"\ll":
        return d.abs_continuous(distribution(scope, left), distribution(scope, right))
    if sign.startswith((r"\succ", r"\prec")):
        return matrices.ordered(scope, left, sign, right)
    if sign == r"\perp":
        x = scope.value(left)
        if isinstance(x, Vector) and OUTCOME not in x.entries.free:
            return b.eq(d.dot(x.size, x.entries, as_vector(scope.value(right), right, x.size).entries), 0)
        return _independent([random_value(scope, left), random_value(scope, right)])
    if (sign, infinite(left), infinite(right)) in (("<", 0, 1), ("<", -1, 0), (">", 1, 0), (">", 0, -1)):
        # Values are finite, so this says only that the term is defined.
        return defined(check_size(scope.number(right if infinite(left) else left), left.span))
    if sign == "=" and (equation := derivatives.gradient_equation(scope, left, right)) is not None:
        return equation
    x, y = scope.value(left), scope.value(right)
    if isinstance(x, Vector) and isinstance(y, Vector) and "derivative" in (left.kind, right.kind):
        y = replace(y, transposed=x.transposed)  # authors differ on whether a gradient is a row
    if is_lenient() and isinstance(x, Matrix) and isinstance(y, Matrix) and sign in ("<=", ">="):
        return matrices.loosely_ordered(scope, left, sign, right)
    model = y if isinstance(x, Term) else x
    if not isinstance(model, Term) and sign in ("=", "!="):
        first, second = shaped_like(model, x, left), shaped_like(model, y, right)
        if isinstance(model, Vector):
            equal = d.vector_eq(model.size, first, second)
        else:
            equal = matrix_eq(model.rows, model.columns, first, second)
        return equal if sign == "=" else ~equal
    if isinstance(x, Term) and isinstance(x.sort, Measure) and sign in ("=", "!="):
        return Op(_ORDER[sign], (x, distribution(scope, right)))
    for array, number, place, other in ((x, y, left, right), (y, x, right, left)):
        # Beside a letter or a numeral, the order may be meant entry by entry.
        if not isinstance(array, Term) and isinstance(number, Term) and _is_computed(number, other):
            error = PlainNotationError if _is_bold(place) else NotationError
            raise error(f"one side is {described(array)}, but the other is a number", place.span)
    return Op(_ORDER[sign], (as_number(x, left), as_number(y, right)))


def _is_computed(number: Term, node: Node) -> bool:
    """Whether it is surely a number, and no mere bound on each entry."""
    return is_number(number.sort) and any(part.kind in ("range", "norm") for part, _ in walk(node))


def _is_bold(node: Node) -> bool:
    """Whether one of its terms is an array by its type alone."""
    if node.kind in ("terms", "group") or (node.kind, node.text) == ("mean", "Expect"):
        return any(map(_is_bold, node.args))
    return node.kind == "symbol" and is_bold(node.text)


@meaning("member")
def _member(scope: Scope, node: Node) -> Value:
    element, where = node.args
    value = scope.value(element)
    if where.text == "named":
        return _in_named_set(scope, node)
    if where.text == "matrices":
        base, *sizes = where.args
        model = Matrix(scope.integer(sizes[0]), scope.integer(sizes[1]), b.ZERO)
        entries = shaped_like(model, as_matrix(value, element), element)
        is_free = base.text == "Reals" and not base.args
        if is_free:
            return b.TRUE
        return everywhere(model.rows, model.columns, lambda i, j: _in_set(scope, entries(i, j), base))
    if where.text != "vectors":
        return _in_set(scope, as_number(value, element), where)
    vector = as_vector(value, element, scope.integer(where.args[1]))
    each = lam("k", INT, lambda k: _in_set(scope, vector.entries(k), where.args[0]))
    return b.TRUE if each.args[0] == b.TRUE else d.in_range(1, vector.size, each, "k")


@meaning("values")
def _values(scope: Scope, node: Node) -> Value:
    """That all the values of a function lie in a set."""

    def everywhere(f: Term) -> Term:
        if isinstance(f.sort, Fun):
            return b.every("x", f.sort.domain, lambda x: everywhere(f(x)))
        return _in_set(scope, f, node.args[1])

    return everywhere(scope.function(node.args[0])[0])


def _in_named_set(scope: Scope, node: Node) -> Term:
    element, where = node.args
    if scope.symbols.key(where.args[0]) in scope.symbols.regions:
        return in_region(scope, element, where.args[0])
    if is_lenient() and scope.symbols.key(where.args[0]) not in scope.symbols.sets:
        return membership(scope, where, entries_of(scope.value(element)))
    size, member = elements(scope, where)
    return d.some("k", INT, lambda k: b.between(1, k, size) & b.eq(member(k), scope.number(element)))


def _is_integer(x: Term) -> Term:
    return b.TRUE if x.sort == INT else b.eq(b.floor(x), x)


def _in_set(scope: Scope, x: Term, where: Node) -> Term:
    if where.text == "Reals" and [bound.text for bound in where.args] == ["rational"]:
        return b.TRUE if x.sort == INT else d.some("q", INT, lambda q: (q >= 1) & _is_integer(q * x))
    if where.text in ("Reals", "Integers"):
        bounds = [Op(_ORDER[bound.text], (x, scope.number(bound.args[0]))) for bound in where.args]
        return b.conj(_is_integer(x) if where.text == "Integers" else b.TRUE, *bounds)
    if where.text == "listed":
        return b.disj(*(b.eq(x, scope.number(arg)) for arg in where.args))
    if where.text in ("vectors", "matrices", "named"):
        where.span.refuse("cannot read this set here")
    low, high = where.args
    if where.text == "range":
        return b.conj(_is_integer(x), b.between(scope.integer(low), x, scope.integer(high)))
    above = b.TRUE if infinite(low) < 0 else Op("le" if where.text[0] == "[" else "lt", (scope.number(low), x))
    below = b.TRUE if infinite(high) > 0 else Op("le" if where.text[1] == "]" else "lt", (x, scope.number(high)))
    return b.conj(above, below)


@meaning("property")
def _property(scope: Scope, node: Node) -> Value:
    return b.conj(*(_one_property(scope, clause) for clause in clauses(node)))


def _one_property(scope: Scope, node: Node) -> Term:
    word, subject = node.text, node.args[0]
    if word == "density":
        return b.TRUE
    if word == "region" or word in SET_WORDS:
        return of_region(scope, word, subject)
    if word in FUNCTION_PROPERTIES:
        return _of_function(scope, node)
    if (
        word in ("vector", "matrix")
        and subject.kind == "symbol"
        and scope.symbols.key(subject) in scope.symbols.results
    ):
        return b.TRUE  # it is said of the values of a function
    if word in MATRIX_PROPERTIES:
        return matrices.has_property(word, as_matrix(scope.value(subject), subject), subject)
    if word == "vector":
        as_vector(scope.value(subject), subject)
    if word in ("vector", "set", "usual", "event", "algebra", "filtration"):
        return b.TRUE
    if word in _SIGNS and subject.kind == "symbol" and scope.symbols.key(subject) in scope.symbols.functions:
        return _has_sign(scope.function(subject)[0], _SIGNS[word])
    if word in JOINT_PROPERTIES:
        if len(node.args) < 2 or any(scope.symbols.index_letters(arg) for arg in node.args):
            node.span.refuse("independence is said of two or more variables, or as a given, of a whole sequence")
        variables = [random_value(scope, arg) for arg in node.args]
        alike = [same_law(x, variables[0]) for x in variables[1:]] if word == "iid" else []
        return b.conj(_independent(variables), *alike)
    if word == "law":
        if isinstance(value := random_value(scope, subject), Vector):
            return vector_law(scope, node.args[1].args[0], value)
        law = distribution(scope, node.args[1].args[0])
        return d.has_law(AMBIENT, over_outcomes(as_number(random_value(scope, subject), subject)), law)
    if word in ("discrete", "sub-Gaussian"):
        variable = as_number(random_value(scope, subject), subject)
        return discrete(variable) if word == "discrete" else subgaussian(scope, node, variable)
    if word == "distribution":
        return d.is_probability(distribution(scope, subject))
    if word == "random":
        if not isinstance(scope.value(subject), Matrix):
            random_value(scope, subject)
        return b.TRUE
    x = scope.number(subject)
    return Op(_SIGNS[word], (x, b.ZERO)) if word in _SIGNS else _is_integer(x) if word == "integer" else b.TRUE


def _has_sign(f: Term, relation: str) -> Term:
    if isinstance(f.sort, Fun):
        return b.every("x", f.sort.domain, lambda x: _has_sign(f(x), relation))
    return Op(relation, (f, b.ZERO))


def _of_function(scope: Scope, node: Node) -> Term:
    word, subject = node.text, node.args[0]
    if subject.kind != "symbol":
        subject.span.refuse("expected the name of a function")
    f, shapes = scope.function(subject)
    if word == "function":
        return b.TRUE
    if scope.symbols.key(subject) in scope.symbols.results:
        node.span.refuse("this can only be said of a function with numbers for values")
    if word == "pmf":
        size, member = elements(scope, Node("set", "named", node.args[1].args, node.span))
        mass = lam("x", INT, lambda k: f(member(k)))
        return d.in_range(1, size, lambda k: mass(k) >= 0, "x") & b.eq(b.sum_(1, size, mass), 1)
    said, shape = OF_FUNCTIONS[word], shapes[0]
    constant = [scope.number(arg.args[0]) for arg in node.args[1:]]
    if is_lenient() and said.curvatures and constant and not isinstance(constant[0], Num):
        scope.facts[constant[0] > 0] = f"the constant of a {word.replace('-', ' ')} function is taken to be positive"
    if len(shapes) == 1 and not isinstance(shape, Vector):
        return Op(said.name, [*constant, f])
    if len(shapes) > 1 or not (said.on_vectors and isinstance(shape, Vector)):
        node.span.refuse("this can only be said of a function of one number")
    return said.of_vectors(*constant, f, shape.size)


def random_value(scope: Scope, node: Node) -> Term | Vector:
    value = scope.value(node)
    if isinstance(value, Matrix):
        node.span.refuse("this cannot be said of a random matrix")
    if OUTCOME not in (value.entries if isinstance(value, Vector) else as_number(value, node)).free:
        node.span.refuse(r"expected a random variable; declare one with X \text{ random}")
    return value


def same_law(x: Value, y: Value) -> Term:
    first, second = (over_outcomes(entries_of(v)) for v in (x, y))
    law = b.image(AMBIENT, second)
    return b.eq(b.image(AMBIENT, first), law) if isinstance(x, Vector) else d.has_law(AMBIENT, first, law)


def _independent(variables: Sequence[Value]) -> Term:
    numbers = [x for x in variables if isinstance(x, Term)]
    if len(numbers) < len(variables):
        # Vectors are independent when any real functions of them are.
        k, vector = next((k, x) for k, x in enumerate(variables) if isinstance(x, Vector))
        others = [*variables[:k], *variables[k + 1 :]]
        return b.every("g", Fun(VECTOR, REAL), lambda g: _independent([g(vector.entries), *others]))
    pairs = [d.independent(AMBIENT, *map(over_outcomes, pair)) for pair in combinations(numbers, 2)]
    if len(numbers) == 2:
        return pairs[0]

    def member(i: Term) -> Term:
        term = numbers[-1]
        for place in range(len(numbers) - 1, 0, -1):
            term = b.ite(b.eq(i, place), numbers[place - 1], term)
        return over_outcomes(term)

    return b.conj(d.mutually_independent(AMBIENT, len(numbers), lam("i", INT, member)), *pairs)


def independent_sequence(member: Value, i: Var, count: Term) -> Term:
    """The values of `member` at the indices 1, ..., count are mutually independent."""
    if not isinstance(member, Term):
        entries = member.entries
        return b.every("g", Fun(INT, Fun(VECTOR, REAL)), lambda g: independent_sequence(g(i, entries), i, count))
    return d.mutually_independent(AMBIENT, count, abstract(i, over_outcomes(member), "i"))
