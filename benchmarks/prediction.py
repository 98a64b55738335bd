"""The panel beside its peers' selections, on the same 5 x 3 folds of real cohorts."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.cohorts import load_cohort, preprocessed
from benchmarks.harness import Record
from benchmarks.peers import SELECTORS, cross_validated_lasso
from trivote.arrays import Array
from trivote.preprocessing.transform import fit_transform

TWO_CLASS = [
    "alon_colon",
    "crc_microbiome",
    "gastric_metabolomics",
    "golub_leukemia",
    "gravier_breast",
    "pickrell_sex",
    "stabl_covid",
]


def _rows(cohort: str, fold: int) -> tuple[Array, Array]:
    labels = load_cohort(cohort).outcome.values
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    train, test = list(folds.split(labels, labels))[fold]
    return train, test


def _auc(labels: Array, probabilities: Array) -> float:
    scores = probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
    return float(roc_auc_score(labels, scores, multi_class="ovr"))


def peer(method: str, cohort: str, fold: int) -> Record:
    """Select on the training rows, and predict with the model that goes with the method."""
    train, test = _rows(cohort, fold)
    values, labels = preprocessed(cohort, train), load_cohort(cohort).outcome.values
    if method == "lasso":
        model = cross_validated_lasso(fold).fit(values[train], labels[train])
        chosen = np.flatnonzero(model.coef_[0])
    else:
        chosen = SELECTORS[method](values[train], labels[train], fold)
        if not len(chosen):
            return {"auc": 0.5, "panel": []}
        values, model = values[:, chosen], LogisticRegression(class_weight="balanced", max_iter=999)
        if method in ("Boruta", "varSelRF"):
            model = RandomForestClassifier(500, class_weight="balanced", random_state=fold)
        model.fit(values[train], labels[train])
    columns = fit_transform(load_cohort(cohort).layers[0], train).columns
    auc = _auc(labels[test], model.predict_proba(values[test]))
    return {"auc": auc, "panel": columns[chosen].tolist()}
