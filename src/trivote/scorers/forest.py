"""The tree view: a random forest's impurity importance."""

from math import isqrt

import numpy as np

from trivote.arrays import Array
from trivote.kernels.trees import draw_bags, grow_trees, impurity_importance
from trivote.scorers import Problem, Scorer


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by a forest whose trees draw their samples from the resample, classes balanced."""
    matrix, outcome, options = problem.matrix, problem.outcome, problem.options

    def score(counts: Array, rng: np.random.Generator) -> Array:
        bags = draw_bags(outcome.balanced(counts), int(counts.sum()), options["trees"], rng)
        n_candidates = isqrt(matrix.n_features)
        trees = grow_trees(matrix.ranks, outcome.target, bags, options["depth"], n_candidates, rng)
        importance: Array = impurity_importance(trees, matrix.n_features)
        return importance

    return score
