"""What scoring writes down, and its tally. Features are positions among those a layer kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array

NOBODY = -1  # pads a list of features


def stack_padded(arrays: Sequence[Array], padding: float) -> Array:
    """Join arrays along their first axis, padding their last to the longest."""
    width = max(array.shape[-1] for array in arrays)
    shape = (sum(len(array) for array in arrays), *arrays[0].shape[1:-1], width)
    stacked, start = np.full(shape, padding, arrays[0].dtype), 0
    for array in arrays:
        stacked[start : start + len(array), ..., : array.shape[-1]] = array
        start += len(array)
    return stacked


@dataclass(frozen=True)
class Ballots:
    """The best features of one layer, with a row for each resample."""

    n_features: int
    top_n: int
    ranked: Array  # best first; those that get a vote lead
    scores: Array  # their combined scores
    n_votes: Array
    by_scorer: Array  # resamples x scorers x that scorer's own top features
    weights: Array  # resamples x scorers

    def _count(self, features: Array) -> Array:
        return np.bincount(features[features != NOBODY], minlength=self.n_features)

    def votes(self, resamples: int | None = None) -> Array:
        """Count each feature's votes, in all resamples or the first few."""
        cast = np.arange(self.ranked.shape[1]) < self.n_votes[:resamples, None]
        return self._count(self.ranked[:resamples][cast])

    def frequency(self) -> Array:
        """Each feature's share of the resamples that voted for it."""
        return self.votes() / len(self.ranked)

    def scorer_frequency(self, scorer: int) -> Array:
        """The frequencies that one scorer would give alone."""
        return self._count(self.by_scorer[:, scorer]) / len(self.ranked)

    def merit(self, max_size: int) -> Array:
        """Each feature's mean score, counting zero where it is not among the best `max_size`."""
        best = self.ranked[:, :max_size]
        listed = best != NOBODY
        totals = np.bincount(best[listed], self.scores[:, :max_size][listed], self.n_features)
        return totals / len(best)

    def panel_order(self, max_size: int) -> Array:
        """Rank by their merit the features that were ever among the best `max_size`."""
        seen = np.setdiff1d(self.ranked[:, :max_size], NOBODY)
        return seen[np.argsort(-self.merit(max_size)[seen], kind="stable")]


def tally(batches: Sequence[Ballots]) -> Ballots:
    """Join batches of resamples, given in the order of their numbers."""
    return Ballots(
        batches[0].n_features,
        batches[0].top_n,
        stack_padded([batch.ranked for batch in batches], NOBODY),
        stack_padded([batch.scores for batch in batches], 0),
        np.concatenate([batch.n_votes for batch in batches]),
        stack_padded([batch.by_scorer for batch in batches], NOBODY),
        np.concatenate([batch.weights for batch in batches]),
    )


def tally_layers(batches: Sequence[Sequence[Ballots]]) -> list[Ballots]:
    """Join batches that each have ballots for every layer."""
    return [tally(layer) for layer in zip(*batches, strict=True)]
