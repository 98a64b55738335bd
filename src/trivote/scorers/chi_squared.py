"""The chi-squared statistic of each feature's total in each class."""

import numpy as np

from trivote.arrays import Array, ratio
from trivote.kernels.sums import group_moments
from trivote.scorers import Problem, Scorer

NEEDS_CLASSES = True


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score unscaled values, as scikit-learn's `chi2` does."""

    def score(counts: Array, rng: np.random.Generator) -> Array:
        sizes, means, _ = group_moments(problem.matrix.amounts, counts, problem.outcome.values)
        gaps = means - means[sizes.argmax()]  # equal means now give exactly zero
        gaps -= np.average(gaps, axis=0, weights=sizes)
        squares = np.einsum("k,kj,kj->j", sizes, gaps, gaps)
        return ratio(squares, np.average(means, axis=0, weights=sizes))

    return score
