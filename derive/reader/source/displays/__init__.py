"""From the source of one formula to its rows, clauses, chains and links."""
