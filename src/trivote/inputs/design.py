"""Read the study's design from the samples' columns."""

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs.columns import categories, find_value, mostly_numbers, numbers, unify
from trivote.inputs.sheet import Sheet
from trivote.inputs.vocabulary import SUBJECTS, key
from trivote.remarks import Remarks
from trivote.study import Design, encode_terms

_LEAST_SUBJECTS = 5
_MOST_TIME_POINTS = 30


def subject_column(
    sheet: Sheet, setting: str | None, taken: set[str], remarks: Remarks
) -> str | None:
    """Name the subjects' column: the one that is set, or one whose name and repeats both say so."""
    if setting != "auto":
        return sheet.name_of(setting, "design.subject") if setting else None
    levels = {}
    for name, cells in sheet.columns.items():
        if SUBJECTS.fullmatch(key(name)) and key(name) not in taken:
            known = [cell for cell in categories(cells) if cell]
            if _LEAST_SUBJECTS <= len(set(known)) < len(known):
                levels[name] = len(set(known))
    if not levels:
        return None
    name = min(levels, key=levels.__getitem__)
    remarks.note(
        sheet.place(name),
        "taken as the subject, by its name and its repeats. To undo that, set design.subject to "
        "null",
    )
    return name


def read_roles(sheet: Sheet, test: Settings | None) -> Array:
    """Tell the training samples from the declared test set."""
    roles = np.full(len(sheet.ids), "train", "U8")
    if test:
        name = sheet.name_of(test["column"], "design.test.column")
        cells = unify(sheet.columns[name])
        values = [
            find_value(v, cells, sheet.place(name), "design.test.values") for v in test["values"]
        ]
        roles[np.isin(cells, values)] = "test"
    return roles


def _subjects(sheet: Sheet, name: str | None, roles: Array, remarks: Remarks) -> Array:
    if name is None:
        return np.arange(len(roles))
    cells, codes = categories(sheet.columns[name]), dict[object, int]()
    own = (
        (cell, role == "external") if cell else row
        for row, (cell, role) in enumerate(zip(cells, roles, strict=True))
    )
    subjects = np.array([codes.setdefault(each, len(codes)) for each in own])
    if (both := np.isin(subjects, subjects[roles == "train"]) & (roles == "test")).any():
        raise InputError(
            f"{sheet.place(name)}: {listing(sorted(set(cells[both])))} has samples in the training "
            "set and in the test set, which would flatter the test. Keep each subject on one side."
        )
    remarks.note(
        sheet.place(name),
        f"{counted(len(codes), 'subject')}, each split, resampled and permuted as a whole",
    )
    return subjects


def covariate(sheet: Sheet, name: str, numeric: bool | None = None) -> Array:
    """Read a covariate as numbers or as categories."""
    cells = sheet.columns[name]
    numeric = mostly_numbers(cells) if numeric is None else numeric
    return numbers(sheet, name) if numeric else categories(cells)


def _describe(sheet: Sheet, name: str, cells: Array, role: str, remarks: Remarks) -> None:
    numeric = cells.dtype.kind == "f"
    unknown = np.isnan(cells) if numeric else cells == ""
    levels = sorted(set(cells.tolist()) - {""})
    if not numeric and len(levels) > len(cells) / 2:
        raise InputError(
            f"{sheet.place(name)}: {len(levels)} levels in {len(cells)} samples are too many for a "
            f"{role}. If they are subjects or pairs, set design.subject instead."
        )
    kind = "numbers" if numeric else f"{counted(len(levels), 'level')} ({listing(levels)})"
    gaps = f"; {counted(int(unknown.sum()), 'sample')} without one taken as average" * bool(
        unknown.any()
    )
    remarks.note(sheet.place(name), f"a {role} with {kind}, regressed out of the features{gaps}")


def read_design(sheet: Sheet, options: Settings, roles: Array, remarks: Remarks) -> Design:
    """Read subjects, batches, covariates and time points. `options` name a settled subject."""
    size = len(sheet.ids)
    names = [sheet.name_of(name, "design.covariates") for name in options["covariates"]]
    batch, time = (
        options[part] and sheet.name_of(options[part], f"design.{part}")
        for part in ("batch", "time")
    )
    batches, times = (
        categories(sheet.columns[n]) if n else np.full(size, "") for n in (batch, time)
    )
    covariates = {name: covariate(sheet, name) for name in names if name != batch}
    for name, cells in (covariates | ({batch: batches} if batch else {})).items():
        _describe(sheet, name, cells, "batch" if name == batch else "covariate", remarks)
    if len(set(times)) > _MOST_TIME_POINTS:
        raise InputError(
            f"{sheet.place(time)}: {len(set(times))} time points are too many to select at each. "
            "Name a column of visits, or remove design.time."
        )
    terms, nuisance = encode_terms(size, covariates, batch or "", batches)
    subjects = _subjects(sheet, options["subject"], roles, remarks)
    return Design(subjects, batches, times, nuisance, np.zeros(size, np.int64), terms)
