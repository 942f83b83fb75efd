"""The words that describe a symbol, as in "let f be convex", and the hypotheses that they give."""
