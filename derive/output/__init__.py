"""Renders a `Report` for a terminal, as JSON and as LaTeX notes. It decides nothing."""
