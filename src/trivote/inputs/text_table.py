"""Build a `Table` from rows of text, a chunk at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trivote.arrays import Array
from trivote.errors import InputError
from trivote.inputs.delimited import Chunk, Text
from trivote.inputs.header import find_header, is_remark
from trivote.inputs.numbers import (
    decimal_mark,
    from_arrow,
    looks_numeric,
    to_numbers,
)
from trivote.inputs.table import Table, edge_columns, is_wordy, tidy
from trivote.inputs.vocabulary import FEATURE_IDS, FEATURE_NAMES, SAMPLE_IDS, key

_MOST_ROWS_AS_WRITTEN = 5000  # in a longer table, the edge columns of measurements are let go
_MOST_STRAYS = 5_000_000
_CELLS_AT_ONCE = 1 << 19


def _even(chunk: Chunk, table: Table) -> tuple[list[int], pa.Array]:
    """Flatten a chunk to the table's width, without its blank lines and comments."""
    rows, width = chunk.rows, len(table.header)
    if isinstance(rows, pa.Array):
        if (pc.list_value_length(rows).to_numpy() == width).all():
            return chunk.lines, rows.flatten()
        rows = rows.to_pylist()
    lines, cells = [], []
    for line, row in zip(chunk.lines, rows, strict=True):
        if len(row) != width:
            if is_remark(row):
                continue
            if any(cell.strip() for cell in row[width:]):
                raise table.refuse_row(line, len(row))
            if len(row) < width:
                table.short[line] = len(row)
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    return lines, pa.array(cells, pa.string())


def _named_columns(source: str, names: list[str], body: list[list[str]]) -> list[str]:
    """Line the header up with the rows."""
    if body and all(len(row) == len(names) + 1 for row in body[:5]):
        if names[-1] == "" or any(row[-1].strip() for row in body):
            return ["", *names]  # R names every column but the first
        return [*names, ""]
    if body and names[-1] == "" and all(len(row) == len(names) - 1 for row in body[:5]):
        return names[:-1]
    unnamed_last = not names[-1] and all(len(row) == len(names) and row[-1] for row in body)
    if unnamed_last and key(names[0]) not in ("", *SAMPLE_IDS, *FEATURE_IDS, *FEATURE_NAMES):
        raise InputError(
            f"{source}: the last column has no name, as when a spreadsheet opens a table from R. "
            f"Move the header, from '{names[0]}' on, one cell to the right, or name that column."
        )
    return names


def _stack(blocks: list[Array], width: int) -> Array:
    """Concatenate while freeing each block, so that the matrix is never held twice."""
    stacked, start = np.empty((sum(map(len, blocks)), width), np.float32), 0
    blocks.reverse()
    while blocks:
        block = blocks.pop()
        stacked[start : start + len(block)] = block
        start += len(block)
    return stacked


