"""Read a sample sheet's column as numbers or as categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError, suggestion
from trivote.inputs.numbers import decimal_mark, looks_numeric, to_number
from trivote.inputs.sheet import Sheet
from trivote.inputs.table import is_wordy
from trivote.inputs.vocabulary import NO_VALUE, key

_TRUTHS = {True: ("true", "yes", "on", "t", "y"), False: ("false", "no", "off", "f", "n")}


def _plain(label: str) -> str:
    return re.sub(r"^([+-]?\d+)[.,]0?0?$", r"\1", label)


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()


def unify(cells: Array) -> Array:
    """Give spellings that differ only by case, or as 1 and 1.0, their most common one."""
    counts = Counter(_plain(cell) for cell in cells)
    ranked = sorted(counts, key=lambda spelling: (counts[spelling], spelling))
    usual = {_folded(spelling): spelling for spelling in ranked}
    return np.array([usual[_folded(_plain(cell))] for cell in cells], object)


def categories(cells: Array) -> Array:
    """Unify spellings, and leave the cells empty that say "no value"."""
    return np.array(
        [c if c in ("+", "-") or key(c) not in NO_VALUE else "" for c in unify(cells)], str
    )


def find_value(wanted: object, values: Iterable[str], place: str, setting: str) -> str:
    """Find the value that a setting means. YAML turns `yes` into True, and `01` into 1."""
    spelled = {value.casefold(): value for value in sorted(set(values)) if value}
    options = (
        _TRUTHS[wanted] if isinstance(wanted, bool) else [_plain(str(wanted).strip()).casefold()]
    )
    for option in options:
        if option in spelled:
            return spelled[option]
    for value in spelled.values():
        if isinstance(wanted, int | float) and to_number(value, "") == wanted:
            return value
    cure = suggestion(str(wanted), spelled.values())
    raise InputError(f"{place}: no sample has '{wanted}' (from {setting}). {cure}")


def mostly_numbers(cells: Array) -> bool:
    """Tell whether most cells that have a value are numbers."""
    return not is_wordy(cells) and any(map(looks_numeric, cells))


def numbers(sheet: Sheet, name: str) -> Array:
    """Read a column of numbers; NaN where there is none."""
    cells = sheet.columns[name]
    decimal, unclear = decimal_mark(cells, ";" if sheet.semicolons else "")
    if unclear and "," in unclear:
        raise InputError(
            f"{sheet.place(name)}: in '{unclear}' the comma may set off decimals or thousands. "
            "Write the numbers with a decimal point, and without thousands marks."
        )
    values = [to_number(cell, decimal) for cell in cells]
    if None in values:
        row = values.index(None)
        raise InputError(
            f"{sheet.place(name)}, sample '{sheet.ids[row]}': '{cells[row]}' is not a number. "
            "Correct it, or write NA if it is missing."
        )
    return np.array(values, np.float64)
