"""A table understood as measurements: which rows and columns are samples, and which features."""

from dataclasses import dataclass, field

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import counted, listing
from trivote.inputs.numbers import to_number
from trivote.inputs.table import Table


@dataclass
class Assay:
    """Samples and features in the file's order, with their places in its table."""

    table: Table
    samples_in_rows: bool
    samples: Array
    sample_places: Array
    features: Array
    feature_places: Array
    names: Array | None = None
    details: dict[str, Array] = field(default_factory=dict)  # about the samples, such as labels
    notes: list[str] = field(default_factory=list)
    hints: dict[str, object] = field(default_factory=dict)  # layer settings that the layout implies
    options: Settings = field(default_factory=dict)  # the layer settings, with the hints
    label_is_last: bool = True  # of the details, unless another is plainly the label

    def drop_features(self, unwanted: Array, reason: str) -> None:
        """Leave out some features, and say so."""
        if unwanted.any():
            which = listing(self.features[unwanted], 3)
            self.notes.append(f"left out {counted(int(unwanted.sum()), reason)}: {which}")
            self.features, self.feature_places = (
                self.features[~unwanted],
                self.feature_places[~unwanted],
            )
            self.names = None if self.names is None else self.names[~unwanted]

    @property
    def _by_sample(self) -> Array:
        return self.table.numbers if self.samples_in_rows else self.table.numbers.T

    def glimpse(self) -> Array:
        """Give the first few features' values, with samples in rows."""
        return self._by_sample[np.ix_(self.sample_places, self.feature_places[:50])]

    def empty_samples(self) -> Array:
        """Tell which samples have no value at all."""
        numbers, empty = self._by_sample, np.asarray(np.isnan(self.glimpse()).all(axis=1))
        worded = {cell[not self.samples_in_rows] for cell in self.table.strays}
        worded |= set() if self.samples_in_rows else self.table.wordy
        for index in np.flatnonzero(empty):
            place = self.sample_places[index]
            empty[index] = (
                place not in worded and np.isnan(numbers[place, self.feature_places]).all()
            )
        return empty

    def _require_numbers(self, rows: Array, columns: Array) -> None:
        table, in_rows, in_columns = self.table, set(rows.tolist()), set(columns.tolist())
        found = table.strays | {
            (row, column): cell
            for column in table.wordy & in_columns
            for row, cell in enumerate(table.text[column])
            if table.is_text(cell)
        }
        for row, column in sorted(found):
            if row in in_rows and column in in_columns:
                raise table.refuse_text(row, column, found[row, column])
        for column in table.wordy & in_columns:  # its text was all in rows that are left out
            table.numbers[:, column] = [to_number(c, table.decimal) for c in table.text[column]]

    def values(self, samples: Array, features: Array) -> Array:
        """Copy out measurements, with samples in rows. A sample of -1 gives a row of NaN."""
        rows, columns = self.sample_places[samples], self.feature_places[features]
        places = (rows[samples >= 0], columns)
        self._require_numbers(*(places if self.samples_in_rows else places[::-1]))
        numbers, values = self.table.numbers, np.empty((len(rows), len(columns)), np.float32)
        if self.samples_in_rows:
            for index, row in enumerate(rows):
                values[index] = numbers[row].take(columns)
        else:
            for start in range(0, len(columns), 256):  # a strip that transposes within the cache
                strip = slice(start, start + 256)
                values[:, strip] = numbers[columns[strip]].take(rows, axis=1).T
        values[samples < 0] = np.nan
        for row_values in values if self.options.get("zero_is_missing") else ():
            row_values[row_values == 0] = np.nan
        return values
