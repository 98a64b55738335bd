"""Assemble a study from the files that a config names."""

from dataclasses import replace

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs.checks import check_confounding, check_layer
from trivote.inputs.cohort import Cohort, design_columns, read_cohort
from trivote.inputs.design import read_design, read_roles, subject_column
from trivote.inputs.guards import warn_of_columns
from trivote.inputs.labels import describe_outcome, outcome_column, read_outcome
from trivote.inputs.layers import build_layer, values_by_id
from trivote.inputs.sheet import Sheet, find_name
from trivote.inputs.vocabulary import key
from trivote.paths import checksums, require_file, study_files
from trivote.remarks import Remarks
from trivote.review import check_sizes
from trivote.study import Layer, Study

_OF_ONE_FILE = {
    "orientation": "auto",
    "decimal": "auto",
    "id_column": None,
    "sheet": None,
    "features": None,
}


def _external(settings: Settings, remarks: Remarks) -> Cohort | None:
    if not (validation := settings["validation"]):
        return None
    layers = {
        n: settings["layers"][n] | _OF_ONE_FILE | {"path": p}
        for n, p in validation["layers"].items()
    }
    return read_cohort(layers, validation["samples"], settings, remarks)


def _joined(ours: Sheet, theirs: Sheet, required: list[str]) -> Sheet:
    """Put the external cohort's samples below the study's."""
    for name in required:
        theirs.name_of(name, "the study's own columns")
    blank, columns = np.full(len(theirs.ids), "", object), {}
    for name, cells in ours.columns.items():
        found = find_name(name, list(theirs.columns))
        columns[name] = np.append(cells, blank if found is None else theirs.columns[found])
    source = f"{ours.source} with {theirs.source}"
    return replace(ours, source=source, columns=columns, ids=np.append(ours.ids, theirs.ids))


def _with_external(layer: Layer, cohort: Cohort, rows: Array, remarks: Remarks) -> Layer:
    """Fill in the last rows of a layer, which are the external cohort's `rows`."""
    if layer.name not in cohort.assays or not len(rows):
        return layer
    assay, samples = cohort.assays[layer.name], cohort.positions[layer.name][rows]
    values, absent = values_by_id(assay, samples, layer.features.tolist(), layer.repeats)
    if absent.all():
        raise InputError(
            f"{assay.table.source}: it has {listing(assay.features, 3)}, and none of the study's "
            f"features, such as {listing(layer.features, 3)}. Use the same feature IDs in both."
        )
    if absent.any():
        lacking = (
            f"{counted(int(absent.sum()), 'feature')} of the study "
            f"({listing(layer.features[absent], 3)})"
        )
        remarks.warn(assay.table.source, f"it lacks {lacking}, so these stay out of the panel")
    layer.values[-len(rows) :], layer.present[-len(rows) :] = values, samples >= 0
    return replace(layer, absent=absent)


def _describe(study: Study, remarks: Remarks) -> None:
    remarks.note(study.outcome.place, describe_outcome(study.outcome))
    for role, setting, name in (
        ("test", "design.test", "test set"),
        ("external", "validation", "external cohort"),
    ):
        if count := int(np.sum(study.roles == role)):
            remarks.note(setting, f"{counted(count, 'sample')} set aside as the {name}")
    for layer in study.layers:
        if len(lacking := study.samples[~layer.present]):
            remarks.note(
                f"layer {layer.name}",
                f"{counted(len(lacking), 'sample')} without it: {listing(lacking, 3)}",
            )


def load_study(settings: Settings, remarks: Remarks) -> Study:
    """Read the files into a study, whether or not it can be analysed."""
    for path in study_files(settings):
        require_file(path)
    cohort = read_cohort(settings["layers"], settings["samples"], settings, remarks)
    sheet, options, declared = cohort.sheet, dict(settings["outcome"]), design_columns(settings)
    if not options["time"]:
        options["column"] = outcome_column(sheet, options, declared)
    own = [options["time"], options["event"]] if options["time"] else [options["column"]]
    if both := [name for name in own if key(name) in declared]:
        raise InputError(
            f"{sheet.place(both[0])}: this is the outcome, and is also named in design. Remove it "
            "there."
        )
    declared |= set(map(key, own))
    design = settings["design"] | {
        "subject": subject_column(sheet, settings["design"]["subject"], declared, remarks)
    }
    roles, n_own = read_roles(sheet, design["test"]), len(sheet.ids)
    if external := _external(settings, remarks):
        sheet = _joined(sheet, external.sheet, own + design["covariates"])
        roles = np.append(roles, np.full(len(external.sheet.ids), "external"))

    outcome, known = read_outcome(sheet, options, remarks)
    rows = np.flatnonzero(known)
    sheet, outcome, roles = sheet.take(rows), outcome.take(rows), roles[rows]
    if not np.any(roles == "train"):
        raise InputError(
            f"{sheet.source}: design.test leaves no sample to train on. Check its values."
        )
    layers = []
    for name, found in cohort.positions.items():
        samples = np.append(found, -1)[np.minimum(rows, n_own)]
        layer = build_layer(
            name, cohort.assays.pop(name), samples, outcome, roles == "train", remarks
        )
        layers.append(
            _with_external(layer, external, rows[rows >= n_own] - n_own, remarks)
            if external
            else layer
        )
    study = Study(
        sheet.ids,
        tuple(layers),
        outcome,
        read_design(sheet, design, roles, remarks),
        roles,
        remarks.notes,
        remarks.warnings,
    )
    _describe(study, remarks)
    warn_of_columns(sheet, study, declared | {key(design["subject"] or "")}, remarks)
    return study


def read_study(settings: Settings, remarks: Remarks | None = None) -> Study:
    """Read a study, and stop if no setting could make it fit for analysis."""
    remarks = remarks or Remarks()
    study = load_study(settings, remarks)
    check_sizes(study, 0)
    check_confounding(study)
    for layer in study.layers:
        check_layer(study, layer, remarks)
    return replace(study, checksums=checksums(study_files(settings)))
