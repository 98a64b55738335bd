"""Open a file of any supported format as a `Table`. Its ending says which it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trivote.errors import InputError
from trivote.inputs import workbooks
from trivote.inputs.delimited import DelimitedText, bounded_lines, open_text
from trivote.inputs.table import Table
from trivote.inputs.text_table import build_table
from trivote.paths import require_file

_UNREADABLE = (
    ".zip",
    ".bz2",
    ".xz",
    ".zst",
    ".tar",
    ".rds",
    ".rdata",
    ".biom",
    ".qza",
    ".h5",
    ".pdf",
)


@contextmanager
def reading(path: str) -> Iterator[None]:
    """Turn the system's refusal to read a file into a message."""
    require_file(path)
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read ({error.strerror}). Check its permissions."
        ) from None


def read_lines(path: str) -> list[str]:
    """Read a small text file that is no table."""
    with reading(path), open_text(Path(path)) as (text, _):
        return list(bounded_lines(path, text))


def read_table(
    path: str, decimal: str = "auto", as_text: bool = False, sheet: str | None = None
) -> Table:
    """Read a matrix, or with `as_text` a table of names and labels."""
    suffix = Path(path).suffix.lower()
    with reading(path):
        if suffix in _UNREADABLE:
            raise InputError(
                f"{path}: {suffix} files are not read. Unpack it, or export a text table."
            )
        if suffix in workbooks.SUFFIXES:
            return workbooks.read_workbook(path, decimal, as_text, sheet)
        if suffix in (".parquet", ".pq"):
            from trivote.inputs.frames import read_parquet  # text files need no pandas

            return read_parquet(path, decimal, as_text)
        with open_text(Path(path)) as (text, raw):
            file = DelimitedText(Path(path), text, raw)
            return build_table(path, file.head, file.rest(), file.separator, decimal, as_text)
