"""The stages chained in one process, as the Python classes and the benchmarks use them."""

from joblib import Parallel, delayed, effective_n_jobs

from trivote.config import Settings
from trivote.plan import share
from trivote.sampling.training import REAL, TrainingSet
from trivote.selection.ballots import Ballots, tally
from trivote.selection.markers import Markers, call_markers
from trivote.selection.scoring import Election, permute, score
from trivote.study import Study


def vote(study: Study, training: TrainingSet, settings: Settings, n_jobs: int = 1) -> list[Ballots]:
    """Score all resamples of the real labels; one tally for each layer."""
    shares = share(range(settings["selection"]["resamples"]), effective_n_jobs(n_jobs))
    batches = Parallel(n_jobs)(delayed(score)(study, training, settings, part) for part in shares)
    return [tally(layer) for layer in zip(*batches, strict=True)]


def find_markers(
    study: Study, training: TrainingSet, tallies: list[Ballots], settings: Settings, n_jobs: int = 1
) -> Markers:
    """Run the permutations, and calibrate the tallies against them."""
    shares = share(range(1, settings["permutation"]["count"] + 1), effective_n_jobs(n_jobs))
    batches = Parallel(n_jobs)(delayed(permute)(study, training, settings, part) for part in shares)
    layers = range(len(tallies))
    nulls = [[run for batch in batches for run in batch[index]] for index in layers]
    strengths = [Election(study, training, index, settings).strength(REAL) for index in layers]
    return call_markers(tallies, strengths, nulls, settings["selection"])
