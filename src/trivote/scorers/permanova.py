"""Each feature's part of PERMANOVA's between-class sum of squares."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from trivote.arrays import Array, ratio
from trivote.kernels.sums import add_pair_gaps
from trivote.scorers import Matrix, Problem, Scorer
from trivote.univariate import sums_of_squares

NEEDS_CLASSES = True


def distance_over_total(matrix: Matrix) -> Array:
    """Bray-Curtis d is the summed gaps over a pair's total, so a gap adds d / total to d**2."""
    totals = matrix.amounts.sum(axis=1, dtype=np.float64)
    return ratio(squareform(pdist(matrix.amounts, "cityblock")), np.add.outer(totals, totals) ** 2)


def bray_curtis_parts(amounts: Array, factors: Array, counts: Array, classes: Array) -> Array:
    """Split the between-class sum of squares into a term for each feature."""
    sizes = np.maximum(np.bincount(classes, counts), 1)[classes]
    between = 1 / counts.sum() - np.equal.outer(classes, classes) / sizes
    pair_weights = (np.outer(counts, counts) * between * factors).astype(np.float32)
    parts = np.zeros(amounts.shape[1], np.float32)
    add_pair_gaps(amounts, pair_weights, parts)
    return parts.astype(np.float64)


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by Bray-Curtis distances of unscaled values, or Euclidean ones of scaled values."""
    matrix, classes = problem.matrix, problem.outcome.values
    if problem.options["distance"] == "euclidean":
        return lambda counts, rng: sums_of_squares(matrix.scaled, counts, classes)[0]
    factors = distance_over_total(matrix)
    return lambda counts, rng: bray_curtis_parts(matrix.amounts, factors, counts, classes).clip(0)
