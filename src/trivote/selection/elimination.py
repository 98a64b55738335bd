"""Random-forest backward elimination, with an early stop."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.sampling.sampler import Sampler
from trivote.scorers import Problem
from trivote.scorers.forest import grow

_HOLD_OUT_ONE_IN = 3
_SLACK = 1e-9


@dataclass(frozen=True)
class Round:
    """One forest's features, best first, and its error."""

    features: Array
    importances: Array
    error: float


@dataclass(frozen=True)
class Elimination:
    """The set that was kept, and every (repeat, size, error) met on the way."""

    kept: Round
    errors: list[tuple[int, int, float]]


def _error(problem: Problem, predictions: Array, judged: Array) -> float:
    """The (balanced) share of wrong classes, or the share of the variance left."""
    target, weights = problem.outcome.target, problem.weights(judged * 1.0)
    if problem.outcome.classes:
        return float(weights @ (predictions != target))
    return float(weights @ (predictions - target) ** 2 / (target.var() or 1))


def _rounds(
    problem: Problem, learned: Array, judged: Array, options: Settings, rng: np.random.Generator
) -> Iterator[Round]:
    features = np.arange(problem.matrix.n_features)
    while True:
        forest = grow(problem, learned.astype(np.int64), rng, problem.matrix.ranks[features])
        importances = forest.shuffle_importance(rng)
        ties = (rng.random(len(features)), -forest.impurity_importance())
        order = np.lexsort((*ties, -np.round(importances, 12)))
        error = _error(problem, forest.out_of_bag_predictions(), judged)
        yield Round(features[order], importances[order], error)
        if len(features) <= options["min_size"]:
            return
        size = len(features) - max(1, round(options["drop"] * len(features)))
        features = features[order[: max(size, options["min_size"])]]


def choose_round(rounds: Iterator[Round], tolerance: float | None, max_size: int) -> list[Round]:
    """Take rounds until the stop. Returns them all, with the one to keep repeated at the end."""
    seen = [kept := next(rounds)]
    for current in rounds:
        seen.append(current)
        limit = kept.error if tolerance is None else seen[0].error + tolerance
        if current.error <= limit + _SLACK or len(kept.features) > max_size:
            kept = current
        elif tolerance is not None:
            break
    return [*seen, kept]


def eliminate(
    problem: Problem, options: Settings, max_size: int, rng: np.random.Generator
) -> Elimination:
    """Search several times, and keep the most accurate result; the smaller on a tie."""
    learned = judged = np.ones(problem.matrix.n_samples, np.bool_)
    if options["error"] == "holdout":
        judged = Sampler(problem.outcome, problem.design).folds(_HOLD_OUT_ONE_IN, rng) == 0
        learned = ~judged if not judged.all() else judged
    options = options | {"min_size": min(options["min_size"], max_size)}
    results, errors = [], []
    for repeat, own_rng in enumerate(rng.spawn(options["repeats"]), 1):
        rounds = _rounds(problem, learned, judged, options, own_rng)
        *seen, kept = choose_round(rounds, options["tolerance"], max_size)
        errors += [(repeat, len(each.features), each.error) for each in seen]
        results.append(kept)
    return Elimination(min(results, key=lambda r: (round(r.error, 9), len(r.features))), errors)
