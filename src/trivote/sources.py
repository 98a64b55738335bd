"""A fingerprint of the package's own files, for caches that must not outlive an edit."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def source_hash(folder: str = "") -> str:
    """Hash the code, schema and templates below one folder of the package."""
    digest = hashlib.sha256()
    for path in sorted((PACKAGE / folder).rglob("*.*")):
        if path.suffix in {".py", ".yaml", ".html", ".css", ".js"}:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def workflow_folder() -> Path:
    """Find the Snakefile's folder: inside an installed package, or at the top of a checkout."""
    return PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parent.parent
