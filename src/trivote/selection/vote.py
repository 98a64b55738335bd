"""Turn the scores of one resample into its ballot."""

from math import sqrt

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.multiple_testing import benjamini_hochberg
from trivote.selection.ballots import NOBODY, Ballots, stack_padded

DISCOVERY_LEVEL = 0.1  # not the user's FDR, so that changing that needs no new scoring


def choose_top_n(setting: int | str, p_values: Array) -> int:
    """Decide how many features get a vote, from the F-test on the real labels."""
    n_features = len(p_values)
    if isinstance(setting, str):
        base = min(50, max(sqrt(n_features), n_features / 10))
        setting = max(int(base), 2 * int(np.sum(benjamini_hochberg(p_values) <= DISCOVERY_LEVEL)))
    return max(1, min(setting, n_features // 2))


def follows_sparse_lists(options: Settings) -> bool:
    """Tell whether votes grow with the lasso's list, so that a null needs one as long."""
    weights = options["weights"] if isinstance(options["weights"], list) else None
    sparse = np.average(np.isin(options["scorers"], ("lasso", "elastic_net")), weights=weights)
    return bool(options["vote"] in ("majority", "unanimous") or sparse > 0.5)


def min_max(scores: Array) -> Array:
    """Scale to [0, 1]; equal scores become 1, unless zero. Of rows for classes, the best counts."""
    if scores.ndim == 2:
        return np.asarray(np.max([min_max(row) for row in scores], axis=0))
    low, high = (scores.min(), scores.max()) if len(scores) else (0, 0)
    return np.asarray((scores - low) / (high - low) if high > low else (scores > 0) * 1.0)


def best_features(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """List up to `count` features with a positive score, best first, and ties by lot."""
    candidates = np.flatnonzero(scores > 0)
    if len(candidates) > count:
        values = scores[candidates]
        candidates = candidates[values >= np.partition(values, -count)[-count]]
    candidates = rng.permutation(candidates)
    return candidates[np.argsort(-scores[candidates], kind="stable")][:count].astype(np.int32)


def elbow(scores: Array) -> float:
    """Find the sorted score that lies furthest below the line from the highest to the lowest."""
    ordered = np.sort(scores)
    if not len(ordered):
        return 0
    return float(ordered[np.argmax(np.linspace(ordered[0], ordered[-1], len(ordered)) - ordered)])


def _elected(combined: Array, by_scorer: Array, options: Settings) -> Array:
    """Tell who gets a vote under the rules that fix no number of votes."""
    rule = options["vote"]
    if rule in ("threshold", "elbow"):
        return combined > (elbow(combined) if rule == "elbow" else options["vote_threshold"])
    support = np.bincount(by_scorer[by_scorer != NOBODY], minlength=len(combined))
    needed = len(by_scorer) if rule == "unanimous" else len(by_scorer) // 2 + 1
    return (support >= needed) & (combined > 0)


def own_lists(scaled: list[Array], top_n: int, rng: np.random.Generator) -> Array:
    """List each scorer's own best features, in a row for each."""
    return stack_padded([best_features(own, top_n, rng)[None] for own in scaled], NOBODY)


def cast_ballot(
    scaled: list[Array],
    by_scorer: Array,
    weights: Array,
    top_n: int,
    depth: int,
    options: Settings,
    rng: np.random.Generator,
) -> Ballots:
    """Average the scaled scores and apply the rule. At least `depth` features are listed."""
    combined = np.einsum("s,sj->j", weights, scaled)
    standing, n_votes = combined, top_n
    if options["vote"] != "weighted":
        elected = _elected(combined, by_scorer, options)
        standing, n_votes = combined + elected, min(elected.sum(), max(1, len(combined) // 2))
    ranked = best_features(standing, max(n_votes, depth), rng)
    return Ballots(
        n_features=len(combined),
        top_n=top_n,
        ranked=ranked[None],
        scores=combined[ranked].astype(np.float32)[None],
        n_votes=np.array([min(n_votes, len(ranked))]),
        by_scorer=by_scorer[None],
        weights=weights[None],
    )
