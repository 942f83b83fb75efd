"""Lemmas on integers, finite sums and vectors."""
