"""Decide which features are markers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.selection.ballots import Ballots
from trivote.selection.calibration import Run, global_p_value, q_values, threshold_fdr


@dataclass(frozen=True)
class Markers:
    """The verdict on the features that each layer kept. Without permutations, q is NaN."""

    q_values: list[Array]
    called: list[Array]
    permutation_p: float | None
    threshold_fdr: float | None


def call_markers(
    tallies: Sequence[Ballots],
    strengths: Sequence[Array],
    nulls: Sequence[Sequence[Run]],
    options: Settings,
) -> Markers:
    """Call markers by q-value, or by the fixed threshold if there is one."""
    threshold = options["threshold"]
    qs = [np.full(ballots.n_features, np.nan) for ballots in tallies]
    p_value = estimated = None
    if nulls[0]:
        reals = [Run.of(*layer) for layer in zip(tallies, strengths, strict=True)]
        qs = [
            q_values(real, runs, ballots.n_features)
            for real, runs, ballots in zip(reals, nulls, tallies, strict=True)
        ]
        p_value = global_p_value(reals, nulls)
        estimated = threshold_fdr(reals, nulls, threshold) if threshold else None
    if threshold:
        return Markers(qs, [t.frequency() >= threshold for t in tallies], p_value, estimated)
    return Markers(qs, [q <= options["fdr"] + 1e-12 for q in qs], p_value, estimated)
