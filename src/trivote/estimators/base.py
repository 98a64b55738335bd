"""What the estimators share: from parameters to settings, and from arrays to a study."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from trivote.arrays import Array
from trivote.config import Settings, assign, default, resolve
from trivote.errors import InputError
from trivote.outcome import CLASSES, CONTINUOUS, Outcome, class_order, looks_continuous
from trivote.sampling.splits import main_split
from trivote.sampling.training import TrainingSet, prepare
from trivote.scorers import require_suitable
from trivote.study import Design, Layer, Study, encode_terms, id_order

KEYS = {
    "outcome": "outcome.type",
    "fdr": "selection.fdr",
    "threshold": "selection.threshold",
    "n_resamples": "selection.resamples",
    "n_permutations": "permutation.count",
    "n_trees": "selection.trees",
    "max_depth": "selection.depth",
    "top_n": "selection.top_n",
    "scorers": "selection.scorers",
    "weights": "selection.weights",
    "vote": "selection.vote",
    "measure": "selection.method",
    "panel_size": "panel.size",
    "max_panel_size": "panel.max_size",
    "drop": "elimination.drop",
    "tolerance": "elimination.tolerance",
    "min_size": "elimination.min_size",
    "n_repeats": "elimination.repeats",
    "error": "elimination.error",
    "gam": "panel.gam",
    "sig2": "panel.sig2",
}
DEFAULTS: Settings = {
    name: tuple(value) if isinstance(value := default(key), list) else value
    for name, key in KEYS.items()
}


def settings_of(estimator: BaseEstimator, fixed: Settings) -> Settings:
    """Check an estimator's parameters as the config that they stand for."""
    parameters = estimator.get_params()
    seed = parameters.get("random_state", 0)
    if not isinstance(seed, int | np.integer):
        seed = check_random_state(seed).randint(2**31)
    config: Settings = {"layers": {"X": {"path": "", "type": "log"}}, "seed": seed}
    named = {KEYS[name]: value for name, value in parameters.items() if name in KEYS}
    for key, value in (named | fixed | (parameters.get("options") or {})).items():
        assign(config, key, value)
    return resolve(config, type(estimator).__name__)


def _order(index: pd.Index | None, length: int) -> Array:
    """Sort by ID as the workflow does; without IDs, keep the order given."""
    if index is None or isinstance(index, pd.RangeIndex):
        return np.arange(length)
    return id_order([str(name) for name in index])


def _survival(y: Any) -> Outcome:
    table = pd.DataFrame(y)
    if table.shape[1] != 2:
        raise InputError("y must have two columns for survival: time, and event.")
    at = next((j for j in (0, 1) if table.dtypes.iloc[j] == np.bool_), 1)
    times, events = table.iloc[:, 1 - at].to_numpy(float), table.iloc[:, at].to_numpy(float)
    if not np.isin(events, (0, 1)).all() or not events.any() or not (times >= 0).all():
        raise InputError(
            "y needs times of 0 or more, then events of 0 or 1, and at least one event."
        )
    return Outcome("y", times, events=events > 0)


def _outcome(y: Array, kind: str) -> Outcome:
    if y.dtype == object and not all(isinstance(label, str) for label in y):
        raise InputError("Unknown label type: y has objects. Give strings, or a numeric array.")
    labels = [str(label) for label in y]
    if len(set(labels)) < 2:
        raise InputError(f"y has one class or value, {labels[0]}. Give samples that differ in it.")
    if kind == CONTINUOUS or (kind != CLASSES and y.dtype.kind in "fiu" and looks_continuous(y)):
        return Outcome("y", y.astype(np.float64))
    classes = tuple(sorted(set(labels), key=lambda name: (class_order(name), name)))
    return Outcome("y", np.array([classes.index(label) for label in labels]), classes)


def _design(rows: Array, groups: Any, batch: Any, covariates: Any) -> Design:
    subjects = np.arange(len(rows))
    if groups is not None:
        subjects = pd.factorize(np.asarray(groups).astype(str)[rows])[0]
    batches = np.full(len(rows), "") if batch is None else np.asarray(batch).astype(str)[rows]
    columns = {
        str(name): cells.to_numpy(float)
        if cells.dtype.kind in "fiub"
        else cells.fillna("").to_numpy(str)
        for name, cells in pd.DataFrame(covariates)
        .iloc[rows if covariates is not None else []]
        .items()
    }
    terms, nuisance = encode_terms(len(rows), columns, "batch", batches)
    return Design(
        subjects, batches, np.full(len(rows), ""), nuisance, np.zeros(len(rows), np.int64), terms
    )


class Selector(SelectorMixin, BaseEstimator):
    """A selector that works on a study of one z-scored layer."""

    _fixed: ClassVar[Settings] = {}
    support_: Array

    def _prepare(
        self, X: Any, y: Any, groups: Any, batch: Any, covariates: Any
    ) -> tuple[Study, TrainingSet, Settings]:
        settings = settings_of(self, self._fixed | self._outcome_keys())
        ids = (X.index, X.columns) if isinstance(X, pd.DataFrame) else (None, None)
        checks = {"dtype": np.float32, "ensure_all_finite": "allow-nan", "ensure_min_samples": 2}
        shape = np.asarray(y).shape
        if (
            np.asarray(y).dtype.names
            or shape[1:] == (2,)
            or settings["outcome"]["type"] == "survival"
        ):
            X, outcome = validate_data(self, X, **checks), _survival(y)
        else:
            X, y = validate_data(self, X, y, **checks)
            outcome = _outcome(y, settings["outcome"]["type"])
        check_consistent_length(X, outcome.values, groups, batch, covariates)
        require_suitable(settings, outcome)
        rows, columns = _order(ids[0], X.shape[0]), _order(ids[1], X.shape[1])
        names = np.array(X.shape[1] * [""] if ids[1] is None else ids[1], object)[columns]
        present = np.ones(len(rows), np.bool_)
        layer = Layer(
            "X", columns, X[np.ix_(rows, columns)], present, settings["layers"]["X"], names
        )
        design = _design(rows, groups, batch, covariates)
        study = Study(rows, (layer,), outcome.take(rows), design, np.full(len(rows), "train"))
        training = prepare(study, main_split(study), settings["seed"])
        self._kept = columns[training.transforms[0].columns]
        self.outcome_ = outcome.kind
        return study, training, settings

    def _outcome_keys(self) -> Settings:
        survival = getattr(self, "outcome", None) == "survival"
        return {"outcome.time": "time", "outcome.event": "event"} if survival else {}

    def _by_column(self, values: Array, otherwise: Any) -> Array:
        """Spread values of the kept features over the columns of X."""
        spread = np.full((*values.shape[:-1], self.n_features_in_), otherwise, values.dtype)
        spread[..., self._kept] = values
        return spread

    def _set_panel(self, positions: Array) -> None:
        self.panel_ = self._kept[positions]
        self.support_ = np.isin(np.arange(self.n_features_in_), self.panel_)

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
