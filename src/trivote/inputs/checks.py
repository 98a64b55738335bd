"""Check that a study can be analysed as configured, before any scoring."""

from math import comb

import numpy as np

from trivote.config import Settings
from trivote.errors import InputError, counted
from trivote.inputs.remarks import Remarks
from trivote.preprocessing.transform import fit_transform
from trivote.study import Layer, Study

_LEAST_CLASS = 3
_FEW = 10
_LOPSIDED = 5


def check_classes(study: Study, place: str, settings: Settings, remarks: Remarks) -> None:
    """Every class needs enough training subjects to learn from and to fill the folds."""
    outcome, training, folds = study.outcome, ~study.held_out, settings["evaluation"]["folds"]
    subjects = study.design.subjects
    unit = "sample" if len(set(subjects)) == len(subjects) else "subject"
    unit = f"training {unit}" if study.held_out.any() else unit
    sizes = {
        name: len(set(subjects[training & (outcome.values == code)]))
        for code, name in enumerate(outcome.classes)
    }
    name = min(sizes, key=sizes.__getitem__)
    fewest = sizes[name]
    problem = f"{place}: the class '{name}' has {counted(fewest, unit)}"
    leave_out = "leave it out with outcome.classes" if len(sizes) > 2 else "add samples"
    if fewest < _LEAST_CLASS:
        cure = "choose another outcome.column" if len(sizes) > len(subjects) / 2 else leave_out
        raise InputError(f"{problem}, and {_LEAST_CLASS} is the least. Check the labels, or {cure}.")
    if fewest < folds:
        raise InputError(
            f"{problem}, too few for {folds}-fold cross-validation. "
            f"Set evaluation.folds to {fewest} or 0, or {leave_out}."
        )
    if len(sizes) == 2 and 2 / comb(sum(sizes.values()), fewest) > settings["selection"]["fdr"] / 2:
        remarks.warn(place, "so few samples can be relabelled in too few ways for a marker to stand out")
    elif fewest < _FEW:
        remarks.warn(place, f"'{name}' has only {counted(fewest, unit)}: expect little power and wide intervals")
    if max(sizes.values()) > _LOPSIDED * fewest:
        remarks.warn(place, f"the classes differ in size by more than {_LOPSIDED}:1. Go by balanced accuracy, not accuracy")


def check_layer(study: Study, layer: Layer, remarks: Remarks) -> None:
    """Try a layer's preprocessing, and say what it does."""
    source, rows = layer.options["path"], np.flatnonzero(~study.held_out & layer.present)
    kind = layer.options["type"]
    if kind in ("counts", "composition") or layer.options["normalize"] not in (None, "none"):
        for row in np.flatnonzero(layer.present):
            if (negative := layer.values[row] < 0).any():
                raise InputError(
                    f"{source}: '{layer.features[negative][0]}' is negative in sample "
                    f"'{study.samples[row]}', which counts and compositions cannot be. "
                    "Set the layer's type to log or intensities."
                )
    transform = fit_transform(layer, rows)
    recipe, n_features = transform.recipe, len(layer.features)
    if not len(transform.columns):
        raise InputError(
            f"{source}: none of its {counted(n_features, 'feature')} is left by the steps for "
            f"{recipe.type}: all are constant, too rare or too often missing. Check the layer's type."
        )
    how = " (chosen from the values)" if kind == "auto" else ""
    remarks.note(source, f"type {recipe.type}{how}: {recipe.describe()}")
    if missing := sum(int(np.isnan(layer.values[row]).sum()) for row in rows):
        share, filler = missing / len(rows) / n_features, recipe.impute.replace("_", " ")
        remarks.note(source, f"{counted(missing, 'missing value')} ({share:.1%}), filled with the feature's {filler}")
    dropped = n_features - len(transform.columns)
    reason = f"; {dropped:,} dropped as constant, too rare or too often missing" * bool(dropped)
    remarks.note(source, f"{counted(len(transform.columns), 'feature')} kept{reason}")


def check_settings(settings: Settings, remarks: Remarks) -> None:
    """Warn of settings that weaken the result."""
    selection, count = settings["selection"], settings["permutation"]["count"]
    if selection["resamples"] < 100:
        remarks.warn("selection.resamples", "with fewer than 100, frequencies are noisy. Use 200 for a final run")
    if not count and selection["threshold"] is None:
        remarks.warn("permutation.count", "with 0, and no selection.threshold, no markers are called")
    elif selection["threshold"] is None and (count + 1) * selection["fdr"] < 1:
        remarks.warn("permutation.count", f"with {count}, a lone marker cannot reach an FDR of {selection['fdr']}. Raise it")
