"""Each class beside the rest, in the moments that the class-specific scorers are made of."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from trivote.arrays import Array
from trivote.kernels.sums import group_moments
from trivote.scorers import Problem, Scorer

_LEAST_VARIANCE = 1e-8  # of scaled values: keeps a feature that is constant in a class finite


class Sides:
    """One resample's moments in unscaled units. Arrays have a row for each class drawn."""

    def __init__(self, problem: Problem, counts: Array) -> None:
        matrix = problem.matrix
        sizes, means, squares = group_moments(matrix.scaled, counts, problem.outcome.values)
        self.drawn = np.flatnonzero(sizes)
        self._units = matrix.units.astype(np.float64)
        self.size = sizes[self.drawn, None]
        self.rest_size = sizes.sum() - self.size
        means = means[self.drawn] - means[self.drawn[0]]  # equal means now give exactly zero
        means -= np.einsum("k,kj->j", self.size[:, 0] / sizes.sum(), means)
        self.means = means * self._units  # about the overall mean
        self._squares = squares[self.drawn] * self._units**2
        self.gap = self.means * (sizes.sum() / np.maximum(self.rest_size, 1))

    def _variance(self, squares: Array, size: Array) -> Array:
        return np.maximum(squares / np.maximum(size - 1, 1), _LEAST_VARIANCE * self._units**2)

    @cached_property
    def variance(self) -> Array:
        """The variance within each class."""
        return self._variance(self._squares, self.size)

    @cached_property
    def rest_variance(self) -> Array:
        """The variance of all other samples together."""
        total = (self._squares + self.size * self.means**2).sum(axis=0)
        between = self.size * self.means * self.gap
        return self._variance(total - between - self._squares, self.rest_size)


def by_class(problem: Problem, formula: Callable[[Sides], Array]) -> Scorer:
    """Make a scorer with a row for each class. A feature with equal means everywhere gets zero."""

    def score(counts: Array, rng: np.random.Generator) -> Array:
        sides = Sides(problem, counts)
        scores = np.zeros((len(problem.outcome.classes), problem.matrix.n_features))
        if len(sides.drawn) > 1:
            scores[sides.drawn] = formula(sides) * sides.means.any(axis=0)
        return scores

    return score
