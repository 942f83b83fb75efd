"""Theorems and chains as users write them, and the loading of proof files. Nothing here checks a step."""
