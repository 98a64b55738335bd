"""Read one matrix, and turn it into a layer of the study."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs import vocabulary as words
from trivote.inputs.assay import Assay
from trivote.inputs.files import read_table
from trivote.inputs.giveaways import copies_of_outcome
from trivote.inputs.layouts import interpret
from trivote.inputs.limits import MAX_SAMPLES
from trivote.inputs.matching import require_distinct
from trivote.inputs.orientation import Clues
from trivote.inputs.table import Table
from trivote.outcome import Outcome
from trivote.remarks import Remarks
from trivote.study import Layer, id_order

_DATE = re.compile(r"\d{1,2}-(Mar|Sep|Oct|Dec|Feb|Nov|Apr)(-\d+)?|\d{4}-\d\d-\d\d.*", re.IGNORECASE)


def read_assay(options: Settings, clues: Clues, table: Table | None = None) -> Assay:
    """Read a layer's file, and find its samples and features."""
    source = options["path"]
    if table is None and source.lower().endswith(".h5ad"):
        from trivote.inputs.frames import read_h5ad  # text files need no pandas

        assay = read_h5ad(source, options["sheet"])
    else:
        table = table or read_table(source, options["decimal"], sheet=options["sheet"])
        assay = interpret(table, options, clues)
        last = (
            len(table.header) - 1 if assay.samples_in_rows else assay.sample_places.max(initial=0)
        )
        table.require_whole_rows(last + 1)
    summaries = list(map(bool, map(words.SUMMARY.fullmatch, assay.features)))
    assay.drop_features(np.array(summaries, np.bool_), "summary row")
    assay.drop_features(
        np.isin(assay.features, list(map(str, options["ignore"]))), "ignored feature"
    )
    if not len(assay.features) or not len(assay.samples):
        raise InputError(
            f"{source}: no measurements were found below the header "
            f"'{listing(assay.table.header, 3)}'. Give a table with names in its first row and "
            "column, and numbers elsewhere."
        )
    if len(assay.samples) > MAX_SAMPLES:
        raise InputError(
            f"{source}: {len(assay.samples):,} samples is past the limit of {MAX_SAMPLES:,}. "
            "If those are the features, set the layer's `orientation`."
        )
    require_distinct(assay.samples.tolist(), source)
    assay.options = options | {k: v for k, v in assay.hints.items() if options[k] in ("auto", None)}
    _add_names(assay)
    return assay


def _add_names(assay: Assay) -> None:
    """Take the features' names from the feature table, or from a worksheet that lists them."""
    tables, ids = assay.table.companions, set(assay.features.tolist())
    if path := assay.options["features"]:
        table = read_table(path, decimal="", as_text=True)
        tables = [[table.header, *(table.row(row).tolist() for row in range(len(table.lines)))]]
    for header, *rows in filter(lambda rows: len(rows) > 1 < len(rows[0]), tables):
        columns = list(zip(*rows, strict=True))
        at = max(range(len(header)), key=lambda j: len(ids.intersection(columns[j])))
        others = {words.key(name): j for j, name in enumerate(header) if j != at}
        named = [others[name] for name in words.FEATURE_NAMES if name in others]
        if ids.intersection(columns[at]) and (named or path):
            lookup = dict(zip(columns[at], columns[[*named, *others.values()][0]], strict=True))
            names = (lookup.get(feature, "") for feature in assay.features)
            assay.names = np.array(["" if name == "NA" else name for name in names], object)
            return
    if path:
        raise InputError(
            f"{path}: it needs a column with feature IDs such as {listing(assay.features, 3)}, "
            "and one with their names. Use the table that belongs to the matrix."
        )


def values_by_id(
    assay: Assay, samples: Array, features: Sequence[str], repeats: dict[str, tuple[str, int]]
) -> tuple[Array, Array]:
    """Take another study's features from an assay. Also tells which of them it lacks."""
    places = defaultdict(list)
    for position, name in enumerate(assay.features.tolist()):
        places[name].append(position)
    n_copies, columns = Counter(written for written, _ in repeats.values()), []
    for name in features:
        written, occurrence = repeats.get(name, (name, 0))
        found = places.get(name) or places.get(written, [])[occurrence:]
        if len(found) > 1 and not n_copies[written]:
            raise InputError(
                f"{assay.table.source}: '{name}' appears {len(found)} times. Keep one."
            )
        columns.append(found[0] if found else -1)
    absent = np.array(columns, np.int64) < 0
    values = np.full((len(samples), len(features)), np.nan, np.float32)
    values[:, ~absent] = assay.values(samples, np.array(columns, np.int64)[~absent])
    return values, absent


def _distinct_ids(
    assay: Assay, samples: Array, remarks: Remarks
) -> tuple[list[str], dict[str, tuple[str, int]]]:
    """Number the features that share an ID, by their values so that file order does not matter."""
    source, ids = assay.table.source, assay.features.tolist()
    counts, places = Counter(ids), defaultdict(list)
    for position, name in enumerate(ids if len(counts) < len(ids) or "" in counts else ()):
        if counts[name] > 1 or not name:
            places[name].append(position)
    shared = np.array([position for positions in places.values() for position in positions], int)
    contents = dict(
        zip(shared.tolist(), map(bytes, assay.values(samples, shared).T.copy()), strict=True)
    )
    repeats = {}
    for name, positions in places.items():
        number = 0
        for position in sorted(positions, key=contents.__getitem__):
            while (distinct := f"{name or 'unnamed'} #{(number := number + 1)}") in counts:
                pass
            ids[position], repeats[distinct] = distinct, (name, positions.index(position))
    if repeats:
        which = listing(sorted(repeats), 4)
        remarks.warn(
            source,
            f"{counted(len(repeats), 'feature')} with a repeated or empty ID, all kept: {which}",
        )
    if dates := list(filter(_DATE.fullmatch, counts)):
        remarks.warn(
            source,
            f"feature IDs that a spreadsheet seems to have made dates, kept so: {listing(dates)}",
        )
    return ids, repeats


def build_layer(
    name: str, assay: Assay, samples: Array, outcome: Outcome, training: Array, remarks: Remarks
) -> Layer:
    """Copy the study's samples (positions in the assay, or -1) into a layer sorted by feature."""
    source, present = assay.table.source, samples >= 0
    ids, repeats = _distinct_ids(assay, samples[training], remarks)
    order = id_order(ids)
    values = assay.values(samples, order)
    features = np.array(ids, object)[order]
    if not (training & present).any():
        raise InputError(f"{source}: none of its samples is a training sample. Remove this layer.")
    copies = copies_of_outcome(values, outcome, np.flatnonzero(training & present))
    if len(copies):
        values[:, copies] = np.nan
        remarks.warn(
            source,
            f"not used as features, being copies of the outcome: {listing(features[copies])}",
        )
    names = None if assay.names is None else assay.names[order]
    return Layer(name, features, values, present, assay.options, names, repeats)
