"""`model.json`: preprocessing and predictor as plain, versioned data. See docs/model.md."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from trivote import __version__
from trivote.config import Settings
from trivote.errors import InputError
from trivote.modelling.predictors import KINDS, Predictor
from trivote.modelling.records import Fit
from trivote.paths import require_file
from trivote.preprocessing.recipes import Recipe
from trivote.preprocessing.transform import Transform
from trivote.study import Layer, Study, Term

FORMAT = 1
_READING = ("quantity", "rank", "zero_is_missing")  # settings that decide what a file's values are
_SINGLE = ("floor", "fill", "slopes", "centre", "reach", "scale")
_DOUBLE = ("reference_levels", "term_means")


@dataclass(frozen=True)
class SavedLayer:
    """One layer's part of a model. The transform's columns are positions in `features`."""

    name: str
    features: list[str]  # those of the panel, and then the other references
    repeats: dict[str, tuple[str, int]]
    reading: Settings
    transform: Transform


@dataclass(frozen=True)
class SavedModel:
    """All that is needed to score a new sample."""

    classes: tuple[str, ...]
    terms: tuple[Term, ...]
    layers: list[SavedLayer]
    predictor: Predictor


def _layer_document(layer: Layer, transform: Transform) -> dict[str, Any]:
    features = layer.features[transform.columns].tolist()
    references = layer.features[transform.references].tolist()
    return {
        "name": layer.name,
        "reading": {key: layer.options[key] for key in _READING},
        "recipe": asdict(transform.recipe),
        "features": features,
        "references": references,
        "repeats": {
            name: layer.repeats[name] for name in features + references if name in layer.repeats
        },
        **{name: getattr(transform, name).tolist() for name in _SINGLE + _DOUBLE},
    }


def model_document(study: Study, fit: Fit) -> dict[str, Any]:
    """Describe the main fit in JSON's types."""
    outcome, pairs = study.outcome, zip(study.layers, fit.transforms, strict=True)
    kind = next(name for name, cls in KINDS.items() if isinstance(fit.predictor, cls))
    layers = [_layer_document(*pair) for pair in pairs]
    return {
        "format": FORMAT,
        "trivote_version": __version__,
        "outcome": {
            "name": outcome.name,
            "kind": outcome.kind,
            "classes": outcome.classes,
            "positive": outcome.classes[outcome.positive] if len(outcome.classes) == 2 else None,
        },
        "terms": [term._asdict() for term in study.design.terms],
        "layers": [layer for layer in layers if layer["features"]] or layers[:1],
        "predictor": {"kind": kind}
        | {k: np.asarray(v).tolist() for k, v in vars(fit.predictor).items()},
    }


def _numbers(value: Any, dtype: type | None = None) -> Any:
    numbers = np.array(value, dtype)
    if not np.isfinite(numbers).all():
        raise ValueError("a number is missing")
    return numbers


def _read_layer(document: dict[str, Any], n_terms: int) -> SavedLayer:
    panel, references = document["features"], document["references"]
    place = {name: index for index, name in enumerate(dict.fromkeys(panel + references))}
    arrays = {name: _numbers(document[name], np.float32) for name in _SINGLE}
    arrays = {
        k: v.reshape((len(panel), n_terms) if k == "slopes" else len(panel))
        for k, v in arrays.items()
    }
    if (arrays["scale"] <= 0).any():
        raise ValueError("a scale is not positive")
    transform = Transform(
        recipe=Recipe(**document["recipe"]),
        columns=np.arange(len(panel)),
        references=np.array([place[name] for name in references], np.int64),
        reference_levels=_numbers(document["reference_levels"], float).reshape(len(references)),
        term_means=_numbers(document["term_means"], float).reshape(n_terms),
        **arrays,
    )
    repeats = {name: (written, int(n)) for name, (written, n) in document["repeats"].items()}
    return SavedLayer(document["name"], list(place), repeats, dict(document["reading"]), transform)


def _read_model(document: dict[str, Any]) -> SavedModel:
    terms, classes = tuple(Term(**t) for t in document["terms"]), document["outcome"]["classes"]
    layers = [_read_layer(layer, len(terms)) for layer in document["layers"]]
    kind = KINDS[document["predictor"]["kind"]]
    predictor = kind(**{f.name: _numbers(document["predictor"][f.name]) for f in fields(kind)})
    n_inputs = sum(len(layer.transform.columns) for layer in layers)
    predictor.check(n_inputs)
    if not layers or predictor.predict(np.zeros((1, n_inputs))).shape != (1, len(classes) or 1):
        raise ValueError("the predictor does not fit the outcome")
    return SavedModel(tuple(classes), terms, layers, predictor)


def read_model(path: str) -> SavedModel:
    """Open a model of this or any earlier format."""
    require_file(path)
    try:
        document = json.loads(Path(path).read_bytes())
        if document["format"] > FORMAT:
            raise InputError(
                f"{path}: this model has format {document['format']}, which is newer than the "
                f"format {FORMAT} that TriVote {__version__} reads. Upgrade TriVote."
            )
        return _read_model(document)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"{path}: this is no TriVote model, or it is damaged ({cause}). "
            "Copy model.json from the results again."
        ) from None
