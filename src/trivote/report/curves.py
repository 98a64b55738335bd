"""The tables behind the figures of performance, from the held-out predictions."""

import numpy as np
import pandas as pd
from scipy.stats import CensoredData, ecdf

from trivote.arrays import Array
from trivote.modelling.metrics import HEADLINE, weight_by_score
from trivote.results.findings import Summary

_MODELS = ("panel", "all_features", "f_test", "covariates")
_CALIBRATION_BINS, _LEAST_IN_A_BIN = 8, 10
_MOST_SETS = 12
_MOST_RECURRING = 25


def _series(predictions: pd.DataFrame, summary: Summary) -> list[tuple[str, Array, Array]]:
    """List (name, truth, probability): for each model with two classes, else for each class."""
    positive = summary["outcome"]["positive"]
    pairs = (
        [(m, m, positive) for m in _MODELS]
        if positive
        else [(c, "panel", c) for c in summary["classes"]]
    )
    found = []
    for name, model, of_class in pairs:
        rows = predictions[predictions.model == model]
        if (truth := (rows.observed == of_class).to_numpy()).any() and not truth.all():
            found.append((name, truth, rows[f"probability_{of_class}"].to_numpy()))
    return found


def _class_views(predictions: pd.DataFrame, summary: Summary) -> dict[str, pd.DataFrame]:
    panel, classes = predictions[predictions.model == "panel"], list(summary["classes"])
    counts = (
        panel.groupby(["observed", "predicted"])
        .size()
        .reindex(
            pd.MultiIndex.from_product([classes] * 2, names=["observed", "predicted"]), fill_value=0
        )
    )
    views, roc, recall = {"confusion": counts.rename("count").reset_index()}, [], []
    for name, truth, scores in _series(predictions, summary):
        hits, misses = (
            np.cumsum(w[0]) for w in weight_by_score(truth, scores, np.ones((1, len(truth))))
        )
        rates = {
            "false_positive_rate": np.append(0, misses / misses[-1]),
            "sensitivity": np.append(0, hits / hits[-1]),
        }
        roc.append(pd.DataFrame({"curve": name} | rates))
        precision = hits / (hits + misses)
        recall.append(
            pd.DataFrame(
                {
                    "curve": name,
                    "recall": rates["sensitivity"],
                    "precision": np.append(precision[0], precision),
                }
            )
        )
    if not roc:
        return views
    views |= {"roc": pd.concat(roc), "precision_recall": pd.concat(recall)}
    judged = [summary["outcome"]["positive"]] if len(classes) == 2 else classes
    truth = np.concatenate([panel.observed == name for name in judged])
    scores = np.concatenate([panel[f"probability_{name}"] for name in judged])
    weights = np.tile(1 / panel.observed.map(panel.observed.value_counts()), len(judged))
    bins = np.array_split(
        np.argsort(scores, kind="stable"),
        np.clip(len(scores) // _LEAST_IN_A_BIN, 2, _CALIBRATION_BINS),
    )
    means = [
        (*(np.average(x[rows], weights=weights[rows]) for x in (scores, truth)), len(rows))
        for rows in bins
    ]
    views["calibration"] = pd.DataFrame(means, columns=["predicted", "observed", "count"])
    if len(classes) == 2:
        thresholds = np.arange(1, 96) / 100
        gains = (
            weights / weights.sum() * np.where(truth, 1, -(thresholds / (1 - thresholds))[:, None])
        )
        benefits = {
            "panel": (gains * (scores >= thresholds[:, None])).sum(axis=1),
            "act on all": gains.sum(axis=1),
            "act on none": 0,
        }
        views["decision"] = pd.concat(
            pd.DataFrame({"curve": n, "threshold": thresholds, "net_benefit": b})
            for n, b in benefits.items()
        )
    return views


def kaplan_meier(panel: pd.DataFrame) -> pd.DataFrame:
    """Estimate survival above and below the median risk; repeats of a sample are averaged."""
    samples = panel.groupby("sample")[["observed", "event", "predicted"]].mean()
    tables = []
    for high, group in samples.groupby(samples.predicted > samples.predicted.median()):
        curve = ecdf(CensoredData.right_censored(group.observed, group.event == 0)).sf
        name = f"{'high' if high else 'low'} risk (n = {len(group)})"
        tables.append(
            pd.DataFrame(
                {
                    "curve": name,
                    "time": np.append(0, curve.quantiles),
                    "survival": np.append(1, curve.probabilities),
                }
            )
        )
    return pd.concat(tables)


def _performance_views(performance: pd.DataFrame, split: str) -> dict[str, pd.DataFrame]:
    by_layer = performance.model.str.startswith("layer:")
    by_batch = performance.split.str.startswith("batch:")
    views = {"performance": performance[~by_layer & ~by_batch]}
    if by_layer.any():
        views["layers"] = performance[
            (by_layer | (performance.model == "panel")) & (performance.split == split)
        ]
    views["batches"] = performance[by_batch & (performance.model == "panel")]
    return views


def table_views(tables: dict[str, pd.DataFrame], summary: Summary) -> dict[str, pd.DataFrame]:
    """Derive figures' tables from the result tables. Curves prefer cross-validation."""
    predictions, kind, views = tables["predictions"], summary["outcome"]["kind"], {}
    if len(predictions):
        split, performance = predictions.split.iloc[0], tables["performance"]
        predictions = predictions[predictions.split == split]
        panel = predictions[predictions.model == "panel"]
        views = _performance_views(performance[performance.metric == HEADLINE[kind]], split)
        if summary["classes"]:
            views |= _class_views(predictions, summary)
        elif kind == "survival":
            views["kaplan_meier"] = kaplan_meier(panel)
        else:
            views["predicted"] = panel[["sample", "observed", "predicted"]]
    if "time_points" in tables:
        views["time_points"] = tables["time_points"].head(_MOST_RECURRING)
    if "enrichment" in tables:
        views["enrichment"] = tables["enrichment"].query("overlap > 0").head(_MOST_SETS)
    return {name: view for name, view in views.items() if len(view)}
