"""Turn the scores of one resample into its ballot."""

from math import sqrt

import numpy as np

from trivote.arrays import Array
from trivote.selection.ballots import NOBODY, Ballots, stack_padded
from trivote.univariate import benjamini_hochberg

_DISCOVERY_LEVEL = 0.1  # not the user's FDR, so that changing that needs no new scoring


def choose_top_n(setting: int | str, p_values: Array) -> int:
    """Decide how many features get a vote, from the F-test on the real labels."""
    n_features = len(p_values)
    if isinstance(setting, str):
        base = min(50, max(sqrt(n_features), n_features / 10))
        setting = int(max(base, 2 * np.sum(benjamini_hochberg(p_values) <= _DISCOVERY_LEVEL)))
    return max(1, min(setting, n_features // 2))


def min_max(scores: Array) -> Array:
    """Scale to [0, 1]. Equal scores all become 1, unless they are zero."""
    low, high = scores.min(), scores.max()
    scaled: Array = (scores - low) / (high - low) if high > low else (scores > 0) * 1.0
    return scaled


def best_features(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """List up to `count` features with a positive score, best first, and ties by lot."""
    candidates = np.flatnonzero(scores > 0)
    if len(candidates) > count:
        values = scores[candidates]
        candidates = candidates[values >= np.partition(values, -count)[-count]]
    candidates = rng.permutation(candidates)
    return candidates[np.argsort(-scores[candidates], kind="stable")][:count].astype(np.int32)


def cast_ballot(scores: list[Array], top_n: int, depth: int, rng: np.random.Generator) -> Ballots:
    """Average the scaled scores, and list the best `top_n`, or `depth` if that is more."""
    scaled = [min_max(own) for own in scores]
    combined = np.mean(scaled, axis=0)
    by_scorer = stack_padded([best_features(own, top_n, rng)[None] for own in scaled], NOBODY)
    ranked = best_features(combined, max(top_n, depth), rng)
    n_votes = np.array([min(top_n, len(ranked))])
    kept_scores = combined[ranked].astype(np.float32)
    return Ballots(len(combined), top_n, ranked[None], kept_scores[None], n_votes, by_scorer[None])
