"""Compare real frequencies with those under permuted labels: q-values and the global test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trivote.arrays import Array
from trivote.selection.ballots import NOBODY, Ballots

_LEADERS = (1, 4, 16, 64, 256)
_NOMINAL = -np.log10(0.02)
_SUBJECTS_AT_PAR, _DISPERSION_AT_PAR, _POWERS = 30, 6, (0.5, 6)


@dataclass(frozen=True)
class Run:
    """One labelling's result, cut down to the features that were ever listed."""

    features: Array
    n_features: int
    ballots: Ballots  # its features are positions in `features`
    strength: Array  # their statistical scores
    leading_strength: Array  # that score, summed over the strongest 1, 4, 16, ... of all features
    n_nominal: int  # of all features, those whose score passes `_NOMINAL`
    n_subjects: int

    @classmethod
    def of(cls, ballots: Ballots, strength: Array, n_subjects: int) -> Self:
        """Keep what calibration needs from a labelling's ballots and statistical scores."""
        listed = ballots.ranked != NOBODY
        features = np.unique(ballots.ranked[listed])
        ranked = np.where(listed, np.searchsorted(features, ballots.ranked), NOBODY)
        brief = replace(
            ballots,
            n_features=len(features),
            ranked=ranked.astype(np.int32),
            scores=ballots.scores[:, :0],
            by_scorer=ballots.by_scorer[..., :0].copy(),
        )
        ordered = -np.sort(-strength)
        leading = np.array([ordered[:count].sum() for count in _LEADERS])
        n_nominal = int(np.sum(strength > _NOMINAL))
        return cls(
            features, ballots.n_features, brief, strength[features], leading, n_nominal, n_subjects
        )

    def steps(self, grid: int) -> Array:
        """Round frequencies down to `grid` steps, or the null may be too light between them."""
        return np.asarray(self.ballots.votes() * grid // len(self.ballots.ranked))

    def standing(self, grid: int, power: float) -> Array:
        """The statistic that is calibrated: frequency times a power of the statistical score."""
        return np.asarray(self.steps(grid) * (self.strength + 1e-9) ** power)


def _at_least(values: Array, cuts: Array) -> Array:
    return len(values) - np.searchsorted(np.sort(values), cuts)


def _grid(real: Run, nulls: Sequence[Run]) -> int:
    return min(len(real.ballots.ranked), len(nulls[0].ballots.ranked))


def score_power(nulls: Sequence[Run]) -> float:
    """Decide how much the statistical score counts beside the frequency, without the real labels.

    The vote gains on the F-test where correlated features pass that by chance in bursts. It adds
    only noise where they pass one by one, or where few subjects make all resamples alike.
    """
    counts = np.array([null.n_nominal for null in nulls])
    dispersion = max(1, counts.var() / max(counts.mean(), 1))  # 1 for independent features
    by_size = _SUBJECTS_AT_PAR / max(nulls[0].n_subjects - 2, 1)
    return float(np.clip(max(by_size, _DISPERSION_AT_PAR / dispersion), *_POWERS))


def expected_by_chance(real: Run, nulls: Sequence[Run]) -> Array:
    """For each feature, how many would stand at least as high under permuted labels."""
    grid, power = _grid(real, nulls), score_power(nulls)
    standing = real.standing(grid, power)
    null_standing = np.concatenate([null.standing(grid, power) for null in nulls])
    expected = np.full(real.n_features, np.inf)
    counts = 1 + _at_least(null_standing, standing[standing > 0])
    expected[real.features[standing > 0]] = counts / (len(nulls) + 1)
    return expected


def q_values(reals: Sequence[Run], nulls: Sequence[Sequence[Run]]) -> Array:
    """Give each feature of all layers the least estimated FDR of the cut-offs that include it.

    A cut-off allows every layer the same number of false markers, so none drowns another.
    """
    expected = np.concatenate(
        [expected_by_chance(*pair) for pair in zip(reals, nulls, strict=True)]
    )
    cuts, which, counts = np.unique(expected, return_inverse=True, return_counts=True)
    rates = len(reals) * cuts / np.cumsum(counts)
    return np.asarray(np.minimum(1, np.minimum.accumulate(rates[::-1])[::-1])[which])


def null_frequencies(nulls: Sequence[Sequence[Run]]) -> Array:
    """Pool the frequencies of the features that any permutation listed."""
    return np.concatenate([run.ballots.frequency() for layer in nulls for run in layer])


def threshold_fdr(reals: Sequence[Run], nulls: Sequence[Sequence[Run]], threshold: float) -> float:
    """Estimate the FDR of a fixed cut-off over all layers, rounding it down to the null's grid."""
    grid = _grid(reals[0], nulls[0])
    step = max(1, int(threshold * grid + 1e-9))
    in_null = sum(np.sum(run.steps(grid) >= step) for layer in nulls for run in layer)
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
