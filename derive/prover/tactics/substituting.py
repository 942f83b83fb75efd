"""Going on with a goal once one of its terms is bounded: put the bound in its place."""

from __future__ import annotations

from dataclasses import replace

from derive.kernel import Fact, same
from derive.terms.term import Term

from ..engine.context import Context
from ..engine.rules import moves_in
from ..engine.syntax import leaves, plain
from ..procedures.means.evaluation import put


def instead(context: Context, goal: Term, leaf: Term, bound: Fact | None) -> list[Fact | None]:
    """Prove the goal with a bound in the place of the leaf."""
    if not bound:
        return []
    low, high = bound.prop.args
    return [briefly(context, put(goal, leaf, plain(high if same(low, leaf) else low)))]


def briefly(context: Context, goal: Term) -> Fact | None:
    """Most often only algebra is left, and the other rules would spend the work before it is tried."""
    return by_algebra(context, goal) or context.prove(goal)


def by_algebra(context: Context, goal: Term) -> Fact | None:
    with context.search.allowance():
        return replace(context, rules=moves_in("algebra")).prove(goal) if leaves(goal) else None
    return None
