"""A random forest's out-of-bag permutation importance."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.scorers.forest import grow


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by how much shuffling a feature raises the trees' errors."""
    return lambda counts, rng: np.maximum(grow(problem, counts, rng).shuffle_importance(rng), 0)
