"""The folder of `trivote run`: claimed only if it is TriVote's own, and by one run at a time."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import yaml

from trivote.config import Settings
from trivote.errors import InputError

_MARK = ".trivote"
_HARMLESS = {".gitkeep", ".DS_Store", "lost+found"}


def require_ours(folder: Path) -> None:
    """Stop at a folder that holds anything but an earlier run."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Give a new or empty folder to --out.")
    if {path.name for path in folder.glob("*")} - _HARMLESS and not (folder / _MARK).is_file():
        raise InputError(
            f"{folder}: this folder has files that `trivote run` did not write, so it is left "
            "alone. Give a new or empty folder to --out."
        )


@contextmanager
def claimed(folder: Path) -> Iterator[Path]:
    """Hold the folder, and give a fresh place in which this run's jobs write their outputs.

    The system drops the lock when the process dies, so a killed run leaves none behind.
    """
    require_ours(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _MARK).open("a") as mark:
        try:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"{folder}: another run is at work in this folder. Wait for it, or choose another "
                "--out."
            ) from None
        staging = folder / "work" / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True, exist_ok=True)
        try:
            yield Path(mkdtemp(dir=staging))
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def write_config(staging: Path, settings: Settings) -> Path:
    """Draft the complete settings of a run, whose working folder is its results folder."""
    draft = staging / "config.yaml"
    draft.write_text(yaml.safe_dump(settings | {"results": "."}, sort_keys=False))
    return draft
