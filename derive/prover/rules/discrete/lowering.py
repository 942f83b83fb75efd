"""Recursion equations: write a sum up to n + 1, x^(n + 1) or (n + 1)! by the one at n, where the goal has both."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derive.kernel import Fact, polynomial, same
from derive.prover.engine.algebra import tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import plain, remembered, surface, unique
from derive.prover.tactics.backward import by_rewrite
from derive.terms.build import ONE, ZERO, between, max_
from derive.terms.definitions import factorial
from derive.terms.sorts import INT
from derive.terms.term import Num, Op, Term, Var, rebuild, substitute, subterms

from .rewriting import FINITE, by_rewriting, committed, is_discrete, rewritten, stated

_LONGEST = 12


def offset(left: Term, right: Term) -> int | None:
    """left - right, if that is a whole number."""
    value = polynomial(left - right).constant
    return int(value) if value is not None and value.denominator == 1 else None


@remembered
def folded(term: Term) -> Term:
    """The same term, with k + 1 - 1 written as k."""
    term = rebuild(term, map(folded, term.args))
    if term.op in ("add", "sub", "mul", "neg") and term.sort == INT:
        linear = all(len(atoms) <= 1 and not any(atom.op for atom in atoms) for _, atoms in polynomial(term))
        return tidy(term) if linear else term
    return term


def at(term: Term, variable: Var, value: Term) -> Term:
    return folded(plain(substitute(term, {variable: value})))


def is_whole_power(term: Term) -> bool:
    return term.op == "pow" and term.args[1].sort == INT and polynomial(term.args[1]).constant is None


def _excess(size: Term, others: Iterable[Term]) -> int:
    """By how much it exceeds the least of those that it can be compared with."""
    gaps = (offset(size, other) for other in others)
    return max((gap for gap in gaps if gap is not None and gap <= _LONGEST), default=0)


def _lower(context: Context, term: Term, peers: Sequence[Term]) -> Fact | None:
    context, op, args = context.arithmetic_only(), term.op, term.args
    if op in FINITE:
        return _last_term(context, term, peers)
    if is_whole_power(term) and (gap := _excess(args[1], (p.args[1] for p in peers if is_whole_power(p)))) > 0:
        base, less = args[0], folded(args[1] - gap)
        return stated(context.apply("pow_add", base, less, gap), term, base**less * (base**gap if gap > 1 else base))
    if op == "factorial" and same(args[0], ZERO):
        return stated(context.apply("factorial_zero"), term, ONE)
    if op == "factorial" and _excess(args[0], [ZERO, *(p.args[0] for p in peers if p.op == op)]) > 0:
        return stated(context.apply("factorial_last", *args), term, args[0] * factorial(folded(args[0] - 1)))
    return None


def _last_term(context: Context, term: Term, peers: Sequence[Term]) -> Fact | None:
    op, (low, high, body) = term.op, term.args
    length = offset(high + 1, low)
    if length is not None and length <= (op == "maxof"):
        if op == "maxof":
            return stated(context.apply("max_single", low, body), term, folded(body(low))) if length == 1 else None
        return stated(context.apply(f"{op}_empty", *term.args), term, Num(int(op == "prod")))
    if _excess(high, [low - 1, *(p.args[1] for p in peers if p.op in FINITE and same(p.args[0], low))]) <= 0:
        return None
    rest, last = Op(op, (low, folded(high - 1), body)), folded(plain(body(high)))
    value = rest + last if op == "sum" else rest * last if op == "prod" else max_(rest, last)
    return stated(context.apply(f"{op.removesuffix('of')}_last", *term.args), term, value)


def _with_binomials(context: Context, term: Term, peers: Sequence[Term]) -> Fact | None:
    if term.op != "binomial":
        return _lower(context, term, peers)
    fact = by_rewrite(context.arithmetic_only(), "binomials", term)
    return fact and stated(fact, term, folded(fact.prop.args[1]))


@remembered
def _recursive_inside(term: Term) -> bool:
    inner = [part for arg in term.args for part in subterms(arg)]
    return term.op in FINITE and any(part.op in FINITE or is_whole_power(part) for part in inner)


def lowered(context: Context, term: Term) -> Fact | None:
    """`term = result`, with binomial coefficients written by factorials."""
    has_binomials = any(part.op == "binomial" and part.loose for part in subterms(term))
    return rewritten(context, term, _with_binomials, lambda leaf: not has_binomials and _recursive_inside(leaf))


def signs_of_factorials(context: Context, term: Term) -> list[Fact | None]:
    return [context.apply("factorial_positive", *part.args) for part in surface(term) if part.op == "factorial"]


@move("recursion", "sum", "prod", "maxof", "factorial", "binomial", "pow")
def recursion(context: Context, goal: Term) -> Batches:
    """Unroll what is short, and peel what is longer than its neighbour."""
    parts = surface(goal)
    if not any(p.op in (*FINITE, "factorial", "binomial") or is_whole_power(p) for p in parts) or not is_discrete(goal):
        return
    binomials = unique(part for part in parts if part.op == "binomial")
    yield [*signs_of_factorials(context, goal), *(context.apply("binomial_range", *part.args) for part in binomials)]
    ranges = unique(between(0, part.args[1], part.args[0]) for part in binomials)
    yield [context.credit("recursion", _by_cases(committed(context).without(recursion), goal, ranges[:4]))]


def _by_cases(context: Context, goal: Term, cases: Sequence[Term]) -> Fact | None:
    if not cases:
        equation = lowered(context, goal)
        signs = signs_of_factorials(context, equation.prop.args[1]) if equation else []
        return by_rewriting(context.add(*signs), goal, equation)
    case, *rest = cases
    if any(context.arithmetic_only().prove(claim) for claim in (case, ~case)):
        return _by_cases(context, goal, rest)
    facts = []
    for premise in (case, ~case):
        scope = context.supposing(premise)
        if not (fact := _by_cases(scope.context, goal, rest)):
            return None
        facts.append(scope.close(fact))
    return follows(goal, *facts)
