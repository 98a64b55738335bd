"""Gradient boosting's impurity importance."""

from math import isqrt

import numpy as np

from trivote.arrays import Array, ratio
from trivote.kernels.draws import draw_bags
from trivote.kernels.routes import find_leaves
from trivote.kernels.trees import LEAF, grow_trees
from trivote.scorers import Problem, Scorer

_ROUNDS, _DEPTH, _RATE = 100, 3, 0.1
_CANDIDATES = 5  # times sqrt(p): all features would cost a hundred forests


def _boost(
    ranks: Array, target: Array, bags: Array, logistic: bool, rng: np.random.Generator
) -> Array:
    mean = np.average(target, weights=bags.sum(axis=0))
    importance, n_candidates = np.zeros(len(ranks)), _CANDIDATES * isqrt(len(ranks))
    if logistic and not 0 < mean < 1:
        return importance
    margins = np.full(len(target), np.log(mean / (1 - mean)) if logistic else mean)
    for bag in bags:
        fitted = (1 + np.tanh(margins / 2)) / 2 if logistic else margins
        residuals = (target - fitted) * (bag > 0)
        tree = grow_trees(ranks, residuals, bag[None], _DEPTH, n_candidates, rng)
        splits = tree.feature != LEAF
        # Gains are in the tree's own unit, a fixed share of the residuals' range.
        np.add.at(importance, tree.feature[splits], tree.gain[splits] * np.ptp(residuals) ** 2)
        leaves = find_leaves(tree, ranks)[0]
        curvature = bag * fitted * (1 - fitted) if logistic else bag
        steps = ratio(np.bincount(leaves, bag * residuals), np.bincount(leaves, curvature))
        margins += _RATE * steps[leaves]
    return importance


def build(problem: Problem, rng: np.random.Generator) -> Scorer:
    """Score by stochastic gradient boosting, each class against the rest."""
    outcome, ranks = problem.outcome, problem.matrix.ranks

    def score(counts: Array, rng: np.random.Generator) -> Array:
        bags = draw_bags(problem.weights(counts), int(counts.sum()), _ROUNDS, rng)
        own = [_boost(ranks, y, bags, bool(outcome.classes), rng) for y in outcome.contrasts]
        return np.asarray(np.sum(own, axis=0))

    return score
