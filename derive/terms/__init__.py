"""The language: sorts, terms, binders, the function table, domain conditions and printing."""

# Importing these declares their operators, which unpickled terms rely on.
from . import definitions, functions

__all__ = ["definitions", "functions"]
