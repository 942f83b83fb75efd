"""A uniform bound on a logarithm: what is affine in one bounded quantity lies between its values at the two ends."""

from __future__ import annotations

from derive.kernel import Fact
from derive.terms.term import Term, Var

from .algebra import expand, total
from .almost import almost
from .context import Context
from .rules.hoeffding import value_range
from .syntax import mentions


def bounded_logarithm(context: Context, argument: Term, varying: frozenset[Term]) -> Fact | None:
    """|log(argument)| <= M."""
    variables = {x for x in varying if isinstance(x, Var)}
    parts = expand(argument, mentions(variables))
    if len(live := [part for part in parts if part.factors]) != 1:
        return None
    core = live[0].core
    if core.op == "integral":  # a mean has the range of its integrand
        point = almost(context, core.args[0], core)
        assert isinstance(point.x, Var)
        ends = value_range(point.context, core.args[1](point.x), variables | {point.x})
        context = context.add(ends and context.apply("bhatia_davis", *core.args, *ends))
    else:
        ends = value_range(context, core, variables)
    rest = total(part.term for part in parts if not part.factors)
    return ends and context.apply("bound_log", argument, *(rest + live[0].coefficient * end for end in ends))
