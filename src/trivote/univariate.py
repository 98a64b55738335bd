"""Classical per-feature statistics on weighted samples."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from trivote.arrays import Array, ratio
from trivote.kernels.sums import group_moments, project

_LEAST_UNEXPLAINED = 1e-12
_GRID = np.linspace(0, np.sqrt(-np.log(_LEAST_UNEXPLAINED)), 4096)
_MOST_DF_TO_MODERATE = 30
_LEAST_TO_BORROW_FROM, _MOST_PRIOR_RATIO = 50, 4
_PRIOR_HALVES = np.geomspace(0.05, 50, 200)


class Prior(NamedTuple):
    """A variance for each feature, worth `df` more samples."""

    df: float
    variances: Array


def sums_of_squares(values: Array, weights: Array, target: Array) -> tuple[Array, Array, int]:
    """Split each column's variation into what `target` explains and the rest.

    Integer targets are classes. Also returns the degrees of freedom of the explained part.
    """
    if target.dtype.kind != "f":
        sizes, means, squares = group_moments(values, weights, target)
        means -= means[np.argmax(sizes)]  # equal means now give exactly zero
        means -= np.einsum("k,kj->j", sizes / sizes.sum(), means)
        between = np.einsum("k,kj,kj->j", sizes, means, means)
        return between, squares.sum(axis=0), max(1, int(np.count_nonzero(sizes)) - 1)
    total = group_moments(values, weights, np.zeros(len(target), np.int64))[2][0]
    centred = target - np.average(target, weights=weights)
    direction = weights * centred / (np.sqrt(weights @ centred**2) or 1)
    explained = np.minimum(project(values, direction[None])[0].astype(np.float64) ** 2, total)
    return explained, total - explained, 1


def _log_tail(unexplained: Array, df_model: float, df_error: float) -> Array:
    """The natural log of the F-test's p-value, also where the p-value underflows."""
    a, b, x = df_error / 2, df_model / 2, unexplained
    p_values = special.betainc(a, b, x)
    tiny = p_values < 1e-290
    logs: Array = np.log(np.where(tiny, 1, p_values))
    x = x[tiny]
    series = special.hyp2f1(1, 1 - b, a + 1, x / (x - 1))
    logs[tiny] = a * np.log(x) + (b - 1) * np.log1p(-x) + np.log(series / a) - special.betaln(a, b)
    return logs


@lru_cache(maxsize=256)
def _tail_table(df_model: float, df_error: float) -> tuple[Array, Array]:
    heights = -_log_tail(np.exp(-(_GRID**2)), df_model, df_error) / np.log(10)
    return heights, np.diff(heights, append=heights[-1])


def _unexplained(between: Array, within: Array) -> Array:
    total = between + within
    share = np.divide(within, total, out=np.ones_like(total), where=total > 0)
    return np.maximum(share, _LEAST_UNEXPLAINED)


def evidence(between: Array, within: Array, df_model: float, df_error: float) -> Array:
    """-log10 p of the F-test, from a table: the exact tail would cost more than the test."""
    heights, slopes = _tail_table(df_model, max(df_error, 1))
    position = np.sqrt(-np.log(_unexplained(between, within))) / _GRID[1]
    below = position.astype(np.intp)
    scores: Array = heights[below] + (position - below) * slopes[below]
    return scores


def f_evidence(values: Array, counts: Array, target: Array, prior: Prior | None = None) -> Array:
    """-log10 p of each column's F-test, with every sample taken `counts` times."""
    between, within, df_model = sums_of_squares(values, counts, target)
    df_error = float(counts.sum() - df_model - 1)
    if prior:
        within, df_error = within + prior.df * prior.variances, df_error + prior.df
    return evidence(between, within, df_model, df_error)


def variance_prior(values: Array, target: Array, units: Array) -> Prior | None:
    """Estimate what the features' variances have in common, by Smyth's (2004) moments.

    `units` undo the scaling of `values`. With many samples there is nothing to borrow.
    """
    _, within, df_model = sums_of_squares(values, np.ones(len(target)), target)
    df, squared_units = len(target) - df_model - 1, units.astype(np.float64) ** 2
    if not 0 < df <= _MOST_DF_TO_MODERATE or np.count_nonzero(within) < _LEAST_TO_BORROW_FROM:
        return None
    logs = np.log((within * squared_units)[within > 0] / df)
    excess = logs.var(ddof=1) - special.polygamma(1, df / 2)
    half = _PRIOR_HALVES[np.abs(special.polygamma(1, _PRIOR_HALVES) - excess).argmin()]
    bias = special.digamma(half) - np.log(half) - special.digamma(df / 2) + np.log(df / 2)
    # A feature in far smaller units than the rest must not be drowned by their variance.
    ceiling = _MOST_PRIOR_RATIO * within / df
    return Prior(2 * half, np.minimum(np.exp(logs.mean() + bias) / squared_units, ceiling))


def f_p_values(values: Array, target: Array, terms: Array, df_spent: int = 0) -> Array:
    """Exact p-values of each column's F-test.

    The centred `terms` have been regressed out of the values, and `df_spent` on other adjustments.
    """
    once = np.ones(len(target))
    between, within, df_model = sums_of_squares(values, once, target)
    if terms.size:  # only what the terms leave of the outcome can explain anything
        columns = target[:, None] if target.dtype.kind == "f" else np.eye(target.max() + 1)[target]
        columns = columns - columns.mean(axis=0)
        fit, _, rank, _ = np.linalg.lstsq(terms, columns, rcond=1e-8)
        basis = np.linalg.svd(columns - terms @ fit, full_matrices=False)[0][:, :df_model]
        total, df_spent = between + within, df_spent + int(rank)
        between = np.minimum(total, (project(values, basis.T).astype(np.float64) ** 2).sum(axis=0))
        within = total - between
    df_error = max(1, len(target) - df_model - 1 - df_spent)
    return np.exp(_log_tail(_unexplained(between, within), df_model, df_error))


def correlations(values: Array, target: Array) -> Array:
    """Pearson's correlation of each column with a number."""
    once = np.ones(len(target))
    explained, left, _ = sums_of_squares(values, once, target)
    signs = np.sign(project(values, (target - target.mean())[None])[0])
    return np.asarray(signs * np.sqrt(ratio(explained, explained + left)))
