"""Lemmas on random variables."""
