"""Score new samples with a saved model."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from trivote.arrays import Array
from trivote.config import resolve
from trivote.errors import InputError, counted, listing
from trivote.inputs.assay import Assay
from trivote.inputs.design import covariate
from trivote.inputs.frames import frame_table
from trivote.inputs.layers import read_assay, values_by_id
from trivote.inputs.matching import match_names
from trivote.inputs.orientation import Clues
from trivote.inputs.sheet import Sheet, find_name, read_sheet, table_sheet
from trivote.inputs.vocabulary import key
from trivote.modelling.evaluation import answer_columns
from trivote.modelling.saved import SavedLayer, SavedModel, read_model
from trivote.remarks import Remarks
from trivote.study import Layer, term_values

Source = str | PathLike[str] | pd.DataFrame
_LEAST_REFERENCES = 0.8  # the share from which a sample's size is still measured well


def _written_ids(layer: SavedLayer) -> set[str]:
    return {*layer.features, *(written for written, _ in layer.repeats.values())}


def _read(
    source: Source, layers: Sequence[SavedLayer], model: SavedModel, options: Mapping[str, Any]
) -> Assay:
    known = set().union(*map(_written_ids, layers))
    details = frozenset(key(term.column) for term in model.terms)
    clues = Clues(details, features=lambda names: len(known.intersection(names)))
    table = frame_table("the data frame", source) if isinstance(source, pd.DataFrame) else None
    given = {"path": table.source if table else str(source), **options}
    given = (layers[0].reading if len(layers) == 1 else {}) | given
    return read_assay(resolve({"layers": {"new": given}}, "predict")["layers"]["new"], clues, table)


def _assays(data: Any, model: SavedModel, options: Mapping[str, Any]) -> list[Assay]:
    """Find each layer's assay: by the name given, or by the features that it has."""
    if not isinstance(data, Mapping):
        sources = data if isinstance(data, list | tuple) else [data]
        found = [_read(source, model.layers, model, options) for source in sources]
        return [
            max(found, key=lambda a: len(_written_ids(own).intersection(a.features)))
            for own in model.layers
        ]
    if absent := [layer.name for layer in model.layers if layer.name not in data]:
        raise InputError(
            f"The model needs the layer {listing(absent)}. Give it as {absent[0]}=FILE."
        )
    return [_read(data[layer.name], [layer], model, options) for layer in model.layers]


def _layer(saved: SavedLayer, assay: Assay, samples: list[str], remarks: Remarks) -> Layer:
    source = assay.table.source
    transform = saved.transform
    features = np.array(saved.features, object)
    places = {name: index for index, name in enumerate(assay.samples)}
    rows = np.array([places.get(name, -1) for name in samples])
    assay.options["zero_is_missing"] = saved.reading["zero_is_missing"]
    values, absent = values_by_id(assay, rows, saved.features, saved.repeats)
    cure = (
        "as zeros if they were not detected"
        if transform.recipe.type == "composition"
        else "under these IDs"
    )
    if len(lacking := features[transform.columns][absent[transform.columns]]):
        raise InputError(
            f"{source}: it lacks {counted(len(lacking), 'feature')} of the panel (layer "
            f"{saved.name}): {listing(lacking, 10)}. Add them, {cure}."
        )
    if absent.any():
        problem = (
            f"it lacks {absent.sum()} of the {len(transform.references)} features by which "
            f"samples are normalised ({listing(features[absent], 3)})"
        )
        if absent[transform.references].mean() > 1 - _LEAST_REFERENCES:
            raise InputError(f"{source}: {problem}. Give the whole matrix, or add them {cure}.")
        remarks.warn(source, f"{problem}, so the scores may shift a little")
    if transform.recipe.normalize != "none" and (values < 0).any():
        raise InputError(
            f"{source}: it has negative values, and the model was trained on "
            f"{transform.recipe.type}. Give values on that scale."
        )
    if len(gaps := np.array(samples)[np.isnan(values[:, transform.columns]).any(axis=1)]):
        remarks.warn(
            source,
            f"panel values are missing, and were filled in from training, for {listing(gaps)}",
        )
    return Layer(saved.name, features, values, rows >= 0, assay.options)


def _nuisance(model: SavedModel, sheet: Sheet, samples: list[str], remarks: Remarks) -> Array:
    pairs, _ = match_names(samples, sheet.ids.tolist())
    if absent := [name for index, name in enumerate(samples) if index not in pairs]:
        raise InputError(f"{sheet.source}: it lacks the samples {listing(absent)}. Add them.")
    sheet, columns = sheet.take(np.array([pairs[index] for index in range(len(samples))])), {}
    for term in {term.column: term for term in model.terms}.values():
        if name := find_name(term.column, list(sheet.columns)):
            cells = covariate(sheet, name, term.level is None)
            if term.level is not None:
                levels = {
                    str(t.level).casefold(): t.level for t in model.terms if t.column == term.column
                }
                if new := sorted(
                    {cell for cell in cells.tolist() if cell and cell.casefold() not in levels}
                ):
                    remarks.warn(
                        sheet.place(name), f"new to the model, and taken as average: {listing(new)}"
                    )
                cells = np.array([levels.get(cell.casefold(), cell) for cell in cells])
            columns[term.column] = cells
        elif term.is_batch:
            remarks.warn(
                sheet.source,
                f"without a column '{term.column}' (--samples), the batch is taken as average",
            )
            columns[term.column] = np.full(len(samples), "a batch not seen")
        else:
            raise InputError(
                f"{sheet.source}: the model adjusts for '{term.column}', and there is no such "
                "column. Give a sample sheet that has it (--samples)."
            )
    return term_values(model.terms, columns, len(samples))


def score_samples(
    path: str, data: Any, sheet_source: Source | None, options: Mapping[str, Any], remarks: Remarks
) -> pd.DataFrame:
    """Read a model and new data, and answer with a row for each sample."""
    model = read_model(path)
    assays = _assays(data, model, options)
    samples = list(dict.fromkeys(name for assay in assays for name in assay.samples))
    sheet, nuisance = Sheet(assays[0].table.source, assays[0].details, assays[0].samples), None
    if isinstance(sheet_source, pd.DataFrame):
        sheet = table_sheet(frame_table("samples", sheet_source, as_text=True))
    elif sheet_source is not None:
        sheet = read_sheet(str(sheet_source))
    layers = [_layer(*pair, samples, remarks) for pair in zip(model.layers, assays, strict=True)]
    if model.terms:
        nuisance = _nuisance(model, sheet.keyed_by(samples, None), samples, remarks)
    rows = np.arange(len(samples))
    blocks = [
        own.transform.apply(layer, rows, nuisance)
        for own, layer in zip(model.layers, layers, strict=True)
    ]
    answers = answer_columns(model.classes, model.predictor.predict(np.hstack(blocks)))
    return pd.DataFrame({"sample": samples} | answers)


def predict(
    model: str | PathLike[str],
    data: Source | Sequence[Source] | Mapping[str, Source],
    samples: Source | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Score new samples with a run's `model.json`.

    `data` is a file or a frame in either orientation, or several for a panel of several layers.
    `samples` has the covariates and batch, if the model adjusts for any. `options` are layer
    settings for reading, such as `decimal`.
    """
    remarks = Remarks()
    table = score_samples(str(model), data, samples, options, remarks)
    for warning in remarks.warnings:
        warnings.warn(warning, stacklevel=2)
    return table
