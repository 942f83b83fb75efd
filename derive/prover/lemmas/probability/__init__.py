"""Lemmas on random variables, in the order of their proofs."""

from importlib import import_module

for _module in (
    "moments",
    "independence",
    "events",
    "subgaussian",
    "normal",
    "convexity",
    "contraction",
    "sums",
    "conditional.conditioning",
    "taylor",
    "exponentials",
    "symmetry",
    "densities",
    "countable",
    "masses",
    "conditional.marginals",
    "conditional.iterated",
    "conjugates",
    "orderings",
    "conditional.partitions",
    "conditional.disintegration",
    "conditional.martingales",
    "evidence",
):
    import_module(f"{__name__}.{_module}")
