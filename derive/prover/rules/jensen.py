"""Jensen's inequality: wherever a convex or concave function stands just outside or just inside an expectation."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import normal, same, separate
from derive.terms.build import ONE
from derive.terms.definitions import over, space_of
from derive.terms.functions import FUNCTIONS
from derive.terms.term import App, Term, abstract

from ..engine.algebra import expand, small_power
from ..engine.context import Batches, Context
from ..engine.syntax import leaves, mentions, surface


def _curve(context: Context, term: Term) -> tuple[str, tuple[Term, ...], Term] | None:
    """The lemma for the function at the head of a term, its further arguments, and what it is applied to."""
    if term.op == "abs" or (term.op in FUNCTIONS and FUNCTIONS[term.op].curvature):
        return f"jensen_{term.op}", (), term.args[0]
    if small_power(term) == 2:
        return "jensen_square", (), term.args[0]
    if term.op == "div" and term.args[0] == ONE:
        return "jensen_reciprocal", (), term.args[1]
    if isinstance(term, App):
        for fact in context.stating("convex"):
            if same(fact.prop.args[0], term.args[0]):
                return "jensen_convex", (term.args[0],), term.args[1]
            if same(fact.prop.args[0], over(term.args[0], lambda x: -term.args[0](x))):
                return "jensen_convex", (fact.prop.args[0],), term.args[1]
    return None


def _uses(context: Context, goal: Term) -> Iterator[tuple[str, tuple[Term, ...]]]:
    for term in surface(goal):
        if (curve := _curve(context, term)) and (parts := expand(curve[2], leaves)):
            means = [part for part in parts if part.core.op == "integral"]
            if means and all(same(part.core.args[0], means[0].core.args[0]) for part in means):
                # An affine function of expectations is the expectation of that function.
                x = context.fresh(space_of(mu := means[0].core.args[0]))
                values = [p.coefficient * p.core.args[1](x) if p in means else p.term for p in parts]
                body = means[0].core.args[1](x) if curve[2].op == "integral" else sum(values[1:], values[0])
                yield curve[0], (mu, abstract(x, body), *curve[1])
        if term.op == "integral":
            x = context.fresh(space_of(term.args[0]))
            parts = [part for part in expand(term.args[1](x), mentions([x])) if part.factors]
            if len(parts) == 1 and (curve := _curve(context, parts[0].core)):
                yield curve[0], (term.args[0], abstract(x, curve[2]), *curve[1])


def jensen(context: Context, goal: Term) -> Batches:
    tried = set()
    for name, arguments in _uses(context, goal) if goal.op != "eq" else ():
        if (key := (name, *map(normal, arguments))) not in tried:
            tried.add(key)
            fact = context.apply(name, *arguments)
            # That the mean is finite may come along, and is not owed to the inequality.
            parts = separate(fact) if fact and fact.prop.op == "and" else [fact] if fact else []
            yield [context.credit("jensen", part) if part.prop.op == "le" else part for part in parts]
