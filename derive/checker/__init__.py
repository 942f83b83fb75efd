"""Runs the prover and the refuter on claims, proof files and documents, and returns a `Report` of plain data."""
