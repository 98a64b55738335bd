"""Fit the model that `panel.classifier` names."""

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.modelling.linear import constant, fit_linear
from trivote.modelling.lssvm import fit_lssvm
from trivote.modelling.predictors import Predictor, Woods
from trivote.outcome import Outcome
from trivote.study import Design

_DEPTH = 30


def fit_woods(values: Array, outcome: Outcome, n_trees: int, rng: np.random.Generator) -> Woods:
    """Grow a balanced forest in full, and turn its thresholds from ranks into values."""
    from trivote.forests import Forest  # the other models need no compiler
    from trivote.kernels.ranks import N_RANKS, rank_features

    ranks, weights = rank_features(values), outcome.balanced(np.ones(len(values)))
    forest = Forest(ranks, outcome.plain, weights, len(values), n_trees, _DEPTH, rng)
    trees = forest.trees
    inner, thresholds = np.flatnonzero(trees.feature >= 0), np.zeros(len(trees.feature))
    used, rows = np.unique(trees.feature[inner], return_inverse=True)
    lowest, highest = (np.full((len(used), N_RANKS), start) for start in (np.inf, -np.inf))
    cells = np.arange(len(used))[:, None], ranks[used]
    np.minimum.at(lowest, cells, values[:, used].T)
    np.maximum.at(highest, cells, values[:, used].T)
    highest = np.maximum.accumulate(highest, axis=1)  # over the ranks that no value has
    lowest = np.minimum.accumulate(lowest[:, ::-1], axis=1)[:, ::-1]
    cuts = trees.threshold[inner]
    thresholds[inner] = (highest[rows, cuts] + lowest[rows, cuts + 1]) / 2
    unseen = outcome.columns.shape[1] - forest.answers.shape[1]
    answers = np.pad(forest.answers, ((0, 0), (0, unseen)))
    return Woods(trees.roots[:-1], trees.feature, thresholds, trees.left, answers)


def fit_predictor(
    values: Array,
    outcome: Outcome,
    design: Design,
    settings: Settings,
    rng: np.random.Generator,
    merit: Array | None = None,
) -> Predictor:
    """Fit a model to preprocessed features."""
    options = settings["panel"]
    if not values.size or not np.ptp(values, axis=0).any() or not np.ptp(outcome.plain):
        return constant(values.shape[1], outcome)
    if options["classifier"] == "lssvm":
        return fit_lssvm(values, outcome, options["gam"], options["sig2"])
    if options["classifier"] == "forest":
        return fit_woods(values, outcome, settings["selection"]["trees"], rng)
    return fit_linear(values, outcome, design, merit)
