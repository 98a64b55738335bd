"""The class-specific feature measure of Yang, Liu and Li (2012), in a form without units."""

import numpy as np

from trivote.arrays import Array
from trivote.scorers import Problem, Scorer
from trivote.scorers._sides import Sides, by_class

NEEDS_CLASSES = True


def between_class_distance(sides: Sides) -> Array:
    """BCD': a class's distance from the rest, plus half that from its nearest class."""
    nearest = np.full(sides.means.shape, np.inf)
    for first in range(len(nearest)):
        for second in range(first):
            distance = np.abs(sides.means[first] - sides.means[second])
            np.minimum(nearest[first], distance, out=nearest[first])
            np.minimum(nearest[second], distance, out=nearest[second])
    return np.asarray(np.abs(sides.gap) + nearest / 2)


def _measure(sides: Sides) -> Array:
    within = np.sqrt(sides.variance)
    return np.asarray(between_class_distance(sides) / (within + np.median(within, axis=1)[:, None]))


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by BCD' / (ICD' + the class's median ICD')."""
    return by_class(problem, _measure)
