"""The size of each coefficient in an elastic net, which keeps correlated features together."""

import numpy as np

from trivote.scorers import Problem, Scorer, lasso


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score as the lasso does, with part of the penalty on the squares."""
    return lasso.build(problem, rng, problem.options["l1_ratio"])
