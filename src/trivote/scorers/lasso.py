"""The sparse view: the size of each coefficient in an L1-penalised model."""

from dataclasses import replace

import numpy as np

from trivote.arrays import Array
from trivote.kernels.sparse import Fits, solve, start_fits
from trivote.sampling.sampler import Sampler
from trivote.scorers import Problem, Scorer

_FOLDS = 5
_PATH = np.geomspace(1, 0.01, 20)  # penalties, as shares of the least that selects nothing
_PATIENCE = 4  # steps past the best held-out deviance at which the search ends
_CHECK_EVERY = 3  # steps of the search; the strongest candidates change more slowly than that
_RAISE = 1.5  # the penalty that predicts best lets in too much noise to select by
_TUNING_TOLERANCE, TOLERANCE = 0.05, 0.01


def _weights(problem: Problem, counts: Array) -> Array:
    """Weigh the samples for each contrast; to balance is to make its two sides count the same."""
    sides = (problem.outcome.contrasts > 0) & problem.balances
    positives = (sides * counts).sum(axis=1, keepdims=True)
    weights: Array = counts / np.maximum(np.where(sides, positives, counts.sum() - positives), 1)
    return weights


def _start(problem: Problem, targets: Array, weights: Array, rng: np.random.Generator) -> Fits:
    weights = weights / weights.sum(axis=1, keepdims=True)
    return start_fits(problem.matrix.scaled, targets, weights, bool(problem.outcome.classes), rng)


def _solve(
    problem: Problem, fits: Fits, l1: float, l1_ratio: float, tolerance: float, check: bool = True
) -> None:
    l2, logistic = l1 * (1 - l1_ratio) / l1_ratio, bool(problem.outcome.classes)
    solve(problem.matrix.scaled, fits, l1, l2, logistic, tolerance, check)


def _varies(targets: Array, weights: Array) -> Array:
    """Tell which problems have something to learn: a tiny class may miss a fold."""
    drawn = weights > 0
    lowest = targets.min(axis=1, where=drawn, initial=np.inf)
    return np.asarray(targets.max(axis=1, where=drawn, initial=-np.inf) > lowest)


def tune(problem: Problem, counts: Array, l1_ratio: float, rng: np.random.Generator) -> float:
    """Choose the L1 penalty by cross-validated deviance. Copies of a sample share a fold."""
    drawn, folds = np.flatnonzero(counts), np.full(len(counts), -1)
    sampler = Sampler(problem.outcome.take(drawn), problem.design.take(drawn))
    folds[drawn] = sampler.folds(_FOLDS, rng)
    training = np.vstack([_weights(problem, counts * (folds != fold)) for fold in range(_FOLDS)])
    testing = np.vstack([_weights(problem, counts) * (folds == fold) for fold in range(_FOLDS)])
    targets = np.tile(problem.outcome.contrasts, (_FOLDS, 1))
    usable = _varies(targets, training)
    if not usable.any():
        return np.inf
    fits = _start(problem, targets[usable], training[usable], rng)
    penalties = _PATH * float(np.abs(fits.gradients).max())
    deviances: list[float] = []
    for step, penalty in enumerate(penalties, 1):
        _solve(problem, fits, penalty, l1_ratio, _TUNING_TOLERANCE, step % _CHECK_EVERY == 0)
        if problem.outcome.classes:
            losses = np.logaddexp(0, fits.margins) - fits.targets * fits.margins
        else:
            losses = (fits.targets - fits.margins) ** 2
        deviances.append((testing[usable] * losses).sum())
        if len(deviances) - 1 - np.argmin(deviances) >= _PATIENCE:
            break
    return float(penalties[np.argmin(deviances)]) * _RAISE


def build(problem: Problem, rng: np.random.Generator, l1_ratio: float = 1) -> Scorer:
    """Score by the mean absolute coefficient over the classes, each against the rest."""
    targets, setting = problem.outcome.contrasts, problem.options["penalty"]
    once, ceiling = np.ones(problem.matrix.n_samples, np.int64), np.inf
    if problem.real_outcome and isinstance(setting, str):
        ceiling = tune(replace(problem, outcome=problem.real_outcome), once, l1_ratio, rng)
    if setting == "auto":
        setting = tune(problem, once, l1_ratio, rng)

    def score(counts: Array, rng: np.random.Generator) -> Array:
        penalty = tune(problem, counts, l1_ratio, rng) if setting == "per_resample" else setting
        penalty, weights = min(penalty, ceiling), _weights(problem, counts)
        usable = _varies(targets, weights)
        if not usable.any() or not 0 < penalty < np.inf:
            return np.zeros(problem.matrix.n_features)
        fits = _start(problem, targets[usable], weights[usable], rng)
        _solve(problem, fits, float(penalty), l1_ratio, TOLERANCE)
        sizes: Array = np.abs(fits.coefficients).mean(axis=0, dtype=np.float64)
        return sizes

    return score
