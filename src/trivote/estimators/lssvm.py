"""The LS-SVM as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from trivote.arrays import Array
from trivote.errors import InputError
from trivote.estimators.base import DEFAULTS, settings_of
from trivote.modelling.lssvm import fit_lssvm
from trivote.outcome import Outcome


class LSSVMClassifier(ClassifierMixin, BaseEstimator):
    """A least-squares SVM with the kernel exp(-|x - x'|**2 / sig2). X is taken as it is.

    "auto" tunes a parameter by leave-one-out; `gam_` and `sig2_` hold the values used.
    """

    def __init__(
        self, *, gam: float | str = DEFAULTS["gam"], sig2: float | str = DEFAULTS["sig2"]
    ) -> None:
        self.gam = gam
        self.sig2 = sig2

    def fit(self, X: Any, y: Any) -> Self:
        """Fit each class against the rest, with all classes weighing the same."""
        options = settings_of(self, {})["panel"]
        X, y = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError(f"y has one class, {y[0]}. Give samples of two or more.")
        outcome = Outcome("y", codes, tuple(map(str, self.classes_)))
        self.model_ = fit_lssvm(X, outcome, options["gam"], options["sig2"])
        self.gam_, self.sig2_ = self.model_.gam, self.model_.sig2
        return self

    def predict_proba(self, X: Any) -> Array:
        """Give class probabilities, calibrated on the leave-one-out predictions."""
        check_is_fitted(self)
        return self.model_.predict(validate_data(self, X, dtype=np.float64, reset=False))

    def predict(self, X: Any) -> Array:
        """Give the most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
