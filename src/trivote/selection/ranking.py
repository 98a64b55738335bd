"""Let the classes pick features in turn, so that an easy class cannot take the whole list."""

import numpy as np

from trivote.arrays import Array, ratio
from trivote.outcome import Outcome
from trivote.selection.vote import best_features


def pick_in_turn(scores: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Let each row of `scores` take its best free feature in turn. Also says who took which."""
    queues = [iter(best_features(row, count, rng).tolist()) for row in np.atleast_2d(scores)]
    owners: dict[int, int] = {}
    for _ in range(min(count, scores.shape[-1])):
        for row, queue in enumerate(queues):
            if (feature := next((f for f in queue if f not in owners), None)) is not None:
                owners[feature] = row
    picks = np.array(list(owners.items())[:count], np.int64).reshape(-1, 2)
    return picks[:, 0], picks[:, 1]


def class_effects(values: Array, outcome: Outcome, counts: Array) -> Array:
    """Each class's mean minus that of the rest, for every column."""
    inside, outside = outcome.columns.T * counts, (1 - outcome.columns.T) * counts
    inside, outside = (ratio(w, w.sum(axis=1, keepdims=True)) for w in (inside, outside))
    effects: Array = np.einsum("ki,ij->kj", inside - outside, values)
    return effects


def owning_classes(values: Array, outcome: Outcome, counts: Array) -> Array:
    """Give each column to the class with its largest effect against the rest."""
    owners: Array = np.abs(class_effects(values, outcome, counts)).argmax(axis=0)
    return owners


def in_turn(owners: Array) -> Array:
    """Reorder a ranking so that each owner picks its best, then each its second best, ..."""
    turns = np.empty(len(owners), np.int64)
    for owner in np.unique(owners):
        turns[owners == owner] = np.arange(np.sum(owners == owner))
    return np.argsort(turns, kind="stable")
