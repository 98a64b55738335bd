"""A random forest on ranked features: the one behind the scorers, elimination and the model."""

from functools import cached_property
from math import isqrt

import numpy as np

from trivote.arrays import Array, ratio
from trivote.kernels.draws import draw_bags, new_state
from trivote.kernels.routes import find_leaves, leaf_means, shuffle_importance
from trivote.kernels.trees import grow_trees, impurity_importance


class Forest:
    """Trees that each draw `n_draws` samples by `weights`, and try sqrt(p) features a node.

    `ranks` has features in rows. An integer `target` holds classes.
    """

    def __init__(
        self,
        ranks: Array,
        target: Array,
        weights: Array,
        n_draws: int,
        n_trees: int,
        depth: int,
        rng: np.random.Generator,
    ) -> None:
        self.ranks, self.target, self.weights = ranks, target, weights
        self.numeric = target.dtype.kind == "f"
        self.bags = draw_bags(weights, n_draws, n_trees, rng)
        self.trees = grow_trees(ranks, target, self.bags, depth, isqrt(len(ranks)), rng)

    @cached_property
    def leaves(self) -> Array:
        """Every sample's leaf in every tree."""
        leaves: Array = find_leaves(self.trees, self.ranks)
        return leaves

    @cached_property
    def answers(self) -> Array:
        """Each leaf's class shares, or its mean as one column."""
        target = self.target
        columns = target[:, None] if self.numeric else np.eye(target.max() + 1)[target]
        return leaf_means(self.trees, self.leaves, self.bags, columns)

    def _decided(self, answers: Array) -> Array:
        return answers[:, 0] if self.numeric else answers.argmax(axis=1).astype(np.float64)

    def out_of_bag_predictions(self) -> Array:
        """Predict each sample's class or number from the trees that did not draw it."""
        unseen = self.bags == 0
        totals = np.einsum("ti,tik->ik", unseen, self.answers[self.leaves])
        return self._decided(ratio(totals, unseen.sum(axis=0)[:, None]))

    def impurity_importance(self) -> Array:
        """Each feature's mean share of a tree's fall in impurity."""
        importance: Array = impurity_importance(self.trees, len(self.ranks))
        return importance

    def shuffle_importance(self, rng: np.random.Generator) -> Array:
        """Each feature's out-of-bag permutation importance, among the samples with weight."""
        weights, fitted = (self.bags == 0) * self.weights, self._decided(self.answers)
        observed, state = self.target.astype(np.float64), new_state(rng)
        importance: Array = shuffle_importance(
            self.trees, self.ranks, weights, fitted.copy(), observed, self.numeric, state
        )
        return importance
