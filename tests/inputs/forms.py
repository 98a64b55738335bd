"""One small study, and the ways in which people save it."""

import csv
import gzip

import numpy as np
import pandas as pd

from tests.studies import config_of
from trivote.config import resolve
from trivote.inputs.reading import read_study

SAMPLES = [f"S{number:02}" for number in range(1, 13)]
FEATURES = [f"gene{number:02}" for number in range(1, 25)]
LABELS = ["normal", "tumor"] * 6
VALUES = np.round(np.random.default_rng(0).normal(5, 2, (12, 24)), 2)


def matrix_rows(samples=SAMPLES, features=FEATURES, values=VALUES, corner="gene"):
    """Features in rows."""
    body = zip(features, np.asarray(values).T.tolist(), strict=True)
    return [[corner, *samples], *([name, *cells] for name, cells in body)]


def sheet_rows(samples=SAMPLES, labels=LABELS, **more):
    return [
        ["sample", "label", *more],
        *map(list, zip(samples, labels, *more.values(), strict=True)),
    ]


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def labelled_rows(labels=LABELS, name="diagnosis"):
    """Samples in rows, with the ID first and the label last."""
    return turned([*matrix_rows(corner="sample"), [name, *labels]])


def save(path, rows, delimiter="\t", encoding="utf-8", decimal=".", lineterminator="\n", **dialect):
    if path.suffix == ".xlsx":
        pd.DataFrame([dict(enumerate(row)) for row in rows], dtype=object).to_excel(
            path, header=False, index=False
        )
    elif path.suffix == ".parquet":
        pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(path)
    else:
        if decimal != ".":
            rows = [
                [str(c).replace(".", decimal) if isinstance(c, float) else c for c in row]
                for row in rows
            ]
        opener = gzip.open if path.suffix == ".gz" else open
        with opener(path, "wt", encoding=encoding, newline="") as file:
            csv.writer(
                file, delimiter=delimiter, lineterminator=lineterminator, **dialect
            ).writerows(rows)
    return path


def load(folder, matrix=None, sheet=None, changes=None, ending=".tsv", **form):
    """Save and read a study. With `sheet=False` it has no sample sheet."""
    path = save(folder / f"matrix{ending}", matrix or matrix_rows(), **form)
    config = config_of(folder, changes, path.name)
    if sheet is not False:
        config["samples"] = str(save(folder / f"samples{ending}", sheet or sheet_rows(), **form))
    return read_study(resolve(config))


def said(study):
    return "\n".join(study.notes + study.warnings)


def labels_of(study):
    return [study.outcome.classes[code] for code in study.outcome.values]


def assert_clean(study, samples=SAMPLES, values=VALUES):
    (layer,) = study.layers
    assert (study.samples.tolist(), layer.features.tolist(), labels_of(study)) == (
        samples,
        FEATURES,
        LABELS,
    )
    np.testing.assert_array_equal(layer.values, np.float32(values))
