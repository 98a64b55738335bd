"""What a user would pick instead. Each selector returns the columns that it chooses."""

import subprocess
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from scipy.stats import false_discovery_control
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegressionCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import minmax_scale

from trivote.arrays import Array

FDR = 0.1


def run_r(task: str, values: Array, labels: Array, seed: int) -> list[float]:
    """Run a task of peers.R with the Rscript on PATH, and read the numbers that it prints."""
    with NamedTemporaryFile() as file:
        np.concatenate([values.ravel(), labels], dtype=np.float64).tofile(file.name)
        script = Path(__file__).with_name("peers.R")
        command = ["Rscript", script, task, file.name, *map(str, (*values.shape, seed))]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [float(word) for word in printed.split()]


def cross_validated_lasso(seed: int, scoring: str = "neg_log_loss") -> LogisticRegressionCV:
    """The L1 logistic model of the plain recipe."""
    return LogisticRegressionCV(
        Cs=np.geomspace(0.001, 10, 20),
        cv=5,
        l1_ratios=(1,),
        solver="liblinear",
        scoring=scoring,
        random_state=seed,
        use_legacy_attributes=False,
    )


def plain_scores(values: Array, labels: Array, seed: int) -> list[Array]:
    """One resample of the plain scikit-learn recipe: its three scores."""
    rng = np.random.default_rng(seed)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    rows = np.concatenate([rng.choice(group, len(group)) for group in members])
    values, labels = values[rows], labels[rows]
    with warnings.catch_warnings(action="ignore"):
        statistical = -np.log10(np.nan_to_num(f_classif(values, labels)[1], nan=1) + 1e-300)
        lasso = OneVsRestClassifier(cross_validated_lasso(seed, "accuracy")).fit(values, labels)
    forest = RandomForestClassifier(800, max_depth=6, random_state=seed).fit(values, labels)
    sparse = np.mean([np.abs(model.coef_[0]) for model in lasso.estimators_], axis=0)
    return [statistical, sparse, forest.feature_importances_]


def plain_votes(scores: list[Array]) -> Array:
    """The 50 features with the best mean scaled score."""
    return np.argsort(-np.mean([minmax_scale(own) for own in scores], axis=0))[:50]


def t_test(values: Array, labels: Array, seed: int) -> Array:
    """Student's t-test (or the F-test) with Benjamini and Hochberg's correction."""
    with warnings.catch_warnings(action="ignore"):
        p_values = np.nan_to_num(f_classif(values.astype(np.float64), labels)[1], nan=1)
    return np.flatnonzero(false_discovery_control(p_values) <= FDR)


def lasso(values: Array, labels: Array, seed: int) -> Array:
    """The features that a cross-validated lasso uses."""
    with warnings.catch_warnings(action="ignore"):
        return np.flatnonzero(cross_validated_lasso(seed).fit(values, labels).coef_[0])


def boruta(values: Array, labels: Array, seed: int) -> Array:
    """Boruta's confirmed features."""
    from boruta import BorutaPy

    forest = RandomForestClassifier(max_depth=5, class_weight="balanced")
    selector = BorutaPy(forest, n_estimators=200, max_iter=40, random_state=seed)
    return np.flatnonzero(selector.fit(values, labels).support_)


def ipss(values: Array, labels: Array, seed: int) -> Array:
    """Integrated path stability selection, with its default gradient boosting."""
    from ipss import ipss as run

    np.random.seed(seed)  # noqa: NPY002 - it takes no generator
    with warnings.catch_warnings(action="ignore"):
        return np.array(run(values, labels, target_fdr=FDR)["selected_features"], np.int64)


def varselrf(values: Array, labels: Array, seed: int) -> Array:
    """The features that varSelRF keeps."""
    return np.array(run_r("varselrf", values, labels, seed), np.int64)


SELECTORS: dict[str, Callable[[Array, Array, int], Array]] = {
    "t-test with BH": t_test,
    "lasso": lasso,
    "Boruta": boruta,
    "IPSS": ipss,
    "varSelRF": varselrf,
}
