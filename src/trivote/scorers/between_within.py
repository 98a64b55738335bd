"""The between-class over the within-class sum of squares."""

import numpy as np

from trivote.arrays import Array, ratio
from trivote.scorers import Problem, Scorer
from trivote.univariate import sums_of_squares

NEEDS_CLASSES = True


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score all classes at once."""

    def score(counts: Array, rng: np.random.Generator) -> Array:
        between, within, _ = sums_of_squares(problem.matrix.scaled, counts, problem.outcome.values)
        return ratio(between, np.maximum(within, 1e-12 * between))

    return score
