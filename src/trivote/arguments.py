"""The command line: its options, and the settings that they stand for."""

import argparse
from pathlib import Path
from string import digits

import yaml

from trivote import __version__
from trivote.config import Settings, assign, read_config, resolve
from trivote.errors import InputError
from trivote.paths import anchor_scorers


def _study_options(parser: argparse.ArgumentParser) -> set[str]:
    """Add the arguments that `run` and `check` share, and give their flags."""
    add = parser.add_argument
    actions = [
        add("matrices", nargs="*", metavar="MATRIX", help="a matrix, or NAME=FILE for each layer"),
        add("--samples", metavar="FILE", help="the sample sheet"),
        add("--outcome", metavar="COLUMN", help="the column to predict"),
        add("--config", metavar="FILE", help="a YAML config; the other arguments override it"),
        _add_set(parser, "one setting, such as selection.fdr=0.05"),
        add("--out", metavar="DIR", help="the results folder (default: the config's `results`)"),
        add("--cores", "-c", type=int, help="cores to use (default: all)"),
        add("--profile", help="a Snakemake profile, such as the bundled `slurm`"),
        add("--verbose", action="store_true", help="show Snakemake's output, not a progress bar"),
    ]
    return {"-h", "--help", *(flag for action in actions for flag in action.option_strings)}


def _add_set(parser: argparse.ArgumentParser, purpose: str) -> argparse.Action:
    return parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help=purpose
    )


def _predict_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", help="a run's model.json")
    add("matrices", nargs="+", metavar="MATRIX", help="a matrix for each layer of the panel")
    add("--samples", metavar="FILE", help="a sheet with the batch and covariates, if it has any")
    _add_set(parser, "a layer setting, such as decimal=,")


def _ours_and_snakemake_s(argv: list[str], flags: set[str]) -> tuple[list[str], list[str]]:
    """Set apart each option that is not ours, with its values, and all that follows `--`."""
    ours, theirs = list[str](), list[str]()
    owner = ours
    for position, word in enumerate(argv):
        if word == "--":
            return ours, theirs + argv[position + 1 :]
        if word.startswith("-"):
            owner = ours if word.partition("=")[0].rstrip(digits) in flags else theirs
        owner.append(word)
    return ours, theirs


def parse(argv: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Read our arguments, and give those that are for Snakemake."""
    parser = argparse.ArgumentParser(
        "trivote", description="Find biomarkers in omics data.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"trivote {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    flags = _study_options(command("run", "analyse a study; other options go to Snakemake"))
    _study_options(command("check", "say what is understood of a study, and what a run would cost"))
    _predict_options(command("predict", "score new samples, as TSV on standard output"))
    argv, extra = _ours_and_snakemake_s(argv, flags) if argv[:1] == ["run"] else (argv, [])
    return parser.parse_args(argv), extra


def assigned(assignments: list[str]) -> dict[str, object]:
    """Read the KEY=VALUE pairs of `--set`."""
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


def named_matrices(matrices: list[str]) -> dict[str, str]:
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


def settings_of(arguments: argparse.Namespace) -> Settings:
    """Lay the arguments over the config file, and resolve the result."""
    config = read_config(arguments.config) if arguments.config else {}
    for name, path in named_matrices(arguments.matrices).items():
        assign(config, f"layers.{name}.path", path)
    given = {
        "samples": arguments.samples,
        "outcome.column": arguments.outcome,
        "results": arguments.out,
    }
    for key, value in ({k: v for k, v in given.items() if v} | assigned(arguments.set)).items():
        assign(config, key, value)
    if not config.get("layers"):
        raise InputError("No matrix was given. Name one, or a --config that has `layers`.")
    if arguments.cores is not None and arguments.cores < 1:
        raise InputError(f"--cores is {arguments.cores}. Give 1 or more.")
    anchor_scorers(settings := resolve(config, arguments.config or "settings"))
    return settings
