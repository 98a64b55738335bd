"""Matrices with known markers, and how well a list of features recovers them."""

import numpy as np

from benchmarks.cohorts import preprocessed
from benchmarks.harness import Record
from trivote.arrays import Array

N_PLANTED = 20
_MOST_FEATURES = 3000
_TEST_STATISTIC = 4.3  # effects are sized for this expected t, so that no cohort is trivial


def planted(cohort: str, seed: int, partial: int = N_PLANTED // 2) -> tuple[Array, Array, Array]:
    """Give a real matrix random labels and markers; the last `partial` touch half of a class."""
    rng, values = np.random.default_rng(seed), preprocessed(cohort)
    values = values[:, np.sort(rng.permutation(values.shape[1])[:_MOST_FEATURES])]
    labels = rng.permutation(len(values)) % 2
    markers = rng.choice(values.shape[1], N_PLANTED, replace=False)
    for turn, column in enumerate(markers):
        rows = np.flatnonzero(labels == turn % 2)
        shift = rng.choice([-1, 1]) * _TEST_STATISTIC * 2 / np.sqrt(len(values))
        if turn >= N_PLANTED - partial:
            rows, shift = rng.permutation(rows)[::2], 2 * shift
        values[rows, column] += shift
    return (values - values.mean(axis=0)) / values.std(axis=0), labels, markers


def recovery(chosen: Array, markers: Array) -> Record:
    """Measure which markers were found, and the share of the list that is false."""
    found = np.isin(markers, chosen)
    false = (len(chosen) - found.sum()) / max(len(chosen), 1)
    power = found.mean() if len(markers) else np.nan
    return {"power": power, "fdr": false, "size": len(chosen), "found": found.tolist()}
