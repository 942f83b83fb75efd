"""Putting in the bounds that the givens state: on each term of a sum, or on the start of a recurrence."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import instantiate, normal, same
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.instantiation import instances, patterns
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import conclusion_of, plain, slope, surface, swap
from derive.prover.tactics.arithmetic import unknowns
from derive.terms.build import ONE, conjuncts, sum_
from derive.terms.sorts import INT, REAL
from derive.terms.term import App, Term, Var, abstract, subterms

from .induction import linked_in, recurrent
from .rewriting import is_discrete, through


def _limits(context: Context, term: Term, i: Var, side: int) -> Iterator[Term]:
    """The constants that a given puts above (side 1) or below (side -1) the term."""
    for fact in instances(context, [term]):
        claim = conclusion_of(fact.prop)
        for part in (part for part in conjuncts(claim) if part.op in ("le", "lt")):
            near, far = part.args[::side]
            if same(near, term) and i not in far.free:
                yield far
            elif same(part.args[0], abs(term)) and i not in part.args[1].free:
                yield part.args[1] if side > 0 else -part.args[1]


def _explicit(term: Term, i: Var) -> bool:
    """Whether the index occurs other than as a subscript."""
    return term == i or (not isinstance(term, App) and any(_explicit(arg, i) for arg in term.args))


@move("telescoping", "sum", priority=5)
def majorant(context: Context, goal: Term) -> Batches:
    """Bound the unknown factors of a sum with explicit weights, which leaves a sum that can be worked out."""
    for leaf in context.open_leaves(goal) if goal.op != "eq" and is_discrete(goal) else ():
        if leaf.op != "sum" or len(sides := slope(goal, leaf)) != 1:
            continue
        (side,), i = sides, (scope := context.without(majorant).index(*leaf.args[:2])).x
        bound = body = plain(leaf.args[2](i))
        for part in surface(body) if _explicit(body, i) and not linked_in(body) else ():
            if (isinstance(part, App) or part.op in ("abs", "norm")) and i in part.free and part in surface(bound):
                limits = (limit for way in slope(body, part) for limit in _limits(context, part, i, side * way))
                bound = swap(bound, part, next(limits, part))
        if bound == body or any(isinstance(part, App) and i in part.free for part in subterms(bound)):
            continue
        if each := scope.prove_pointwise(side * (body - bound) <= 0):
            fact = context.add(each).apply("sum_nonpositive", *leaf.args[:2], abstract(i, side * (body - bound)))
            simpler = sum_(*leaf.args[:2], abstract(i, bound))
            first = instances(context, [plain(leaf.args[2](leaf.args[0]))])  # they give the sign of the bound
            yield from through(context.without(majorant), goal, leaf, simpler, context.credit("terms", fact), *first)


@move("terms", "sum", "dot", "norm", priority=10)
def squares_in_range(context: Context, goal: Term) -> Batches:
    """For a <= x_i <= b, the sum of (x_i - a)(b - x_i) is non-negative, which bounds the sum of squares."""
    i = context.fresh(INT)
    for leaf in sorted(unknowns(goal), key=lambda atom: atom.rank) if goal.op != "eq" else ():
        body = leaf.args[2](i) if leaf.op == "sum" else goal
        if body.op != "mul" or not isinstance(x := body.args[0], App) or normal(x * x) != body:
            continue
        for low, high in zip(_limits(context, x, i, -1), _limits(context, x, i, 1), strict=False):
            fact = context.for_signs().apply("sum_nonnegative", *leaf.args[:2], abstract(i, (x - low) * (high - x)))
            yield [context.credit("terms", fact)]


@move("terms", priority=9)
def first_entries(context: Context, goal: Term) -> Batches:
    """A given for every index also says something of its letters: from |a_i| <= M, that M >= 0."""
    if any(isinstance(part, App) for part in subterms(goal)):
        return
    ranged = [p for fact in context.facts for p in patterns(fact) if [v.sort for v in p.variables] == [INT]]
    if any(letter.sort == REAL for pattern in ranged for letter in pattern.conclusion.free & goal.free):
        yield [instantiate(pattern.fact, {pattern.variables[0]: ONE}) for pattern in ranged]


@move("telescoping", "sum", "prod", "maxof", "integral", "prob", "sup", priority=3)
def initial_bound(context: Context, goal: Term) -> Batches:
    """Where a letter of the goal bounds the start of a recurrence, prove the sharper goal about the start itself."""
    if goal.op == "eq" or not context.open_leaves(goal) or not (linked := recurrent(context)):
        return
    for fact in context.stating("le"):
        start, letter = fact.prop.args
        fixed = all(
            not part.args[1].free for part in subterms(start) if isinstance(part, App) and part.args[0] in linked
        )
        if isinstance(letter, Var) and start.free & linked and fixed and slope(goal, letter) == {-1}:
            yield from through(context.without(initial_bound), goal, letter, start, fact)
