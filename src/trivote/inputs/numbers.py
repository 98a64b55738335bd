"""Turn cells into numbers: missing-value words, decimal commas and thousands marks."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trivote.arrays import Array

_MISSING = re.compile(
    r"|n\.?/?a\.?|n\.?d\.?|[+-]?(nan|inf|infinity|∞)|null|none|missing|filtered|[-–—.?]|--|<na>"
    r"|#[a-z/0]+[!?]?|<\s*(l?lo[dq]|dl|ld)|b(dl|lq|ql)|lo[dq]",
    re.IGNORECASE,
)
_ENOUGH_VOTES = 500
_PLAIN = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
_IS_PLAIN = re.compile(_PLAIN).fullmatch
_NUMBER_LIKE = re.compile(r"[+\-−]?[.,]?\d[\d.,\s'’]*([eE][+-]?\d+)?").fullmatch


def _grouped(thousands: str, decimal: str) -> str:
    return rf"[+-]?[1-9]\d{{0,2}}({thousands}\d{{3}})+({decimal}\d*)?"


_GROUPED = {
    ".": re.compile(_grouped("[, '’]", r"\.")).fullmatch,
    ",": re.compile(_grouped("[. '’]", ",")).fullmatch,
    "": re.compile(_grouped("[ '’]", r"\.")).fullmatch,
}
_EITHER_WAY = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}").fullmatch


def is_missing(text: str) -> bool:
    """Tell whether a measurement says that there is no value."""
    return bool(_MISSING.fullmatch(text.strip()))


def looks_numeric(text: str) -> bool:
    """Tell whether a cell is a number in any of the usual spellings."""
    return bool(_NUMBER_LIKE(text.strip()))


def decimal_mark(cells: Iterable[str], separator: str) -> tuple[str, str]:
    """Infer the decimal mark ("" if no cell tells), and give an ambiguous cell if one matters."""
    votes, unclear, whole = {".": 0, ",": 0}, [], 0
    for cell in cells:
        if cell.isdecimal():
            whole += 1
        if cell.isdecimal() or not _NUMBER_LIKE(cell):
            continue
        if abs(votes["."] - votes[","]) > _ENOUGH_VOTES:
            break
        mark = "." if cell.rfind(".") > cell.rfind(",") else ","
        if mark not in cell:
            whole += 1
        elif _EITHER_WAY(cell):
            unclear.append(cell)
        elif cell.count(mark) == 1:
            votes[mark] += 1
        elif _GROUPED[other := "," if mark == "." else "."](cell):
            votes[other] += 1
    if any(votes.values()):
        return "," if votes[","] > votes["."] else ".", ""
    if not unclear:
        return "", ""
    # Among whole numbers, 1.234 and 1,234 may be thousands; alone, they are decimals.
    if whole <= len(unclear) / 10:
        if all("." in cell for cell in unclear):
            return "", ""
        if separator == ";":
            return ",", ""
    return "", unclear[0]


def to_number(text: str, decimal: str) -> float | None:
    """Read one cell: NaN if it is missing, None if it is text."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if _MISSING.fullmatch(text):
        return np.nan
    if _GROUPED[decimal](text):
        text = re.sub(rf"[^\d+\-{decimal or '.'}]", "", text)
    if decimal == ",":
        text = text.translate({ord(","): ".", ord("."): ","})
    return float(text) if _IS_PLAIN(text) else None


def _ends_in_digit(cells: pa.Array) -> Array:
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    if not data or ends[-1] == ends[0]:
        return np.zeros(len(cells), np.bool_)
    last = np.frombuffer(data, np.uint8)[ends[1:] - 1]
    found: Array = (last - np.uint8(ord("0")) < 10) & (ends[1:] > ends[:-1])
    return found


def from_arrow(columns: pa.Table) -> Array:
    """Turn columns of floats into a matrix."""
    blocks = [batch.to_tensor(null_to_nan=True, row_major=False) for batch in columns.to_batches()]
    with np.errstate(over="ignore"):
        return finite(np.concatenate([block.to_numpy() for block in blocks], dtype=np.float32))


def finite(numbers: Array) -> Array:
    """Make infinite values missing, in place."""
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def to_numbers(cells: pa.Array, decimal: str, skip: Array) -> tuple[Array, Array]:
    """Read many cells, but not those to `skip`. Also returns the positions that hold text."""
    plain, swapped = _ends_in_digit(cells) & ~skip, cells
    if decimal == ",":
        swapped = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    numbers = np.full(len(cells), np.nan, np.float32)
    # Arrow reads the plain numbers. Each other spelling is then looked at once.
    try:
        parsed = swapped.filter(plain).cast(pa.float64())
    except pa.ArrowInvalid:
        plain &= pc.match_substring_regex(swapped, f"^{_PLAIN}$").to_numpy(zero_copy_only=False)
        parsed = swapped.filter(plain).cast(pa.float64())
    others = np.flatnonzero(~(plain | skip))
    spellings = cells.take(others).dictionary_encode()
    meanings = [to_number(text, decimal) for text in spellings.dictionary.to_pylist()]
    codes = spellings.indices.to_numpy()
    with np.errstate(over="ignore"):
        numbers[plain] = parsed.to_numpy()
        numbers[others] = np.array(meanings, np.float64)[codes]
    return finite(numbers), others[
        np.array([meaning is None for meaning in meanings], np.bool_)[codes]
    ]
