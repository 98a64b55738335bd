"""What is known about the samples: a sample sheet, or the same columns inside a matrix."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError, suggestion
from trivote.inputs.cls import read_cls
from trivote.inputs.files import read_table
from trivote.inputs.matching import overlap, require_distinct
from trivote.inputs.table import Table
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
    label_is_last: bool = False
    semicolons: bool = False  # which go with decimal commas
    by_order: bool = False  # its rows are the matrix's samples, unnamed

    def place(self, name: str) -> str:
        """Say where a column is, for a message."""
        return f"{self.source}, column '{name}'"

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
        lists = [cells.tolist() for cells in [self.ids, *self.columns.values()]]
        return max(
            overlap(samples, names) for names in lists + [list(self.columns)] * self._is_wide()
        )

    def _is_wide(self) -> bool:
        return not len(self.ids) and len(self.columns) > max(5, *map(len, self.columns.values()))

    def _turned(self, samples: Sequence[str]) -> Self:
        """Read a sheet that has a column for each sample."""
        ids = np.array(list(self.columns), object)
        rows = np.column_stack(list(self.columns.values()))
        if overlap(samples, ids[:1].tolist()) and len(rows) == 1:
            return replace(self, columns={"sample": ids, "label": rows[0]})
        return replace(
            self, columns=named_columns([("sample", ids[1:]), *((r[0], r[1:]) for r in rows)])
        )

    def keyed_by(self, samples: Sequence[str], setting: str | None) -> Self:
        """Take as IDs the column that is set, or else the one that best matches `samples`."""
        if len(self.ids):
            return self
        if self.by_order:
            if (count := len(self.columns["label"])) != len(samples):
                raise InputError(
                    f"{self.source}: it has {count} labels, and the matrix has {len(samples)} "
                    "samples. Use the CLS file that belongs to the matrix."
                )
            return replace(self, ids=np.array(samples, object))
        if self._is_wide() and overlap(samples, list(self.columns)) >= max(
            3, self.overlap(samples)
        ):
            return self._turned(samples).keyed_by(samples, "sample")
        name = (
            self.name_of(setting, "sample_column")
            if setting
            else max(
                self.columns,
                key=lambda n: (overlap(samples, self.columns[n].tolist()), key(n) in SAMPLE_IDS),
            )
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


def table_sheet(table: Table) -> Sheet:
    """Make a sheet of a table of text. Which column has the IDs is settled against the matrix."""
    rows = [not cell.startswith("#q2:") for cell in table.text[0]]  # QIIME 2's row of types
    pairs = [
        (name, table.text[j][rows]) for j, name in enumerate(table.header) if any(table.text[j])
    ]
    legend = " ".join(row[0] for row in table.preamble if row and row[0].startswith("#BINARY:"))
    if meanings := dict(re.findall(r"([+-]?\d+)=([^;]+)", legend)):  # SIAMCAT's label file
        pairs = [
            (name, np.array([meanings.get(c, c) for c in cells], object)) for name, cells in pairs
        ]
    if not pairs:
        raise InputError(f"{table.source}: the file has no rows of data. Export it again.")
    return Sheet(
        table.source, named_columns(pairs), np.empty(0, object), semicolons=table.semicolons
    )


def read_sheet(path: str) -> Sheet:
    """Read a sample sheet, or a CLS file."""
    if path.lower().endswith(".cls"):
        return Sheet(path, {"label": read_cls(path)}, np.empty(0, object), by_order=True)
    return table_sheet(read_table(path, decimal="", as_text=True))
