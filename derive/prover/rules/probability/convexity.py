"""Jensen's inequality where no lemma names the function: it is read off the integrand, and proved convex."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from derive.kernel import Fact, conjoin, same
from derive.prover.engine.algebra import expand, small_power, tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import integrand, leaves, mentions, polarities, surface, unique
from derive.prover.procedures.almost import almost
from derive.prover.procedures.derivatives import differentiate
from derive.prover.procedures.finiteness.ranges import value_range
from derive.prover.procedures.means.evaluation import means_in
from derive.prover.procedures.variables import curve, outcome, sources
from derive.terms.build import ZERO, conj, eq, integral
from derive.terms.functions import exp
from derive.terms.sorts import REAL
from derive.terms.term import Op, Term, Var, abstract, lam


def _means(context: Context, goal: Term) -> Iterator[tuple[Term, int, Var]]:
    for leaf, sign in polarities(goal) if goal.op != "eq" else ():
        if leaf.op == "integral" and isinstance(leaf.args[0], Var) and context.open_leaves(leaf):
            yield leaf, sign, outcome(context, leaf.args[0])


def _inner_terms(goal: Term, leaf: Term, x: Var) -> list[Term]:
    """What the integrand may be a function of: the integrand of another mean, or its one random variable."""
    others = [
        other.args[1](x) for other in leaves(goal) if other.op == "integral" and same(other.args[0], leaf.args[0])
    ]
    found = sources(body := leaf.args[1](x), x)
    return [term for term in unique([*others, *found[: len(found) == 1]]) if not term.loose and not same(term, body)]


@move("jensen", "integral", priority=5)
def smooth_curves(context: Context, goal: Term) -> Batches:
    for leaf, sign, x in _means(context, goal):
        body = leaf.args[1](x)
        for inner in _inner_terms(goal, leaf, x) if sign and not leaves(body) else ():
            if (function := curve(body if sign > 0 else -body, inner, x)) is not None:
                yield [context.credit("jensen", _smooth(context, leaf.args[0], abstract(x, inner), function))]


def _interval(context: Context, mu: Term, f: Term) -> list[Callable[[Term], Term]]:
    """Comparisons with constants that f almost surely meets."""
    point = almost(context, mu, f)
    value, found = f(point.x), []
    for fact in point.context.facts:
        if (prop := fact.prop).op in ("le", "lt") and value in prop.args:
            end = prop.args[prop.args[0] == value]
            if point.x not in end.free:
                order = 1 if prop.args[0] == value else -1
                found.append(lambda z, op=prop.op, end=end, order=order: Op(op, (z, end)[::order]))
    signs: list[Callable[[Term], Term]] = [lambda z: z > 0, lambda z: z >= 0]
    return [*found, *[sign for sign in signs if point.context.arithmetic_only().prove(sign(value))][:1]]


def _smooth(context: Context, mu: Term, f: Term, function: Term) -> Fact | None:
    limits = _interval(context, mu, f)
    inside = lam("z", REAL, lambda z: conj(*(limit(z) for limit in limits)))
    point = context.fixing(REAL, inside)
    z = point.x
    if not (first := differentiate(point.context.side, function, z)):
        return None
    slope = abstract(z, first.prop.args[2])
    second = differentiate(point.context.side, slope, z)
    bend = second and point.context.side(second.prop.args[2] >= 0)
    if not second or not bend:
        return None
    context = context.add(*(context.side(limit(integral(mu, f))) for limit in limits))
    context = context.add(point.close(conjoin(first, second, bend)))
    return context.apply("jensen_smooth", mu, f, inside, function, slope, abstract(z, second.prop.args[2]))


@move("jensen", "integral", priority=7)
def powers(context: Context, goal: Term) -> Batches:
    """Real powers, and the exponential moments, which are powers of each other."""
    for leaf, sign, x in _means(context, goal):
        mu, body = leaf.args[0], leaf.args[1](x)
        if body.op == "pow" and not small_power(body) and x not in body.args[1].free:
            name = "jensen_convex_power" if sign > 0 else "jensen_concave_power"
            yield [context.credit("jensen", context.apply(name, mu, abstract(x, body.args[0]), body.args[1]))]
        for other in _inner_terms(goal, leaf, x) if body.op == "exp" and sign < 0 else ():
            if other.op == "exp" and x not in (share := tidy(body.args[0] / other.args[0])).free:
                scaled = abstract(x, share * other.args[0])
                equal = context.side(eq(leaf, integral(mu, abstract(x, exp(scaled(x))))))
                fact = context.apply("lyapunov", mu, abstract(x, other.args[0]), share)
                yield [context.credit("jensen", fact), equal, fact and context.apply("integral_positive", *leaf.args)]


@move("jensen", "integral exp", priority=4)
def chords(context: Context, goal: Term) -> Batches:
    """Of all laws on an interval with one mean, that on its two ends has the largest exponential moments."""
    for leaf, sign, x in _means(context, goal):
        mu, body = leaf.args[0], leaf.args[1](x)
        parts = expand(body.args[0], mentions([x])) if body.op == "exp" and sign < 0 else []
        if len(parts) == 1 and not leaves(parts[0].core):
            f, point = abstract(x, parts[0].core), almost(context, mu, leaf)
            if ends := value_range(point.context, f(point.x), {point.x}):
                yield [context.credit("jensen", context.apply("moment_chord", mu, f, *ends, parts[0].coefficient))]


@move("hoelder", "integral", "prob")
def hoelder(context: Context, goal: Term) -> Batches:
    """One mean is at most the geometric mean of two others if that holds at each outcome."""
    found = [(leaf, sign) for leaf, sign in polarities(goal) if leaf in means_in(leaf)] if goal.op != "eq" else []
    means = unique(leaf for leaf, _ in found)
    if not 3 <= len(means) <= 4 or not any(_multiplies(part) for part in surface(goal)):
        return
    x = outcome(context, mu := means[0].args[0])
    for first, second in combinations(unique(leaf for leaf, sign in found if sign > 0), 2):
        for third in unique(leaf for leaf, sign in found if sign <= 0 and leaf not in (first, second)):
            h, f, g = (integrand(leaf) for leaf in (third, first, second))
            if not all(same(leaf.args[0], mu) for leaf in (first, second, third)):
                continue
            if h(x).op == f(x).op == g(x).op == "exp" and (share := _share(h(x), f(x), g(x), x)) is not None:
                exponents = (abstract(x, function(x).args[0]) for function in (f, g))
                yield [context.credit("hoelder", context.apply("hoelder_exponential", mu, *exponents, share))]
            point = almost(context, mu, third)
            if each := point.prove_pointwise(h(point.x) ** 2 <= f(point.x) * g(point.x)):
                yield [context.credit("cauchy_schwarz", context.add(each).apply("moment_geometric", mu, h, f, g))]


def _multiplies(term: Term) -> bool:
    return (term.op == "mul" and all(map(leaves, term.args))) or (
        term.op in ("log", "div") and bool(leaves(term.args[-1]))
    )


def _share(mixed: Term, first: Term, second: Term, x: Var) -> Term | None:
    """The t with mixed = first^t second^(1 - t), for three exponentials."""
    ahead, apart = (expand(term.args[0] - second.args[0], mentions([x])) for term in (mixed, first))
    shares = [tidy(a.coefficient / b.coefficient) for a in ahead for b in apart if same(a.core, b.core)]
    return shares[0] if shares else None


@move("subgaussian", "integral exp")
def below_tangent(context: Context, goal: Term) -> Batches:
    """An exponential moment is at most exp(A), where A is made of other moments, if it is at most 1 + A."""
    left, right = goal.args
    if goal.op == "le" and left.op == "integral" and right.op == "exp" and len(leaves(right)) > 1:
        tangent = context.apply("exp_tangent", ZERO, right.args[0])
        yield [tangent, context.credit("calculus", context.without(below_tangent).prove(left <= 1 + right.args[0]))]
