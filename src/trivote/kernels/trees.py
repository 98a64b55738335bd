"""Grow decision trees on ranked features, for classes and for numbers."""

from typing import NamedTuple

import numpy as np

from trivote.arrays import Array, column_blocks
from trivote.kernels.compiler import inlined, kernel
from trivote.kernels.draws import new_state, random_bits, shuffle_part
from trivote.kernels.lanes import WIDTH, prefetch, store
from trivote.kernels.splits import (
    COUNT_BITS,
    MAX_COUNT,
    RUN,
    gather_keys,
    plan_merges,
    scan_keys,
    sort_keys,
)

LEAF = -1
LEAST_TO_SPLIT_NUMBERS = 6  # samples in a node; any feature would split fewer well
_LEVELS = 1 << (16 - COUNT_BITS)  # outcome codes that fit a 32-bit key
_NARROW_LEVELS = 1 << (8 - COUNT_BITS)  # and a 16-bit key, which sorts twice as fast
_MOST_DRAWS = 92_000  # of a tree, whose square over four must fit 31 bits
_PERFECT = 1 - 1e-6
_CACHE_LINE = 64


class Trees(NamedTuple):
    """The nodes of several trees, end to end. A right child follows its left sibling."""

    roots: Array  # each tree's first node, then the number of nodes
    feature: Array  # LEAF at a leaf
    threshold: Array  # ranks up to this one go left
    left: Array
    gain: Array  # the fall in the sum of squares of the outcome codes


class _Scratch(NamedTuple):
    order: Array  # all features; a node's candidates are shuffled to the front
    keys: Array
    merges: Array
    gains: Array
    best: Array
    totals: Array


def rank_features(values: Array) -> Array:
    """Replace values by dense ranks, with features in rows."""
    n_samples, n_features = values.shape
    ranks = np.empty((n_features, n_samples), np.uint8 if n_samples <= 256 else np.uint16)
    for block in column_blocks(n_samples, n_features):
        rows = np.ascontiguousarray(values[:, block].T)
        _dense_ranks(rows, np.argsort(rows, axis=1), ranks[block])
    return ranks


@kernel
def _dense_ranks(rows: Array, order: Array, ranks: Array) -> None:
    for feature in range(len(rows)):
        rank, previous = 0, rows[feature, order[feature, 0]]
        for sample in order[feature]:
            rank += rows[feature, sample] != previous
            previous = rows[feature, sample]
            ranks[feature, sample] = rank


def draw_bags(weights: Array, n_draws: int, n_trees: int, rng: np.random.Generator) -> Array:
    """Count how often each tree draws each sample, with chances in proportion to `weights`."""
    limits = np.cumsum(weights, dtype=np.float64)
    limits = np.round(limits / limits[-1] * 2**32).astype(np.uint64)
    # A table of starting points spares each draw a binary search.
    bits = len(weights).bit_length() + 4
    starts = np.searchsorted(limits, np.arange(1 << bits, dtype=np.uint64) << 32 - bits, "right")
    bags, n_draws = np.zeros((n_trees, len(weights)), np.int32), min(n_draws, _MOST_DRAWS)
    _fill_bags(limits, starts, np.uint64(32 - bits), n_draws, new_state(rng), bags)
    return bags


@kernel
def _fill_bags(
    limits: Array, starts: Array, shift: np.uint64, n_draws: int, state: Array, bags: Array
) -> None:
    for tree in range(len(bags)):
        for _ in range(n_draws):
            draw = random_bits(state)
            sample = starts[draw >> shift]
            while limits[sample] <= draw:
                sample += 1
            bags[tree, sample] += 1


def _aligned(rows: int, dtype: type) -> Array:
    """Allocate vectors that do not straddle cache lines."""
    size = rows * WIDTH * np.dtype(dtype).itemsize
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(dtype)


