"""The interval in which a quantity lies, and from that a uniform bound on its logarithm."""

from __future__ import annotations

from derive.kernel import Fact
from derive.prover.engine.algebra import expand, total
from derive.prover.engine.context import Context
from derive.prover.engine.syntax import mentions, surface, unique
from derive.prover.tactics.arithmetic import about, connected
from derive.terms.build import ONE, ZERO
from derive.terms.sorts import INT, is_number
from derive.terms.term import Term, Var

from ..almost import almost
from ..variables import subscripts


def bounded_logarithm(context: Context, argument: Term, varying: frozenset[Term]) -> Fact | None:
    """|log(argument)| <= M."""
    variables = {x for x in varying if isinstance(x, Var)}
    parts = expand(argument, mentions(variables))
    if len(live := [part for part in parts if part.factors]) != 1:
        return None
    core = live[0].core
    if core.op == "integral":  # a mean has the range of its integrand
        point = almost(context, core.args[0], core)
        ends = value_range(point.context, core.args[1](point.x), variables | {point.x})
        context = context.add(ends and context.apply("bhatia_davis", *core.args, *ends))
    else:
        ends = value_range(context, core, variables)
    rest = total(part.term for part in parts if not part.factors)
    return ends and context.apply("bound_log", argument, *(rest + live[0].coefficient * end for end in ends))


def value_range(context: Context, value: Term, varying: set[Var]) -> tuple[Term, Term] | None:
    """The tightest bounds on the value among the constants that the facts about it mention."""
    context = about(context, value <= 0)
    props = [fact.prop for fact in connected(context.facts, value <= 0, far=False)]
    sides = [
        side
        for prop in props
        for part in surface(prop)
        if part.op in ("le", "lt", "eq") and is_number(part.args[0].sort) and not part.free.isdisjoint(varying)
        for side in part.args
        if side.free.isdisjoint(varying) and not any(other.sort == INT and other in varying for other in part.args)
    ]
    sides += [term for term in surface(value) if is_number(term.sort) and term.free.isdisjoint(varying)]
    indices = frozenset().union(*(index.free for index in subscripts(value)))
    sides = [side for side in sides if side.sort != INT or side.free.isdisjoint(indices)]
    options = unique([*sides, ZERO, ONE, *(-side for side in sides)])
    context = context.arithmetic_only()
    ends = []
    for sign in (-1, 1):
        valid = [end for end in options if context.prove(sign * value <= sign * end)]
        if not valid:
            return None
        best = valid[0]
        for end in valid[1:]:
            best = end if context.prove(sign * end <= sign * best) else best
        ends.append(best)
    return ends[0], ends[1]
