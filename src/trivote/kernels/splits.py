"""The best split of a small tree node, for sixteen candidate features at once.

A sample in a node is one integer key: its rank on the feature in the upper half, then its
outcome code, then how often it was drawn. Sorting the keys carries all three along. Each
candidate has one vector lane, and a sorting network does the same steps in every lane.
"""

from functools import cache
from typing import Any

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined, kernel
from trivote.kernels.lanes import WIDTH, floats, load, prefetch, store, where

COUNT_BITS = 5
MAX_COUNT = (1 << COUNT_BITS) - 1
MOST_TO_SORT = 362  # draws in a node; its square over four must fit a signed 16-bit key
RUN = 4  # rows that are sorted or merged in registers between two trips to memory


@kernel
def _plan_merges(n_runs: int, merges: Array) -> int:
    """List the pairs of Batcher's merge exchange (Knuth, algorithm 5.2.2M); return how many."""
    top = 1
    while 2 * top < n_runs:
        top *= 2
    count, p = 0, top
    while p > 0:
        q, r, d = top, 0, p
        while d > 0:
            for i in range(n_runs - d):
                merges[count, 0], merges[count, 1] = RUN * i, RUN * (i + d)
                count += (i & p) == r
            d, q, r = q - p, q // 2, p
        p //= 2
    return count


@cache
def merge_plans() -> tuple[Array, Array]:
    """For each number of runs, give the first rows of the pairs to merge, and how many pairs."""
    n_plans = MOST_TO_SORT // RUN + 2
    merges = np.zeros((n_plans, n_plans * n_plans.bit_length() ** 2 // 4, 2), np.uint16)
    return merges, np.array([_plan_merges(n_runs, plan) for n_runs, plan in enumerate(merges)])


@inlined
def _ordered(a: Any, b: Any) -> tuple[Any, Any]:
    return where(a > b, b, a), where(a > b, a, b)


@inlined
def _load_run(keys: Array, row: int) -> tuple[Any, Any, Any, Any]:
    return load(keys, row), load(keys, row + 1), load(keys, row + 2), load(keys, row + 3)


@inlined
def _store_run(keys: Array, row: int, a: Any, b: Any, c: Any, d: Any) -> None:
    store(keys, row, a)
    store(keys, row + 1, b)
    store(keys, row + 2, c)
    store(keys, row + 3, d)


@inlined
def gather_keys(cards: Array, coming: Array, samples: Array, payloads: Array, keys: Array) -> None:
    """Fill a row of keys for each of a node's samples, and pad to a whole run.

    Meanwhile, fetch the same samples of the hand that is `coming`.
    """
    size, zero = len(samples), load(keys, 0) & 0
    for row in range(size):
        sample = np.int64(samples[row])
        prefetch(coming, sample * WIDTH)
        store(keys, row, ((zero | load(cards, sample)) << _rank_shift(keys)) | payloads[row])
    for row in range(size, size + RUN - 1):
        store(keys, row, -1)


@inlined
def _rank_shift(keys: Array) -> int:
    return np.iinfo(keys.dtype).bits // 2


@inlined
def sort_keys(keys: Array, size: int, merges: Array) -> None:
    """Sort every lane: each run of four rows, then the runs by merging pairs of them."""
    for row in range(0, size, RUN):
        a, b, c, d = _load_run(keys, row)
        a, b = _ordered(a, b)
        c, d = _ordered(c, d)
        a, c = _ordered(a, c)
        b, d = _ordered(b, d)
        b, c = _ordered(b, c)
        _store_run(keys, row, a, b, c, d)
    for merge in range(len(merges)):
        low, high = np.int64(merges[merge, 0]), np.int64(merges[merge, 1])
        a, b, c, d = _load_run(keys, low)
        e, f, g, h = _load_run(keys, high)
        a, e = _ordered(a, e)
        b, f = _ordered(b, f)
        c, g = _ordered(c, g)
        d, h = _ordered(d, h)
        c, e = _ordered(c, e)
        d, f = _ordered(d, f)
        b, c = _ordered(b, c)
        d, e = _ordered(d, e)
        f, g = _ordered(f, g)
        _store_run(keys, low, a, b, c, d)
        _store_run(keys, high, e, f, g, h)


@inlined
def _scan_target(
    keys: Array,
    size: int,
    weight: int,
    total: int,
    of_class: int,
    gains: Array,
    first: bool,
    last: bool,
) -> Any:
    """Add one target's squared contrast at each cut to `gains`; the last makes them gains.

    The running sums are whole numbers as wide as a key, so narrow keys scan faster too.
    """
    shift, zero = _rank_shift(keys), load(keys, 0) & 0
    code_mask = (1 << shift) - 1 - MAX_COUNT
    best, left, contrast = floats(zero), zero, zero
    for row in range(size - 1):
        key = load(keys, row)
        count = key & MAX_COUNT
        if first and last:
            value = ((key & code_mask) >> COUNT_BITS) * weight
        else:
            value = where(key & code_mask == of_class << COUNT_BITS, zero + weight, zero)
        contrast = contrast + count * (value - total)
        tied = load(keys, row + 1) >> shift == key >> shift
        gain = floats(where(tied, zero, contrast))
        gain = gain * gain
        if not first:
            gain = gain + load(gains, row)
        if last:
            left = left + count
            gain = gain / floats(left * (zero + weight - left))
            best = where(gain > best, gain, best)
        store(gains, row, gain)
    return best


@inlined
def scan_keys(keys: Array, size: int, weight: int, totals: Array, gains: Array) -> Any:
    """Write the gain of a cut after each row to `gains`, and return each lane's best.

    `totals` has the node's sum of each target. One target is the outcome code itself; with
    more, each is the indicator of one class, since Gini impurity is their summed variance.
    The gain is the fall in the sum of squares, times the node's weight.
    """
    last = len(totals) - 1
    if last == 0:
        return _scan_target(keys, size, weight, totals[0], 0, gains, True, True)
    _scan_target(keys, size, weight, totals[0], 0, gains, True, False)
    for target in range(1, last):
        if totals[target] > 0:
            _scan_target(keys, size, weight, totals[target], target, gains, False, False)
    return _scan_target(keys, size, weight, totals[last], last, gains, False, True)


@inlined
def keys_threshold(keys: Array, cell: int) -> int:
    """Give the rank halfway between this cell of the sorted keys and the next in its lane."""
    shift = _rank_shift(keys)
    return int(np.int64(keys[cell] >> shift) + np.int64(keys[cell + WIDTH] >> shift)) // 2
