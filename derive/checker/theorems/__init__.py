"""Checking the theorems of proof files.

`run.check` is the way in. For each theorem, `context` settles the conditions of definedness, `judge` puts the steps to
the workers through `solver` and has the kernel join their proofs, and `reporting` turns the outcome into a report.
"""
