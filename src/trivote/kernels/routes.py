"""Send samples down grown trees: predictions, and importance by shuffling."""

import numpy as np

from trivote.arrays import Array, ratio
from trivote.kernels.compiler import inlined, kernel
from trivote.kernels.draws import shuffle_part
from trivote.kernels.trees import LEAF, Trees


@inlined
def _leaf(trees: Trees, tree: int, ranks: Array, sample: int, swapped: int, donor: int) -> int:
    """Find a sample's leaf, reading the feature `swapped` from the sample `donor`."""
    node = trees.roots[tree]
    while trees.feature[node] != LEAF:
        feature = trees.feature[node]
        rank = ranks[feature, donor if feature == swapped else sample]
        node = trees.left[node] + (rank > trees.threshold[node])
    return node


@kernel
def find_leaves(trees: Trees, ranks: Array) -> Array:
    """Give the leaf of every sample, with a row for each tree."""
    leaves = np.empty((len(trees.roots) - 1, ranks.shape[1]), np.int64)
    for tree in range(len(leaves)):
        for sample in range(ranks.shape[1]):
            leaves[tree, sample] = _leaf(trees, tree, ranks, sample, LEAF, sample)
    return leaves


def leaf_means(trees: Trees, leaves: Array, bags: Array, columns: Array) -> Array:
    """Average each of `columns` over the samples that a tree drew; a row for each node."""
    nodes, size = leaves.ravel(), len(trees.feature)
    sums = [np.bincount(nodes, (bags * column).ravel(), size) for column in columns.T]
    return ratio(np.transpose(sums), np.bincount(nodes, bags.ravel(), size)[:, None])


@inlined
def _error(predicted: float, observed: float, squared: bool) -> float:
    return (predicted - observed) ** 2 if squared else 1.0 * (predicted != observed)


@kernel
def shuffle_importance(
    trees: Trees,
    ranks: Array,
    weights: Array,
    fitted: Array,
    observed: Array,
    squared: bool,
    state: Array,
) -> Array:
    """The mean rise in a tree's error when a feature is shuffled among its out-of-bag samples.

    `weights` (trees x samples) is positive for those samples. `fitted` has each leaf's answer.
    """
    importance, last_seen = np.zeros(len(ranks)), np.full(len(ranks), -1)
    samples, donors = np.empty(len(observed), np.int64), np.empty(len(observed), np.int64)
    for tree in range(len(weights)):
        size, total, before = 0, 0.0, 0.0
        for sample in range(len(observed)):
            if weights[tree, sample] > 0:
                samples[size] = donors[size] = sample
                answer = fitted[_leaf(trees, tree, ranks, sample, LEAF, sample)]
                before += weights[tree, sample] * _error(answer, observed[sample], squared)
                size, total = size + 1, total + weights[tree, sample]
        for node in range(trees.roots[tree], trees.roots[tree + 1]):
            feature = np.int64(trees.feature[node])
            if size == 0 or feature == LEAF or last_seen[feature] == tree:
                continue
            last_seen[feature], after = tree, 0.0
            shuffle_part(donors, 0, size, size, state)
            for index in range(size):
                sample = samples[index]
                answer = fitted[_leaf(trees, tree, ranks, sample, feature, donors[index])]
                after += weights[tree, sample] * _error(answer, observed[sample], squared)
            importance[feature] += (after - before) / total / len(weights)
    return importance
