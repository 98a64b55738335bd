"""The least-squares support vector machine, tuned by its closed-form leave-one-out error."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import pdist, squareform
from scipy.special import log_softmax

from trivote.arrays import Array
from trivote.modelling.predictors import Kernel
from trivote.outcome import Outcome

_GAMS = np.geomspace(0.1, 1000, 9)
_WIDTHS = np.geomspace(0.25, 16, 7)  # times the mean squared distance between samples
_MOST_SHARPNESS = 20


class System:
    """The equations (K + diag(1 / (gam w))) alpha + b = y, sum(alpha) = 0, for any gam."""

    def __init__(self, kernel: Array, weights: Array) -> None:
        roots = np.sqrt(weights)
        eigenvalues, vectors = np.linalg.eigh(kernel * np.outer(roots, roots))
        self._eigenvalues, self._vectors = eigenvalues.clip(0), vectors * roots[:, None]

    def solve(self, targets: Array, gam: float) -> tuple[Array, Array, Array]:
        """Return alpha, b, and each sample's prediction when it is left out."""
        scaled = self._vectors / (self._eigenvalues + 1 / gam)
        ones = scaled @ self._vectors.sum(axis=0)
        bias = ones @ targets / ones.sum()
        alpha = scaled @ (self._vectors.T @ (targets - bias))
        diagonal = (scaled * self._vectors).sum(axis=1) - ones**2 / ones.sum()
        return alpha, bias, targets - alpha / diagonal[:, None]


def _sharpness(left_out: Array, targets: Array, weights: Array) -> float:
    """Find the factor that turns decision values into calibrated probabilities."""
    smoothed = (targets * len(targets) + 1) / (len(targets) + targets.shape[1])

    def loss(factor: float) -> float:
        return float(-weights @ (smoothed * log_softmax(factor * left_out, axis=1)).sum(axis=1))

    return float(minimize_scalar(loss, bounds=(0.1, _MOST_SHARPNESS), method="bounded").x)


def fit_lssvm(values: Array, outcome: Outcome, gam: float | str, sig2: float | str) -> Kernel:
    """Fit each class against the rest, with all classes weighing the same, or fit a number."""
    distances, targets = squareform(pdist(values, "sqeuclidean")), outcome.columns
    weights = outcome.balanced(np.ones(len(values))) * len(values)
    trials = []
    for width in _WIDTHS * (distances.mean() or 1) if sig2 == "auto" else [float(sig2)]:
        system = System(np.exp(-distances / width), weights)
        for each in _GAMS if gam == "auto" else [float(gam)]:
            alpha, bias, left_out = system.solve(targets, each)
            error = weights @ ((left_out - targets) ** 2).sum(axis=1)
            trials.append((error, float(width), float(each), alpha, bias, left_out))
    _, width, each, alpha, bias, left_out = min(trials, key=lambda trial: trial[0])
    factor = _sharpness(left_out, targets, weights) if outcome.classes else 1
    return Kernel(values, width, each, factor * alpha.T, factor * bias)
