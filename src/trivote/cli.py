"""The `trivote` command."""

import argparse
import io
import json
import os
import sys
from pathlib import Path
from typing import TextIO

from trivote.arguments import assigned, named_matrices, parse, settings_of
from trivote.config import Settings
from trivote.errors import NO_SPACE, InputError, disk_full
from trivote.paths import anchor_paths
from trivote.remarks import Remarks


def _show(remarks: Remarks, stream: TextIO) -> None:
    for line in remarks.notes + [f"Warning: {warning}" for warning in remarks.warnings]:
        print(line, file=stream, flush=True)


def _check(settings: Settings, cores: int) -> None:
    from trivote.preflight import preflight

    remarks = Remarks()
    try:
        cost = preflight(settings, cores, remarks)
    finally:
        _show(remarks, sys.stdout)
    print(cost, flush=True)


def _run(arguments: argparse.Namespace, extra: list[str]) -> None:
    from trivote.launch import is_dry, launch, profile_path
    from trivote.run_folder import claimed, require_ours

    settings = settings_of(arguments)
    folder = Path(settings["results"]).expanduser().absolute()
    if (
        arguments.config
        and not arguments.out
        and (Path(arguments.config).parent / ".trivote").exists()
    ):
        folder = Path(arguments.config).absolute().parent  # the config that a run stored
    require_ours(folder)
    _check(settings, cores := _cores(arguments))
    anchor_paths(settings)
    options = ["--profile", profile_path(arguments.profile)] if arguments.profile else []
    options += ["--cores", str(cores)] if arguments.cores or not arguments.profile else []
    try:
        with claimed(folder) as staging:
            launch(settings, folder, staging, options + extra, arguments.verbose)
    except OSError as error:
        if error.errno in NO_SPACE:
            raise InputError(disk_full(folder)) from None
        raise InputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another --out."
        ) from None
    if not is_dry(extra) and (summary := folder / "summary.json").exists():
        print(
            *json.loads(summary.read_bytes())["verdict"],
            f"Report: {folder / 'report.html'}",
            sep="\n",
        )


def _cores(arguments: argparse.Namespace) -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a job's or container's limits

    return int(arguments.cores or cpu_count())


def _predict(arguments: argparse.Namespace) -> None:
    from trivote.prediction import score_samples
    from trivote.tables import write_table

    matrices, remarks = arguments.matrices, Remarks()
    by_name = all("=" in matrix and not Path(matrix).exists() for matrix in matrices)
    data = named_matrices(matrices) if by_name else matrices
    table = score_samples(
        arguments.model, data, arguments.samples, assigned(arguments.set), remarks
    )
    _show(remarks, sys.stderr)
    write_table(table, sys.stdout)


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments, extra = parse(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        if arguments.command == "run":
            _run(arguments, extra)
        elif arguments.command == "check":
            _check(settings_of(arguments), _cores(arguments))
        else:
            _predict(arguments)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
