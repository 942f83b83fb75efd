"""SymPy outside, terms inside: the symbols and nodes that users write, and their conversion."""
