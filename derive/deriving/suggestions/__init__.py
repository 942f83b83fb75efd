"""Guesses at the next line, at a root and at a minimum. None is trusted: the checker proves each, or it is dropped."""
