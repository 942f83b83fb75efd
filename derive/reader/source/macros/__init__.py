"""The macros of a document: how they are defined, what they mean at each point, and their expansion."""
