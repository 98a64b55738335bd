"""Measures of prediction under many sample weightings at once, one weighting to a row."""

import numpy as np

from trivote.arrays import Array
from trivote.study import Outcome


def _by_score(truth: Array, scores: Array, weights: Array) -> tuple[Array, Array]:
    """Total the positives' and the negatives' weight at each distinct score, highest first."""
    order = np.argsort(-scores, kind="stable")
    starts = np.flatnonzero(np.diff(scores[order], prepend=np.inf))
    return (
        np.add.reduceat((weights * truth)[:, order], starts, axis=1),
        np.add.reduceat((weights * ~truth)[:, order], starts, axis=1),
    )


def _auc(truth: Array, scores: Array, weights: Array) -> Array:
    positives, negatives = _by_score(truth, scores, weights)
    above = np.cumsum(positives, axis=1) - positives / 2
    area: Array = (above * negatives).sum(axis=1) / positives.sum(axis=1) / negatives.sum(axis=1)
    return area


def _average_precision(truth: Array, scores: Array, weights: Array) -> Array:
    positives, negatives = _by_score(truth, scores, weights)
    precision = np.cumsum(positives, axis=1) / np.cumsum(positives + negatives, axis=1)
    mean: Array = (precision * positives).sum(axis=1) / positives.sum(axis=1)
    return mean


def _share(hits: Array, among: Array, weights: Array) -> Array:
    share: Array = weights[:, among] @ hits[among] / weights[:, among].sum(axis=1)
    return share


def class_metrics(outcome: Outcome, probabilities: Array, weights: Array) -> dict[str, Array]:
    """Measure the positive class of two, or the mean of each class against the rest.

    A measure is left out if the samples lack the classes that define it.
    """
    observed, predicted = outcome.values, probabilities.argmax(axis=1)
    everyone, binary = np.ones(len(observed), np.bool_), len(outcome.classes) == 2
    seen = np.unique(observed)
    judged = [outcome.positive] if binary else seen
    sides = [(c, observed == c) for c in judged]
    errors = (probabilities - np.eye(len(outcome.classes))[observed]) ** 2
    parts = {
        "auc": [_auc(y, probabilities[:, c], weights) for c, y in sides if len(seen) > 1],
        "balanced_accuracy": [_share(predicted == c, observed == c, weights) for c in seen],
        "accuracy": [_share(predicted == observed, everyone, weights)],
        "sensitivity": [_share(predicted == c, y, weights) for c, y in sides if y.any()],
        "specificity": [_share(predicted != c, ~y, weights) for c, y in sides if not y.all()],
        "average_precision": [
            _average_precision(y, probabilities[:, c], weights) for c, y in sides if len(seen) > 1
        ],
        "brier": [_share(errors.sum(axis=1) / 2, everyone, weights)],
    }
    return {name: np.mean(values, axis=0) for name, values in parts.items() if values}


def stability(panels: list[set[tuple[int, int]]], n_features: int) -> float | None:
    """Nogueira's stability: 1 if all panels are the same, about 0 if they are drawn by lot."""
    mean_share = np.mean([len(panel) for panel in panels] or [0]) / n_features
    if len(panels) < 2 or not 0 < mean_share < 1:
        return None
    shares = np.array([np.mean([f in panel for panel in panels]) for f in sorted(set.union(*panels))])
    variance = np.sum(shares * (1 - shares)) * len(panels) / (len(panels) - 1) / n_features
    return float(1 - variance / (mean_share * (1 - mean_share)))
