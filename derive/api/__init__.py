"""The functions that `derive` exports and that the commands call."""
