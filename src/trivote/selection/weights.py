"""The weight of each scorer in one resample's vote."""

import numpy as np

from trivote.arrays import Array
from trivote.scorers import Problem
from trivote.selection.ballots import NOBODY
from trivote.selection.ridge import out_of_bag_fits

_FEATURES_TRIED = 10


def _log_likelihood(problem: Problem, features: Array, counts: Array) -> float:
    """How well some features predict the out-of-bag samples, with normal errors."""
    if not len(features):
        return -np.inf
    outcome, unseen = problem.outcome, counts == 0
    values = problem.matrix.scaled[:, features].astype(np.float64)
    errors = out_of_bag_fits(values, outcome, counts)[:, -1] - outcome.contrasts[:, unseen]
    variance = np.mean(errors**2 @ outcome.balanced(unseen * 1.0)[unseen])
    return float(-unseen.sum() / 2 * np.log(variance + 1e-12))


def scorer_weights(problem: Problem, by_scorer: Array, counts: Array) -> Array:
    """Give the fixed weights, or learned ones: each scorer's posterior under an equal prior."""
    setting, weights = problem.options["weights"], np.ones(len(by_scorer))
    if isinstance(setting, list):
        weights = np.array(setting, np.float64)
    elif setting == "learned" and (by_scorer != NOBODY).any():
        tried = (own[own != NOBODY][:_FEATURES_TRIED] for own in by_scorer)
        logs = np.array([_log_likelihood(problem, features, counts) for features in tried])
        weights = np.exp(logs - logs.max())
    return np.asarray(weights / weights.sum())
