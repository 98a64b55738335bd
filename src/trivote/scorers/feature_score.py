"""The feature score criterion: signal to noise in either direction."""

import numpy as np

from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import by_class

NEEDS_CLASSES = True


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score each class against the rest."""
    return by_class(problem, lambda s: np.abs(s.gap) / (s.variance**0.5 + s.rest_variance**0.5))
