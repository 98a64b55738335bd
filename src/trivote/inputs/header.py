"""Find the row of column names below titles, comments and export details."""

from collections import Counter

from trivote.inputs.numbers import is_missing, looks_numeric

_BODY_ROWS = 20  # the last rows at hand show what a data row looks like
_PREAMBLE_ROWS = 10


def filled(row: list[str]) -> int:
    """Count the cells that are not blank."""
    return sum(map(bool, map(str.strip, row)))


def is_remark(row: list[str]) -> bool:
    """Tell a blank line, a comment or a closing line from a row of the table."""
    count = 2 if filled(row[:3]) > 1 else filled(row)
    return count == 0 or (count == 1 and row[0].lstrip().startswith(("#", "!", "```")))


def _could_be_names(row: list[str], below: list[list[str]]) -> bool:
    """Column names differ from each other, are no measurements, and do not recur below."""
    cells = [(index, cell.strip()) for index, cell in enumerate(row[:200]) if cell.strip()]
    names = [cell for _, cell in cells]
    if len(set(names)) < len(names) or any(looks_numeric(n) or is_missing(n) for n in names):
        return False
    return bool(below) and not any(
        index < len(other) and other[index].strip() == cell
        for other in below
        for index, cell in cells
    )


def find_header(rows: list[list[str]]) -> int | None:
    """Give the position of the header among a table's first rows."""
    content = [i for i, row in enumerate(rows) if not is_remark(row) and not row[0].startswith("!")]
    if not content:
        return None
    counts = {i: filled(rows[i]) for i in content[: 3 * _PREAMBLE_ROWS] + content[-_BODY_ROWS:]}
    typical = sorted(counts[i] for i in content[-_BODY_ROWS:])[min(len(content), _BODY_ROWS) // 2]
    # R and pandas leave the ID column unnamed, so a header may be one name short.
    width = Counter(len(rows[i]) for i in content[-_BODY_ROWS:]).most_common(1)[0][0]
    least = max(2, 0.8 * typical - 1)
    full = [i for i, count in counts.items() if count >= least and len(rows[i]) >= 0.8 * width - 1]
    first = content[0]
    if typical == 2 and counts[first] == 1 and not rows[first][0].strip():
        return first
    if not full:
        return first
    header = full[0]
    for position, candidate in enumerate(full[1:_PREAMBLE_ROWS], 1):
        names = [cell.strip() for cell in rows[header]]
        is_names = _could_be_names(rows[candidate], [rows[i] for i in full[position + 1 :]])
        set_apart = filled(rows[candidate - 1]) == 0 and counts[header] <= counts[candidate]
        narrower = counts[header] < counts[candidate]
        grouping = len(set(names)) <= 0.6 * counts[candidate] + 1 and len(set(names)) < len(names)
        if is_names and (set_apart or (candidate == header + 1 and (narrower or grouping))):
            header = candidate
    return header
