"""The input files that a config names. The Snakefile imports this: standard library only."""

import hashlib
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from trivote.config import Settings, scorers_used
from trivote.errors import InputError

_MOST_BYTES_TO_HASH = 4 << 20  # each time that the Snakefile is loaded


def require_file(path: str) -> None:
    """Stop unless `path` is a file."""
    file = Path(path)
    if file.is_dir():
        raise InputError(f"{path}: this is a folder. Name the file in it.")
    if not file.is_file():
        near = get_close_matches(file.name, [other.name for other in file.parent.glob("*")], n=1)
        cure = "Check the path" + (
            "." if file.is_absolute() else f", which starts from {Path.cwd()}."
        )
        raise InputError(f"{path}: no such file. " + (f"Did you mean {near[0]}?" if near else cure))


def _study_slots(settings: Settings) -> Iterator[tuple[Any, Any]]:
    for layer in settings["layers"].values():
        yield from ((layer, "path"), (layer, "features"))
    yield settings, "samples"
    if validation := settings["validation"]:
        yield validation, "samples"
        yield from ((validation["layers"], name) for name in validation["layers"])


def _enrichment_slots(settings: Settings) -> Iterator[tuple[Any, Any]]:
    options = settings["enrichment"]
    yield from ((options["gene_sets"], index) for index in range(len(options["gene_sets"])))
    yield from ((options, "id_map"), (options, "known_markers"))


def path_slots(settings: Settings) -> list[tuple[Any, Any]]:
    """List where any input path stands in the settings, as (container, key)."""
    slots = (*_study_slots(settings), *_enrichment_slots(settings))
    return [(holder, key) for holder, key in slots if holder[key]]


def _files(slots: Iterator[tuple[Any, Any]]) -> list[str]:
    return list(dict.fromkeys(holder[key] for holder, key in slots if holder[key]))


def study_files(settings: Settings) -> list[str]:
    """List the files from which the study is read."""
    return _files(_study_slots(settings))


def enrichment_files(settings: Settings) -> list[str]:
    """List the gene sets, the ID map and the known markers."""
    return _files(_enrichment_slots(settings))


def scorer_files(settings: Settings) -> list[str]:
    """List the files of the user's own scorers, where they can be found without importing."""
    places = [name.rpartition(":")[0] for name in scorers_used(settings) if ":" in name]
    files = [
        place if place.endswith(".py") else place.replace(".", "/") + ".py" for place in places
    ]
    found = (Path(folder, file) for file in files for folder in ["", *sys.path])
    return list(dict.fromkeys(str(path) for path in found if path.is_file()))


def anchor_paths(settings: Settings) -> None:
    """Make every input path absolute, in place."""
    for holder, key in path_slots(settings):
        holder[key] = str(Path(holder[key]).absolute())


def anchor_scorers(settings: Settings) -> None:
    """Name a scorer in the working folder by its file, in place: jobs cannot import from there."""

    def anchored(name: str) -> str:
        place, _, function = name.rpartition(":")
        file = Path(place.removesuffix(".py") + ".py")
        return f"{file.absolute()}:{function}" if place and file.is_file() else name

    selection, evaluation = settings["selection"], settings["evaluation"]
    selection["method"] = anchored(selection["method"])
    selection["scorers"] = list(map(anchored, selection["scorers"]))
    evaluation["compare"] = list(map(anchored, evaluation["compare"]))


def fingerprints(paths: list[str]) -> list[str]:
    """Describe files so that a swap shows, even for a file that is older than the results."""
    return [
        checksums([path])[path]
        if (status := Path(path).stat()).st_size < _MOST_BYTES_TO_HASH
        else f"{status.st_size} {status.st_mtime_ns}"
        for path in paths
    ]


def checksums(paths: list[str]) -> dict[str, str]:
    """Give each file's SHA-256."""
    digests = {}
    for path in paths:
        with Path(path).open("rb") as file:
            digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
