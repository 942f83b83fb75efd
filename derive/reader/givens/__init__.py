"""What a given covers, and the givens that conventions add."""
