"""The array type, and small array idioms. Matrices have samples in rows unless they say not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Array = NDArray[Any]

_BLOCK_CELLS = 1 << 20


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep BLAS to one thread: on more it sums in another order, and results would differ."""
    with threadpool_limits(1):
        yield


def column_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Cut a matrix into strips, so that temporary copies stay small."""
    width = max(1, _BLOCK_CELLS // max(n_rows, 1))
    return (slice(start, min(start + width, n_columns)) for start in range(0, n_columns, width))


def group_members(codes: Array) -> list[Array]:
    """List the positions of each distinct value, or distinct row, in sorted order."""
    _, inverse, sizes = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    return np.split(np.argsort(inverse, kind="stable"), np.cumsum(sizes)[:-1])


def ratio(top: Array, bottom: Array) -> Array:
    """Divide, giving zero where the divisor is not positive."""
    result = np.zeros(np.broadcast_shapes(top.shape, bottom.shape))
    np.divide(top, bottom, out=result, where=bottom > 0)
    return result
