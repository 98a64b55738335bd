"""The panel beside its peers' selections, on the same 5 x 3 folds of real cohorts."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks.cohorts import cohort_settings, load_cohort, preprocessed
from benchmarks.discovery import OURS
from benchmarks.harness import Record, gather, publish
from benchmarks.peers import SELECTORS, cross_validated_lasso
from trivote.analysis import fit_split
from trivote.arrays import Array
from trivote.modelling.metrics import stability
from trivote.preprocessing.transform import fit_transform
from trivote.sampling.splits import Split

TWO_CLASS = [
    "alon_colon",
    "crc_microbiome",
    "gastric_metabolomics",
    "golub_leukemia",
    "gravier_breast",
    "pickrell_sex",
    "stabl_covid",
]
MANY_CLASS = ["bhattacharjee_lung", "breast_tcga", "khan_srbct"]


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


def ours(method: str, cohort: str, fold: int) -> Record:
    """Run one of our configurations on a fold, with the baselines beside it."""
    train, test = _rows(cohort, fold)
    changes = OURS[method] | ({"panel.min_frequency": 0.7} if method == "plain recipe" else {})
    study = load_cohort(cohort)
    fit = fit_split(study, Split("cv", train, test, 1, fold), cohort_settings(cohort, changes))
    aucs = {
        name: _auc(study.outcome.values[test], fit.predictions[name])
        for name in ("panel", "all_features", "f_test")
    }
    return aucs | {
        "auc": aucs["panel"],
        "panel": [10**7 * layer + c for layer, c in fit.chosen["panel"]],
    }


def _cases(methods: list[str], cohorts: list[str]) -> list[Record]:
    return [
        {"method": m, "cohort": c, "fold": f} for m in methods for c in cohorts for f in range(15)
    ]


def _table(runs: pd.DataFrame) -> pd.DataFrame:
    main = runs[runs.method == "TriVote"]
    baselines = {"all_features": "all features", "f_test": "F-test's top k"}
    extra = [main.assign(method=name, auc=main[key], panel=None) for key, name in baselines.items()]
    table = pd.concat([runs, *extra]).pivot_table("auc", "method", "cohort", sort=False)
    table.insert(0, "mean AUC", table.mean(axis=1))
    table = table.map("{:.3f}".format)

    def steadiness(folds: pd.DataFrame) -> float | None:
        n_features = sum(len(layer.features) for layer in load_cohort(folds.name[1]).layers)
        return stability([set(panel) for panel in folds.panel], n_features)

    each = runs.groupby(["method", "cohort"])[["panel"]].apply(steadiness).astype(float)
    table.insert(1, "median size", runs.panel.map(len).groupby(runs.method).median())
    table.insert(2, "stability", each.groupby("method").mean().round(2))
    return table.reset_index()


def main() -> None:
    """Measure and publish."""
    runs = [
        gather(ours, _cases(list(OURS), TWO_CLASS)),
        gather(peer, _cases(list(SELECTORS), TWO_CLASS)),
    ]
    publish("prediction", _table(pd.concat(runs, ignore_index=True)))
    publish("prediction-many", _table(gather(ours, _cases(["TriVote"], MANY_CLASS))))
