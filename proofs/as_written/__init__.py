"""Documents encoded as their authors wrote them, right or wrong. `line=` is the line of the document's text."""
