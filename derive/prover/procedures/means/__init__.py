"""The normal form of means, variances and probabilities."""
