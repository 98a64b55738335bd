"""Measures of prediction under many sample weightings at once, one weighting to a row."""

import numpy as np

from trivote.arrays import Array, ratio
from trivote.outcome import CLASSES, CONTINUOUS, SURVIVAL, Outcome, mid_ranks


def weight_by_score(truth: Array, scores: Array, weights: Array) -> tuple[Array, Array]:
    """Total the positives' and the negatives' weight at each distinct score, highest first."""
    order = np.argsort(-scores, kind="stable")
    starts = np.flatnonzero(np.diff(scores[order], prepend=np.inf))
    return (
        np.add.reduceat((weights * truth)[:, order], starts, axis=1),
        np.add.reduceat((weights * ~truth)[:, order], starts, axis=1),
    )


def _auc(truth: Array, scores: Array, weights: Array) -> Array:
    positives, negatives = weight_by_score(truth, scores, weights)
    above = np.cumsum(positives, axis=1) - positives / 2
    area: Array = (above * negatives).sum(axis=1) / positives.sum(axis=1) / negatives.sum(axis=1)
    return area


def _average_precision(truth: Array, scores: Array, weights: Array) -> Array:
    positives, negatives = weight_by_score(truth, scores, weights)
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


def continuous_metrics(outcome: Outcome, predictions: Array, weights: Array) -> dict[str, Array]:
    """Measure predicted numbers."""
    weights = weights / weights.sum(axis=1, keepdims=True)

    def covariance(a: Array, b: Array) -> Array:
        a, b = a - a[0], b - b[0]
        return np.asarray(weights @ (a * b) - (weights @ a) * (weights @ b))

    observed, errors = outcome.values, weights @ (predictions[:, 0] - outcome.values) ** 2
    if not np.ptp(observed):
        return {"rmse": np.sqrt(errors)}
    a, b = mid_ranks(observed), mid_ranks(predictions[:, 0])
    return {
        "r2": 1 - errors / covariance(observed, observed),
        "rmse": np.sqrt(errors),
        "spearman": ratio(covariance(a, b), np.sqrt(covariance(a, a) * covariance(b, b))),
    }


def survival_metrics(outcome: Outcome, risks: Array, weights: Array) -> dict[str, Array]:
    """Harrell's concordance: how often the sample with the earlier event has the higher risk."""
    times, events = outcome.values, outcome.groups > 0
    outlived = np.less.outer(times, times) | (np.equal.outer(times, times) & ~events)
    comparable = (events[:, None] & outlived).astype(np.float64)
    if not comparable.any():
        return {}
    concordant = comparable * (1 + np.sign(risks - risks.T)) / 2
    right, all_pairs = (
        (weights @ pairs * weights).sum(axis=1) for pairs in (concordant, comparable)
    )
    return {"c_index": right / all_pairs}


MEASURES = {CLASSES: class_metrics, CONTINUOUS: continuous_metrics, SURVIVAL: survival_metrics}
HEADLINE = {CLASSES: "auc", CONTINUOUS: "r2", SURVIVAL: "c_index"}


def stability(panels: list[set[tuple[int, int]]], n_features: int) -> float | None:
    """Nogueira's stability: 1 if all panels are the same, about 0 if they are drawn by lot."""
    mean_share = np.mean([len(panel) for panel in panels] or [0]) / n_features
    if len(panels) < 2 or not 0 < mean_share < 1:
        return None
    shares = np.array(
        [np.mean([f in panel for panel in panels]) for f in sorted(set.union(*panels))]
    )
    variance = np.sum(shares * (1 - shares)) * len(panels) / (len(panels) - 1) / n_features
    return float(1 - variance / (mean_share * (1 - mean_share)))
