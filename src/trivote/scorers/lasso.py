"""The sparse view: the size of each coefficient in an L1-penalised model."""

import numpy as np

from trivote.arrays import Array
from trivote.kernels.sparse import Fits, solve, start_fits
from trivote.sampling.sampler import Sampler
from trivote.scorers import Problem, Scorer

_FOLDS = 5
_PATH = np.geomspace(1, 0.01, 20)  # penalties, as shares of the least that selects nothing
_PATIENCE = 4  # steps past the best held-out deviance at which the search ends
_RAISE = 1.5  # the penalty that predicts best lets in too much noise to select by
_TUNING_TOLERANCE, TOLERANCE = 0.05, 0.01


def _weights(problem: Problem, counts: Array) -> Array:
    """Weigh the samples for each contrast, so that its two sides count the same."""
    sides = problem.outcome.contrasts > 0
    positives = (sides * counts).sum(axis=1, keepdims=True)
    weights: Array = counts / np.maximum(np.where(sides, positives, counts.sum() - positives), 1)
    return weights / 2


def _start(problem: Problem, targets: Array, weights: Array, rng: np.random.Generator) -> Fits:
    weights = weights / weights.sum(axis=1, keepdims=True)
    return start_fits(problem.matrix.scaled, targets, weights, True, rng)


def _varies(targets: Array, weights: Array) -> Array:
    """Tell which problems have something to learn: a tiny class may miss a fold."""
    return np.array([w.any() and np.ptp(y[w > 0]) > 0 for y, w in zip(targets, weights, strict=True)])


def tune(problem: Problem, counts: Array, rng: np.random.Generator) -> float:
    """Choose the penalty by cross-validated deviance. Copies of a sample share a fold."""
    drawn = np.flatnonzero(counts)
    folds = np.full(len(counts), -1)
    folds[drawn] = Sampler(problem.outcome.take(drawn), problem.design.take(drawn)).folds(_FOLDS, rng)
    training = np.vstack([_weights(problem, counts * (folds != fold)) for fold in range(_FOLDS)])
    testing = np.vstack([_weights(problem, counts) * (folds == fold) for fold in range(_FOLDS)])
    targets = np.tile(problem.outcome.contrasts, (_FOLDS, 1))
    usable = _varies(targets, training)
    if not usable.any():
        return np.inf
    fits = _start(problem, targets[usable], training[usable], rng)
    penalties = _PATH * float(np.abs(fits.gradients).max())
    deviances: list[float] = []
    for penalty in penalties:
        solve(problem.matrix.scaled, fits, penalty, 0.0, True, _TUNING_TOLERANCE)
        losses = np.logaddexp(0, fits.margins) - fits.targets * fits.margins
        deviances.append((testing[usable] * losses).sum())
        if len(deviances) - 1 - np.argmin(deviances) >= _PATIENCE:
            break
    return float(penalties[np.argmin(deviances)]) * _RAISE


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by the mean absolute coefficient over the classes, each against the rest."""
    matrix, targets = problem.matrix, problem.outcome.contrasts
    penalty = tune(problem, np.ones(matrix.n_samples, np.int64), rng)

    def score(counts: Array, rng: np.random.Generator) -> Array:
        weights = _weights(problem, counts)
        usable = _varies(targets, weights)
        if not usable.any() or not 0 < penalty < np.inf:
            return np.zeros(matrix.n_features)
        fits = _start(problem, targets[usable], weights[usable], rng)
        solve(matrix.scaled, fits, penalty, 0.0, True, TOLERANCE)
        sizes: Array = np.abs(fits.coefficients).mean(axis=0, dtype=np.float64)
        return sizes

    return score
