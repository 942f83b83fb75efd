"""Taking a mean apart: by a condition in it that is not random, or by fixing one of two independent variables."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import Fact, restate, same
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import congruent, follows
from derive.prover.engine.library import available
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import CONNECTIVES, integrand, plain, replace
from derive.prover.procedures.comparison.linear import pointwise
from derive.prover.procedures.means.evaluation import put
from derive.prover.procedures.variables import equation_of, monomials, outcome, sources
from derive.terms.build import FALSE, TRUE, eq
from derive.terms.sorts import REAL
from derive.terms.term import Term, Var, abstract, rebuild


def _constant_parts(event: Term) -> Iterator[Term]:
    for part in event.args if event.op in CONNECTIVES else ():
        yield from _constant_parts(part) if part.loose else [part]


def _decided(event: Term, condition: Term, value: Term) -> Term:
    if event == condition:
        return value
    return rebuild(event, [_decided(a, condition, value) for a in event.args]) if event.op in CONNECTIVES else event


def _simplified(event: Term) -> Term:
    if event.op not in ("and", "or"):
        return event
    unit, zero = (TRUE, FALSE) if event.op == "and" else (FALSE, TRUE)
    parts = [part for part in map(_simplified, event.args) if part != unit]
    return zero if zero in parts else rebuild(event, parts) if len(parts) > 1 else parts[0] if parts else unit


@move("expectation", "prob", priority=5)
def constant_condition(context: Context, goal: Term) -> Batches:
    """P(A and c) is P(A) if c holds, and 0 if not."""
    for leaf in (leaf for leaf in context.open_leaves(goal) if leaf.op == "prob"):
        if (condition := next(_constant_parts(leaf.args[1].args[0]), None)) is not None:
            first = _in_case(context, goal, leaf, condition, TRUE)
            yield [first, first and _in_case(context, goal, leaf, condition, FALSE)]
            return


def _in_case(context: Context, goal: Term, leaf: Term, condition: Term, value: Term) -> Fact | None:
    case = condition if value == TRUE else ~condition
    scope = context.supposing(case)
    x = outcome(context, mu := leaf.args[0])
    event = leaf.args[1](x)
    simpler = rebuild(leaf, [mu, abstract(x, _simplified(_decided(event, condition, value)))])
    known = scope.context.side(case)
    assert known
    equal = congruent(
        follows(eq(condition, value), known), lambda z: rebuild(leaf, [mu, abstract(x, _decided(event, condition, z))])
    )
    proof = scope.context.prove(put(goal, leaf, simpler))
    return proof and scope.close(
        context.credit("expectation", follows(goal, proof, restate(equal, eq(leaf, simpler)))) or proof
    )


def _factors(term: Term, x: Var) -> Iterator[Term]:
    """The factors of its monomials. The exponential of a sum counts as a product."""
    for factor in (factor for part in monomials(term, x, deep=True) for factor in part.factors):
        yield from _factors(factor.args[0], x) if factor.op == "exp" else [factor]


@move("conditioning", "integral", "prob")
def one_of_two(context: Context, goal: Term) -> Batches:
    """The mean of a function of independent X and Y is the mean over X of a mean over Y alone."""
    for known in context.stating("independent") if available("independent_iterated") else ():
        mu, x = known.prop.args[0], outcome(context, known.prop.args[0])
        values = [variable(x) for variable in known.prop.args[1:]]
        for leaf in context.open_leaves(goal):
            body = integrand(leaf)(x) if leaf.op in ("integral", "prob") and same(leaf.args[0], mu) else TRUE
            # A product of functions of each is the business of the algebra of expectation.
            if body == TRUE or not any(set(sources(factor, x)) == set(values) for factor in _factors(body, x)):
                continue
            y, z = Var(f"{x.name}y", REAL), Var(f"{x.name}z", REAL)
            function = abstract(y, abstract(z, replace(replace(body, values[0], y), values[1], z)))
            fact = x not in function.free and context.apply("independent_iterated", *known.prop.args, function)
            if fact and (equal := context.credit("conditioning", equation_of(fact))):
                inner = context.add(fact).without(one_of_two)
                yield [equal]
                yield from pointwise(inner, put(goal, leaf, plain(equal.prop.args[1])))
