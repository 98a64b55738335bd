"""The cheap model by which a ranking is tried on a resample's out-of-bag samples."""

import numpy as np

from trivote.arrays import Array
from trivote.outcome import Outcome

_RIDGE = 1.0  # as large as a feature's variance: a strong penalty gives a steady curve


def out_of_bag_fits(values: Array, outcome: Outcome, counts: Array) -> Array:
    """Predict the out-of-bag samples by ridge regression on the first 1, 2, ... columns.

    The axes of the result are contrast, number of columns, and out-of-bag sample.
    """
    weights = outcome.balanced(counts)
    centred = values - weights @ values
    gram = (centred.T * weights) @ centred
    # The Cholesky factor of the first k columns is a corner of the whole, so one serves all sizes.
    factor = np.linalg.cholesky(gram + np.diag(_RIDGE * values.var(axis=0) + 1e-9))
    directions = np.linalg.inv(factor) @ centred.T
    loadings = (outcome.contrasts * weights) @ directions.T
    fits = np.cumsum(loadings[:, :, None] * directions[:, counts == 0], axis=1)
    return np.asarray(fits + (outcome.contrasts @ weights)[:, None, None])
