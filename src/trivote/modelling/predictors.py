"""Fitted models as plain numbers. Each gives class probabilities, or one column of values."""

from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array


def _as_answers(scores: Array) -> Array:
    if scores.shape[1] == 1:
        return scores
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))


@dataclass(frozen=True)
class Linear:
    """A score for each class, or one score: `weights @ x + intercepts`."""

    weights: Array
    intercepts: Array

    def predict(self, values: Array) -> Array:
        """Answer with a row for each sample."""
        return _as_answers(np.einsum("ij,kj->ik", values, self.weights) + self.intercepts)

    def check(self, n_inputs: int) -> None:
        """Refuse arrays that NumPy would stretch to fit."""
        if self.weights.shape != (len(self.intercepts), n_inputs):
            raise ValueError("the weights do not fit the features")


@dataclass(frozen=True)
class Kernel:
    """The same, linear in `exp(-|x - s|**2 / sig2)` for each training sample `s`."""

    support: Array
    sig2: float
    gam: float
    weights: Array
    intercepts: Array

    def predict(self, values: Array) -> Array:
        """Answer with a row for each sample."""
        from scipy.spatial.distance import cdist  # slow to import, and only needed here

        similarities = np.exp(-cdist(values, self.support, "sqeuclidean") / self.sig2)
        return Linear(self.weights, self.intercepts).predict(similarities)

    def check(self, n_inputs: int) -> None:
        """Refuse arrays that NumPy would stretch to fit."""
        Linear(self.weights, self.intercepts).check(len(self.support))


@dataclass(frozen=True)
class Woods:
    """Trees with their nodes end to end; a leaf has feature -1, and a right child is left + 1."""

    roots: Array
    feature: Array
    threshold: Array  # values up to this one go left
    left: Array
    answers: Array

    def predict(self, values: Array) -> Array:
        """Average the answers of each sample's leaves."""
        nodes, rows = np.tile(self.roots, (len(values), 1)), np.arange(len(values))[:, None]
        while (inner := self.feature[nodes] >= 0).any():
            right = values[rows, self.feature[nodes]] > self.threshold[nodes]
            nodes = np.where(inner, self.left[nodes] + right, nodes)
        return np.asarray(self.answers[nodes].mean(axis=1))

    def check(self, n_inputs: int) -> None:
        """Refuse a tree that leads out of the forest, or back into itself."""
        inner = np.flatnonzero(self.feature >= 0)
        sizes = {len(part) for part in (self.feature, self.threshold, self.left, self.answers)}
        onward = (inner < self.left[inner]) & (self.left[inner] + 1 < min(sizes))
        if len(sizes) > 1 or not onward.all() or self.feature.max() >= n_inputs:
            raise ValueError("a tree is broken")


Predictor = Linear | Kernel | Woods
KINDS: dict[str, type[Predictor]] = {"linear": Linear, "lssvm": Kernel, "forest": Woods}
