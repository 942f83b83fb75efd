"""Hölder's inequality with any conjugate exponents, for sums and means, and Pinsker's for finite sums."""

from __future__ import annotations

from derive.prover.engine.algebra import expand, tidy
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.library import available
from derive.prover.engine.syntax import domain, leaves, mentions, polarities, surface
from derive.terms.definitions import space_of
from derive.terms.sorts import INT
from derive.terms.term import Term, abstract


def norms_in(goal: Term) -> list[tuple[Term, ...]]:
    """Each root of a sum or mean of powers, with the exponent of the root."""
    powers = (part.args for part in surface(goal) if part.op == "pow" and part.args[0].op in ("sum", "integral"))
    return [(leaf, share) for leaf, share in powers if leaf.args[-1].args[0].op == "pow"]


def conjugate_powers(context: Context, goal: Term) -> Batches:
    found = norms_in(goal) if goal.op == "le" and available("hoelder_means") else []
    if len(found) != 2 or domain(found[0][0]) != domain(found[1][0]):
        return
    x = context.fresh(space_of(found[0][0].args[-1]))
    (f, p), (g, q) = (leaf.args[-1](x).args for leaf, _ in found)
    for leaf in (leaf for leaf, sign in polarities(goal) if sign <= 0 and domain(leaf) == domain(found[0][0])):
        if x not in p.free | q.free and all(leaf != other for other, _ in found):
            name = "hoelder_sums" if leaf.op == "sum" else "hoelder_means"
            arguments = *leaf.args, abstract(x, f), abstract(x, g), p, q, found[0][1], found[1][1]
            yield [context.credit("hoelder", context.apply(name, *arguments))]


def pinsker_for_sums(context: Context, goal: Term) -> Batches:
    i = context.fresh(INT)
    sums = {leaf: leaf.args[2](i) for leaf in leaves(goal) if leaf.op == "sum"}
    ratios = [tidy(part.args[0]) for body in sums.values() for part in surface(body) if part.op == "log"]
    for leaf, body in sums.items() if ratios and available("pinsker_sums") else ():
        parts = expand(body, mentions([i]))
        if len(parts) == 1 and (size := parts[0].core).op == "abs" and size.args[0].op == "sub":
            first, second = size.args[0].args
            for q, p in [(first, second), (second, first)][:: -1 if tidy(second / first) in ratios else 1]:
                fact = context.apply("pinsker_sums", *leaf.args[:2], abstract(i, q), abstract(i, p))
                yield [context.credit("pinsker", fact)]
