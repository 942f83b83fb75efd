"""Proving or refuting one question, in a worker."""
