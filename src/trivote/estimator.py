"""The vote as a scikit-learn feature selector."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from trivote.analysis import find_markers, vote
from trivote.arrays import Array
from trivote.config import Settings, assign, default, resolve
from trivote.errors import InputError
from trivote.modelling.panel import choose_panel
from trivote.sampling.splits import main_split
from trivote.sampling.training import TrainingSet, prepare
from trivote.study import Design, Layer, Outcome, Study, class_order, id_order

_KEYS = {
    "fdr": "selection.fdr",
    "threshold": "selection.threshold",
    "n_resamples": "selection.resamples",
    "n_permutations": "permutation.count",
    "permutation_resamples": "permutation.resamples",
    "n_trees": "selection.trees",
    "max_depth": "selection.depth",
    "top_n": "selection.top_n",
    "scorers": "selection.scorers",
    "max_panel_size": "panel.max_size",
    "panel_size": "panel.size",
}
_DEFAULTS = {
    name: tuple(value) if isinstance(value := default(key), list) else value
    for name, key in _KEYS.items()
}


def _order(index: pd.Index | None, length: int) -> Array:
    """Sort by ID as the workflow does; without IDs, keep the order given."""
    if index is None or isinstance(index, pd.RangeIndex):
        return np.arange(length)
    return id_order([str(name) for name in index])


class _Selector(SelectorMixin, BaseEstimator):
    """What the selectors share: from arrays to a study, and back to the columns given."""

    random_state: Any
    support_: Array

    def _settings(self) -> Settings:
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        config: Settings = {"layers": {"X": {"path": "", "type": "log"}}, "seed": seed}
        for name, value in self.get_params().items():
            if name in _KEYS:
                assign(config, _KEYS[name], value)
        return resolve(config, type(self).__name__)

    def _prepare(self, X: Any, y: Any, groups: Any, settings: Settings) -> tuple[Study, TrainingSet]:
        ids = (X.index, X.columns) if isinstance(X, pd.DataFrame) else (None, None)
        X, y = validate_data(
            self, X, y, dtype=np.float32, ensure_all_finite="allow-nan", ensure_min_samples=2
        )
        rows, columns = _order(ids[0], X.shape[0]), _order(ids[1], X.shape[1])
        check_classification_targets(y)
        labels = [str(label) for label in y[rows]]
        classes = tuple(sorted(set(labels), key=lambda name: (class_order(name), name)))
        if len(classes) < 2:
            raise InputError(f"y has one class, {classes[0]}. Give samples of two or more.")
        outcome = Outcome("y", np.array([classes.index(label) for label in labels]), classes)
        check_consistent_length(y, groups)
        subjects = np.arange(len(y))
        if groups is not None:
            subjects = pd.factorize(np.asarray(groups).astype(str)[rows])[0]
        everyone = np.ones(len(y), np.bool_)
        layer = Layer("X", columns, X[np.ix_(rows, columns)], everyone, settings["layers"]["X"])
        study = Study(rows, (layer,), outcome, Design(subjects), ~everyone)
        return study, prepare(study, main_split(study), settings["seed"])

    @staticmethod
    def _columns(study: Study, training: TrainingSet) -> Array:
        """Find the columns of X that preprocessing kept."""
        columns: Array = study.layers[0].features[training.transforms[0].columns]
        return columns

    def _spread(self, values: Array, columns: Array, otherwise: Any) -> Array:
        spread = np.full(self.n_features_in_, otherwise, values.dtype)
        spread[columns] = values
        return spread

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class TriVoteSelector(_Selector):
    """Select markers at a stated false discovery rate, or the smallest panel that predicts.

    X has samples in rows. It is z-scored; other preprocessing belongs in a Pipeline.
    `support` is "markers" or "panel". docs/python.md maps the other parameters to the config.

    After `fit`: `frequency_`, `q_value_` and `markers_` (a mask) run along the columns of X;
    `panel_` lists the panel's columns, best first; `permutation_p_` is the global test.
    """

    def __init__(
        self,
        *,
        fdr: float = _DEFAULTS["fdr"],
        threshold: float | None = _DEFAULTS["threshold"],
        n_resamples: int = _DEFAULTS["n_resamples"],
        n_permutations: int = _DEFAULTS["n_permutations"],
        permutation_resamples: int = _DEFAULTS["permutation_resamples"],
        n_trees: int = _DEFAULTS["n_trees"],
        max_depth: int = _DEFAULTS["max_depth"],
        top_n: int | str = _DEFAULTS["top_n"],
        scorers: tuple[str, ...] = _DEFAULTS["scorers"],
        max_panel_size: int = _DEFAULTS["max_panel_size"],
        panel_size: int | str = _DEFAULTS["panel_size"],
        support: str = "markers",
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.fdr = fdr
        self.threshold = threshold
        self.n_resamples = n_resamples
        self.n_permutations = n_permutations
        self.permutation_resamples = permutation_resamples
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.top_n = top_n
        self.scorers = scorers
        self.max_panel_size = max_panel_size
        self.panel_size = panel_size
        self.support = support
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Hold the vote and calibrate it. Samples of one group are resampled together."""
        if self.support not in ("markers", "panel"):
            raise InputError(f"support is {self.support!r}. Set it to 'markers' or 'panel'.")
        settings, n_jobs = self._settings(), self.n_jobs or 1
        if self.support == "markers" and not self.n_permutations and self.threshold is None:
            warnings.warn("With n_permutations=0, markers need a threshold.", stacklevel=2)
        study, training = self._prepare(X, y, groups, settings)
        tallies = vote(study, training, settings, n_jobs)
        markers = find_markers(study, training, tallies, settings, n_jobs)
        columns = self._columns(study, training)
        self.frequency_ = self._spread(tallies[0].frequency(), columns, 0)
        self.q_value_ = self._spread(markers.q_values[0], columns, 1 if self.n_permutations else np.nan)
        self.markers_ = self._spread(markers.called[0], columns, False)
        self.permutation_p_ = markers.permutation_p
        self.panel_ = columns[choose_panel(study, training, tallies, settings).positions]
        in_panel = np.isin(np.arange(self.n_features_in_), self.panel_)
        self.support_ = self.markers_ if self.support == "markers" else in_panel
        return self
