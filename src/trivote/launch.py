"""Start the workflow in this process, so that nothing goes on when it is killed."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import IO

from tqdm import tqdm

from trivote.config import Settings
from trivote.errors import ERROR_MARK, NO_SPACE, InputError, disk_full
from trivote.jobs import RUN_VARIABLE
from trivote.run_folder import write_config
from trivote.sources import workflow_folder

_PROGRESS = re.compile(r"(\d+) of (\d+) steps")
_LINES_KEPT = 200
_DRY = {"-n", "--dry-run", "--dryrun", "--report", "--dag", "--rulegraph", "--summary"}


def _follow(output: IO[str], screen: IO[str], log: Path, kept: deque[str], verbose: bool) -> None:
    """Copy Snakemake's output to a log, and show a progress bar in its place."""
    shape = "{desc} {bar} {n}/{total_fmt} steps, {elapsed}"
    with tqdm(desc="Running", file=screen, disable=verbose, bar_format=shape, ncols=72) as bar:
        for line in output:
            kept.append(line)
            with suppress(OSError), log.open("a", encoding="utf-8") as file:
                file.write(line)
            if verbose:
                print(line, end="", file=screen, flush=True)
            elif progress := _PROGRESS.match(line):
                bar.n, bar.total = map(int, progress.groups())
                bar.refresh()
        bar.leave = bool(bar.total)


@contextmanager
def _captured(log: Path, verbose: bool) -> Iterator[deque[str]]:
    """Take over this process's output and its children's; give its last lines."""
    sys.stdout.flush()
    (reading, writing), originals = os.pipe(), {number: os.dup(number) for number in (1, 2)}
    kept: deque[str] = deque(maxlen=_LINES_KEPT)
    with (
        open(reading, encoding="utf-8", errors="replace") as output,
        open(os.dup(2), "w", errors="replace") as screen,
    ):
        follower = Thread(target=_follow, args=(output, screen, log, kept, verbose), daemon=True)
        follower.start()
        for number in originals:
            os.dup2(writing, number)
        os.close(writing)
        try:
            yield kept
        finally:
            sys.stdout.flush()
            for number, original in originals.items():
                os.dup2(original, number)
                os.close(original)
            follower.join()


def _failure(lines: Sequence[str], folder: Path) -> str:
    ours = dict.fromkeys(
        line.removeprefix(ERROR_MARK) for line in lines if line.startswith(ERROR_MARK)
    )
    if any(os.strerror(code) in line for line in lines for code in NO_SPACE):
        return disk_full(folder)
    return "".join(ours).strip() or (
        f"{''.join(list(lines)[-12:])}\nThe workflow stopped; {folder / 'logs'} has the details. "
        "The same command picks up where it left off."
    )


def profile_path(name: str) -> str:
    """Find a profile: the user's folder, a bundled one, or one that Snakemake knows by name."""
    found = (path for path in (Path(name), workflow_folder() / "profiles" / name) if path.is_dir())
    return str(next((path.absolute() for path in found), name))


def is_dry(options: list[str]) -> bool:
    """Tell whether Snakemake is only asked to show something."""
    return not _DRY.isdisjoint(options)


def launch(
    settings: Settings, folder: Path, staging: Path, options: list[str], verbose: bool
) -> None:
    """Run the workflow in a folder that this process has claimed."""
    from snakemake.cli import main

    config, log = write_config(staging, settings), folder / "logs" / "snakemake.log"
    if not (dry := is_dry(options)):
        config = config.replace(folder / config.name)
    log.parent.mkdir(exist_ok=True)
    log.write_text("")
    os.environ[RUN_VARIABLE] = str(staging)
    # Our own lock stands in for Snakemake's, which would outlive a killed run.
    arguments = ["--snakefile", str(workflow_folder() / "Snakefile"), "--configfile", str(config)]
    arguments += ["--directory", str(folder), "--nolock", "--rerun-incomplete", *options]
    with _captured(log, verbose or dry) as lines:
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
    if status:
        raise InputError(_failure(lines, folder))
