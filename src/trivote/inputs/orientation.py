"""Work out a plain table: which way it runs, and what in it is not a measurement."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, listing, suggestion
from trivote.inputs import vocabulary as words
from trivote.inputs.assay import Assay
from trivote.inputs.numbers import is_missing
from trivote.inputs.sheet import find_name, named_columns
from trivote.inputs.table import TOP_ROWS, Table
from trivote.inputs.vocabulary import key

_NEARLY_ALL = 0.9
_MOST_CLASSES = 20

Overlap = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class Clues:
    """What is known from outside the table."""

    details: frozenset[str] = frozenset()  # keys of names that describe samples
    samples: Overlap | None = None  # counts the names that are known samples
    features: Overlap | None = None
    needs_label: bool = False


def _text_columns(table: Table) -> set[int]:
    """Find the columns of text. One with numbers and text mixed is a faulty measurement."""
    texts = Counter(column for _, column in table.strays)
    found = {
        j
        for j, n in texts.items()
        if n >= _NEARLY_ALL * (n + np.isfinite(table.numbers[:, j]).sum())
    }
    for j in table.wordy:
        some = [
            cell for cell in table.text[j][:: 1 + len(table.lines) // 2000] if not is_missing(cell)
        ]
        if sum(table.is_text(cell) for cell in some) >= _NEARLY_ALL * len(some):
            found.add(j)
    return found


def _is_categorical(table: Table, column: int) -> bool:
    cells = table.column(column)
    distinct = set(cells) - {""}
    numbers = table.numbers[:, column]
    whole = np.all(np.isnan(numbers) | (numbers == np.round(numbers)))
    return bool(whole and 1 < len(distinct) <= min(_MOST_CLASSES, len(cells) / 2))


def _id_column(
    table: Table, options: Settings, known: Overlap | None, usual: Sequence[str]
) -> int | None:
    """Choose the column that names the rows; None if the table has only measurements."""
    if options["id_column"]:
        if (name := find_name(options["id_column"], table.header)) is None:
            raise InputError(
                f"{table.source}: there is no column '{options['id_column']}' (from id_column). "
                + suggestion(options["id_column"], table.header)
            )
        return table.header.index(name)
    if known:
        matches = {j: known(cells.tolist()) for j, cells in table.text.items()}
        if max(matches.values()):
            return max(matches, key=lambda j: (matches[j], j in table.wordy))
    distinct = [
        j for j in table.text if 2 * len(set(table.text[j][:2000])) > min(len(table.lines), 2000)
    ]
    first = table.numbers[:, 0]
    numbering = key(table.header[0]) in words.ROW_NUMBERS and np.all(np.diff(first) == 1)
    named = [j for j in distinct if key(table.header[j]) in usual]
    wordy = [j for j in distinct if j in table.wordy]
    if 0 in wordy or (0 in named and not numbering):
        return 0
    choices = named + wordy
    if 0 in distinct and not numbering and not np.any(first % 1 > 0) and not named:
        return choices[0] if choices and choices[0] == len(table.header) - 1 else 0
    if choices:
        return choices[0]
    return 0 if key(table.header[0]) in (*usual, *words.ROW_NUMBERS) or 0 in table.wordy else None


def _detail_rows(table: Table, ids: Array, columns: Array, clues: Clues) -> list[int]:
    """Find the rows, below the header or at the very end, that describe samples."""
    texts = Counter(row for row, _ in table.strays)
    found: list[int] = []
    for row in sorted({*range(min(TOP_ROWS, len(ids))), len(ids) - 1}):
        adjoins = row == len(found) or row == len(ids) - 1
        numbers = np.isfinite(table.numbers[row, columns]).sum()
        all_text = texts[row] >= max(1, _NEARLY_ALL * (texts[row] + numbers), len(columns) / 2)
        if adjoins and (all_text or key(ids[row]) in (*words.LABELS, *words.SAMPLE_DETAILS)):
            found.append(row)
    if clues.details:
        found += [row for row, name in enumerate(ids) if key(name) in clues.details]
    return sorted(set(found))


def _has_values(table: Table, columns: Array) -> Array:
    top = np.asarray(np.isfinite(table.numbers[:50, columns]).any(axis=0))
    texts = table.wordy | {column for _, column in table.strays}
    for position in np.flatnonzero(~top):
        column = columns[position]
        top[position] = column in texts or np.isfinite(table.numbers[:, column]).any()
    return top


def _filled_rows(table: Table, ids: Array) -> Array:
    """Tell the rows that have anything in them."""
    filled = np.array([name[:1] not in "#" for name in ids.tolist()])
    texts = {row for row, _ in table.strays}
    for row in np.flatnonzero(~filled):
        filled[row] = row in texts or np.isfinite(table.numbers[row]).any()
    return filled


def features_in_rows(table: Table, options: Settings, clues: Clues) -> Assay:
    """Read a table that has a column for each sample."""
    at = _id_column(table, options, clues.features, words.FEATURE_IDS)
    at = 0 if at is None and clues.samples else at  # such as m/z values, unless it is a sample
    if at is None or (
        clues.samples and at not in table.wordy and clues.samples([table.header[at]])
    ):
        raise InputError(
            f"{table.source}: no column has the features' names. Add one, or set `id_column`."
        )
    ids, header = table.column(at), np.array(table.header, object)
    about_features = _text_columns(table) | {
        j for j, name in enumerate(header) if key(name) in words.ANNOTATIONS | words.ROW_NUMBERS
    }
    about_features |= {j for j, name in enumerate(header) if name in map(str, options["ignore"])}
    if clues.samples:
        about_features = {j for j in about_features if not clues.samples([header[j]])}
    columns = np.array([j for j in range(len(header)) if j != at and j not in about_features], int)
    details = _detail_rows(table, ids, columns, clues)
    rows = np.setdiff1d(np.flatnonzero(_filled_rows(table, ids)), details)
    assay = Assay(table, False, header[columns], columns, ids[rows], rows)
    assay.details = named_columns([(ids[row], table.row(row)[columns]) for row in details])
    annotations = {key(header[j]): j for j in sorted(about_features - {at})}
    if named := [annotations[name] for name in words.FEATURE_NAMES if name in annotations]:
        assay.names = table.column(named[0])[rows]
    if others := [header[j] for j in sorted(about_features - {at}) if header[j]]:
        assay.notes.append(f"columns that are not samples: {listing(others)}")
    return assay


def samples_in_rows(table: Table, options: Settings, clues: Clues) -> Assay:
    """Read a table that has a column for each feature."""
    at, header = _id_column(table, options, clues.samples, words.SAMPLE_IDS), table.header
    numbered = np.array([f"row {row + 1}" for row in range(len(table.lines))], object)
    ids = numbered if at is None else table.column(at)
    known = (
        clues.details
        | words.SAMPLE_DETAILS
        | (words.ROW_NUMBERS - {""})
        | set(words.LABELS) - {"y"}
    )
    details = _text_columns(table) | {j for j, name in enumerate(header) if key(name) in known}
    columns = np.array([j for j, name in enumerate(header) if name], int)
    last = int(columns[-1]) if len(columns) else 0
    labelled = any(key(header[j]) in words.LABELS for j in details)
    if clues.needs_label and not labelled and _is_categorical(table, last):
        details.add(last)
    unnamed = np.array([j for j, name in enumerate(header) if not name and j > 0], int)
    measured = {*columns.tolist(), *unnamed[_has_values(table, unnamed)].tolist()} - details - {at}
    columns = np.array(sorted(measured), int)
    rows = np.flatnonzero(_filled_rows(table, ids if at is not None else np.full(len(ids), "")))
    if 0 in _detail_rows(table, ids, columns, Clues()):
        rows = rows[1:]  # units, say
    assay = Assay(table, True, ids[rows], rows, np.array(header, object)[columns], columns)
    assay.details = named_columns(
        [(header[j], table.column(j)[rows]) for j in sorted(details - {at})]
    )
    return assay


def _runs_down(table: Table, options: Settings, clues: Clues) -> bool:
    """Tell whether the samples are in rows."""
    if options["orientation"] != "auto":
        return bool(options["orientation"] == "samples_in_rows")
    for known, if_down in ((clues.samples, True), (clues.features, False)):
        if known:
            across = known(table.header)
            down = max(known(cells.tolist()) for cells in table.text.values())
            if across == down > 1 and len(table.header) - 1 == len(table.lines):
                raise InputError(
                    f"{table.source}: both its rows and its columns have the expected names. "
                    "Set the layer's `orientation`."
                )
            if across or down:
                down_wins = (down, down / len(table.lines)) > (
                    across,
                    across / (len(table.header) - 1 or 1),
                )
                return down_wins == if_down
    return _labels_run_down(table, clues)


def _labels_run_down(table: Table, clues: Clues) -> bool:
    """With no names to look for, go by where the labels are, or else by the table's shape."""
    label_names = clues.details | set(words.LABELS)
    rows = _detail_rows(table, table.text[0], np.arange(1, len(table.header)), clues)
    if any(key(table.text[0][row]) in label_names for row in rows):
        return False
    if any(key(name) in label_names - {"y"} for name in table.header):
        return True
    if any(len(set(table.row(row)[1:])) > 1 for row in rows):
        return False
    for j in {*table.wordy, len(table.header) - 1} - {0}:
        if key(table.header[j]) not in words.ANNOTATIONS and _is_categorical(table, j):
            return True
    return key(table.header[0]).startswith("sample") or len(table.header) > len(table.lines) + 500


def understand(table: Table, options: Settings, clues: Clues) -> Assay:
    """Find the samples and features of a table without a known layout."""
    read = samples_in_rows if _runs_down(table, options, clues) else features_in_rows
    return read(table, options, clues)
