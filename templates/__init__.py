"""Jinja templates for the notes."""
