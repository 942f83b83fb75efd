"""Rules for real analysis in one variable."""
