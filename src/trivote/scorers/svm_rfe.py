"""Recursive feature elimination with a linear support vector machine."""

import numpy as np
from sklearn.svm import SVC

from trivote.arrays import Array
from trivote.scorers import Problem, Scorer

NEEDS_CLASSES = True
_HALVE_ABOVE, _DROP = 200, 0.1


def elimination_order(values: Array, side: Array, weights: Array) -> Array:
    """List the columns, last survivor first. Few enough go one at a time."""
    order = np.arange(values.shape[1])
    size = len(order)
    while size > 1:
        left = values[:, order[:size]].astype(np.float64)
        machine = SVC(kernel="precomputed").fit(left @ left.T, side, sample_weight=weights)
        sizes = np.abs(machine.dual_coef_[0] @ left[machine.support_])
        order[:size] = order[:size][np.argsort(-sizes, kind="stable")]
        size -= size // 2 if size > _HALVE_ABOVE else max(1, int(size * _DROP))
    return order


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score each class against the rest, by the logarithm of how long a feature lasts."""
    contrasts, n_features = problem.outcome.contrasts, problem.matrix.n_features

    def score(counts: Array, rng: np.random.Generator) -> Array:
        drawn, scores = counts > 0, np.zeros((len(contrasts), n_features))
        values, weights = problem.matrix.scaled[drawn], problem.weights(counts) * counts.sum()
        for own, side in zip(scores, contrasts[:, drawn], strict=True):
            if np.ptp(side):
                order = elimination_order(values, side, weights[drawn])
                own[order] = np.log((n_features + 1) / np.arange(1, n_features + 1))
        return np.asarray(scores * (np.ptp(values, axis=0) > 0))

    return score
