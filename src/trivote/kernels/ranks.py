"""Turn values into the one-byte ranks on which trees are grown."""

import numpy as np

from trivote.arrays import Array, column_blocks
from trivote.kernels.compiler import kernel

N_RANKS = 256


def rank_features(values: Array) -> Array:
    """Spread each feature's distinct values evenly over the ranks; features come in rows.

    Where there are over `N_RANKS` of them, equally many neighbours share each rank.
    """
    ranks = np.empty(values.shape[::-1], np.uint8)
    for block in column_blocks(*values.shape):
        rows = np.ascontiguousarray(values[:, block].T)
        _spread_ranks(rows, np.argsort(rows, axis=1), ranks[block])
    return ranks


@kernel
def _spread_ranks(rows: Array, order: Array, ranks: Array) -> None:
    dense = np.empty(rows.shape[1], np.int64)
    for feature in range(len(rows)):
        rank, previous = 0, rows[feature, order[feature, 0]]
        for sample in order[feature]:
            rank += rows[feature, sample] != previous
            previous = rows[feature, sample]
            dense[sample] = rank
        scale = N_RANKS / (rank + 1)
        for sample in range(len(dense)):
            ranks[feature, sample] = int((dense[sample] + 0.5) * scale)
