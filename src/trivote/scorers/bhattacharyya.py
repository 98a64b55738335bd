"""The Bhattacharyya distance between two normal distributions."""

import numpy as np

from trivote.arrays import Array
from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import Sides, by_class

NEEDS_CLASSES = True


def _distance(s: Sides) -> Array:
    summed = s.variance + s.rest_variance
    spreads = np.log(summed / 2 / np.sqrt(s.variance * s.rest_variance)).clip(0)
    return np.asarray(s.gap**2 / summed / 4 + spreads / 2)


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score each class against the rest."""
    return by_class(problem, _distance)
