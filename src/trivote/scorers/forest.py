"""The tree view: a random forest's impurity importance."""

import numpy as np

from trivote.arrays import Array
from trivote.forests import Forest
from trivote.scorers import Problem, Scorer


def grow(
    problem: Problem, counts: Array, rng: np.random.Generator, ranks: Array | None = None
) -> Forest:
    """Grow a forest whose trees draw from a resample, on all features or on those of `ranks`."""
    ranks = problem.matrix.ranks if ranks is None else ranks
    size = int(counts.sum()), problem.options["trees"], problem.options["depth"]
    return Forest(ranks, problem.outcome.target, problem.weights(counts), *size, rng)


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by the fall in Gini impurity, or in variance."""
    return lambda counts, rng: grow(problem, counts, rng).impurity_importance()
