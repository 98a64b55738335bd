"""The statistical view: -log10 p of the F-test."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.univariate import f_evidence


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by one-way analysis of variance, or by correlation with a numeric outcome."""
    return lambda counts, rng: f_evidence(problem.matrix.scaled, counts, problem.outcome.target)
