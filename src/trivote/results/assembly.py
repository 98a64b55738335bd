"""Call the markers, and gather a run's findings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from trivote.arrays import one_thread
from trivote.config import TRIVOTE, Settings
from trivote.enrichment.gene_sets import mapped_names
from trivote.modelling.evaluation import headline_performance, performance_table, prediction_table
from trivote.modelling.metrics import stability
from trivote.modelling.records import PANEL, Fit
from trivote.modelling.saved import model_document
from trivote.remarks import Remarks
from trivote.results import views
from trivote.results.features import feature_table, panel_table, time_point_table
from trivote.results.findings import Findings
from trivote.results.verdict import diagnoses, verdict
from trivote.sampling.training import REAL, TrainingSet
from trivote.selection.ballots import Ballots
from trivote.selection.calibration import Run
from trivote.selection.markers import Markers, call_markers, no_markers
from trivote.selection.scoring import Election
from trivote.study import Study


@dataclass(frozen=True)
class Stages:
    """What the stages of one run gave."""

    training: TrainingSet
    tallies: Sequence[Ballots]
    permutations: Sequence[Sequence[Sequence[Run]]]  # by batch, then by layer
    fits: Sequence[Fit]  # the main one first
    nested: Sequence[float] = ()
    time_trainings: Sequence[TrainingSet] = ()
    time_tallies: Sequence[Sequence[Ballots]] = ()

    @classmethod
    def of_parts(
        cls,
        trainings: list[Any],
        tallies: list[Any],
        permutations: list[Any],
        fits: list[Any],
        nested: list[Any],
    ) -> Self:
        """Gather the jobs' outputs, each listed by part or batch with the main part first."""
        main_tallies = tallies[0][0] if tallies else []
        fits, nested, times, time_tallies = (
            list(chain(*x)) for x in (fits, nested, trainings[1:], tallies[1:])
        )
        return cls(trainings[0][0], main_tallies, permutations, fits, nested, times, time_tallies)


def _about_study(study: Study, training: TrainingSet) -> dict[str, Any]:
    outcome, pairs = study.outcome, zip(study.layers, training.transforms, strict=True)
    return {
        "n_samples": len(study.samples),
        "n_features": sum(len(layer.features) for layer in study.layers),
        "classes": {
            name: int(np.sum(outcome.values == i)) for i, name in enumerate(outcome.classes)
        },
        "outcome": {
            "name": outcome.name,
            "kind": outcome.kind,
            "positive": outcome.classes[outcome.positive] if len(outcome.classes) == 2 else None,
            "n_events": None if outcome.events is None else int(outcome.events.sum()),
        },
        "n_training_samples": len(training.split.train),
        "n_training_subjects": len(np.unique(training.design.subjects)),
        "adjusted_for": list(dict.fromkeys(term.column for term in study.design.terms)),
        "layers": {
            layer.name: {
                "type": transform.recipe.type,
                "steps": transform.recipe.describe(),
                "n_samples": int(layer.present.sum()),
                "n_features": len(layer.features),
                "n_kept": len(transform.columns),
            }
            for layer, transform in pairs
        },
    }


def _about_result(study: Study, stages: Stages, markers: Markers) -> dict[str, Any]:
    panel, nested_p = stages.fits[0].panel, None
    folds = [fit for fit in stages.fits if fit.split.kind == "cv"]
    if stages.nested:
        as_good = np.array(stages.nested) >= headline_performance(study, folds)
        nested_p = float((1 + as_good.sum()) / (1 + len(as_good)))
    sizes = (
        {name: float(np.median([len(f.chosen[name]) for f in folds])) for name in folds[0].chosen}
        if folds
        else {}
    )
    weights = (
        np.mean([t.weights.mean(axis=0) for t in stages.tallies], axis=0).tolist()
        if stages.tallies
        else []
    )
    return {
        "n_markers": int(markers.called.sum()),
        "panel_size": len(panel.positions),
        "permutation_p": markers.permutation_p,
        "nested_p": nested_p,
        "threshold_fdr": markers.threshold_fdr,
        "stability": stability(
            [set(f.chosen[PANEL]) for f in folds], int(stages.training.starts[-1])
        ),
        "median_size_in_folds": sizes,
        "top_n": [int(ballots.top_n) for ballots in stages.tallies],
        "scorer_weights": weights,
        "elimination_error": panel.search_error,
    }


def _views(
    study: Study,
    stages: Stages,
    markers: Markers,
    tables: dict[str, pd.DataFrame],
    settings: Settings,
) -> dict[str, pd.DataFrame]:
    features = tables["features"]
    training = stages.training
    scorers = settings["selection"]["scorers"]
    leaders = views.labelled(features[features.kept].head(views.N_SHOWN))
    found = {
        "samples": views.principal_components(study, training),
        "heatmap": views.leading_values(study, training, views.leaders_of_each_class(features)),
        **views.panel_views(stages.fits[0].panel, tables["panel"], study.outcome.classes),
    }
    if settings["selection"]["method"] == TRIVOTE:
        found["frequencies"] = views.frequency_histogram(markers, settings["permutation"]["count"])
        found["top_features"] = leaders[
            ["feature", "layer", "label", "frequency", "q_value", "marker"]
        ]
        if len(scorers) > 1:
            found["scorers"] = views.scorer_agreement(stages.tallies, scorers)
    return found


@one_thread()
def assemble(study: Study, stages: Stages, remarks: Remarks, settings: Settings) -> Findings:
    """Turn the stages' records into the result tables and the summary."""
    training, options, main = stages.training, settings["selection"], stages.fits[0]
    tallies = stages.tallies if options["method"] == TRIVOTE else []
    elections = [Election.of_layer(study, training, i, options) for i in range(len(study.layers))]
    reals = [
        election.run(REAL, ballots) for election, ballots in zip(elections, tallies, strict=False)
    ]
    markers = (
        call_markers(reals, stages.permutations, options)
        if reals
        else no_markers(training.starts[-1])
    )
    features = feature_table(study, training, elections, tallies, markers, main)
    del elections
    if id_map := settings["enrichment"]["id_map"]:
        mapped = mapped_names(id_map, features.feature.tolist())
        features["name"] = np.where(
            features["name"] == "", np.array(mapped, object), features["name"]
        )
    tables = {
        "features": features,
        "markers": features[features.marker],
        "panel": panel_table(features, main, study.outcome.classes, study.outcome.positive),
        "performance": performance_table(study, stages.fits, settings["seed"]),
        "predictions": prediction_table(study, stages.fits),
    }
    if settings["design"]["time"]:
        tables["time_points"] = time_point_table(study, stages.time_trainings, stages.time_tallies)
    if settings["panel"]["frequency_weights"]:
        tables["distances"] = views.weighted_distances(
            study, training, markers.frequency, options["distance"]
        )
    shown = _views(study, stages, markers, tables, settings)
    summary = _about_study(study, training) | _about_result(study, stages, markers)
    summary["verdict"] = verdict(summary, tables["performance"], settings)
    summary["warnings"] = (
        study.warnings + remarks.warnings + diagnoses(features, shown.get("scorers"))
    )
    summary["notes"] = study.notes + remarks.notes
    return Findings(summary, tables, shown, model_document(study, main), study.checksums)
