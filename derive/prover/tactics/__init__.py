"""Tactics that read the tags of lemmas, and arithmetic, which consumes what they find."""
