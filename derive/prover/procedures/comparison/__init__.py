"""Equations and inequalities between sums, integrals and suprema."""
