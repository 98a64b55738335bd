"""Weighted sums down the columns of a matrix.

Unlike a BLAS product, these skip the rows that a resample left out, and each column's
result is the same whatever the number of threads.
"""

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import kernel, summing_kernel

_STRIP = 4096  # columns whose running sums stay in the cache


@summing_kernel
def _add_four_rows(values: Array, rows: Array, weights: Array, start: int, sums: Array) -> None:
    stop = start + len(sums)
    a, b = values[rows[0]][start:stop], values[rows[1]][start:stop]
    c, d = values[rows[2]][start:stop], values[rows[3]][start:stop]
    wa, wb, wc, wd = weights[0], weights[1], weights[2], weights[3]
    for column in range(len(sums)):
        sums[column] += wa * a[column] + wb * b[column] + wc * c[column] + wd * d[column]


@kernel
def weighted_sums(values: Array, weights: Array, wanted: Array, sums: Array) -> None:
    """Set `sums[q] = weights[q] @ values` wherever `wanted[q]`."""
    n_problems, n_rows = weights.shape
    rows, count = np.zeros(n_rows + 4, np.int64), 0
    packed = np.zeros((n_problems, n_rows + 4), np.float32)
    for row in range(n_rows):
        used = False
        for q in range(n_problems):
            packed[q, count] = weights[q, row]
            used |= wanted[q] and weights[q, row] != 0
        rows[count] = row
        count += used
    for start in range(0, values.shape[1], _STRIP):
        for q in range(n_problems):
            if wanted[q]:
                sums[q][start : start + _STRIP] = 0
        # Four rows serve every problem while they are in the cache.
        for first in range(0, count, 4):
            for q in range(n_problems):
                if wanted[q]:
                    strip = sums[q][start : start + _STRIP]
                    _add_four_rows(values, rows[first:], packed[q][first:], start, strip)


def project(values: Array, directions: Array) -> Array:
    """Compute `directions @ values`."""
    sums = np.empty((len(directions), values.shape[1]), np.float32)
    wanted = np.ones(len(directions), np.bool_)
    weighted_sums(values, np.ascontiguousarray(directions, np.float64), wanted, sums)
    return sums


@summing_kernel
def _add_moments(
    values: Array, weights: Array, groups: Array, origins: Array, sums: Array, squares: Array
) -> None:
    for start in range(0, values.shape[1], _STRIP):
        stop = start + _STRIP
        for row in range(len(values)):
            weight, group = weights[row], groups[row]
            if weight > 0:
                x, origin = values[row][start:stop], values[origins[group]][start:stop]
                total, square = sums[group][start:stop], squares[group][start:stop]
                for column in range(len(x)):
                    offset = np.float64(x[column] - origin[column])
                    total[column] += weight * offset
                    square[column] += weight * offset * offset


def group_moments(values: Array, weights: Array, groups: Array) -> tuple[Array, Array, Array]:
    """Return each group's weight, and its means and sums of squared deviations by column.

    Sums are taken around one member of the group, so a constant column gives exactly zero.
    """
    weights = weights.astype(np.float64)
    sizes = np.bincount(groups, weights)
    origins = np.zeros(len(sizes), np.int64)
    drawn = np.flatnonzero(weights)
    origins[groups[drawn]] = drawn
    sums, squares = np.zeros((2, len(sizes), values.shape[1]))
    _add_moments(values, weights, groups, origins, sums, squares)
    offsets = sums / np.where(sizes > 0, sizes, 1)[:, None]
    squares -= sums * offsets
    return sizes, offsets + values[origins], np.maximum(squares, 0, out=squares)


@summing_kernel
def add_pair_gaps(values: Array, pair_weights: Array, sums: Array) -> None:
    """Add to `sums` each pair of rows' absolute difference, times its weight."""
    for start in range(0, values.shape[1], _STRIP):
        strip = sums[start : start + _STRIP]
        for first in range(len(values)):
            for second in range(first):
                weight = pair_weights[first, second]
                if weight != 0:
                    a, b = values[first][start:], values[second][start:]
                    for column in range(len(strip)):
                        strip[column] += weight * abs(a[column] - b[column])


@kernel
def joint_counts(bins: Array, n_bins: int, counts: Array, groups: Array) -> Array:
    """Cross-tabulate each row of `bins` (features x samples) with `groups`."""
    tables = np.zeros((len(bins), n_bins, groups.max() + 1), np.int32)
    drawn = np.flatnonzero(counts)
    for feature in range(len(bins)):
        for sample in drawn:
            tables[feature, bins[feature, sample], groups[sample]] += counts[sample]
    return tables
