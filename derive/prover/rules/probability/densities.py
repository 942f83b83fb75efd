"""The Radon-Nikodym theorem: E_Q f = E_P[(dQ/dP) f], for a goal that names the derivative."""

from __future__ import annotations

from derive.prover.engine.context import Batches, Context
from derive.prover.engine.rules import move
from derive.prover.engine.syntax import integrand, plain
from derive.prover.procedures.densities import carried
from derive.prover.procedures.means.evaluation import put
from derive.prover.procedures.variables import equation_of
from derive.terms.term import Term


@move("radon_nikodym", "integral", "prob")
def radon_nikodym(context: Context, goal: Term) -> Batches:
    for leaf in context.open_leaves(goal):
        for both in carried(context, leaf.args[0], integrand(leaf), goal) if leaf.op in ("integral", "prob") else ():
            if equal := context.credit("radon_nikodym", equation_of(both)):
                yield [equal]
                yield [context.add(both).without(radon_nikodym).prove(put(goal, leaf, plain(equal.prop.args[1])))]
