"""Read one matrix, and turn it into a layer of the study."""

import re
from collections import Counter, defaultdict

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs import vocabulary as words
from trivote.inputs.assay import Assay
from trivote.inputs.files import read_table
from trivote.inputs.limits import MAX_SAMPLES
from trivote.inputs.matching import require_distinct
from trivote.inputs.orientation import Clues, understand
from trivote.inputs.remarks import Remarks
from trivote.study import Layer, Outcome, id_order

_DATE = re.compile(r"\d{1,2}-(Mar|Sep|Oct|Dec|Feb|Nov|Apr)(-\d+)?|\d{4}-\d\d-\d\d.*", re.IGNORECASE)


def read_assay(options: Settings, clues: Clues) -> Assay:
    """Read a layer's file, and find its samples and features."""
    source = options["path"]
    assay = understand(read_table(source, options["decimal"]), options, clues)
    summaries = [bool(words.SUMMARY.fullmatch(name)) for name in assay.features]
    assay.drop_features(np.array(summaries, np.bool_), "total")
    ignored = set(map(str, options["ignore"]))
    assay.drop_features(np.array([name in ignored for name in assay.features], np.bool_), "ignored feature")
    if not len(assay.features) or not len(assay.samples):
        raise InputError(
            f"{source}: no measurements were found below the header '{listing(assay.table.header, 3)}'. "
            "Give a table with names in its first row and column, and numbers elsewhere."
        )
    if len(assay.samples) > MAX_SAMPLES:
        raise InputError(
            f"{source}: {len(assay.samples):,} samples is past the limit of {MAX_SAMPLES:,}. "
            "If those are the features, set the layer's `orientation`."
        )
    require_distinct(assay.samples.tolist(), source)
    return assay


def _distinct_ids(assay: Assay, samples: Array, remarks: Remarks) -> tuple[list[str], dict[str, tuple[str, int]]]:
    """Number the features that share an ID, by their values so that file order does not matter."""
    source, ids = assay.table.source, assay.features.tolist()
    counts, places = Counter(ids), defaultdict(list)
    for position, name in enumerate(ids):
        if counts[name] > 1 or not name:
            places[name].append(position)
    shared = np.array([position for positions in places.values() for position in positions], int)
    contents = dict(zip(shared.tolist(), map(bytes, assay.values(samples, shared).T.copy()), strict=True))
    repeats = {}
    for name, positions in places.items():
        number = 0
        for position in sorted(positions, key=contents.__getitem__):
            while (distinct := f"{name or 'unnamed'} #{(number := number + 1)}") in counts:
                pass
            ids[position], repeats[distinct] = distinct, (name, positions.index(position))
    if repeats:
        which = listing(sorted(repeats), 4)
        remarks.warn(source, f"{counted(len(repeats), 'feature')} with a repeated or empty ID, all kept: {which}")
    if dates := [name for name in counts if name[:1].isdigit() and _DATE.fullmatch(name)]:
        remarks.warn(source, f"feature IDs that a spreadsheet seems to have made dates, kept so: {listing(dates)}")
    return ids, repeats


def _copies_of_outcome(values: Array, outcome: Outcome, rows: Array) -> Array:
    """Find the columns that merely recode the outcome: one value for each of its values."""
    _, first, codes = np.unique(outcome.values[rows], return_index=True, return_inverse=True)
    columns = np.arange(values.shape[1])
    for row, like in zip(rows, rows[first][codes], strict=True):
        columns = columns[values[row, columns] == values[like, columns]]
    levels = np.sort(values[np.ix_(rows[first], columns)], axis=0)
    copies: Array = columns[(np.diff(levels, axis=0) != 0).all(axis=0)]
    return copies


def build_layer(
    name: str, options: Settings, assay: Assay, samples: Array, outcome: Outcome, training: Array, remarks: Remarks
) -> Layer:
    """Copy the study's samples (positions in the assay, or -1) into a layer sorted by feature."""
    source, present = assay.table.source, samples >= 0
    ids, repeats = _distinct_ids(assay, samples[training], remarks)
    order = id_order(ids)
    values = assay.values(samples, order)
    features = np.array(ids, object)[order]
    copies = _copies_of_outcome(values, outcome, np.flatnonzero(training & present))
    if len(copies):
        values[:, copies] = np.nan
        remarks.warn(source, f"not used as features, being copies of the outcome: {listing(features[copies])}")
    guessed = {key: value for key, value in assay.hints.items() if options[key] in ("auto", None)}
    names = None if assay.names is None else assay.names[order]
    return Layer(name, features, values, present, options | guessed, names, repeats)
