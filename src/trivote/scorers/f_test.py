"""The statistical view: -log10 p of the F-test."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.univariate import f_evidence, variance_prior


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by one-way analysis of variance, or by correlation with a numeric outcome."""
    values, target, prior = problem.matrix.scaled, problem.outcome.target, None
    if problem.options["moderate"]:
        prior = variance_prior(values, target, problem.matrix.units)
    return lambda counts, rng: f_evidence(values, counts, target, prior)
