"""The decorators that compile a function and cache it outside the installed package."""

import os
from collections.abc import Callable
from typing import Any

import numba
from platformdirs import user_cache_dir

from trivote.sources import source_hash

Kernel = Callable[..., Any]


def _compile(function: Kernel, **options: Any) -> Kernel:
    # Numba reads its cache folder when a function is decorated, so other users of Numba
    # in this process keep theirs.
    config: Any = numba.config
    theirs = config.CACHE_DIR
    config.CACHE_DIR = os.path.join(theirs or user_cache_dir("trivote"), source_hash("kernels"))
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    finally:
        config.CACHE_DIR = theirs


def kernel(function: Kernel) -> Kernel:
    """Compile with strict floating-point arithmetic."""
    return _compile(function, _nrt=True)


def summing_kernel(function: Kernel) -> Kernel:
    """Compile with leave to reorder sums, for vector instructions. It may not allocate."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"}, _nrt=False)


def inlined(function: Kernel) -> Kernel:
    """Compile a helper into the kernels that call it. It may neither allocate nor return arrays.

    That spares it reference counts, whose atomic updates would cost as much as its work.
    """
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    return numba.njit(error_model="numpy", **options)(function)
