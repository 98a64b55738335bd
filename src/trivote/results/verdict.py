"""The result in plain sentences, and the diagnoses that only a finished run can give."""

import pandas as pd

from trivote.config import TRIVOTE, Settings
from trivote.errors import counted, listing
from trivote.modelling.metrics import HEADLINE
from trivote.results.findings import Summary

METRIC_NAMES = {
    "auc": "AUC",
    "r2": "R²",
    "c_index": "concordance",
    "rmse": "RMSE",
    "spearman": "Spearman",
}
MODEL_NAMES = {
    "all_features": "all features",
    "f_test": "the F-test's top features",
    "covariates": "the covariates alone",
}
CHANCE = {"auc": 0.5, "c_index": 0.5, "r2": 0.0}
_SPLITS = {
    "cv": "in nested cross-validation",
    "batch": "on batches left out",
    "test": "on the test set",
    "external": "on the external cohort",
}
_SIGNIFICANT, _WEAK_FREQUENCY, _NO_BETTER = 0.05, 0.5, 0.01


def _signal(summary: Summary, settings: Settings) -> list[str]:
    options, p_value, count = settings["selection"], summary["permutation_p"], summary["n_markers"]
    if options["method"] != TRIVOTE:
        return [
            f"The method {options['method']} chooses a panel, and calls no markers at a false "
            "discovery rate."
        ]
    if p_value is None:
        signal = "No permutations were run, so the signal is untested."
    elif p_value <= _SIGNIFICANT:
        signal = f"The data carry a signal (permutation p = {p_value:.2g})."
    else:
        signal = (
            f"There is {'only weak' if count else 'no'} evidence of a signal (permutation p = "
            f"{p_value:.2g})."
        )
    rule = f"at a false discovery rate of {options['fdr']:g}"
    if options["threshold"]:
        rate = (
            "unknown"
            if summary["threshold_fdr"] is None
            else f"estimated at {summary['threshold_fdr']:.2g}"
        )
        rule = f"at a frequency of {options['threshold']:g}, whose false discovery rate is {rate}"
    elif p_value is None:
        return [signal, "No markers can be called without permutations or a threshold."]
    return [
        signal,
        f"{counted(count, 'marker') if count else 'No markers'} {'was' if count == 1 else 'were'} "
        f"found {rule}.",
    ]


def _prediction(summary: Summary, performance: pd.DataFrame) -> list[str]:
    metric = HEADLINE[summary["outcome"]["kind"]]
    rows, name = performance[performance.metric == metric], METRIC_NAMES[metric]
    own = rows[(rows.model == "panel") & rows.split.isin(list(_SPLITS))]
    panel = f"The panel has {counted(summary['panel_size'], 'feature')}"
    if own.empty:
        return [f"{panel}. Its {name} was not measured."]
    figures = [
        f"{r.value:.2f} ({r.low:.2f} to {r.high:.2f}) {_SPLITS[str(r.split)]}"
        for r in own.itertuples()
    ]
    sentences, first = [f"{panel}. Its {name} is {', and '.join(figures)}."], own.iloc[0]
    if summary["nested_p"] is not None:
        sentences.append(f"Permuting the whole evaluation gives p = {summary['nested_p']:.2g}.")
    rivals = rows[(rows.split == first.split) & rows.model.isin(list(MODEL_NAMES))]
    equal = {
        r.model: f"{MODEL_NAMES[str(r.model)]} ({r.value:.2f})"
        for r in rivals[rivals.value >= first.value - _NO_BETTER].itertuples()
    }
    if first.low <= CHANCE[metric]:
        sentences.append("That is not clearly better than chance: do not rely on this panel.")
    elif equal:
        # The F-test's list is as short as the panel, and covariates need no assay.
        gain = "; what it offers is a small assay" * ("all_features" in equal)
        sentences.append(f"It does no better than {' or '.join(equal.values())}{gain}.")
    return sentences


def verdict(summary: Summary, performance: pd.DataFrame, settings: Settings) -> list[str]:
    """Answer: is there a signal, how many markers, and how well does the panel predict?"""
    return _signal(summary, settings) + _prediction(summary, performance)


def diagnoses(features: pd.DataFrame, agreement: pd.DataFrame | None) -> list[str]:
    """Point out a weak signal, and scorers that see nothing in common."""
    found = []
    if (best := features.frequency.max()) < _WEAK_FREQUENCY:
        found.append(
            f"The best frequency is only {best:.2f}, so any signal is weak. More samples will "
            "help; more resamples will not."
        )
    if agreement is not None:
        apart = agreement[(agreement.shared == 0) & (agreement.scorer < agreement.other)]
        if len(apart):
            pairs = listing(apart.scorer + " and " + apart.other)
            found.append(
                f"The scorers {pairs} have no top feature in common, as happens with noise. Trust "
                "only features with a low q-value."
            )
    return found
