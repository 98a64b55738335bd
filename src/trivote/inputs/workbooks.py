"""Read Excel and OpenDocument workbooks through the same path as text."""

import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook

from trivote.errors import InputError, suggestion
from trivote.inputs.delimited import Chunk
from trivote.inputs.limits import check_size
from trivote.inputs.table import Table, spelled
from trivote.inputs.text_table import build_table

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_HEAD_ROWS = 300
_MEMORY_PER_BYTE = 16  # a worksheet is held whole, so it reaches the limit sooner than text
_ABOUT_SAMPLES = ("sample", "meta", "pheno", "clinic", "design")

Rows = list[list[object]]


def worksheets(path: str) -> dict[str, Rows]:
    """Read every worksheet that has something in it."""
    try:
        if not path.lower().endswith(".xls"):
            with zipfile.ZipFile(path) as archive:
                check_size(path, 0, _MEMORY_PER_BYTE * sum(p.file_size for p in archive.infolist()))
        book = CalamineWorkbook.from_path(path)
        sheets = {
            n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: this is no workbook, or a damaged one ({error}). Save it again, or "
            "if it is text, give it the ending .tsv or .csv."
        ) from None
    return {name: [list(row) for row in rows] for name, rows in sheets.items() if rows}


def _chunks(rows: Rows) -> Iterator[Chunk]:
    for start in range(0, len(rows), _HEAD_ROWS):
        some = [list(map(spelled, row)) for row in rows[start : start + _HEAD_ROWS]]
        yield Chunk(list(range(start + 1, start + 1 + len(some))), some)


def rows_table(source: str, rows: Rows, decimal: str, as_text: bool) -> Table:
    """Make a table of typed cells."""
    if decimal == "auto" and any(isinstance(c, float) and c % 1 for row in rows[:50] for c in row):
        decimal = ""  # these were numbers already, so their mark is ours
    chunks = _chunks(rows)
    return build_table(source, next(chunks, Chunk([], [])), chunks, "\t", decimal, as_text)


def read_workbook(path: str, decimal: str, as_text: bool, wanted: str | None) -> Table:
    """Read the worksheet that is named, or else the largest; for a sample sheet, one so called."""
    sheets = worksheets(path) or {"": []}
    if wanted and wanted not in sheets:
        raise InputError(f"{path}: there is no worksheet '{wanted}'. {suggestion(wanted, sheets)}")

    def merit(name: str) -> tuple[bool, int]:
        return as_text and any(w in name.casefold() for w in _ABOUT_SAMPLES), sum(
            map(len, sheets[name])
        )

    name = wanted or max(sheets, key=merit)
    source = f"{path}, worksheet '{name}'" if len(sheets) > 1 else path
    table = rows_table(source, sheets.pop(name), decimal, as_text)
    table.companions = [
        [list(map(spelled, row)) for row in rows] for rows in sheets.values() if len(rows[0]) < 100
    ]
    return table
