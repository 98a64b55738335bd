"""Choose the panel: rank features by the vote, and size it on out-of-bag samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.stats import rankdata

from trivote.arrays import Array
from trivote.config import Settings
from trivote.sampling.training import REAL, TrainingSet
from trivote.selection.ballots import NOBODY, Ballots
from trivote.study import Outcome, Study

_CLOSE_ENOUGH = 0.01
_RIDGE = 1.0  # as large as a feature's variance: a strong penalty gives a steady curve


@dataclass(frozen=True)
class Panel:
    """Features in the order of their picking: a layer, and a position among its kept features."""

    layers: Array
    positions: Array
    curve: Array  # out-of-bag performance at sizes 1, 2, ...

    def by_layer(self, n_layers: int) -> list[Array]:
        """Split the positions by layer."""
        return [self.positions[self.layers == index] for index in range(n_layers)]


def class_effects(values: Array, outcome: Outcome, counts: Array) -> Array:
    """Each contrast's mean minus that of the rest, for every column."""
    inside, outside = outcome.contrasts * counts, (1 - outcome.contrasts) * counts
    inside, outside = (w / np.maximum(w.sum(axis=1, keepdims=True), 1) for w in (inside, outside))
    effects: Array = np.einsum("ki,ij->kj", inside - outside, values)
    return effects


def in_turn(groups: Array) -> Array:
    """Reorder a ranking so that each group picks its best, then each its second best, ..."""
    turns = np.empty(len(groups), np.int64)
    for group in np.unique(groups):
        turns[groups == group] = np.arange(np.sum(groups == group))
    return np.argsort(turns, kind="stable")


def _picking_order(values: Array, ranking: Array, outcome: Outcome, counts: Array) -> Array:
    if len(outcome.classes) <= 2:
        return ranking
    owners = np.abs(class_effects(values[:, ranking], outcome, counts)).argmax(axis=0)
    order: Array = ranking[in_turn(owners)]
    return order


def _out_of_bag_curve(values: Array, outcome: Outcome, counts: Array) -> Array | None:
    """The out-of-bag AUC of a ridge fit on the first 1, 2, ... columns."""
    sides = outcome.contrasts[:, counts == 0]
    positives, negatives = sides.sum(axis=1), (1 - sides).sum(axis=1)
    judged = positives * negatives > 0
    if not judged.any() or not values.shape[1]:
        return None
    weights = outcome.balanced(counts)
    centred = values - weights @ values
    gram = (centred.T * weights) @ centred
    # The Cholesky factor of the first k columns is a corner of the whole, so one serves all sizes.
    factor = np.linalg.cholesky(gram + np.diag(_RIDGE * values.var(axis=0) + 1e-9))
    directions = solve_triangular(factor, centred.T, lower=True, check_finite=False)
    loadings = (outcome.contrasts[judged] * weights) @ directions.T
    scores = np.cumsum(loadings[:, :, None] * directions[:, counts == 0], axis=1)
    rank_sums = np.einsum("cki,ci->kc", rankdata(scores, axis=2), sides[judged])
    positives, negatives = positives[judged], negatives[judged]
    curve: Array = ((rank_sums / positives - (positives + 1) / 2) / negatives).mean(axis=1)
    return curve


def choose_panel(
    study: Study, training: TrainingSet, tallies: Sequence[Ballots], settings: Settings
) -> Panel:
    """Take the fewest top features that come close to the best out-of-bag performance."""
    max_size, outcome, (ballots,) = settings["panel"]["max_size"], training.outcome, tallies
    candidates = ballots.panel_order(max_size)
    transform = training.transforms[0].keep(candidates)
    values = transform.apply(study.layers[0].values, training.split.train).astype(np.float64)
    column = np.zeros(ballots.n_features, np.int64)
    column[candidates] = np.arange(len(candidates))
    curves = []
    resamples = training.resamples(REAL, range(len(ballots.ranked)))
    for ranked, counts in zip(ballots.ranked[:, :max_size], resamples, strict=True):
        order = _picking_order(values, column[ranked[ranked != NOBODY]], outcome, counts)
        if (curve := _out_of_bag_curve(values[:, order], outcome, counts)) is not None:
            curves.append(np.pad(curve, (0, max_size - len(curve)), "edge"))
    mean_curve = np.mean(curves, axis=0)[: len(candidates)] if curves else np.zeros(0)
    size = settings["panel"]["size"]
    if size == "auto":
        size = 1 + np.argmax(mean_curve >= mean_curve.max() - _CLOSE_ENOUGH) if curves else max_size
    order = _picking_order(values, np.arange(len(candidates)), outcome, np.ones(len(values)))
    chosen = candidates[order[:size]]
    return Panel(np.zeros(len(chosen), np.int64), chosen, mean_curve)
