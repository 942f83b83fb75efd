"""The value of a graph: rigorous, to confirm a counterexample, or in floats, to guide the search."""
