"""The tables of features: all of them, the panel's, and those that recur over time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from trivote.arrays import Array, ratio
from trivote.modelling.predictors import Linear
from trivote.modelling.records import Fit
from trivote.multiple_testing import benjamini_hochberg
from trivote.sampling.training import REAL, TrainingSet
from trivote.selection.ballots import Ballots
from trivote.selection.markers import Markers
from trivote.selection.ranking import class_effects
from trivote.selection.scoring import Election
from trivote.study import Study
from trivote.univariate import correlations

_STAND_IN_CORRELATION, _MOST_STAND_INS = 0.8, 5
_SELECTED_AT_A_TIME = 0.5


def all_features(study: Study) -> pd.DataFrame:
    """List every feature that was read, layer after layer."""
    tables = [
        pd.DataFrame(
            {
                "feature": own.features,
                "layer": own.name,
                "name": "" if own.names is None else own.names,
            }
        )
        for own in study.layers
    ]
    return pd.concat(tables, ignore_index=True)


def rows_of(study: Study, training: TrainingSet) -> Array:
    """Find each of a training set's positions in `all_features`."""
    starts = np.cumsum([0, *(len(layer.features) for layer in study.layers)])
    return np.concatenate(
        [start + t.columns for start, t in zip(starts, training.transforms, strict=False)]
    )


def _effects(election: Election) -> dict[str, Array]:
    """The difference of means before scaling (on a log scale, the log2 fold change), or r."""
    outcome, matrix = election.problem(REAL).outcome, election.matrix
    once, more = np.ones(matrix.n_samples), {}
    if not outcome.classes:
        effect = correlations(matrix.scaled, outcome.plain)
    else:
        effects = class_effects(matrix.scaled, outcome, once) * matrix.units
        owners = (
            np.abs(effects).argmax(axis=0)
            if len(effects) > 2
            else np.full(matrix.n_features, outcome.positive)
        )
        effect = np.take_along_axis(effects, owners[None], axis=0)[0]
        more = {"class": np.array(outcome.classes, object)[owners]}
    return {
        "effect": effect,
        "direction": np.where(effect > 0, "up", "down").astype(object),
        **more,
    }


def _stand_ins(values: Array, wanted: Array, ids: Array) -> Array:
    """Name the features that correlate most with each wanted one."""
    lists = np.full(values.shape[1], "", object)
    lengths = np.sqrt(np.einsum("ij,ij->j", values, values))
    for start in range(0, len(wanted), 16):
        columns = wanted[start : start + 16]
        for column, products in zip(columns, values[:, columns].T @ values, strict=True):
            r = np.round(ratio(products, lengths * lengths[column]), 2)
            r[column] = 0
            close = np.flatnonzero(np.abs(r) >= _STAND_IN_CORRELATION)
            close = close[np.argsort(-np.abs(r[close]), kind="stable")[:_MOST_STAND_INS]]
            lists[column] = "; ".join(f"{ids[other]} ({r[other]:.2f})" for other in close)
    return lists


def _if_dropped(column: str, values: Array) -> object:
    """What a column says of a feature that preprocessing dropped."""
    if values.dtype.kind != "f":
        return {"b": False, "O": "", "i": -1}[values.dtype.kind]
    if np.isnan(values).all():
        return np.nan
    return 0 if column.startswith("frequency") else 1 if column == "q_value" else np.nan


def feature_table(
    study: Study,
    training: TrainingSet,
    elections: Sequence[Election],
    tallies: Sequence[Ballots],
    markers: Markers,
    fit: Fit,
) -> pd.DataFrame:
    """Describe every feature, best first. The index is the position, or -1 if it was dropped."""
    table, rows = all_features(study), rows_of(study, training)
    in_panel = np.isin(np.arange(len(rows)), fit.panel.positions)
    columns = {
        "frequency": markers.frequency,
        "q_value": markers.q_values,
        "marker": markers.called,
        "in_panel": in_panel,
    }
    for index, name in enumerate(elections[0].options["scorers"] if tallies else ()):
        columns[f"frequency_{name.rpartition(':')[2]}"] = np.concatenate(
            [t.scorer_frequency(index) for t in tallies]
        )
    if fit.panel.scores is not None:
        columns["score"] = fit.panel.scores.max(axis=0)
    effects = [_effects(election) for election in elections]
    columns |= {name: np.concatenate([own[name] for own in effects]) for name in effects[0]}
    p_values = np.concatenate([election.p_values for election in elections])
    columns |= {"f_test_p": p_values, "f_test_q": benjamini_hochberg(p_values)}
    wanted, ids = (
        np.split(x, training.starts[1:-1])
        for x in (markers.called | in_panel, table.feature.to_numpy()[rows])
    )
    layers = zip(elections, wanted, ids, strict=True)
    columns["stand_ins"] = np.concatenate(
        [_stand_ins(e.matrix.scaled, np.flatnonzero(w), i) for e, w, i in layers]
    )
    columns |= {"kept": np.ones(len(rows), np.bool_), "position": np.arange(len(rows))}
    for name, values in columns.items():
        spread = np.full(len(table), _if_dropped(name, values), values.dtype)
        spread[rows] = values
        table[name] = spread
    lowest_first = {
        "marker": False,
        "q_value": True,
        "frequency": False,
        "score": False,
        "f_test_p": True,
    }
    keys = [name for name in lowest_first if name in table]
    keys = keys if tallies else ["in_panel", *keys]
    table = table.sort_values(
        keys, ascending=[lowest_first.get(name, False) for name in keys], kind="stable"
    )
    return table.set_index("position")


def panel_table(
    features: pd.DataFrame, fit: Fit, classes: tuple[str, ...], positive: int
) -> pd.DataFrame:
    """List the panel in its order of picking, with a linear model's weights on scaled values."""
    positions = fit.panel.positions
    wanted = [
        "feature",
        "layer",
        "name",
        "frequency",
        "q_value",
        "marker",
        "score",
        "effect",
        "direction",
        "class",
        "stand_ins",
    ]
    table = features[features.in_panel].loc[
        positions, [name for name in wanted if name in features]
    ]
    if fit.panel.owners:
        table["picked_by"] = fit.panel.owner_names(classes)
    if isinstance(fit.predictor, Linear):
        weights = fit.predictor.weights[:, np.argsort(np.argsort(positions))]
        if len(classes) == 2:
            weights = weights[[positive]] - weights[[1 - positive]]
        names = [f"weight_{name}" for name in classes] if len(classes) > 2 else ["weight"]
        for offset, (name, row) in enumerate(zip(names, weights, strict=True)):
            table.insert(3 + offset, name, row)
    return table


def time_point_table(
    study: Study, trainings: Sequence[TrainingSet], tallies: Sequence[Sequence[Ballots]]
) -> pd.DataFrame:
    """List the features that at least half of the resamples vote for at some time point."""
    table, frequencies = all_features(study), {}
    for training, own in zip(trainings, tallies, strict=True):
        voted = np.concatenate([ballots.frequency() for ballots in own])
        frequencies[f"frequency_at_{training.split.label}"] = np.bincount(
            rows_of(study, training), voted, len(table)
        )
    by_time = pd.DataFrame(frequencies, table.index, dtype=float)
    table["time_points"] = (by_time >= _SELECTED_AT_A_TIME).sum(axis=1)
    table["recurs"] = table.time_points >= max(2, len(trainings) / 2)
    table["mean_frequency"] = by_time.mean(axis=1)
    table = table.join(by_time)[table.time_points > 0]
    return table.sort_values(["time_points", "mean_frequency"], ascending=False, kind="stable")
