"""Find the features that are the outcome under another name."""

from itertools import pairwise

import numpy as np

from trivote.arrays import Array
from trivote.outcome import Outcome

_LEAST_TO_TELL_A_COPY = 12


def _recodings(values: Array, labels: Array, rows: Array) -> Array:
    """Find the columns that have one value for each label."""
    _, first, codes = np.unique(labels[rows], return_index=True, return_inverse=True)
    columns = np.arange(values.shape[1] if 1 < len(first) < len(rows) else 0)
    for row, like in zip(rows, rows[first][codes], strict=True):
        columns = columns[values[row, columns] == values[like, columns]]
    levels = np.sort(values[np.ix_(rows[first], columns)], axis=0)
    return np.asarray(columns[(np.diff(levels, axis=0) != 0).all(axis=0)])


def copies_of_outcome(values: Array, outcome: Outcome, rows: Array) -> Array:
    """Find the columns that recode the classes or events, or rise or fall with every number."""
    copies = _recodings(values, outcome.groups, rows)
    if not outcome.classes and len(np.unique(outcome.values[rows])) >= _LEAST_TO_TELL_A_COPY:
        rows = rows[np.argsort(outcome.values[rows], kind="stable")]
        for direction in (1, -1):
            columns = np.flatnonzero(values[rows[0]] != values[rows[-1]])
            for low, high in pairwise(rows):
                rise = direction * (values[high, columns] - values[low, columns])
                columns = columns[
                    rise > 0 if outcome.values[high] > outcome.values[low] else rise == 0
                ]
            copies = np.union1d(copies, columns)
    return copies
