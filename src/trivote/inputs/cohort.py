"""Read a sample sheet and its matrices, and line them up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs.assay import Assay
from trivote.inputs.layers import read_assay
from trivote.inputs.matching import align
from trivote.inputs.orientation import Clues
from trivote.inputs.sheet import Sheet, find_name, read_sheet
from trivote.inputs.vocabulary import key
from trivote.remarks import Remarks
from trivote.study import id_order


@dataclass
class Cohort:
    """Samples sorted by ID. For each layer, `positions` has their place in its assay, or -1."""

    sheet: Sheet
    assays: dict[str, Assay]
    positions: dict[str, Array]


def design_columns(settings: Settings) -> set[str]:
    """The keys of the columns that the design names."""
    design = settings["design"]
    names = [
        design["batch"],
        design["time"],
        *design["covariates"],
        (design["test"] or {}).get("column"),
    ]
    return {key(name) for name in [*names, design["subject"]] if name and name != "auto"}


def _own_sheet(assay: Assay) -> Sheet:
    if not assay.details:
        raise InputError(
            f"{assay.table.source}: it has {counted(len(assay.samples), 'sample')} "
            f"({listing(assay.samples, 3)}) and {counted(len(assay.features), 'feature')}, but no "
            "labels. Give a sample sheet (--samples), or name the labels' column (--outcome)."
        )
    table = assay.table
    return Sheet(
        table.source, dict(assay.details), assay.samples, assay.label_is_last, table.semicolons
    )


def _describe(assay: Assay, remarks: Remarks) -> None:
    direction = "rows" if assay.samples_in_rows else "columns"
    sizes = f"{counted(len(assay.samples), 'sample')} in {direction}"
    for note in [f"{sizes}, {counted(len(assay.features), 'feature')}", *assay.notes]:
        remarks.note(assay.table.source, note)


def _locate(assay: Assay, sheet: Sheet, remarks: Remarks) -> Array:
    """For each row of the sheet, find the assay's sample, or -1."""
    source = assay.table.source
    pairs, rules = align(assay.samples.tolist(), source, sheet.ids.tolist(), sheet.source)
    for rule in rules:
        remarks.note(source, f"sample names matched {rule}")
    positions = np.full(len(sheet.ids), -1)
    positions[list(pairs.values())] = list(pairs)
    if extra := [name or "(unnamed)" for i, name in enumerate(assay.samples) if i not in pairs]:
        remarks.warn(
            source,
            f"left out {counted(len(extra), 'sample')} not in {sheet.source}: {listing(extra)}",
        )
    positions[(positions >= 0) & assay.empty_samples()[positions]] = -1
    return positions


def read_cohort(
    layers: Mapping[str, Settings], samples: str | None, settings: Settings, remarks: Remarks
) -> Cohort:
    """Read the matrices. Without a sheet, the first must describe its own samples."""
    sheet = read_sheet(samples) if samples else None
    outcome = {
        key(name) for part in ("column", "time", "event") if (name := settings["outcome"][part])
    }
    named, assays = frozenset(design_columns(settings) | outcome), {}
    for name, options in layers.items():
        known = sheet.overlap if sheet and (len(sheet.ids) or not sheet.by_order) else None
        assays[name] = assay = read_assay(
            options, Clues(named, known, None, not sheet and not outcome)
        )
        _describe(assay, remarks)
        sheet = (sheet or _own_sheet(assay)).keyed_by(
            assay.samples.tolist(), settings["sample_column"]
        )
    if sheet is None:
        raise InputError(
            "config: 'layers' is empty. Name a matrix, as in layers: {rna: {path: counts.tsv}}."
        )
    sheet = sheet.take(id_order(sheet.ids.tolist()))
    positions = {name: _locate(assay, sheet, remarks) for name, assay in assays.items()}
    for name, assay in assays.items():  # a column that the config names may be in a matrix
        for column, cells in assay.details.items():
            if key(column) in named and not find_name(column, list(sheet.columns)):
                found = np.where(positions[name] >= 0, cells[positions[name]], "")
                sheet = replace(sheet, columns=sheet.columns | {column: found})
    measured = np.any([found >= 0 for found in positions.values()], axis=0)
    if not measured.any():
        raise InputError(
            f"{assay.table.source}: all its measurements are missing. Export it again."
        )
    if not measured.all():
        absent = sheet.ids[~measured]
        remarks.warn(
            sheet.source,
            f"left out {counted(len(absent), 'sample')} without measurements: {listing(absent)}",
        )
    rows = np.flatnonzero(measured)
    return Cohort(
        sheet.take(rows), assays, {name: found[rows] for name, found in positions.items()}
    )
