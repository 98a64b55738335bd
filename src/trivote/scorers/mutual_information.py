"""The mutual information of the class with each feature, cut into bins of equal count."""

import numpy as np

from trivote.arrays import Array, column_blocks
from trivote.kernels.sums import joint_counts
from trivote.scorers import Problem, Scorer

NEEDS_CLASSES = True
_MOST_BINS = 8


def quantile_bins(values: Array, n_bins: int) -> Array:
    """Number each value's bin, with features in rows. Equal values share a bin."""
    bins = np.zeros(values.shape[::-1], np.uint8)
    for strip in column_blocks(*values.shape):
        block = values[:, strip]
        for edge in np.quantile(block, np.arange(1, n_bins) / n_bins, axis=0, method="lower"):
            bins[strip] += (block > edge).T
    return bins


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score in nats, with as many bins as the cube root of the number of samples."""
    n_bins = min(_MOST_BINS, max(2, round(problem.matrix.n_samples ** (1 / 3))))
    bins = quantile_bins(problem.matrix.scaled, n_bins)

    def score(counts: Array, rng: np.random.Generator) -> Array:
        tables, total = joint_counts(bins, n_bins, counts, problem.outcome.values), counts.sum()
        x_log_x = np.arange(total + 1) * np.log(np.maximum(np.arange(total + 1), 1))
        margins = x_log_x[tables.sum(axis=2)].sum(axis=1) + x_log_x[tables[0].sum(axis=0)].sum()
        information = (x_log_x[tables].sum(axis=(1, 2)) - margins + x_log_x[total]) / total
        return np.where(information > 1e-12, information, 0)

    return score
