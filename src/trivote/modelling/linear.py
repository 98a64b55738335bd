"""Linear models, fitted by scikit-learn and kept as plain numbers."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from trivote.arrays import Array, column_blocks
from trivote.study import Outcome


@dataclass(frozen=True)
class Linear:
    """A score for each class: `weights @ x + intercepts`."""

    weights: Array
    intercepts: Array

    def predict(self, values: Array) -> Array:
        """Give class probabilities, with a row for each sample."""
        scores = np.einsum("ij,kj->ik", values, self.weights) + self.intercepts
        probabilities: Array = softmax(scores, axis=1)
        return probabilities


def _row_space(values: Array) -> tuple[Array, Array]:
    """Rotate wide data into as many columns as it has rows, which no L2 fit can tell apart.

    Also returns the matrix that turns the new weights into a combination of the rows.
    """
    strips = (values[:, strip].astype(np.float64) for strip in column_blocks(*values.shape))
    eigenvalues, vectors = np.linalg.eigh(sum(strip @ strip.T for strip in strips))
    kept = eigenvalues > 1e-10 * eigenvalues[-1]
    roots = np.sqrt(eigenvalues[kept])
    return vectors[:, kept] * roots, vectors[:, kept] / roots


def _logistic(values: Array, outcome: Outcome) -> tuple[Array, Array]:
    from sklearn.linear_model import LogisticRegression  # slow to import, and predicting needs none

    model = LogisticRegression(class_weight="balanced", solver="newton-cg", tol=1e-7)
    model.fit(values, outcome.values)
    if len(outcome.classes) > 2:
        return model.coef_, model.intercept_
    return np.vstack([0 * model.coef_, model.coef_]), np.array([0, model.intercept_[0]])


def fit_linear(values: Array, outcome: Outcome) -> Linear:
    """Fit an L2 logistic regression in which all classes weigh the same."""
    if not values.any():
        return Linear(np.zeros((len(outcome.classes), values.shape[1])), np.zeros(len(outcome.classes)))
    if values.shape[1] <= len(values):
        return Linear(*_logistic(values.astype(np.float64), outcome))
    rotated, back = _row_space(values)
    weights, intercepts = _logistic(rotated, outcome)
    return Linear(np.einsum("ki,ij->kj", weights @ back.T, values), intercepts)
