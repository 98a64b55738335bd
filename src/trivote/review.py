"""Check that the settings suit the study, before any scoring."""

from math import comb

import numpy as np

from trivote.config import TRIVOTE, Settings
from trivote.errors import InputError, counted, listing, suggestion
from trivote.modelling.limits import named, panel_layers
from trivote.outcome import CLASSES, SURVIVAL
from trivote.preprocessing.transform import fit_transform
from trivote.remarks import Remarks
from trivote.sampling.splits import LEAST_SUBJECTS, batch_splits, group_sizes, time_splits
from trivote.scorers import require_suitable
from trivote.study import Study

_FEW = 10
_LOPSIDED = 5


def _smallest_group(study: Study) -> tuple[int, str]:
    """Count the subjects of the smallest group, and say so in words."""
    sizes, subjects = group_sizes(study, study.training_rows), study.design.subjects
    unit = "sample" if len(set(subjects)) == len(subjects) else "subject"
    unit = unit if len(study.training_rows) == len(subjects) else f"training {unit}"
    name = min(sizes, key=sizes.__getitem__)
    phrases = {CLASSES: f"the class '{name}' has {{}}", SURVIVAL: "the event happened in {}"}
    phrase = phrases.get(study.outcome.kind, "the study has {}")
    return sizes[name], phrase.removesuffix("{}") + counted(sizes[name], unit)


def check_sizes(study: Study, folds: int | str) -> None:
    """Every class needs enough training subjects to learn from, and to fill the folds."""
    (fewest, problem), outcome = _smallest_group(study), study.outcome
    cure = "leave it out with outcome.classes" if len(outcome.classes) > 2 else "add samples"
    if fewest < LEAST_SUBJECTS:
        cure = (
            "choose another outcome.column"
            if len(outcome.classes) > len(study.samples) / 2
            else cure
        )
        raise InputError(
            f"{outcome.place}: {problem}, and {LEAST_SUBJECTS} is the least. Check the labels, or "
            f"{cure}."
        )
    if isinstance(folds, int) and fewest < folds:
        raise InputError(
            f"{outcome.place}: {problem}, too few for {folds}-fold cross-validation. "
            f"Set evaluation.folds to {fewest} or 0, or {cure}."
        )
    if not np.ptp(outcome.values[study.training_rows]):
        raise InputError(
            f"{outcome.place}: the outcome is constant in the training samples. Check design.test."
        )


def _review_sizes(study: Study, settings: Settings, remarks: Remarks) -> None:
    (fewest, problem), place = _smallest_group(study), study.outcome.place
    sizes = group_sizes(study, study.training_rows).values()
    if len(sizes) == 2 and 2 / comb(sum(sizes), fewest) > settings["selection"]["fdr"] / 2:
        remarks.warn(
            place,
            f"{problem}, and so few can be relabelled in too few ways for a marker to stand out. "
            "Add samples",
        )
    elif fewest < _FEW:
        remarks.warn(
            place,
            f"{problem}: expect little power and wide intervals, and confirm the result in more",
        )
    if max(sizes) > _LOPSIDED * fewest:
        remarks.warn(
            place,
            f"the classes differ in size by more than {_LOPSIDED}:1. Go by balanced accuracy, not "
            "accuracy",
        )


def _review_vote(study: Study, settings: Settings, remarks: Remarks) -> None:
    selection, count = settings["selection"], settings["permutation"]["count"]
    if selection["resamples"] < 100:
        remarks.warn(
            "selection.resamples",
            "with fewer than 100, frequencies are noisy. Use 200 for a final run",
        )
    if not count and selection["threshold"] is None:
        remarks.warn(
            "permutation.count", "with 0, and no selection.threshold, no markers are called"
        )
    elif selection["threshold"] is None and (count + 1) * selection["fdr"] < len(study.layers):
        remarks.warn(
            "permutation.count",
            f"with {count}, a lone marker cannot reach an FDR of {selection['fdr']}. Raise it",
        )


def _review_panel(study: Study, settings: Settings, remarks: Remarks) -> None:
    options, usable = settings["panel"], [study.layers[i] for i in panel_layers(study, settings)]
    if study.outcome.kind == SURVIVAL and options["classifier"] != "logistic":
        raise InputError(
            "panel.classifier: a survival outcome takes the Cox model only. Remove the setting."
        )
    if len(usable) < len(study.layers):
        remarks.note(
            "panel.layers", f"the panel may use {listing(layer.name for layer in usable)} only"
        )
    for key, layers in (("include", usable), ("exclude", list(study.layers))):
        for name in options[key]:
            if not any(named(layer, [name]).any() for layer in layers):
                known = (feature for layer in layers for feature in layer.features)
                raise InputError(
                    f"panel.{key}: the panel's layers have no feature '{name}'. "
                    f"{suggestion(str(name), known)}"
                )
    for layer in usable if options["include"] else ():
        lost = named(layer, options["include"])
        lost[fit_transform(layer, study.training_rows, study.design.nuisance).columns] = False
        if lost.any():
            raise InputError(
                f"panel.include: preprocessing drops {listing(layer.features[lost])} as constant, "
                "too rare or too often missing. Loosen the layer's filters, or leave it out."
            )


def _review_splits(study: Study, settings: Settings, remarks: Remarks) -> None:
    design, evaluation = study.design.take(study.training_rows), settings["evaluation"]
    by_batch = evaluation["folds"] and evaluation["leave_batch_out"]
    for setting, levels, splits, what in (
        ("design.time", design.times, time_splits(study), "a selection of their own"),
        (
            "design.batch",
            design.batches if by_batch else design.batches[:0],
            batch_splits(study),
            "being left out in turn",
        ),
    ):
        if skipped := sorted(set(levels) - {""} - {split.label for split in splits}):
            remarks.warn(setting, f"too few samples for {what}: {listing(skipped)}")


def review(study: Study, settings: Settings) -> Remarks:
    """Stop at a setting that this study rules out, and list those that weaken the result."""
    remarks = Remarks()
    check_sizes(study, settings["evaluation"]["folds"])
    require_suitable(settings, study.outcome)
    _review_sizes(study, settings, remarks)
    if settings["selection"]["method"] == TRIVOTE:
        _review_vote(study, settings, remarks)
    _review_panel(study, settings, remarks)
    _review_splits(study, settings, remarks)
    return remarks
