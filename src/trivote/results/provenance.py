"""What it takes to repeat a run."""

import platform
from importlib.metadata import version
from typing import Any

from trivote import __version__
from trivote.config import Settings
from trivote.paths import checksums, enrichment_files, scorer_files
from trivote.sources import source_hash

_LIBRARIES = ("numpy", "numba", "scipy", "pandas", "scikit-learn", "matplotlib", "seaborn")


def provenance(settings: Settings, study_checksums: dict[str, str]) -> dict[str, Any]:
    """Record the resolved config, the SHA-256 of every input, and the versions in use."""
    versions = {"trivote": __version__, "python": platform.python_version()}
    return {
        "config": {key: value for key, value in settings.items() if key != "fingerprints"},
        "checksums": study_checksums
        | checksums(enrichment_files(settings) + scorer_files(settings)),
        "versions": versions | {name: version(name) for name in _LIBRARIES},
        "source_hash": source_hash(),
    }
