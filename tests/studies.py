"""Small studies for the tests, and ways to run them."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

from trivote.analysis import cross_validate, vote
from trivote.config import assign, resolve
from trivote.inputs.reading import read_study
from trivote.modelling.fitting import fit_panel
from trivote.results.assembly import Stages, assemble
from trivote.review import review
from trivote.sampling.splits import main_split, time_splits
from trivote.sampling.training import prepare
from trivote.selection.scoring import permute

ROOT = Path(__file__).parent.parent
QUICK = {
    "selection.resamples": 20,
    "selection.trees": 30,
    "permutation.count": 19,
    "permutation.resamples": 10,
    "evaluation.folds": 3,
}


def config_of(folder, changes=None, matrix="matrix.tsv"):
    config = {"layers": {"x": {"path": str(folder / matrix)}}}
    if (folder / "samples.tsv").exists():
        config["samples"] = str(folder / "samples.tsv")
    for key, value in (changes or {}).items():
        assign(config, key, value)
    return config


def write(folder, values, sheet, changes=None):
    """Write a matrix (samples in rows) and its sheet; give the quick config for them."""
    folder.mkdir(exist_ok=True)
    values.T.to_csv(folder / "matrix.tsv", sep="\t")
    sheet.to_csv(folder / "samples.tsv", sep="\t")
    return config_of(folder, QUICK | (changes or {}))


def analyse(config):
    """Do in this process what the workflow does, up to the findings."""
    settings = resolve(config)
    study = read_study(settings)
    remarks, training = review(study, settings), prepare(study, main_split(study), settings["seed"])
    tallies = vote(study, training, settings)
    labellings = range(1, settings["permutation"]["count"] + 1)
    permutations = (
        [permute(study, training, settings, labellings)] if labellings and tallies else []
    )
    fits = [fit_panel(study, training, tallies, settings), *cross_validate(study, settings)]
    times = [prepare(study, split, settings["seed"]) for split in time_splits(study)]
    stages = Stages(
        training, tallies, permutations, fits, [], times, [vote(study, t, settings) for t in times]
    )
    return assemble(study, stages, remarks, settings)


def measure(findings, metric, model="panel", split="cv"):
    table = findings.tables["performance"].set_index(["model", "split", "metric"])
    return table.value[model, split, metric]


def run_command(folder, config, *options, out="out"):
    (folder / "my.yaml").write_text(yaml.safe_dump(config))
    return [
        sys.executable,
        "-m",
        "trivote",
        "run",
        "--config",
        str(folder / "my.yaml"),
        "--out",
        str(folder / out),
        *options,
    ]


def execute(command, succeeds=True, **options):
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, text=True, **options
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done.stdout + done.stderr


def read(path):
    return pd.read_csv(
        path, sep="\t", dtype={"sample": str, "feature": str}, keep_default_na=False, na_values=[""]
    )


def result_tables(folder):
    return {
        name: (folder / f"{name}.tsv").read_text()
        for name in ("features", "markers", "panel", "performance", "predictions")
    }
