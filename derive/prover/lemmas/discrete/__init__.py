"""Lemmas on integers, finite sums and vectors."""

from importlib import import_module

for _module in ("sums", "powers", "norms", "convexity", "binomials", "estimates", "regret"):
    import_module(f"{__name__}.{_module}")
