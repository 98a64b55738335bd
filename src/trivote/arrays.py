"""The array type of all annotations. Matrices have samples in rows unless they say otherwise."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

_BLOCK_CELLS = 1 << 20


def column_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Cut a matrix into strips, so that temporary copies stay small."""
    width = max(1, _BLOCK_CELLS // max(n_rows, 1))
    return (slice(start, min(start + width, n_columns)) for start in range(0, n_columns, width))
