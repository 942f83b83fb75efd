"""Rigorous intervals on Arb. This package is trusted: the kernel takes its answers as facts."""

from .evaluate import Interval, decide, enclose

__all__ = ["Interval", "decide", "enclose"]
