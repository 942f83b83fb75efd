"""What each symbol stands for: a number, an index, an array, a function or a random variable."""
