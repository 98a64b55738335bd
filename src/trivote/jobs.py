"""What every script of the workflow shares: its log, its files, and how it fails."""

import json
import os
import resource
import shutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING, Any

import joblib

from trivote.config import Settings
from trivote.errors import NO_SPACE, InputError, disk_full, marked
from trivote.tables import write_table

if TYPE_CHECKING:
    import pandas as pd

RUN_VARIABLE = "TRIVOTE_STAGING"


class Job:
    """One job's inputs and settings. Its outputs appear whole, and only if it succeeds."""

    def __init__(self, snakemake: Any, staging: Path) -> None:
        self.settings: Settings = snakemake.params.settings
        self.params, self.wildcards = snakemake.params, snakemake.wildcards
        self.threads: int = snakemake.threads
        self.results = Path(snakemake.log[0]).parent.parent
        self._inputs, self._outputs, self._staging = snakemake.input, snakemake.output, staging

    def has(self, name: str) -> bool:
        """Tell whether this job has an input of that name."""
        return bool(self._inputs.get(name))

    def load(self, name: str) -> Any:
        """Load an input. The study's matrices are mapped, so jobs on one machine share them."""
        return joblib.load(self._inputs[name], mmap_mode="r" if name == "study" else None)

    def load_all(self, name: str) -> list[Any]:
        """Load a list of inputs."""
        return [joblib.load(path) for path in self._inputs.get(name, [])]

    def path(self, name: str) -> Path:
        """Give the place at which to write an output."""
        return self._staging / name

    def save(self, name: str, value: object) -> None:
        """Write an intermediate result."""
        joblib.dump(value, self.path(name))

    def save_table(self, name: str, table: "pd.DataFrame") -> None:
        """Write a result table."""
        write_table(table, self.path(name))

    def save_json(self, name: str, document: object, indent: int | None = 2) -> None:
        """Write a result document."""
        text = json.dumps(document, indent=indent, ensure_ascii=False, allow_nan=False)
        self.path(name).write_text(text + "\n", "utf-8")

    def publish(self) -> None:
        """Move the finished outputs into place."""
        for name, target in self._outputs.items():
            if self.path(name).is_dir():
                shutil.rmtree(target, ignore_errors=True)
            self.path(name).replace(target)


def _staging_folder(log: Path) -> Path:
    """`trivote run` makes a folder for each run and removes the last: an orphan cannot publish."""
    if RUN_VARIABLE in os.environ:
        return Path(os.environ[RUN_VARIABLE])
    folder = log.parent.parent / "work" / "staging"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _peak_mb() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> (20 if sys.platform == "darwin" else 10)


def _explain(error: Exception, log: Path) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.errno in NO_SPACE:
        return disk_full(log.absolute().parent.parent)
    if isinstance(error, MemoryError):
        return "A job ran out of memory. Use fewer cores, or a larger machine."
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        traceback.print_exception(error, file=file)
    return f"A job failed unexpectedly ({error!r}). Please report it with {log.absolute()}."


@contextmanager
def current_job() -> Iterator[Job]:
    """Run the body of a script as the job that Snakemake started it for."""
    snakemake = sys.modules["__main__"].snakemake
    log, start = Path(snakemake.log[0]), perf_counter()
    try:
        with (
            log.open("w", encoding="utf-8") as file,
            redirect_stdout(file),
            redirect_stderr(file),
            TemporaryDirectory(dir=_staging_folder(log)) as staging,
        ):
            yield (job := Job(snakemake, Path(staging)))
            print(
                f"{snakemake.rule} took {perf_counter() - start:.1f} s and {_peak_mb()} MB",
                flush=True,
            )
            job.publish()
    except Exception as error:
        message = marked(_explain(error, log))
        with suppress(OSError), log.open("a", encoding="utf-8") as file:
            file.write(message)
        sys.exit(message)
