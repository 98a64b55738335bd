"""The one form in which every table is read, whatever its file format."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError
from trivote.inputs.numbers import (
    is_missing,
    looks_numeric,
    to_number,
)

TOP_ROWS = 30  # rows below the header that may describe the samples
_EDGE = 4  # columns at either side that are kept as written, since IDs and labels live there


def tidy(text: str) -> str:
    """Drop what nobody sees: outer spaces, padding, and how accents are composed."""
    text = text.strip().strip("\0")
    return text if text.isascii() else unicodedata.normalize("NFC", text.strip("\ufeff\u200b"))


def written(number: float) -> str:
    """Spell a number as a person would have typed it."""
    return "" if np.isnan(number) else np.format_float_positional(number, trim="-")


def spelled(cell: object) -> str:
    """Spell a typed cell as it would stand in a text file."""
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    return str(cell)


@dataclass
class Table:
    """A header, and cells as numbers. Text that may matter is kept beside them."""

    source: str
    header: list[str]
    numbers: Array  # float32; NaN where a cell is missing or text
    lines: Array  # each row's line in the file
    text: dict[int, Array] = field(default_factory=dict)  # whole columns, as written
    strays: dict[tuple[int, int], str] = field(default_factory=dict)  # text among numbers
    wordy: set[int] = field(default_factory=set)  # columns that hold text
    preamble: list[list[str]] = field(default_factory=list)
    decimal: str = ""
    semicolons: bool = False
    companions: list[list[list[str]]] = field(default_factory=list)  # a workbook's other sheets
    short: dict[int, int] = field(default_factory=dict)  # the cells of each line that ends early

    def column(self, index: int) -> Array:
        """Give a column as text."""
        if index in self.text:
            return self.text[index]
        numbers = enumerate(self.numbers[:, index])
        return np.array([self.strays.get((row, index)) or written(x) for row, x in numbers], object)

    def row(self, index: int) -> Array:
        """Give a row as text."""
        return np.array(
            [
                self.text[j][index] if j in self.text else self.strays.get((index, j)) or written(x)
                for j, x in enumerate(self.numbers[index])
            ],
            object,
        )

    def is_text(self, cell: str) -> bool:
        """Tell whether a cell is neither a number nor missing."""
        return to_number(cell, self.decimal) is None

    def refuse_row(self, line: int, n_cells: int) -> InputError:
        """Make the error for a row of the wrong length."""
        return InputError(
            f"{self.source}, line {line}: this row has {n_cells} cells, and the table has "
            f"{len(self.header)} columns. Fix the row, or copy the file again if it is cut off."
        )

    def require_whole_rows(self, n_needed: int) -> None:
        """Let rows lack only what follows the columns needed: editors trim empty cells."""
        for line, n_cells in self.short.items():
            if n_cells < n_needed + (line == self.lines[-1]):  # a last row may be cut in a cell
                raise self.refuse_row(line, n_cells)

    def refuse_text(self, row: int, column: int, cell: str) -> InputError:
        """Make the error for text where a measurement should be."""
        cure = "Correct it, or write NA if it is missing."
        if looks_numeric(cell):
            cure = "Use one decimal mark throughout, or set the layer's `decimal`."
        name = self.text[0][row] if 0 in self.text else ""
        return InputError(
            f"{self.source}, line {self.lines[row]} (row '{name}'), column "
            f"'{self.header[column]}': '{cell[:60]}' is not a number. {cure}"
        )


def edge_columns(width: int) -> set[int]:
    """Name the columns that are kept as written."""
    return {*range(min(_EDGE, width)), *range(max(0, width - _EDGE), width)}


def is_wordy(cells: Iterable[str]) -> bool:
    """Tell whether most cells that have a value are text."""
    kinds = [looks_numeric(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(kinds) < len(kinds)
