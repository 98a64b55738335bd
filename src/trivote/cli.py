"""The `trivote` command."""

import argparse
import errno
import io
import json
import os
import re
import sys
from pathlib import Path
from typing import TextIO

import yaml

from trivote import __version__
from trivote.config import Settings, assign, read_config, resolve
from trivote.errors import InputError, disk_full
from trivote.paths import anchor_paths, anchor_scorers
from trivote.remarks import Remarks

_OUR_OPTION = re.compile(
    r"-h|-c\d*|--(help|samples|outcome|config|set|out|cores|profile|verbose)(=.*)?", re.DOTALL
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "trivote", description="Find biomarkers in omics data.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"trivote {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in (
        ("run", "analyse a study; options not listed here go to Snakemake"),
        ("check", "say what is understood of a study, and what a run would cost"),
    ):
        add = commands.add_parser(
            name, help=purpose, description=purpose, allow_abbrev=False
        ).add_argument
        add("matrices", nargs="*", metavar="MATRIX", help="a matrix, or NAME=FILE for each layer")
        add("--samples", metavar="FILE", help="the sample sheet")
        add("--outcome", metavar="COLUMN", help="the column to predict")
        add("--config", metavar="FILE", help="a YAML config; the other arguments override it")
        add(
            "--set",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="one setting, such as selection.fdr=0.05",
        )
        add("--out", metavar="DIR", help="the results folder (default: the config's `results`)")
        add("--cores", "-c", type=int, help="cores to use (default: all)")
        add("--profile", help="a Snakemake profile, such as the bundled `slurm`")
        add("--verbose", action="store_true", help="show Snakemake's output, not a progress bar")
    add = commands.add_parser(
        "predict", help="score new samples, as TSV on standard output"
    ).add_argument
    add("model", help="a run's model.json")
    add(
        "matrices", nargs="+", metavar="MATRIX", help="a matrix, or one for each layer of the panel"
    )
    add(
        "--samples",
        metavar="FILE",
        help="a sheet with the batch and covariates, if the model has any",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="a layer setting, such as decimal=,",
    )
    return parser


def _pairs(assignments: list[str]) -> dict[str, object]:
    pairs = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment}: there is no value. Write KEY=VALUE.")
        try:
            # Lists and sections are YAML. Other text is left for the schema to type.
            pairs[key.strip()] = (
                yaml.safe_load(text) if text[:1] in ("[", "{") or text == "null" else text
            )
        except yaml.YAMLError:
            raise InputError(f"--set {assignment}: this is no list. Write it as [a, b].") from None
    return pairs


def _named(matrices: list[str]) -> dict[str, str]:
    """Give each matrix its layer's name: the one before `=`, or else that of its file."""
    named = {}
    for argument in matrices:
        name, equals, path = argument.partition("=")
        if not equals or Path(argument).exists():
            name, path = Path(argument).name.split(".")[0] or "data", argument
        if name in named:
            raise InputError(
                f"{argument}: two layers are called '{name}'. Name them, as NAME=FILE."
            )
        named[name] = path
    return named


def _settings(arguments: argparse.Namespace) -> Settings:
    config = read_config(arguments.config) if arguments.config else {}
    for name, path in _named(arguments.matrices).items():
        assign(config, f"layers.{name}.path", path)
    given = {
        "samples": arguments.samples,
        "outcome.column": arguments.outcome,
        "results": arguments.out,
    }
    for key, value in ({k: v for k, v in given.items() if v} | _pairs(arguments.set)).items():
        assign(config, key, value)
    if not config.get("layers"):
        raise InputError("No matrix was given. Name one, or a --config that has `layers`.")
    if arguments.cores is not None and arguments.cores < 1:
        raise InputError(f"--cores is {arguments.cores}. Give 1 or more.")
    anchor_scorers(settings := resolve(config, arguments.config or "settings"))
    return settings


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

    settings = _settings(arguments)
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
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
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
    data = (
        _named(matrices) if all("=" in m and not Path(m).exists() for m in matrices) else matrices
    )
    table = score_samples(arguments.model, data, arguments.samples, _pairs(arguments.set), remarks)
    _show(remarks, sys.stderr)
    write_table(table, sys.stdout)


def _ours_and_snakemake_s(argv: list[str]) -> tuple[list[str], list[str]]:
    """Set apart each option that is not ours, with its values, and all that follows `--`."""
    ours, theirs = list[str](), list[str]()
    owner = ours
    for position, word in enumerate(argv):
        if word == "--":
            return ours, theirs + argv[position + 1 :]
        if word.startswith("-"):
            owner = ours if _OUR_OPTION.fullmatch(word) else theirs
        owner.append(word)
    return ours, theirs


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = _parser()
    argv = sys.argv[1:] if argv is None else argv
    argv, extra = _ours_and_snakemake_s(argv) if argv[:1] == ["run"] else (argv, [])
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        if arguments.command == "run":
            _run(arguments, extra)
        elif arguments.command == "check":
            _check(_settings(arguments), _cores(arguments))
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
