"""Lemmas on real analysis in one variable."""

from importlib import import_module

for _module in ("elementary", "limits", "improper", "gaussian", "areas", "series"):
    import_module(f"{__name__}.{_module}")
