"""Assemble a study from the files that a config names."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs.assay import Assay
from trivote.inputs.checks import check_classes, check_layer, check_settings
from trivote.inputs.labels import find_value, outcome_column, read_classes, unify
from trivote.inputs.layers import build_layer, read_assay
from trivote.inputs.matching import align
from trivote.inputs.orientation import Clues
from trivote.inputs.remarks import Remarks
from trivote.inputs.sheet import Sheet, read_sheet
from trivote.inputs.vocabulary import key
from trivote.paths import require_file, study_files
from trivote.study import Design, Study, id_order


def _design_columns(settings: Settings) -> set[str]:
    test = settings["design"]["test"]
    return {key(test["column"])} if test else set()


def _own_sheet(assay: Assay) -> Sheet:
    if not assay.details:
        raise InputError(
            f"{assay.table.source}: it has {counted(len(assay.samples), 'sample')} "
            f"({listing(assay.samples, 3)}) and {counted(len(assay.features), 'feature')}, but no "
            "labels. Give a sample sheet (--samples), or name the labels' column (--outcome)."
        )
    return Sheet(assay.table.source, assay.details, assay.samples, inside_matrix=True)


def _locate(assay: Assay, sheet: Sheet, remarks: Remarks) -> Array:
    """For each row of the sheet, find the assay's sample, or -1."""
    source = assay.table.source
    pairs, rules = align(assay.samples.tolist(), source, sheet.ids.tolist(), sheet.source)
    direction = "rows" if assay.samples_in_rows else "columns"
    sizes = f"{counted(len(assay.samples), 'sample')} in {direction}"
    for note in [f"{sizes}, {counted(len(assay.features), 'feature')}", *assay.notes]:
        remarks.note(source, note)
    for rule in rules:
        remarks.note(source, f"sample names matched {rule}")
    positions = np.full(len(sheet.ids), -1)
    positions[list(pairs.values())] = list(pairs)
    if extra := [name or "(unnamed)" for i, name in enumerate(assay.samples) if i not in pairs]:
        remarks.warn(source, f"left out {counted(len(extra), 'sample')} not in {sheet.source}: {listing(extra)}")
    positions[(positions >= 0) & assay.empty_samples()[positions]] = -1
    return positions


def _held_out(sheet: Sheet, test: Settings | None) -> Array:
    if not test:
        return np.zeros(len(sheet.ids), np.bool_)
    name = sheet.name_of(test["column"], "design.test.column")
    cells, place = unify(sheet.columns[name]), f"{sheet.source}, column '{name}'"
    return np.isin(cells, [find_value(v, cells, place, "design.test.values") for v in test["values"]])


def _describe_outcome(study: Study, place: str, remarks: Remarks) -> None:
    outcome = study.outcome
    counts = np.bincount(outcome.values, minlength=len(outcome.classes))
    sizes = ", ".join(f"{name} {count}" for name, count in zip(outcome.classes, counts, strict=True))
    positive = f"; the positive class is '{outcome.classes[outcome.positive]}'" * (len(counts) == 2)
    remarks.note(place, f"{len(counts)} classes in {len(study.samples)} samples: {sizes}{positive}")
    if study.held_out.any():
        remarks.note("design.test", f"{counted(int(study.held_out.sum()), 'sample')} set aside as the test set")


def _checksum(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def load_study(settings: Settings, remarks: Remarks) -> Study:
    """Read the files into a study, whether or not it can be analysed."""
    for path in study_files(settings):
        require_file(path)
    sheet = read_sheet(settings["samples"]) if settings["samples"] else None
    named = settings["outcome"]["column"]
    details = _design_columns(settings) | ({key(named)} if named else set())
    assays = []
    for options in settings["layers"].values():
        clues = Clues(frozenset(details), sheet.overlap if sheet else None, None, not sheet and not named)
        assays.append(assay := read_assay(options, clues))
        sheet = (sheet or _own_sheet(assay)).keyed_by(assay.samples.tolist(), settings["sample_column"])
    if sheet is None:
        raise InputError("config: 'layers' is empty. Name a matrix, as in layers: {rna: {path: counts.tsv}}.")

    sheet = sheet.take(id_order(sheet.ids.tolist()))
    positions = np.array([_locate(assay, sheet, remarks) for assay in assays])
    measured = (positions >= 0).any(axis=0)
    if not measured.all():
        absent = sheet.ids[~measured]
        remarks.warn(sheet.source, f"left out {counted(len(absent), 'sample')} without measurements: {listing(absent)}")
    sheet, positions = sheet.take(np.flatnonzero(measured)), positions[:, measured]

    column = outcome_column(sheet, settings["outcome"], _design_columns(settings))
    outcome, labelled = read_classes(sheet, column, settings["outcome"], remarks)
    rows = np.flatnonzero(labelled)
    sheet, outcome = sheet.take(rows), outcome.take(rows)
    held_out = _held_out(sheet, settings["design"]["test"])
    layers = tuple(
        build_layer(name, options, assays.pop(0), found[rows], outcome, ~held_out, remarks)
        for (name, options), found in zip(settings["layers"].items(), positions, strict=True)
    )
    outcome = replace(outcome, place=f"{sheet.source}, column '{column}'")
    design = Design(np.arange(len(rows)))
    study = Study(sheet.ids, layers, outcome, design, held_out, remarks.notes, remarks.warnings)
    _describe_outcome(study, outcome.place, remarks)
    return study


def read_study(settings: Settings, remarks: Remarks | None = None) -> Study:
    """Read a study, and stop unless it can be analysed as configured."""
    remarks = remarks or Remarks()
    study = load_study(settings, remarks)
    check_classes(study, study.outcome.place, settings, remarks)
    for layer in study.layers:
        check_layer(study, layer, remarks)
    return replace(study, checksums={path: _checksum(path) for path in study_files(settings)})
