"""Fisher's discriminant ratio."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import by_class

NEEDS_CLASSES = True


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score each class against the rest."""
    return by_class(problem, lambda s: s.gap**2 / (s.variance + s.rest_variance))
