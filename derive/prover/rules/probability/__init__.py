"""Rules for random variables."""
