"""The triangle inequality, for a few vectors or a finite sum of them, and the homogeneity of the norm."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from derive.kernel import Fact, same
from derive.prover.engine.algebra import Part, expand, tidy, times, total
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.library import infer, instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import domain, mentions, plain, slope, surface, unique
from derive.prover.tactics.arithmetic import connected
from derive.terms.build import ONE, mul, sum_
from derive.terms.definitions import norm
from derive.terms.sorts import INT
from derive.terms.term import Term, Var, abstract, lam

from .induction import recurrent
from .rewriting import directly, is_discrete, through
from .terms import states_off_diagonal


def _parts(vector: Term, k: Var) -> list[Part]:
    """The vector as a combination of simpler ones, with the sums over one range made into one."""
    parts = expand(plain(vector(k)), mentions([k]))
    sums = [part for part in parts if part.core.op == "sum"]
    if len(sums) < 2 or len({domain(part.core) for part in sums}) > 1:
        return parts
    scale, limits = sums[0].coefficient, sums[0].core.args[:2]
    terms = lam("i", INT, lambda i: total(times(tidy(p.coefficient / scale), p.core.args[2](i)) for p in sums))
    return [Part(scale, (sum_(*limits, terms),)), *(part for part in parts if part not in sums)]


def split(context: Context, d: Term, vector: Term) -> Fact | None:
    """‖vector‖ <= the sum of the lengths of its parts, if it has any."""
    k = Var(f"{context.fresh(INT).name}'", INT)
    parts = _parts(vector, k)
    if not parts or not same(total(part.term for part in parts), vector(k)):
        return None
    facts, bounds = [], []
    for j, part in enumerate(parts):
        core = abstract(k, part.core)
        inner = _of_sum(context, d, part.core, k) if part.core.op == "sum" else None
        size = inner.prop.args[1] if inner else norm(d, core)
        facts.append(infer(instance("norm_scaled_bound", d, part.coefficient, core, size), *_below(inner, size)))
        bounds.append(size if same(abs(part.coefficient), ONE) else abs(part.coefficient) * size)
        before = abstract(k, total(other.term for other in parts[:j]))
        facts += [instance("norm_triangle", d, before, abstract(k, part.term))] if j else []
    bound = total(bounds)
    return None if same(bound, norm(d, vector)) else follows(norm(d, vector) <= bound, *facts)


def _below(fact: Fact | None, size: Term) -> list[Fact]:
    return [fact or follows(size <= size)]


def _of_sum(context: Context, d: Term, coordinate: Term, k: Var) -> Fact | None:
    low, high, body = coordinate.args
    if k in low.free | high.free:
        return None
    i = (scope := context.index(low, high)).x
    row = abstract(k, body(i))
    each = split(scope.context, d, row) if len(_parts(row, k)) == 1 else None
    size = each.prop.args[1] if each else norm(d, row)
    lemma = instance("norm_of_sum", d, low, high, abstract(i, row), abstract(i, size))
    return infer(lemma, scope.close(*_below(each, size)))


def _of_mean(context: Context, d: Term, vector: Term) -> Fact | None:
    """The length of a weighted mean, shifted by a fixed vector, is at most the mean of the shifted lengths."""
    k, i = Var("k'", INT), Var("i'", INT)
    parts = _parts(vector, k)
    sums = [part for part in parts if part.core.op == "sum"]
    if len(sums) != 1 or len(terms := expand(plain(sums[0].core.args[2](i)), mentions([k]))) != 1:
        return None
    limits, shift = sums[0].core.args[:2], [part.term for part in parts if part is not sums[0]]
    weights, points = abstract(i, times(sums[0].coefficient, terms[0].coefficient)), total([terms[0].core, *shift])
    if not shift and not weights.args[0].loose:
        return None
    return context.for_signs().apply("norm_of_mean", d, *limits, weights, abstract(i, abstract(k, points)), vector)


def _distances(context: Context, norms: list[Term]) -> Iterator[Fact]:
    """Two lengths differ by at most the length of the difference, where that is a simpler or a known vector."""
    k = context.fresh(INT)
    detours = len(norms) > 3 and not recurrent(context)  # a chain of three distances passes through a new one
    for first, second in combinations(norms, 2):
        (d, u), v = first.args, second.args[1]
        for sign in (1, -1) if same(d, second.args[0]) else ():
            parts = _parts(lam("k", INT, lambda j, u=u, v=v, sign=sign: u(j) - sign * v(j)), k)  # type: ignore[misc]
            gap = abstract(k, total(part.term for part in parts))
            simpler = len(parts) < max(len(_parts(u, k)), len(_parts(v, k))) + detours
            if simpler or any(same(norm(d, gap), other) for other in norms):
                yield instance("norm_triangle", d, abstract(k, sign * v(k)), gap)
                if len(parts) == 1 and not same(abs(parts[0].coefficient), ONE):
                    yield instance("norm_scaled", d, parts[0].coefficient, abstract(k, parts[0].core))


@move("terms", "sum", priority=3)
def gram(context: Context, goal: Term) -> Batches:
    """The squared length of a sum is the double sum of inner products: read that in either direction."""
    i, j, k = (Var(f"{name}'", INT) for name in "ijk")
    for leaf in context.open_leaves(goal):
        if leaf.op == "sum" and (row := leaf.args[2](i)).op == "sum" and domain(row) == domain(leaf):
            parts = expand(plain(row.args[2](j)), mentions([i, j]))
            own = [factor for part in parts[:1] for factor in part.factors if j not in factor.free]
            for product in (factor for part in parts[:1] for factor in part.factors if factor.op == "dot"):
                terms = abstract(i, mul(*own, product.args[1 if i in product.args[1].free else 2](k)))
                combined = abstract(k, sum_(*leaf.args[:2], terms))
                square = context.credit("terms", instance("norm_meaning", product.args[0], combined))
                yield [context.credit("terms", directly(context.add(square), goal)) or square]
    for term in surface(goal):
        if term.op == "norm" and (whole := term.args[1](k)).op == "sum" and states_off_diagonal(context):
            rows, limits = abstract(i, abstract(k, whole.args[2](i))), whole.args[:2]
            fact = context.for_signs().apply("orthogonal_sum", term.args[0], *limits, rows)
            yield [context.credit("terms", fact)]


@move("triangle")
def triangle(context: Context, goal: Term) -> Batches:
    own = unique(part for part in surface(goal) if part.op == "norm")
    if not own and not any(part.op == "norm" for fact in context.facts for part in surface(fact.prop)):
        return
    known = [fact.prop for fact in connected(context.facts, goal, far=False)]
    known += [
        fact.prop for fact in context.stating("le") if own and fact.prop.free & goal.free and fact.hyps == {fact.prop}
    ]
    norms = unique(part for prop in (goal, *known) for part in surface(prop) if part.op == "norm")[:6]
    k = context.fresh(INT)
    multiples = [(term.args[0], parts[0]) for term in norms if len(parts := _parts(term.args[1], k)) == 1]
    scaled = [
        instance("norm_scaled", d, p.coefficient, abstract(k, p.core)) for d, p in multiples if p.coefficient != ONE
    ]
    if facts := [context.credit("triangle", fact) for fact in (*scaled, *_distances(context, norms))]:
        yield [directly(context.add(*facts), goal)]
        yield facts
    for term in own if goal.op != "eq" and is_discrete(goal) else ():
        if 1 in slope(goal, term) and (fact := context.credit("triangle", _of_mean(context, *term.args))):
            yield from through(context.without(triangle), goal, term, plain(fact.prop.args[1]), fact)
        if 1 in slope(goal, term) and (fact := context.credit("triangle", split(context, *term.args))):
            bound = plain(fact.prop.args[1])
            if any(part.op == "sum" for part in surface(bound)):
                yield from through(context.without(triangle), goal, term, bound, fact)
            else:
                yield [fact]
