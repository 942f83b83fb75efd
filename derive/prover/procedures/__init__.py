"""Routine reasoning that must be code, since it computes or guesses what no lemma states."""
