"""Looking for the values of a model's cells."""
