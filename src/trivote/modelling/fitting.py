"""Fit the panel's model and its baselines on one training set, and score what it held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from trivote.arrays import Array
from trivote.config import Settings
from trivote.modelling.linear import Linear, fit_linear
from trivote.modelling.panel import Panel, choose_panel
from trivote.preprocessing.transform import Transform
from trivote.sampling.splits import Split
from trivote.sampling.training import TrainingSet
from trivote.selection.ballots import Ballots
from trivote.study import Study
from trivote.univariate import f_evidence


@dataclass(frozen=True)
class Fit:
    """What one training set gave."""

    split: Split
    panel: Panel
    transforms: tuple[Transform, ...]  # narrowed to the panel
    predictor: Linear
    predictions: dict[str, Array]  # for the held-out rows, by model


def design_matrix(study: Study, transforms: Sequence[Transform], rows: Array) -> Array:
    """Preprocess each layer's features, and set them side by side."""
    blocks = [t.apply(layer.values, rows) for layer, t in zip(study.layers, transforms, strict=True)]
    return blocks[0] if len(blocks) == 1 else np.hstack(blocks)


def _baselines(study: Study, training: TrainingSet, size: int) -> dict[str, Array]:
    train = design_matrix(study, training.transforms, training.split.train)
    test = design_matrix(study, training.transforms, training.split.test)
    evidence = f_evidence(train, np.ones(len(train)), training.outcome.target)
    best = np.argsort(-evidence, kind="stable")[:size]
    return {
        "all_features": fit_linear(train, training.outcome).predict(test),
        "f_test": fit_linear(train[:, best], training.outcome).predict(test[:, best]),
    }


def fit_panel(
    study: Study, training: TrainingSet, tallies: Sequence[Ballots], settings: Settings
) -> Fit:
    """Choose and fit the panel. The held-out rows are read only to be predicted."""
    split = training.split
    with threadpool_limits(1):  # BLAS sums in another order on more threads
        panel = choose_panel(study, training, tallies, settings)
        chosen = zip(training.transforms, panel.by_layer(len(study.layers)), strict=True)
        transforms = tuple(transform.keep(positions) for transform, positions in chosen)
        predictor = fit_linear(design_matrix(study, transforms, split.train), training.outcome)
        predictions = {}
        if len(split.test):
            predictions["panel"] = predictor.predict(design_matrix(study, transforms, split.test))
            predictions |= _baselines(study, training, len(panel.positions))
    return Fit(split, panel, transforms, predictor, predictions)
