"""How large a table may be."""

from trivote.errors import InputError

MAX_CELLS = 3_000_000_000
MAX_TEXT_BYTES = 64 << 30
MAX_LINE_BYTES = 128 << 20
MAX_SAMPLES = 65_000  # a rank must fit 16 bits


def check_size(source: str, cells: float, text_bytes: float = 0) -> None:
    """Refuse a table that is, or is on course to be, too large."""
    if cells > MAX_CELLS or text_bytes > MAX_TEXT_BYTES:
        raise InputError(
            f"{source}: the table is too large; the limit is {MAX_CELLS:,} cells and "
            f"{MAX_TEXT_BYTES >> 30} GB of text. Filter its features first."
        )
