"""Grow decision trees on ranked features, for classes and for numbers."""

from typing import NamedTuple

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined, kernel
from trivote.kernels.deck import Deck, deal, draw_hand, new_deck, reshuffle
from trivote.kernels.draws import new_state, shuffle_part
from trivote.kernels.histograms import N_BINS, bins_threshold, fill_bins, scan_bins
from trivote.kernels.lanes import WIDTH, anywhere, empty_rows, store
from trivote.kernels.ranks import N_RANKS
from trivote.kernels.splits import (
    COUNT_BITS,
    MAX_COUNT,
    MOST_TO_SORT,
    RUN,
    gather_keys,
    keys_threshold,
    merge_plans,
    scan_keys,
    sort_keys,
)

LEAF = -1
LEAST_TO_SPLIT_NUMBERS = 6  # samples in a node; any feature would split fewer well
_LEVELS = 1 << (16 - COUNT_BITS)  # outcome codes that fit a 32-bit key
_NARROW_LEVELS = 1 << (8 - COUNT_BITS)  # and a 16-bit key, which sorts twice as fast
_ROWS_TO_COUNT = 64  # past which counting is quicker than sorting
_PERFECT = 1 - 1e-6
# Splits for each feature between shuffles: so few that its company in a hand hardly matters.
_SPLITS_PER_SHUFFLE = 0.25
_CHEAP_TO_DEAL = 128  # samples; with more, shuffles are rarer in proportion


class Trees(NamedTuple):
    """The nodes of several trees, end to end. A right child follows its left sibling."""

    roots: Array  # each tree's first node, then the number of nodes
    feature: Array  # LEAF at a leaf
    threshold: Array  # ranks up to this one go left
    left: Array
    gain: Array  # the fall in the sum of squares of the outcome codes


class _Search(NamedTuple):
    """What the search for a split goes by, and the arrays that it works in."""

    n_candidates: int
    top_code: int  # of a numeric outcome; zero for classes
    most_rows: int  # that are sorted; a node with more is cut between bins
    merges: Array
    n_merges: Array
    state: Array
    lanes: Array  # the order in which a node looks at a hand's features
    keys: Array
    bins: Array
    gains: Array
    best: Array
    totals: Array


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
    if outcome.dtype.kind == "f":
        top_code, n_targets, least = _LEVELS - 1, 1, LEAST_TO_SPLIT_NUMBERS
        codes = np.round((outcome - outcome.min()) / (np.ptp(outcome) or 1.0) * top_code)
    else:
        top_code, n_targets, least = 0, 1 if outcome.max() < 2 else int(outcome.max()) + 1, 2
        codes = outcome
    narrow = not top_code and codes.max() < _NARROW_LEVELS and bags.sum(axis=1).max() < 1 << 15
    dtype, drawn = np.uint16 if narrow else np.uint32, np.flatnonzero(bags.any(axis=0))
    search = _Search(
        n_candidates,
        top_code,
        MOST_TO_SORT if ranks.shape[1] <= N_RANKS else _ROWS_TO_COUNT,
        *merge_plans(),
        state=new_state(rng),
        lanes=np.arange(WIDTH, dtype=np.uint8),
        keys=empty_rows(MOST_TO_SORT + RUN, dtype),
        bins=empty_rows(max(n_targets, 2) * N_BINS, dtype),
        gains=empty_rows(MOST_TO_SORT, np.float32),
        best=empty_rows(1, np.float32),
        totals=np.empty(n_targets, np.int64),
    )
    search.bins[:] = 0
    capacity = len(bags) * min(2 * len(drawn), 2 << min(depth, 30))
    trees = Trees(
        np.zeros(len(bags) + 1, np.int64),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.empty(capacity, np.int32),
        np.empty(capacity),
    )
    _grow(new_deck(ranks, drawn), codes.astype(np.uint32), bags, depth, least, search, trees)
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
def _best_split(deck: Deck, samples: Array, payloads: Array, s: _Search) -> tuple[int, int, float]:
    """Return a node's split: its place in the deck's order (or LEAF), threshold and gain."""
    place, threshold, gain = LEAF, 0, 0.0
    weight, impurity = _summarise(payloads, s.totals)
    if impurity == 0:
        return place, threshold, gain
    size, n_runs, n_seen = len(samples), (len(samples) + RUN - 1) // RUN, 0
    sorts = weight <= MOST_TO_SORT and size <= s.most_rows
    shuffle_part(s.lanes, 0, WIDTH, WIDTH, s.state)
    coming = draw_hand(deck, 0, s.state)
    for turn in range(1, len(deck.hands) + 1):
        hand = coming
        if turn < len(deck.hands):
            coming = draw_hand(deck, turn, s.state)
        deal(deck, hand)
        if sorts:
            gather_keys(deck.cards[hand], deck.cards[coming], samples, payloads, s.keys)
            sort_keys(s.keys, size, s.merges[n_runs][: s.n_merges[n_runs]])
            best = scan_keys(s.keys, size, weight, s.totals, s.gains)
        else:
            fill_bins(deck.cards[hand], deck.cards[coming], samples, payloads, s.top_code, s.bins)
            best = scan_bins(s.bins, weight, s.totals, s.top_code, s.gains)
        n_cards = min(WIDTH, len(deck.ranks) - hand * WIDTH)
        if anywhere(best > gain):
            store(s.best, 0, best)
            cell = _winner(s, n_cards, s.n_candidates - n_seen, gain)
            if cell >= 0:
                place, gain = hand * WIDTH + cell, float(s.best[cell])
                while s.gains[cell] != gain:
                    cell += WIDTH
                threshold = keys_threshold(s.keys, cell) if sorts else bins_threshold(s.gains, cell)
        n_seen += n_cards
        # Ties go to the first candidate, so nothing can replace a perfect split.
        if place != LEAF and (n_seen >= s.n_candidates or gain >= _PERFECT * impurity * weight):
            break
    return place, threshold, gain / weight


