"""The classical correction for many tests, without the cost of importing scipy.stats."""

import numpy as np

from trivote.arrays import Array


def benjamini_hochberg(p_values: Array) -> Array:
    """Turn p-values into q-values."""
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q_values
