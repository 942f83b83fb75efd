"""Lemmas on conditioning, and on taking a mean one variable at a time. The package above orders them."""
