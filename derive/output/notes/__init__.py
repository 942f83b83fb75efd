"""Lecture notes, as LaTeX, slides or one HTML page."""
