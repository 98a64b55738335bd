"""Real cohorts with subjects, layers, and continuous and survival outcomes."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.util import Surv

from benchmarks.cohorts import cohort_settings
from benchmarks.harness import Record, gather, publish
from trivote.analysis import cross_validate, permuted_performance
from trivote.arrays import Array
from trivote.inputs.reading import read_study
from trivote.modelling.evaluation import performance_table
from trivote.modelling.metrics import HEADLINE
from trivote.modelling.records import Fit
from trivote.sampling.splits import main_split
from trivote.sampling.training import prepare
from trivote.study import Study

_MARS = {"selection.resamples": 30, "selection.trees": 200}
_STUDIES = {
    "breast_tcga": {
        "design.test": {"column": "split"},
        "panel.layers": ["mirna", "mrna", "protein"],
    },
    "mars_ibs_longitudinal": _MARS,
    "stabl_onset_of_labor": {"design.subject": "subject"},
    "beer_lung_survival": {
        "outcome": {"time": "survival_time", "event": "event"},
        "evaluation.repeats": 3,
    },
}


def _lasso(study: Study, fit: Fit) -> Array:
    """Predict a fold by a lasso, or a Cox lasso, that is tuned by cross-validation."""
    training = prepare(study, fit.split, 0)
    everything, outcome = np.arange(training.starts[-1]), training.outcome
    train, test = (
        training.features(study, everything, rows).astype(float)
        for rows in (fit.split.train, fit.split.test)
    )
    with warnings.catch_warnings(action="ignore"):
        if outcome.events is None:
            folds = list(GroupKFold(5).split(train, groups=training.design.subjects))
            return (
                LassoCV(cv=folds, alphas=12, eps=0.03, tol=1e-3)
                .fit(train, outcome.values)
                .predict(test)[:, None]
            )
        return _cox_lasso(train, Surv.from_arrays(outcome.events, outcome.values), test)[:, None]


def _cox_lasso(train: Array, y: Array, test: Array) -> Array:
    options = {"l1_ratio": 1, "tol": 1e-5, "max_iter": 5000}
    model = CoxnetSurvivalAnalysis(n_alphas=12, alpha_min_ratio=0.3, **options).fit(train, y)
    alphas = model.alphas_[1:]
    concordances = np.zeros(len(alphas))
    for inner, held in StratifiedKFold(3, shuffle=True, random_state=0).split(train, y["event"]):
        path = CoxnetSurvivalAnalysis(alphas=alphas, **options).fit(train[inner], y[inner])
        concordances += [
            concordance_index_censored(
                y["event"][held], y["time"][held], path.predict(train[held], alpha)
            )[0]
            for alpha in alphas
        ]
    return model.predict(test, alphas[concordances.argmax()])


def evaluated(cohort: str) -> Record:
    """Give each model's nested performance, with its interval."""
    settings = cohort_settings(cohort, _STUDIES[cohort])
    fits = cross_validate(study := read_study(settings), settings)
    if not study.outcome.classes:
        fits = [
            replace(fit, predictions=fit.predictions | {"lasso": _lasso(study, fit)})
            for fit in fits
        ]
    table = performance_table(study, fits, 0)
    return {"rows": table[table.metric == HEADLINE[study.outcome.kind]].to_dict("records")}


def shuffled_subjects(labelling: int) -> Record:
    """The nested AUC of the IBS cohort with its labels shuffled between subjects."""
    settings = cohort_settings("mars_ibs_longitudinal", _MARS | {"selection.resamples": 10})
    study = read_study(settings)
    return {
        "auc": permuted_performance(
            study, prepare(study, main_split(study), 0), settings, labelling
        )
    }


def main() -> None:
    """Measure and publish."""
    records = [
        (
            run.cohort,
            row["metric"],
            row["model"],
            "{value:.2f} ({low:.2f} to {high:.2f})".format(**row),
        )
        for run in gather(evaluated, [{"cohort": cohort} for cohort in _STUDIES]).itertuples()
        for row in run.rows
    ]
    aucs = gather(shuffled_subjects, [{"labelling": number} for number in range(1, 5)]).auc
    shuffled = f"{aucs.mean():.2f} (four shuffles, {aucs.min():.2f} to {aucs.max():.2f})"
    records.append(
        ("mars_ibs_longitudinal, labels shuffled between subjects", "auc", "panel", shuffled)
    )
    publish(
        "cohorts",
        pd.DataFrame(
            records, columns=["cohort", "measure", "model", "nested value (95% interval)"]
        ),
    )
