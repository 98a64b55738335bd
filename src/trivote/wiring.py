"""What the Snakefile needs to know. It may use only what Snakemake itself brings."""

import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import yaml

from trivote.config import Settings, assign, resolve
from trivote.errors import ERROR_MARK, InputError
from trivote.paths import (
    anchor_scorers,
    enrichment_files,
    fingerprints,
    path_slots,
    require_file,
    scorer_files,
    study_files,
)
from trivote.sources import PACKAGE, source_hash

_SCORING = (
    "selection.top_n selection.scorers selection.weights selection.vote selection.vote_threshold"
    " selection.resampling selection.balance selection.moderate selection.penalty"
    " selection.l1_ratio selection.distance selection.trees selection.depth"
)
_FITTING = f"{_SCORING} selection.method selection.resamples panel elimination evaluation.compare"
_READING = "layers samples sample_column outcome design validation"
# The settings that each stage is handed. A change to any other leaves its results standing.
_NEEDS = {
    "reading": _READING,
    "main": "seed",
    "folds": "seed evaluation.folds evaluation.repeats evaluation.leave_batch_out",
    "scoring": f"{_SCORING} panel.max_size",
    "permuting": f"{_SCORING} permutation.resamples",
    "fitting": _FITTING,
    "nested": f"{_FITTING} seed evaluation",
    "enrichment": "enrichment selection.method",
    "analysis": f"{_READING} selection elimination permutation evaluation panel enrichment seed",
}


def _merged(base: Settings, changes: Mapping[str, Any]) -> Settings:
    return base | {
        key: _merged(base[key], value)
        if isinstance(value, Mapping) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def _refuse_braces(path: str) -> None:
    if "{" in path:
        raise InputError(f"{path}: Snakemake takes braces in a path for a pattern. Rename it.")


def load_settings(config: Mapping[str, Any], folder: Path) -> Settings:
    """Resolve Snakemake's config. One that names no data runs the example in `folder`."""
    example = not config.get("layers") and not config.get("samples")
    base = yaml.safe_load((folder / "config" / "config.yaml").read_bytes()) if example else {}
    settings = resolve(_merged(base, config))
    for holder, key in path_slots(settings):
        if example and not Path(holder[key]).exists() and (folder / holder[key]).exists():
            holder[key] = str(folder / holder[key])
        require_file(holder[key])
        _refuse_braces(holder[key])
    _refuse_braces(settings["results"])
    anchor_scorers(settings)
    return settings


def needs(settings: Settings, stage: str) -> Settings:
    """Pick one stage's settings, with fingerprints of the code and files that it depends on."""
    picked: Settings = {}
    for key in _NEEDS[stage].split() if stage != "all" else settings:
        section, _, name = key.partition(".")
        assign(picked, key, settings[section][name] if name else settings[section])
    files = study_files(settings) if "layers" in picked else []
    files += enrichment_files(settings) if "enrichment" in picked else []
    files += scorer_files(settings) if "scorers" in picked.get("selection", {}) else []
    return picked | {"fingerprints": [source_hash(), *fingerprints(files)]}


def optional_tables(settings: Settings) -> dict[str, bool]:
    """Name the result tables that only some runs have, and tell whether this one does."""
    return {
        "time_points": bool(settings["design"]["time"]),
        "distances": settings["panel"]["frequency_weights"],
        "enrichment": bool(settings["enrichment"]["gene_sets"]),
        "known_markers": bool(settings["enrichment"]["known_markers"]),
    }


def remove_leftovers(results: Path, settings: Settings) -> None:
    """Delete the optional tables that an earlier study left in the results folder."""
    for name, wanted in optional_tables(settings).items():
        if not wanted:
            (results / f"{name}.tsv").unlink(missing_ok=True)


def captions() -> dict[str, str]:
    """Load the figures' captions."""
    return dict(yaml.safe_load((PACKAGE / "report" / "captions.yaml").read_bytes()))


def quote_python() -> None:
    """Let Python live in a path with spaces: Snakemake puts that path into commands unquoted."""
    if Path(sys.executable).exists():
        sys.executable = shlex.quote(sys.executable)


def growing(amount: int) -> Callable[..., int]:
    """Make a resource that doubles on each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def repeat_errors(logs: Path, since: float) -> None:
    """Print what this run's jobs had to tell the user, below Snakemake's own report."""
    recent = (log for log in sorted(logs.rglob("*.log")) if log.stat().st_mtime >= since - 1)
    lines = (line for log in recent for line in log.read_text("utf-8", "replace").splitlines())
    print(
        *dict.fromkeys(line for line in lines if line.startswith(ERROR_MARK)),
        sep="\n",
        file=sys.stderr,
    )
