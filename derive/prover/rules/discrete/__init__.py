"""Rules for integers, finite sums and vectors."""
