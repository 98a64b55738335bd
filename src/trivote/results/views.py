"""The tables behind those figures that need the data, or the stages' own records."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from trivote.arrays import Array, ratio
from trivote.modelling.evaluation import observed_columns
from trivote.modelling.records import Panel
from trivote.sampling.training import TrainingSet
from trivote.scorers import Matrix
from trivote.selection.ballots import Ballots
from trivote.selection.markers import Markers
from trivote.selection.ranking import in_turn
from trivote.study import Study

N_SHOWN = 25
_BINS = 10


def labelled(features: pd.DataFrame) -> pd.DataFrame:
    """Add a `label` that is a feature's name where that is unique, and else includes its ID."""
    names = features["name"].where(features["name"] != "", features.feature)
    names = names.where(
        ~names.duplicated(keep=False) | (names == features.feature),
        names + " (" + features.feature + ")",
    )
    return features.assign(
        label=names.where(~names.duplicated(keep=False), names + " (" + features.layer + ")")
    )


def leaders_of_each_class(features: pd.DataFrame) -> pd.DataFrame:
    """Take the best features. Classes pick among the markers in turn, so that all are seen."""
    best = features[features.kept].head(max(N_SHOWN, int(features.marker.sum())))
    if "class" in best:
        best = best.iloc[in_turn(pd.factorize(best["class"])[0])]
    return labelled(best.head(N_SHOWN))


def _about_samples(study: Study, training: TrainingSet) -> pd.DataFrame:
    return pd.DataFrame(
        {"sample": study.samples[training.split.train]} | observed_columns(training.outcome)
    )


def principal_components(study: Study, training: TrainingSet) -> pd.DataFrame:
    """Place the training samples on two components, before any adjustment for batches."""
    rows, gram = training.split.train, np.zeros((len(training.split.train),) * 2)
    for layer, transform in zip(study.layers, training.transforms, strict=True):
        values = transform.apply(layer, rows)
        values -= values.mean(axis=0)
        gram += values @ values.T
    sizes, vectors = np.linalg.eigh(gram)
    table = _about_samples(study, training).assign(batch=training.design.batches)
    for number in (1, 2):
        table[f"pc{number}"] = vectors[:, -number] * np.sqrt(max(sizes[-number], 0))
        table[f"pc{number}_share"] = sizes[-number] / sizes.sum()
    return table


def leading_values(study: Study, training: TrainingSet, leaders: pd.DataFrame) -> pd.DataFrame:
    """List the preprocessed values of the best features, in standard deviations."""
    values = training.features(study, leaders.index.to_numpy())
    values, about = ratio(values, values.std(axis=0)), _about_samples(study, training)
    present = {layer.name: layer.present[training.split.train] for layer in study.layers}
    tables = [
        about.assign(feature=feature, label=label, value=column)[present[layer]]
        for feature, layer, label, column in zip(
            leaders.feature, leaders.layer, leaders.label, values.T, strict=True
        )
    ]
    return pd.concat(tables, ignore_index=True)


def frequency_histogram(markers: Markers, n_permutations: int) -> pd.DataFrame:
    """Count the features that got votes, by frequency: real, and on average in a permutation."""
    edges = np.arange(_BINS + 1) / _BINS
    real, null = (
        np.histogram(f[f > 0], edges + 1e-9)[0]
        for f in (markers.frequency, markers.null_frequencies)
    )
    permuted = null / n_permutations if n_permutations else np.nan
    return pd.DataFrame(
        {"above": edges[:-1], "up_to": edges[1:], "real": real, "permuted": permuted}
    )


def scorer_agreement(tallies: Sequence[Ballots], names: Sequence[str]) -> pd.DataFrame:
    """Of the smaller of two scorers' lists of most frequent features, the share in the other."""
    tops = [set[tuple[int, int]]() for _ in names]
    for (layer, ballots), (scorer, top) in product(enumerate(tallies), enumerate(tops)):
        frequency = ballots.scorer_frequency(scorer)
        best = np.argsort(-frequency, kind="stable")[: ballots.top_n]
        top.update((layer, feature) for feature in best[frequency[best] > 0])
    pairs = product(zip((name.rpartition(":")[2] for name in names), tops, strict=True), repeat=2)
    records = [(a, b, len(x & y) / max(1, min(len(x), len(y)))) for (a, x), (b, y) in pairs]
    return pd.DataFrame(records, columns=["scorer", "other", "shared"])


def panel_views(
    panel: Panel, listed: pd.DataFrame, classes: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Tabulate how the panel was chosen, as far as its method tells."""
    views, size = {}, len(panel.positions)
    if len(panel.curve):
        sizes = np.arange(len(panel.curve)) + 1
        views["panel_size"] = pd.DataFrame(
            {"size": sizes, "out_of_bag": panel.curve, "chosen": sizes == size}
        )
    if panel.errors:
        errors = pd.DataFrame(panel.errors, columns=["repeat", "size", "error"])
        views["elimination"] = errors.assign(
            chosen=(errors["size"] == size) & (errors.error == panel.search_error)
        )
    if panel.scores is not None and len(panel.scores) == len(classes):
        shown = labelled(listed.head(2 * N_SHOWN))
        views["class_scores"] = pd.concat(
            shown[["feature", "label"]].assign(**{"class": name, "score": scores[shown.index]})
            for name, scores in zip(classes, panel.scores, strict=True)
        )
    return views


def weighted_distances(
    study: Study, training: TrainingSet, frequency: Array, kind: str
) -> pd.DataFrame:
    """Distances between the training samples, with each feature multiplied by its frequency."""
    from scipy.spatial.distance import pdist, squareform

    voted = np.flatnonzero(frequency)
    values = training.features(study, voted)
    if kind == "bray_curtis":
        everything = np.arange(len(frequency))
        values = Matrix(
            training.features(study, everything), training.narrowed(everything)
        ).amounts[:, voted]
    weighted = values * frequency[voted]
    distances = np.nan_to_num(squareform(pdist(weighted, kind.replace("_", ""))))
    samples = study.samples[training.split.train]
    return pd.DataFrame(distances, pd.Index(samples, name="sample"), samples).reset_index(
        allow_duplicates=True
    )
