"""Compare real frequencies with those under permuted labels: q-values and the global test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trivote.arrays import Array
from trivote.selection.ballots import NOBODY, Ballots

_LEADERS = (1, 4, 16, 64, 256)


@dataclass(frozen=True)
class Run:
    """One labelling's result, cut down to the features that were ever listed."""

    features: Array
    ballots: Ballots  # its features are positions in `features`
    strength: Array
    leading_strength: Array  # summed over the strongest 1, 4, 16, ... of all features

    @classmethod
    def of(cls, ballots: Ballots, strength: Array) -> Self:
        """Keep what calibration needs from a labelling's ballots and statistical scores."""
        listed = ballots.ranked != NOBODY
        features = np.unique(ballots.ranked[listed])
        ranked = np.where(listed, np.searchsorted(features, ballots.ranked), NOBODY)
        brief = replace(
            ballots,
            n_features=len(features),
            ranked=ranked.astype(np.int32),
            scores=ballots.scores[:, :0],
            by_scorer=ballots.by_scorer[..., :0],
        )
        ordered = -np.sort(-strength)
        return cls(features, brief, strength[features], np.array([ordered[:k].sum() for k in _LEADERS]))

    def standing(self, grid: int) -> Array:
        """Order features by frequency, rounded down to `grid` steps, and then by strength."""
        steps = self.ballots.votes() * grid // len(self.ballots.ranked)
        standing: Array = np.where(steps > 0, steps + self.strength / (1 + self.strength), 0)
        return standing


def _at_least(values: Array, cuts: Array) -> Array:
    return len(values) - np.searchsorted(np.sort(values), cuts)


def _grid(real: Run, nulls: Sequence[Run]) -> int:
    return min(len(real.ballots.ranked), len(nulls[0].ballots.ranked))


def q_values(real: Run, nulls: Sequence[Run], n_features: int) -> Array:
    """Give each feature the least estimated FDR of the cut-offs that include it."""
    grid = _grid(real, nulls)
    standing = real.standing(grid)
    order = np.argsort(standing)[np.count_nonzero(standing == 0) :]
    null_standing = np.concatenate([null.standing(grid) for null in nulls])
    expected = (1 + _at_least(null_standing, standing[order])) / (len(nulls) + 1)
    rates = expected / _at_least(standing, standing[order])
    result = np.ones(n_features)
    result[real.features[order]] = np.minimum(1, np.minimum.accumulate(rates))
    return result


def threshold_fdr(reals: Sequence[Run], nulls: Sequence[Sequence[Run]], threshold: float) -> float:
    """Estimate the FDR of a fixed cut-off over all layers, rounding it down to the null's grid."""
    grid = _grid(reals[0], nulls[0])
    step = max(1, int(threshold * grid + 1e-9))
    in_null = sum(np.sum(run.standing(grid) >= step) for layer in nulls for run in layer)
    called = sum(np.sum(real.ballots.frequency() >= threshold) for real in reals)
    return float(min(1, (1 + in_null) / (len(nulls[0]) + 1) / max(called, 1)))


def global_p_value(reals: Sequence[Run], nulls: Sequence[Sequence[Run]]) -> float:
    """Test whether there is any signal, in any layer.

    Each labelling is measured by the strength of its few and its many best features, and by
    how its votes concentrate. Its statistic is the most extreme of these, standardised over
    all labellings, the real one included, which keeps the test exact.
    """
    grid = _grid(reals[0], nulls[0])
    measures = np.hstack(
        [
            [[*run.leading_strength, np.sum(run.ballots.votes(grid) ** 2)] for run in (real, *runs)]
            for real, runs in zip(reals, nulls, strict=True)
        ]
    )
    spread = measures.std(axis=0)
    extremes = ((measures - measures.mean(axis=0)) / np.where(spread > 0, spread, 1)).max(axis=1)
    return float(np.mean(extremes >= extremes[0] - 1e-9))
