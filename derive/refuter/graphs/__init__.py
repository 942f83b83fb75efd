"""Graphs of scalar operations, to which a statement unrolls in a model."""
