"""The size of Welch's t."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import by_class

NEEDS_CLASSES = True


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score each class against the rest."""
    return by_class(
        problem,
        lambda s: np.abs(s.gap) / np.sqrt(s.variance / s.size + s.rest_variance / s.rest_size),
    )
