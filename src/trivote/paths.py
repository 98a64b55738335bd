"""The input files that a config names. The Snakefile imports this: standard library only."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from trivote.config import Settings
from trivote.errors import InputError


def require_file(path: str) -> None:
    """Stop unless `path` is a file."""
    file = Path(path)
    if file.is_dir():
        raise InputError(f"{path}: this is a folder. Name the file in it.")
    if not file.is_file():
        near = get_close_matches(file.name, [other.name for other in file.parent.glob("*")], n=1)
        cure = "Check the path" + ("." if file.is_absolute() else f", which starts from {Path.cwd()}.")
        raise InputError(f"{path}: no such file. " + (f"Did you mean {near[0]}?" if near else cure))


def _study_slots(settings: Settings) -> Iterator[tuple[Any, Any]]:
    """List where the study's paths stand in the settings, as (container, key)."""
    yield from ((layer, "path") for layer in settings["layers"].values())
    yield settings, "samples"


def study_files(settings: Settings) -> list[str]:
    """List the files from which the study is read."""
    return list(dict.fromkeys(holder[key] for holder, key in _study_slots(settings) if holder[key]))


def anchor_paths(settings: Settings) -> None:
    """Make every input path absolute, in place."""
    for holder, key in _study_slots(settings):
        if holder[key]:
            holder[key] = str(Path(holder[key]).expanduser().absolute())


def fingerprints(paths: list[str]) -> list[str]:
    """Describe files so that a swap shows, even for a file that is older than the results."""
    found = [Path(path).stat() for path in paths if Path(path).is_file()]
    return [f"{status.st_size} {status.st_mtime_ns}" for status in found]
