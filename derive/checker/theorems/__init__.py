"""The theorems of proof files: their steps, what those rest on, and the report."""
