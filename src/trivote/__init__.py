"""TriVote finds biomarkers in omics data.

Names are imported on first use: the Snakefile loads this package where NumPy may be absent.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "TriVoteSelector": "estimators.selectors",
    "FMSelector": "estimators.selectors",
    "RFEliminationSelector": "estimators.selectors",
    "LSSVMClassifier": "estimators.lssvm",
    "predict": "prediction",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trivote' has no attribute {name!r}")
    return getattr(import_module(f"trivote.{_HOMES[name]}"), name)
