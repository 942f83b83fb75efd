"""From text to a syntax tree, before any symbol has a sort."""
