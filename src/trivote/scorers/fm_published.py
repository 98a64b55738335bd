"""The class-specific feature measure as we read it in Yang, Liu and Li (2012)."""

import numpy as np

from trivote.arrays import Array
from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import Sides, by_class
from trivote.scorers.fm import between_class_distance

NEEDS_CLASSES = True
_GUARD = 0.1  # of the class's median ICD': the sum is infinite for a feature constant in a class


def _measure(sides: Sides) -> Array:
    within = np.sqrt(sides.variance)
    guarded = np.maximum(within, _GUARD * np.median(within, axis=1)[:, None])
    return np.asarray(between_class_distance(sides) + 1 / guarded)


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by BCD' + 1 / ICD'."""
    return by_class(problem, _measure)
