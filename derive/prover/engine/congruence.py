"""Two terms of one shape are equal if the parts in which they differ are."""

from __future__ import annotations

from derive.kernel import Fact, restate, same
from derive.terms.build import between, eq
from derive.terms.sorts import INT, is_number
from derive.terms.term import Lam, Term, rebuild

from .context import Context
from .equality import congruent, follows, transport
from .library import infer, instance
from .syntax import plain

_RANGED = {"sum": "sum_congruence", "prod": "prod_congruence", "maxof": "maxof_congruence"}


def rewritten(context: Context, left: Term, right: Term) -> Fact | None:
    """left = right, by arithmetic on the innermost parts that differ."""
    if same(left, right):
        return follows(eq(left, right))
    alike = type(left) is type(right) and left.op == right.op and len(left.args) == len(right.args) > 0
    if alike and (fact := _inside(context, left, right)):
        return fact
    return context.arithmetic_only().side(eq(left, right)) if is_number(left.sort) else None


def _inside(context: Context, left: Term, right: Term) -> Fact | None:
    if isinstance(left, Lam):
        scope = context.fixing(left.domain)
        each = rewritten(scope.context, plain(left(scope.x)), plain(right(scope.x)))
        return each and infer(instance("extensionality", left, right), scope.close(each))
    if left.op in _RANGED and left.args[:2] == right.args[:2]:
        low, high, body = left.args
        scope = context.fixing(INT, lambda i: between(low, i, high))
        each = rewritten(scope.context, plain(body(scope.x)), plain(right.args[2](scope.x)))
        return each and context.add(scope.close(each)).apply(_RANGED[left.op], low, high, body, right.args[2])
    whole, args = follows(eq(left, left)), list(left.args)
    for k, (old, new) in enumerate(zip(left.args, right.args, strict=True)):
        if old != new:
            alike = old.sort == new.sort or (is_number(old.sort) and is_number(new.sort))
            if not (alike and (equal := rewritten(context, old, new))):
                return None
            step = congruent(restate(equal, eq(old, new)), lambda z: rebuild(left, [*args[:k], z, *args[k + 1 :]]))  # noqa: B023
            whole, args[k] = transport(step, lambda z: eq(left, z), whole), new
    return whole
