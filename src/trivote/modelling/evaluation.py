"""From held-out predictions to performance, with intervals."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trivote.arrays import Array
from trivote.modelling.intervals import interval
from trivote.modelling.metrics import HEADLINE, MEASURES
from trivote.modelling.records import PANEL, Fit
from trivote.outcome import CONTINUOUS, Outcome
from trivote.sampling.seeds import generator
from trivote.sampling.splits import Split, group_sizes
from trivote.study import Study

_DRAWS = 500
_COLUMNS = ["sample", "model", "split", "repeat", "fold"]


@dataclass(frozen=True)
class _Fold:
    split: Split
    rows: Array
    predictions: Array


def _folds(study: Study, fits: Sequence[Fit]) -> dict[tuple[str, str], list[_Fold]]:
    """Sort the predictions by (split, model), without the samples that a model had no data on."""
    order = {"cv": 0, "batch": 1, "main": 2}
    folds = defaultdict(list)
    for fit in sorted(fits, key=lambda f: (order[f.split.kind], f.split.repeat, f.split.fold)):
        rows = fit.split.test
        names = (
            study.roles[rows] if fit.split.kind == "main" else np.full(len(rows), fit.split.kind)
        )
        for name in sorted(set(names.tolist()), reverse=True):
            for model, predictions in fit.predictions.items():
                if (own := (names == name) & np.isfinite(predictions[:, 0])).any():
                    folds[name, model].append(_Fold(fit.split, rows[own], predictions[own]))
    return folds


def _measure(study: Study, folds: Sequence[_Fold], weights: Array) -> dict[str, Array]:
    """Pool one repeat's folds. AUC and concordance are their mean instead, where each has one."""

    def pooled(some: Sequence[_Fold]) -> dict[str, Array]:
        rows = np.concatenate([fold.rows for fold in some])
        predictions = np.concatenate([fold.predictions for fold in some])
        return MEASURES[study.outcome.kind](study.outcome.take(rows), predictions, weights[:, rows])

    measures, headline = pooled(folds), HEADLINE[study.outcome.kind]
    whole = all(min(group_sizes(study, fold.rows).values()) for fold in folds)
    if whole and len(folds) > 1 and study.outcome.kind != CONTINUOUS:
        each = [pooled([fold]) for fold in folds]
        if all(headline in own for own in each):
            measures[headline] = np.mean([own[headline] for own in each], axis=0)
    return measures


def _by_repeat(study: Study, folds: Sequence[_Fold], weights: Array) -> dict[str, Array]:
    repeats = sorted({fold.split.repeat for fold in folds})
    each = [_measure(study, [f for f in folds if f.split.repeat == n], weights) for n in repeats]
    return {metric: np.mean([own[metric] for own in each], axis=0) for metric in each[0]}


def headline_performance(study: Study, fits: Sequence[Fit]) -> float:
    """The panel's cross-validated AUC, R2 or concordance."""
    measures = _by_repeat(study, _folds(study, fits)["cv", PANEL], np.ones((1, len(study.samples))))
    return float(measures[HEADLINE[study.outcome.kind]][0])


def performance_table(study: Study, fits: Sequence[Fit], seed: int) -> pd.DataFrame:
    """Measure every model, with 95% intervals from a Bayesian bootstrap over subjects."""
    subjects = study.design.subjects
    weights = generator(seed, "intervals").exponential(size=(subjects.max() + 1, _DRAWS + 1)).T
    weights[0] = 1
    weights, records, groups = weights[:, subjects], [], _folds(study, fits)
    for (name, model), folds in list(groups.items()):
        if name == "batch":
            groups |= {(f"batch:{fold.split.label}", model): [fold] for fold in folds}
    for (name, model), folds in groups.items():
        sizes = group_sizes(study, np.concatenate([fold.rows for fold in folds])).values()
        fewest = min((size for size in sizes if size), default=1)
        for metric, (value, *draws) in _by_repeat(study, folds, weights).items():
            low, high = interval(metric, value, draws, fewest, name in ("cv", "batch"))
            records.append((model, name, metric, value, min(low, value), max(high, value)))
    return pd.DataFrame(records, columns=["model", "split", "metric", "value", "low", "high"])


def answer_columns(classes: Sequence[str], predictions: Array) -> dict[str, Array]:
    """Lay out a predictor's answers: the class with its probabilities, a value, or a risk score."""
    if not classes:
        return {"predicted": predictions[:, 0]}
    probabilities = {f"probability_{name}": predictions[:, i] for i, name in enumerate(classes)}
    return {"predicted": np.array(classes, object)[predictions.argmax(axis=1)], **probabilities}


def observed_columns(outcome: Outcome) -> dict[str, Array]:
    """Lay out an outcome as it was read."""
    if outcome.classes:
        return {"observed": np.array(outcome.classes, object)[outcome.values]}
    return {"observed": outcome.values} | (
        {} if outcome.events is None else {"event": outcome.groups}
    )


def prediction_table(study: Study, fits: Sequence[Fit]) -> pd.DataFrame:
    """List every held-out prediction."""

    def table(rows: Array, predictions: Array, *about: object) -> pd.DataFrame:
        columns = dict(zip(_COLUMNS, (study.samples[rows], *about), strict=True))
        answers = answer_columns(study.outcome.classes, predictions)
        return pd.DataFrame(columns | observed_columns(study.outcome.take(rows)) | answers)

    tables = [
        table(fold.rows, fold.predictions, model, name, fold.split.repeat, fold.split.fold)
        for (name, model), folds in _folds(study, fits).items()
        for fold in folds
    ]
    if not tables:
        return table(np.zeros(0, np.int64), study.outcome.columns[:0], "", "", 0, 0)
    return pd.concat(tables, ignore_index=True)
