"""Performance against panel size, from each resample's own ranking and out-of-bag samples."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata

from trivote.arrays import Array, ratio
from trivote.outcome import Outcome
from trivote.selection.ridge import out_of_bag_fits

_CLOSE_ENOUGH = 0.005


def _performance(values: Array, outcome: Outcome, counts: Array) -> Array | None:
    """The AUC, or the correlation with a number, of a fit on the first 1, 2, ... columns."""
    observed = outcome.contrasts[:, counts == 0]
    if not observed.size or not values.size or not (judged := np.ptp(observed, axis=1) > 0).any():
        return None
    fits, observed = out_of_bag_fits(values, outcome, counts)[judged], observed[judged]
    if not outcome.classes:
        fits, centred = fits[0] - fits[0].mean(axis=1)[:, None], observed[0] - observed[0].mean()
        return ratio(fits @ centred, np.linalg.norm(fits, axis=1) * np.linalg.norm(centred))
    positives, negatives = observed.sum(axis=1), (1 - observed).sum(axis=1)
    rank_sums = np.einsum("cki,ci->kc", rankdata(fits, axis=2), observed)
    return np.asarray(((rank_sums / positives - (positives + 1) / 2) / negatives).mean(axis=1))


def mean_curve(
    values: Array, outcome: Outcome, orders: Sequence[Array], resamples: Sequence[Array]
) -> Array:
    """Average over resamples, each with its own order of the columns of `values`."""
    pairs = zip(orders, resamples, strict=True)
    tried = (_performance(values[:, o].astype(np.float64), outcome, counts) for o, counts in pairs)
    curves = [curve for curve in tried if curve is not None]
    if not curves:
        return np.zeros(0)
    longest = max(map(len, curves))
    return np.asarray(np.mean([np.pad(c, (0, longest - len(c)), "edge") for c in curves], axis=0))


def smallest_good_size(curve: Array, otherwise: int) -> int:
    """The least size that comes close to the curve's best."""
    return int(1 + np.argmax(curve >= curve.max() - _CLOSE_ENOUGH)) if len(curve) else otherwise
