"""Open a file as a `Table`."""

from pathlib import Path

from trivote.errors import InputError
from trivote.inputs.delimited import DelimitedText, open_text
from trivote.inputs.table import Table, build_table
from trivote.paths import require_file


def read_table(path: str, decimal: str = "auto", as_text: bool = False) -> Table:
    """Read a matrix, or with `as_text` a table of names and labels."""
    require_file(path)
    try:
        with open_text(Path(path)) as (text, raw):
            file = DelimitedText(Path(path), text, raw)
            return build_table(path, file.head, file.rest(), file.separator, decimal, as_text)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None