@inlined
def _winner(s: _Search, n_cards: int, n_wanted: int, gain: float) -> int:
    """Find the lane that beats `gain` by most, among the first `n_wanted` of a hand; or -1."""
    winner = -1
    for position in range(WIDTH):
        lane = s.lanes[position]
        if lane < n_cards:
            # As in scikit-learn, the search goes further only while no candidate can split.
            if n_wanted <= 0 and gain > 0:
                break
            own, n_wanted = s.best[lane], n_wanted - 1
            winner, gain = int(np.int64(lane)) if own > gain else winner, max(gain, own)
    return winner


@inlined
def _partition(deck: Deck, place: int, threshold: int, samples: Array, payloads: Array) -> int:
    """Move the samples that go left to the front, without branching; return how many."""
    n_left, ranks = 0, deck.cards[place // WIDTH][place % WIDTH :]
    for row in range(len(samples)):
        goes_left = ranks[np.uint64(samples[row] * WIDTH)] <= threshold
        samples[row], samples[n_left] = samples[n_left], samples[row]
        payloads[row], payloads[n_left] = payloads[n_left], payloads[row]
        n_left += goes_left
    return n_left


@inlined
def _list_bag(deck: Deck, codes: Array, bag: Array, samples: Array, payloads: Array) -> int:
    """Give each drawn sample a row, or several if a key cannot count so high; return how many."""
    size = 0
    for index, sample in enumerate(deck.samples):
        count = np.int64(bag[sample])
        while True:
            samples[size] = index
            payloads[size] = (codes[sample] << COUNT_BITS) | min(count, MAX_COUNT)
            size += int(count > 0)
            count -= MAX_COUNT
            if count <= 0:
                break
    return size


@kernel
def _grow(
    deck: Deck, codes: Array, bags: Array, depth: int, least: int, search: _Search, trees: Trees
) -> None:
    samples = np.empty(len(deck.samples) * (1 + bags.max() // MAX_COUNT) + 1, np.uint32)
    payloads = np.empty_like(samples)
    spans = np.empty((2 * len(samples), 3), np.int64)  # first row, end row and depth of a node
    per_shuffle = _SPLITS_PER_SHUFFLE * len(deck.ranks) * max(1, len(deck.samples) / _CHEAP_TO_DEAL)
    splits_left = 0.0
    for tree in range(len(bags)):
        if splits_left <= 0:
            reshuffle(deck, search.state)
            splits_left = per_shuffle
        size, root = _list_bag(deck, codes, bags[tree], samples, payloads), trees.roots[tree]
        spans[0, 0], spans[0, 1], spans[0, 2] = 0, size, 0
        node, n_nodes = 0, 1
        while node < n_nodes:
            first, end, level = spans[node, 0], spans[node, 1], spans[node, 2]
            place, threshold, gain = LEAF, 0, 0.0
            if level < depth and end - first >= least:
                place, threshold, gain = _best_split(
                    deck, samples[first:end], payloads[first:end], search
                )
            trees.feature[root + node], trees.threshold[root + node] = LEAF, threshold
            trees.left[root + node], trees.gain[root + node] = root + n_nodes, gain
            if place != LEAF:
                trees.feature[root + node], splits_left = deck.order[place], splits_left - 1
                middle = first + _partition(
                    deck, place, threshold, samples[first:end], payloads[first:end]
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
