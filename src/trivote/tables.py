"""Write a result table as TSV that is safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# A lone sign or a plain number is harmless, and is a common name for a class.
_FORMULA = re.compile(r"(?![+-]*\d*\.?\d*\Z)[=+\-@\t\r]").match


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA(cell) else cell


def write_table(table: "pd.DataFrame", target: Path | IO[str]) -> None:
    """Write a table. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, safe.iloc[:, position].map(_as_text).to_numpy())
    safe.to_csv(target, sep="\t", index=False, float_format="%.10g", lineterminator="\n")
