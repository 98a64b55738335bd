"""What is known about the samples: a sample sheet, or the same columns inside a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError, suggestion
from trivote.inputs.files import read_table
from trivote.inputs.matching import overlap, require_distinct
from trivote.inputs.vocabulary import SAMPLE_IDS, key


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """Find a column by its name, forgiving case and spacing if only one then fits."""
    if wanted in names:
        return wanted
    close = [name for name in names if key(name) == key(wanted)]
    return close[0] if len(close) == 1 else None


@dataclass(frozen=True)
class Sheet:
    """Columns of text with a row for each sample."""

    source: str
    columns: dict[str, Array]
    ids: Array
    inside_matrix: bool = False

    def name_of(self, wanted: str, setting: str) -> str:
        """Find the column that a setting names."""
        name = find_name(wanted, list(self.columns))
        if name is None:
            raise InputError(
                f"{self.source}: there is no column '{wanted}' (from {setting}). "
                + suggestion(wanted, self.columns)
            )
        if f"{name} (2)" in self.columns:
            raise InputError(f"{self.source}: two columns are named '{name}'. Rename one.")
        return name

    def take(self, rows: Array) -> Self:
        """Select or reorder samples."""
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        return replace(self, columns=columns, ids=self.ids[rows])

    def overlap(self, samples: Sequence[str]) -> int:
        """Count how many of these names the best-matching column has."""
        return max(overlap(samples, cells.tolist()) for cells in [self.ids, *self.columns.values()])

    def keyed_by(self, samples: Sequence[str], setting: str | None) -> Self:
        """Take as IDs the column that is set, or else the one that best matches `samples`."""
        if len(self.ids):
            return self
        name = self.name_of(setting, "sample_column") if setting else max(
            self.columns,
            key=lambda n: (overlap(samples, self.columns[n].tolist()), key(n) in SAMPLE_IDS),
        )
        columns, ids = dict(self.columns), self.columns[name]
        if name in samples:  # the sheet has no header, so its first row was taken for one
            ids = np.insert(ids, 0, name)
            rest = enumerate(((n, cells) for n, cells in columns.items() if n != name), 2)
            columns = {f"column {i}": np.insert(cells, 0, n) for i, (n, cells) in rest}
        columns.pop(name, None)
        require_distinct(ids.tolist(), self.source)
        return replace(self, columns=columns, ids=ids).take(np.flatnonzero(ids != ""))


def named_columns(pairs: Sequence[tuple[str, Array]]) -> dict[str, Array]:
    """Key columns by name, without losing one to a repeated name."""
    columns: dict[str, Array] = {}
    for name, cells in pairs:
        while name in columns:
            name += " (2)"
        columns[name] = cells
    return columns


def read_sheet(path: str) -> Sheet:
    """Read a sample sheet. Which column has the IDs is settled against the matrix."""
    table = read_table(path, decimal="", as_text=True)
    pairs = [(name, table.text[j]) for j, name in enumerate(table.header) if any(table.text[j])]
    return Sheet(path, named_columns(pairs), np.empty(0, object))