def _numbers(table: Table, cells: pa.Array, columns: list[int], first_row: int) -> Array:
    """Read rows of cells in these columns, and note the text among them."""
    skip = np.tile(np.isin(columns, list(table.wordy)), len(cells) // len(columns))
    numbers, strays = to_numbers(cells, table.decimal, skip)
    for position, cell in zip(strays.tolist(), cells.take(strays).to_pylist(), strict=True):
        row, place = divmod(position, len(columns))
        table.strays[first_row + row, columns[place]] = tidy(cell)
    return numbers.reshape(-1, len(columns))


def _read_rows(
    table: Table, rows: Chunk | Text, kept: list[int], first_row: int
) -> tuple[Sequence[int], Array, pa.Array]:
    """Give some rows' line numbers, their numbers, and their cells in the `kept` columns."""
    width = len(table.header)
    if isinstance(rows, Text):
        types = [pa.float64()] * width
        for column in kept:
            types[column] = pa.string()
        if len(kept) < width and (typed := rows.typed(types, table.decimal)):
            by_column = pa.concat_arrays([typed[j].combine_chunks() for j in kept])
            cells = by_column.take(np.arange(len(by_column)).reshape(len(kept), -1).T.ravel())
            others = np.setdiff1d(np.arange(width), kept)
            numbers = np.empty((len(typed), width), np.float32)
            numbers[:, others] = from_arrow(typed.select(others.tolist()))
            numbers[:, kept] = _numbers(table, cells, kept, first_row)
            return rows.lines, numbers, cells
        rows = rows.split()
    lines, cells = _even(rows, table)
    places = np.arange(len(lines))[:, None] * width + kept
    return lines, _numbers(table, cells, list(range(width)), first_row), cells.take(places.ravel())


def _fill(table: Table, chunks: Iterable[Chunk | Text]) -> None:
    width = len(table.header)
    kept, blocks, texts, lines = sorted(table.wordy | edge_columns(width)), [], [], list[int]()
    for chunk in chunks:
        numbered, numbers, cells = _read_rows(table, chunk, kept, len(lines))
        blocks.append(numbers)
        texts.append(cells)
        lines += numbered
        if len(table.strays) > _MOST_STRAYS:
            table.lines, ((row, column), cell) = np.array(lines), table.strays.popitem()
            raise table.refuse_text(row, column, cell)
    table.numbers, table.lines = _stack(blocks, width), np.array(lines)
    cells = pa.chunked_array(texts)
    for place, column in enumerate(kept):
        if len(lines) <= _MOST_ROWS_AS_WRITTEN or _may_name_rows(table, column):
            own = cells.take(np.arange(place, len(cells), len(kept)))
            table.text[column] = np.array(list(map(tidy, own.to_numpy())), object)


def _may_name_rows(table: Table, column: int) -> bool:
    """Tell a column of text or of distinct whole numbers, or the first, from measurements."""
    top = table.numbers[:_MOST_ROWS_AS_WRITTEN, column]
    numbered = not np.any(top % 1 > 0) and len(np.unique(top)) > 0.9 * len(top)
    return bool(column == 0 or column in table.wordy or numbered)


def _outline(source: str, head: Chunk, separator: str, decimal: str, as_text: bool) -> Table:
    """Make a table that has no rows yet. Its header and preamble are taken off `head`."""
    at = find_header(head.rows)
    body = [row for row in head.rows[at + 1 :] if not is_remark(row)] if at is not None else []
    if at is None or not body:
        raise InputError(f"{source}: the file has no rows of data. Export it again.")
    header = _named_columns(source, [tidy(cell) for cell in head.rows[at]], body)
    width = len(header)
    glimpse = body[-max(5, 20_000 // width) :]
    columns = list(zip_longest(*glimpse, fillvalue=""))[:width]
    # One plain number at the end settles most columns at no cost.
    unsure = (j for j, cells in enumerate(columns) if not all(map(looks_numeric, cells[-2:])))
    wordy = set(range(width)) if as_text else {j for j in unsure if is_wordy(columns[j])}
    if decimal == "auto":
        step = max(1, width // 2000)
        measured = [j for j in range(1, width, step) if j not in wordy]
        sample = (row[j].strip() for row in body for j in measured if j < len(row))
        decimal, unclear = decimal_mark(sample, separator)
        if unclear:
            raise InputError(
                f"{source}: in '{unclear}' the mark may set off decimals or thousands, and no "
                "other number at the top of the file tells. "
                'Set the layer\'s `decimal` to "." or ",".'
            )
    table = Table(source, header, np.empty(0), np.empty(0), {}, {}, wordy, head.rows[:at], decimal)
    table.semicolons = separator == ";"
    del head.lines[: at + 1], head.rows[: at + 1]
    return table


def _drained(head: Chunk, width: int) -> Iterator[Chunk]:
    """Hand over rows a few at a time, and let them go: as text, wide rows take much memory."""
    step = max(1, _CELLS_AT_ONCE // width)
    while head.rows:
        yield Chunk(head.lines[:step], head.rows[:step])
        del head.lines[:step], head.rows[:step]


def build_table(
    source: str,
    head: Chunk,
    rest: Iterable[Chunk | Text],
    separator: str,
    decimal: str,
    as_text: bool,
) -> Table:
    """Assemble a table from rows of text, using `head` up. With `as_text`, no cell is a number."""
    table = _outline(source, head, separator, decimal, as_text)
    _fill(table, chain(_drained(head, len(table.header)), rest))
    return table
