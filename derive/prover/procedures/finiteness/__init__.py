"""Showing that a term is bounded or integrable."""
