"""Means under a density on the line, such as the uniform, exponential and normal laws, as elementary integrals."""

from __future__ import annotations

from functools import partial

from derive.kernel import Fact, restate, same, separate
from derive.prover.engine.context import Batches, Context
from derive.prover.engine.equality import follows
from derive.prover.engine.library import available, conditions_of, infer, instance
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import integrand, plain, replace
from derive.prover.tactics.records import integrable_by_record
from derive.terms.build import COUNTING, LEBESGUE, ZERO, conj, conjuncts, eq, integrable, integral
from derive.terms.definitions import unfold
from derive.terms.sorts import INT, REAL
from derive.terms.term import Term, abstract, lam

from .integration import Piece, area, piece_of
from .moves import integrable as integrable_elementary
from .moves import parameters
from .region import within


def _weighted(mu: Term) -> Term | None:
    law = plain(unfold(mu)) if mu.op == "normal" else mu
    return law if law.op == "weight" and law.args[0] == LEBESGUE and available("gaussian_half_line") else None


def under_density(context: Context, mu: Term, f: Term, *, evaluate: bool = True) -> Fact | None:
    """That f is integrable, and its mean."""
    if (law := _weighted(mu)) is None:
        return None
    scope = context.fixing(REAL)
    x, ends = scope.x, dict[int, Term]()
    if (height := plain(law.args[1](x))).op == "ite":
        for part in (part for part in conjuncts(height.args[0]) if part.op in ("le", "lt") and x in part.args):
            ends[part.args[0] == x] = part.args[part.args[0] == x]
        height = height.args[1]
    piece = Piece(abstract(x, height * plain(f(x))), ends.get(0), ends.get(1))
    if piece_of(piece.function) is None:
        return None
    both = instance("weight_integral", *law.args, f)
    weighted, start = separate(both)[0].prop.args[1].args[1], ends.get(0, ZERO)
    positive = scope.context.side(height >= 0)
    found = positive and within(context, parameters(piece.function), partial(area, piece=piece, evaluate=evaluate))
    if not positive or not found:
        return None
    value = found.prop.args[1].args[1]
    agree = scope.close(follows(eq(x, start) | eq(weighted(x), piece.function(x)), positive))
    fact = infer(instance("area_congruence", weighted, piece.function, start, value), agree, found)
    whole = follows(conj(integrable(law, f), eq(integral(law, f), value)), both, fact)
    return context.credit("integration", restate(whole, conj(integrable(mu, f), eq(integral(mu, f), value))))


@move("integration", "integral", "prob", priority=1)
def density_means(context: Context, goal: Term) -> Batches:
    facts, simpler = [], goal
    for leaf in context.open_leaves(goal):
        if leaf.op in ("integral", "prob") and (fact := under_density(context, leaf.args[0], integrand(leaf))):
            facts.append(fact)
            simpler = replace(simpler, leaf, plain(fact.prop.args[1].args[1]))
    if facts:
        yield facts
        yield [context.without(density_means).prove(simpler)]


def integrable_on_line(context: Context, goal: Term) -> Fact | None:
    fact = under_density(context, *goal.args, evaluate=False)
    return separate(fact)[0] if fact else integrable_by_record(context, goal) or integrable_elementary(context, goal)


def has_mass_one(context: Context, goal: Term) -> Fact | None:
    """That a named law is a law: its density is integrated, or its masses are added up."""
    (mu,) = goal.args
    if whole := under_density(context, mu, lam("x", REAL, lambda _: 1)):
        one = context.prove(eq(whole.prop.args[1].args[1], 1))
        return one and follows(goal, whole, one)
    masses = mu.args[0] if mu.op == "image" else mu
    if masses.op != "weight" or masses.args[0] != COUNTING or not available("series_masses"):
        return None
    if (height := plain(masses.args[1](k := context.fresh(INT)))).op != "ite":
        return None
    ends = [side for part in conjuncts(height.args[0]) for side in part.args if side != k]
    if len(ends) not in (1, 2) or any(end.sort != INT or k in end.free for end in ends):
        return None
    name = "finite_masses" if ends[1:] else "series_masses"
    fact = instance(name, *ends, abstract(k, height.args[1]))
    for _ in range(conditions_of(name)):  # a sum needs the named rules, which `apply` withholds
        if not (premise := context.prove(fact.prop.args[0])):
            return None
        fact = infer(fact, premise)
    return context.add(fact).side(goal) if same(fact.prop.args[0], masses) else None
