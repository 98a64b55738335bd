"""The public cohorts, from the folder that TRIVOTE_DATA names."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings, assign, resolve
from trivote.inputs.reading import read_study
from trivote.preprocessing.transform import fit_transform
from trivote.study import Study

_CLASSES = {"gastric_metabolomics": ["GC", "HE"]}
_TYPES = {"gastric_metabolomics": "metabolites"}


def cohort_folder(name: str) -> Path:
    """Find a cohort, or stop."""
    if "TRIVOTE_DATA" not in os.environ:
        raise FileNotFoundError("TRIVOTE_DATA is not set")
    return Path(os.environ["TRIVOTE_DATA"]).absolute() / "cohorts" / name


def cohort_settings(name: str, changes: dict[str, Any] | None = None) -> Settings:
    """Give a cohort's default settings, with some dotted keys changed."""
    folder = cohort_folder(name)
    layers = {
        path.name.split(".")[0]: {"path": str(path), "type": _TYPES.get(name, "auto")}
        for path in sorted(folder.glob("*.tsv.gz"))
    }
    outcome = {"column": "label", "classes": _CLASSES.get(name)}
    config = {"layers": layers, "samples": str(folder / "samples.tsv"), "outcome": outcome}
    for key, value in (changes or {}).items():
        assign(config, key, value)
    return resolve(config)


@cache
def load_cohort(name: str) -> Study:
    """Read a cohort with its default settings, all samples for training."""
    return read_study(cohort_settings(name))


def preprocessed(name: str, train: Array | None = None) -> Array:
    """Give a cohort's first layer, preprocessed as learned from the `train` rows."""
    layer = load_cohort(name).layers[0]
    everyone = np.arange(len(layer.values))
    return fit_transform(layer, everyone if train is None else train).apply(layer, everyone)
