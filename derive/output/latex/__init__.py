"""Formulas and text as LaTeX that is safe to set."""
