"""The stages chained in one process, as the Python classes and the benchmarks use them."""

from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from trivote.config import TRIVOTE, Settings, methods
from trivote.modelling.evaluation import headline_performance
from trivote.modelling.fitting import fit_panel
from trivote.modelling.records import Fit
from trivote.plan import share
from trivote.sampling.splits import Split, fold_splits
from trivote.sampling.training import TrainingSet, prepare
from trivote.selection.ballots import Ballots, tally_layers
from trivote.selection.markers import Markers, call_markers
from trivote.selection.scoring import permute, real_runs, score
from trivote.study import Study


def vote(study: Study, training: TrainingSet, settings: Settings, n_jobs: int = 1) -> list[Ballots]:
    """Score all resamples of the real labels; one tally for each layer, if any method votes."""
    if TRIVOTE not in methods(settings):
        return []
    shares = share(range(settings["selection"]["resamples"]), effective_n_jobs(n_jobs))
    return tally_layers(
        Parallel(n_jobs)(delayed(score)(study, training, settings, s) for s in shares)
    )


def find_markers(
    study: Study, training: TrainingSet, tallies: list[Ballots], settings: Settings, n_jobs: int = 1
) -> Markers:
    """Run the permutations, and calibrate the tallies against them."""
    shares = share(range(1, settings["permutation"]["count"] + 1), effective_n_jobs(n_jobs))
    batches = Parallel(n_jobs)(delayed(permute)(study, training, settings, s) for s in shares)
    return call_markers(
        real_runs(study, training, tallies, settings), batches, settings["selection"]
    )


def fit_split(study: Study, split: Split, settings: Settings) -> Fit:
    """Do everything on one split's training rows, and predict its held-out rows."""
    training = prepare(study, split, settings["seed"])
    return fit_panel(study, training, vote(study, training, settings), settings)


def cross_validate(study: Study, settings: Settings) -> list[Fit]:
    """Run the nested evaluation."""
    return [fit_split(study, split, settings) for split in fold_splits(study, settings)]


def permuted_performance(
    study: Study, training: TrainingSet, settings: Settings, labelling: int
) -> float:
    """Repeat the panel's whole nested evaluation on one permutation of the labels."""
    rows, order = training.split.train, training.donors(labelling)
    everyone = np.arange(len(study.samples))
    everyone[rows] = rows[order]
    shuffled = replace(study, outcome=study.outcome.take(everyone))
    plain = settings | {
        "evaluation": settings["evaluation"] | {"compare": [], "leave_batch_out": False}
    }
    return headline_performance(shuffled, cross_validate(shuffled, plain))