def grow_trees(
    ranks: Array,
    outcome: Array,
    bags: Array,
    depth: int,
    n_candidates: int,
    rng: np.random.Generator,
) -> Trees:
    """Grow one tree for each row of `bags`.

    An integer `outcome` holds classes. A float one is rounded to up to 2,048 levels.
    """
    # A node's contrast is at most this, times the largest code, and must fit a signed key.
    most_contrast = 1 + int(bags.sum(axis=1).max()) ** 2 // 4
    if outcome.dtype.kind == "f":
        span, top = np.ptp(outcome) or 1.0, min(_LEVELS - 1, (1 << 31) // most_contrast)
        codes, n_targets = np.round((outcome - outcome.min()) / span * top), 1
    else:
        codes, n_targets = outcome, 1 if outcome.max() < 2 else int(outcome.max()) + 1
    least = LEAST_TO_SPLIT_NUMBERS if outcome.dtype.kind == "f" else 2
    narrow = ranks.dtype == np.uint8 and codes.max() < _NARROW_LEVELS and most_contrast < 1 << 15
    n_features, n_samples = ranks.shape
    # A sample drawn more often than a key can count takes several rows.
    rows = n_samples * (1 + int(bags.max()) // MAX_COUNT) + RUN
    runs = rows // RUN + 1
    scratch = _Scratch(
        order=np.arange(n_features + WIDTH, dtype=np.uint32) % np.uint32(n_features),
        keys=_aligned(rows, np.uint16 if narrow else np.uint32),
        merges=np.empty((runs * runs.bit_length() ** 2, 2), np.uint32),
        gains=_aligned(rows, np.float32),
        best=_aligned(1, np.float32),
        totals=np.empty(n_targets, np.int64),
    )
    capacity = len(bags) * min(2 * n_samples, 2 << min(depth, 30))
    trees = Trees(
        np.zeros(len(bags) + 1, np.int64),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.empty(capacity),
    )
    codes, state = codes.astype(np.uint32), new_state(rng)
    _grow(ranks, codes, bags, depth, least, n_candidates, state, scratch, trees)
    return Trees(trees.roots, *(field[: trees.roots[-1]] for field in trees[1:]))


@inlined
def _summarise(payloads: Array, totals: Array) -> tuple[int, float]:
    """Fill in a node's target sums. Return its weight, and the gain of a perfect split."""
    weight = squares = np.int64(0)
    if len(totals) == 1:
        total = np.int64(0)
        for payload in payloads:
            count, code = np.int64(payload & MAX_COUNT), np.int64(payload >> COUNT_BITS)
            weight, total, squares = weight + count, total + count * code, squares + count * code**2
        totals[0] = total
        return int(weight), float(squares * weight - total * total) / weight
    totals[:] = 0
    for payload in payloads:
        totals[payload >> COUNT_BITS] += payload & MAX_COUNT
    for class_total in totals:
        weight, squares = weight + int(class_total), squares + int(class_total) ** 2
    return int(weight), float(weight * weight - squares) / weight


@inlined
def _best_split(
    ranks: Array, samples: Array, payloads: Array, n_candidates: int, state: Array, s: _Scratch
) -> tuple[int, int, float]:
    """Return the feature (LEAF if there is none), threshold and gain of a node's split."""
    n_features, n_samples = ranks.shape
    size, shift = len(samples), np.iinfo(s.keys.dtype).bits // 2
    feature, threshold, gain = LEAF, 0, 0.0
    weight, impurity = _summarise(payloads, s.totals)
    if impurity == 0:
        return feature, threshold, 0.0
    n_merges = plan_merges((size + RUN - 1) // RUN, s.merges)
    shuffle_part(s.order, 0, min(WIDTH, n_features), n_features, state)
    for start in range(0, n_features, WIDTH):
        stop = min(start + WIDTH, n_features)
        # Draw the next candidates now, so that their ranks arrive while these are sorted.
        ahead = min(stop + WIDTH, n_features)
        if stop < n_candidates:
            shuffle_part(s.order, stop, ahead, n_features, state)
            for position in range(stop, ahead):
                for offset in range(0, min(n_samples, 256), _CACHE_LINE):
                    prefetch(ranks, np.int64(s.order[position]) * n_samples + offset)
        gather_keys(ranks, s.order[start:], samples, payloads, size, s.keys)
        sort_keys(s.keys, size, s.merges, n_merges)
        store(s.best, 0, scan_keys(s.keys, size, weight, s.totals, s.gains))
        winner = -1
        for lane in range(stop - start):
            # As in scikit-learn, the search passes `n_candidates` only while none can split.
            if start + lane >= n_candidates and gain > 0:
                break
            if s.best[lane] > gain:
                winner, gain = lane, s.best[lane]
        if winner >= 0:
            cell = winner
            while s.gains[cell] != gain:
                cell += WIDTH
            feature = int(np.int64(s.order[start + winner]))
            threshold = (
                int(np.int64((s.keys[cell] >> shift) + (s.keys[cell + WIDTH] >> shift))) // 2
            )
        # Ties go to the first candidate, so nothing can replace a perfect split.
        if feature != LEAF and (stop >= n_candidates or gain >= _PERFECT * impurity * weight):
            break
        if stop >= n_candidates:
            shuffle_part(s.order, stop, ahead, n_features, state)
    return feature, threshold, gain / weight


@inlined
def _partition(ranks: Array, threshold: int, samples: Array, payloads: Array) -> int:
    """Move the samples that go left to the front, without branching; return how many."""
    n_left = 0
    for row in range(len(samples)):
        goes_left = ranks[samples[row]] <= threshold
        samples[row], samples[n_left] = samples[n_left], samples[row]
        payloads[row], payloads[n_left] = payloads[n_left], payloads[row]
        n_left += goes_left
    return n_left


@kernel
def _grow(
    ranks: Array,
    codes: Array,
    bags: Array,
    depth: int,
    least: int,
    n_candidates: int,
    state: Array,
    scratch: _Scratch,
    trees: Trees,
) -> None:
    samples = np.empty(len(scratch.keys) // WIDTH, np.uint32)
    payloads = np.empty_like(samples)
    spans = np.empty((2 * len(samples), 3), np.int64)  # first row, end row and depth of a node
    for tree in range(len(bags)):
        size = 0
        for sample in range(len(codes)):
            count = np.int64(bags[tree, sample])
            while True:
                samples[size] = sample
                payloads[size] = (codes[sample] << COUNT_BITS) | min(count, MAX_COUNT)
                size += int(count > 0)
                count -= MAX_COUNT
                if count <= 0:
                    break
        root = trees.roots[tree]
        spans[0, 0], spans[0, 1], spans[0, 2] = 0, size, 0
        node, n_nodes = 0, 1
        while node < n_nodes:
            first, end, level = spans[node, 0], spans[node, 1], spans[node, 2]
            feature, threshold, gain = LEAF, 0, 0.0
            if level < depth and end - first >= least:
                feature, threshold, gain = _best_split(
                    ranks, samples[first:end], payloads[first:end], n_candidates, state, scratch
                )
            trees.feature[root + node], trees.threshold[root + node] = feature, threshold
            trees.left[root + node], trees.gain[root + node] = root + n_nodes, gain
            if feature != LEAF:
                middle = first + _partition(
                    ranks[feature], threshold, samples[first:end], payloads[first:end]
                )
                for low, high in ((first, middle), (middle, end)):
                    spans[n_nodes, 0], spans[n_nodes, 1], spans[n_nodes, 2] = low, high, level + 1
                    n_nodes += 1
            node += 1
        trees.roots[tree + 1] = root + n_nodes


@kernel
def impurity_importance(trees: Trees, n_features: int) -> Array:
    """Each feature's share of a tree's fall in impurity, averaged over the trees."""
    importance = np.zeros(n_features)
    n_trees = len(trees.roots) - 1
    for tree in range(n_trees):
        total = 0.0
        for node in range(trees.roots[tree], trees.roots[tree + 1]):
            total += trees.gain[node]
        for node in range(trees.roots[tree], trees.roots[tree + 1]):
            if trees.gain[node] > 0:
                importance[trees.feature[node]] += trees.gain[node] / total / n_trees
    return importance
