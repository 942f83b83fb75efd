"""Lemmas on real analysis in one variable."""
