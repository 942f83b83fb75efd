"""The language: sorts, terms, binders, definitions, domain conditions and printing."""

# Importing these declares their operators, which unpickled terms rely on.
import derive.theory  # noqa: F401

from . import definitions, functions

__all__ = ["definitions", "functions"]
