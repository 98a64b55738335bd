"""The best split of a large tree node, for sixteen candidate features at once.

Nothing is sorted: each class has a histogram over bins of neighbouring ranks. A numeric outcome
counts as two classes, to which a sample belongs by how low and how high its code is.
"""

from typing import Any

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined
from trivote.kernels.lanes import WIDTH, floats, load, prefetch, store, where
from trivote.kernels.ranks import N_RANKS
from trivote.kernels.splits import COUNT_BITS, MAX_COUNT

N_BINS = 64
_RANKS_IN_A_BIN = N_RANKS // N_BINS


@inlined
def _add(cards: Array, sample: int, of_class: int, amount: int, bins: Array) -> None:
    ranks, own = cards[np.uint64(sample * WIDTH) :], bins[np.uint64(of_class * N_BINS * WIDTH) :]
    for lane in range(WIDTH):
        own[np.uint64(np.int64(ranks[lane]) // _RANKS_IN_A_BIN * WIDTH + lane)] += amount


@inlined
def fill_bins(
    cards: Array, coming: Array, samples: Array, payloads: Array, top_code: int, bins: Array
) -> None:
    """Count a node's samples into empty `bins`. For classes, `top_code` is zero."""
    for row in range(len(samples)):
        sample, payload = np.int64(samples[row]), np.int64(payloads[row])
        count, code = payload & MAX_COUNT, payload >> COUNT_BITS
        prefetch(coming, sample * WIDTH)
        if top_code:
            _add(cards, sample, 0, count * (top_code - code), bins)
            _add(cards, sample, 1, count * code, bins)
        else:
            _add(cards, sample, code, count, bins)


@inlined
def _scan(bins: Array, mass: int, totals: Array, n_classes: int, gains: Array) -> Any:
    zero = load(bins, 0) & 0
    best = nothing = floats(zero)
    first = 1 if n_classes == 2 else 0  # one of two classes tells all
    for cut in range(N_BINS - 1):
        counted = zero
        for of_class in range(n_classes):
            row = of_class * N_BINS + cut
            so_far = load(bins, row)
            store(bins, row + 1, load(bins, row + 1) + so_far)
            counted = counted + so_far
        left, gain = floats(counted), nothing
        for of_class in range(first, n_classes):
            own = floats(load(bins, of_class * N_BINS + cut))
            contrast = own * mass - left * totals[np.uint64(of_class - first)]
            gain = gain + contrast * contrast
        spread = left * (nothing + mass - left)
        gain = where(spread > nothing, gain / spread, nothing)
        best = where(gain > best, gain, best)
        store(gains, cut, gain)
    for row in range(n_classes * N_BINS):
        store(bins, row, zero)
    return best


@inlined
def scan_bins(bins: Array, weight: int, totals: Array, top_code: int, gains: Array) -> Any:
    """Do what `scan_keys` does, for a cut after each bin, and empty the bins."""
    if len(totals) == 1:
        return _scan(bins, weight * max(top_code, 1), totals, 2, gains)
    return _scan(bins, weight, totals, len(totals), gains)


@inlined
def bins_threshold(gains: Array, cell: int) -> int:
    """Give the last rank of the bin midway along the gap that starts at this cell of `gains`."""
    end = cell + WIDTH
    while end < (N_BINS - 1) * WIDTH and gains[end] == gains[cell]:
        end += WIDTH
    return ((cell // WIDTH + end // WIDTH) // 2 + 1) * _RANKS_IN_A_BIN - 1
