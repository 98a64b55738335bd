"""Folds, resamples and permutations, all of which follow the study's design."""
