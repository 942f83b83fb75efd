"""Theorems, chains and steps: runs the prover and the refuter on each, and returns a `Report` of plain data.

Workers import this package, and must not pay for SymPy, so its names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .bounds import Bound, bound
    from .loading import bundled, find, load, sources
    from .pool import Pool, WorkerLost
    from .run import Problem, check, problems
    from .theorem import Document, Theorem

__all__ = [
    "Bound",
    "Document",
    "Pool",
    "Problem",
    "Theorem",
    "WorkerLost",
    "bound",
    "bundled",
    "check",
    "find",
    "load",
    "problems",
    "sources",
]


def __getattr__(name: str) -> Any:
    if name in __all__:
        for module in ("pool", "loading", "bounds", "run", "theorem"):
            if hasattr(found := import_module(f".{module}", __name__), name):
                return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
