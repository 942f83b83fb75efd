"""Tactics that find lemmas by their tags and apply theorems, and arithmetic, which uses the facts that they offer."""
