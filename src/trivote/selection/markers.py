"""Decide which features are markers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.selection.calibration import (
    Run,
    global_p_value,
    null_frequencies,
    q_values,
    threshold_fdr,
)


@dataclass(frozen=True)
class Markers:
    """The verdict on every position of a training set. Without permutations, q is NaN."""

    frequency: Array
    q_values: Array
    called: Array
    null_frequencies: Array
    permutation_p: float | None = None
    threshold_fdr: float | None = None


def no_markers(n_positions: int) -> Markers:
    """The verdict of a method that holds no vote."""
    unknown = np.full(n_positions, np.nan)
    return Markers(unknown, unknown, np.zeros(n_positions, np.bool_), np.zeros(0))


def call_markers(
    reals: Sequence[Run], batches: Sequence[Sequence[Sequence[Run]]], options: Settings
) -> Markers:
    """Call markers by q-value, or by the fixed threshold. `batches` are results of `permute`."""
    threshold = options["threshold"]
    frequency = np.concatenate(
        [np.bincount(run.features, run.ballots.frequency(), run.n_features) for run in reals]
    )
    called = frequency >= (threshold or np.inf)
    if not batches:
        return Markers(frequency, np.full(len(frequency), np.nan), called, np.zeros(0))
    nulls = [[run for batch in batches for run in batch[index]] for index in range(len(reals))]
    qs = q_values(reals, nulls)
    return Markers(
        frequency,
        qs,
        called if threshold else qs <= options["fdr"] + 1e-12,
        null_frequencies(nulls),
        global_p_value(reals, nulls),
        threshold_fdr(reals, nulls, threshold) if threshold else None,
    )
