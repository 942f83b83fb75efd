"""Claims, one at a time or in a batch."""
