"""From held-out predictions to performance, with intervals."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from trivote.arrays import Array
from trivote.modelling.fitting import Fit
from trivote.modelling.metrics import class_metrics
from trivote.sampling.seeds import generator
from trivote.study import Study

_DRAWS = 500
_Z = 1.96
# Folds share most of their training samples, so their errors are correlated. The factor
# is checked by benchmarks/intervals.py.
_CV_VARIANCE_FACTOR = 2.0


def _measure(study: Study, fits: Sequence[Fit], model: str, weights: Array) -> dict[str, Array]:
    """Pool one repeat's folds. The AUC is their mean instead if each has every class."""

    def pooled(some: Sequence[Fit]) -> dict[str, Array]:
        rows = np.concatenate([fit.split.test for fit in some])
        predictions = np.concatenate([fit.predictions[model] for fit in some])
        return class_metrics(study.outcome.take(rows), predictions, weights[:, rows])

    measures = pooled(fits)
    classes_by_fold = (np.unique(study.outcome.values[fit.split.test]) for fit in fits)
    if all(len(classes) == len(study.outcome.classes) for classes in classes_by_fold):
        measures["auc"] = np.mean([pooled([fit])["auc"] for fit in fits], axis=0)
    return measures


def _wilson(value: float, variance: float, fewest: float) -> tuple[float, float]:
    """Wilson's interval, for the sample size at which a proportion would vary this much."""
    size = value * (1 - value) / variance if variance > 1e-12 else fewest
    pull = _Z**2 / max(size, 1)
    half = np.sqrt(max(0, pull * value * (1 - value)) + pull**2 / 4)
    return max(0, (value + pull / 2 - half) / (1 + pull)), min(1, (value + pull / 2 + half) / (1 + pull))


def _by_kind(fits: Sequence[Fit]) -> Iterator[tuple[str, list[Fit]]]:
    for kind in ("cv", "test"):
        if chosen := [fit for fit in fits if fit.split.kind == kind and fit.predictions]:
            yield kind, sorted(chosen, key=lambda fit: (fit.split.repeat, fit.split.fold))


def performance_table(study: Study, fits: Sequence[Fit], seed: int) -> pd.DataFrame:
    """Measure every model, with 95% intervals from a Bayesian bootstrap over subjects."""
    subjects = study.design.subjects
    weights = generator(seed, "intervals").exponential(size=(_DRAWS + 1, subjects.max() + 1))
    weights[0] = 1
    weights, records = weights[:, subjects], []
    for kind, chosen in _by_kind(fits):
        numbers = sorted({fit.split.repeat for fit in chosen})
        repeats = [[fit for fit in chosen if fit.split.repeat == n] for n in numbers]
        rows = np.concatenate([fit.split.test for fit in repeats[0]])
        labels = study.outcome.values[rows]
        fewest = min(len(np.unique(subjects[rows][labels == c])) for c in np.unique(labels))
        factor = _CV_VARIANCE_FACTOR if kind == "cv" else 1
        for model in chosen[0].predictions:
            measures = [_measure(study, repeat, model, weights) for repeat in repeats]
            for metric in measures[0]:
                value, *draws = np.mean([measure[metric] for measure in measures], axis=0)
                low, high = _wilson(value, factor * float(np.var(draws)), fewest)
                records.append((model, kind, metric, value, low, high))
    return pd.DataFrame(records, columns=["model", "split", "metric", "value", "low", "high"])


def prediction_table(study: Study, fits: Sequence[Fit]) -> pd.DataFrame:
    """List every held-out prediction."""
    classes = np.array(study.outcome.classes, dtype=object)
    probability_columns = [f"probability_{name}" for name in classes]
    tables = [
        pd.DataFrame(
            {
                "sample": study.samples[fit.split.test],
                "model": model,
                "split": kind,
                "repeat": fit.split.repeat,
                "fold": fit.split.fold,
                "observed": classes[study.outcome.values[fit.split.test]],
                "predicted": classes[predictions.argmax(axis=1)],
                **dict(zip(probability_columns, predictions.T, strict=True)),
            }
        )
        for kind, chosen in _by_kind(fits)
        for fit in chosen
        for model, predictions in fit.predictions.items()
    ]
    columns = ["sample", "model", "split", "repeat", "fold", "observed", "predicted"]
    return pd.concat(tables) if tables else pd.DataFrame(columns=columns + probability_columns)
