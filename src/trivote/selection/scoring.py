"""The one job behind every analysis: score resamples of a training set under a labelling."""

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.sampling.training import REAL, TrainingSet
from trivote.scorers import Matrix, Problem, build_scorer
from trivote.selection.ballots import Ballots, tally
from trivote.selection.calibration import Run
from trivote.selection.vote import cast_ballot, choose_top_n
from trivote.study import Study
from trivote.univariate import f_evidence, f_p_values


class Election:
    """The vote among one layer's features on one training set."""

    def __init__(self, study: Study, training: TrainingSet, index: int, settings: Settings) -> None:
        layer, rows = study.layers[index], training.split.train
        self.training, self.options = training, settings["selection"]
        self.depth = settings["panel"]["max_size"]
        self.present = np.flatnonzero(layer.present[rows])
        self.matrix = Matrix(layer.values, rows[self.present], training.transforms[index])
        self.p_values = f_p_values(self.matrix.scaled, self.problem(REAL).outcome.target)
        # Set from the real labels and kept in the null, or the null would be too light.
        self.top_n = choose_top_n(self.options["top_n"], self.p_values)

    def problem(self, labelling: int) -> Problem:
        """Give the samples that have this layer, under one labelling."""
        outcome = self.training.labelled(labelling).take(self.present)
        return Problem(self.matrix, outcome, self.training.design.take(self.present), self.options)

    def score(self, labelling: int, numbers: range) -> Ballots:
        """Tune the scorers to a labelling, and hold the vote on its resamples of these numbers."""
        problem, generator = self.problem(labelling), self.training.generator
        scorers = [
            build_scorer(name, problem, generator(labelling, "tuning", name))
            for name in self.options["scorers"]
            if self.matrix.n_features
        ]
        ballots = []
        for number, counts in zip(numbers, self.training.resamples(labelling, numbers), strict=True):
            rng = generator(labelling, "scoring", number)
            scores = [scorer(counts[self.present], rng) for scorer in scorers]
            ballots.append(cast_ballot(scores, self.top_n, self.depth, rng))
        return tally(ballots)

    def strength(self, labelling: int) -> Array:
        """The statistical score on all training rows, which breaks ties between frequencies."""
        target = self.problem(labelling).outcome.target
        return f_evidence(self.matrix.scaled, np.ones(len(target)), target)

    def null_run(self, labelling: int, n_resamples: int) -> Run:
        """Repeat the whole procedure on one permutation of the labels."""
        return Run.of(self.score(labelling, range(n_resamples)), self.strength(labelling))


def score(study: Study, training: TrainingSet, settings: Settings, numbers: range) -> list[Ballots]:
    """Score some resamples of the real labels; one set of ballots for each layer."""
    return [
        Election(study, training, index, settings).score(REAL, numbers)
        for index in range(len(study.layers))
    ]


def permute(
    study: Study, training: TrainingSet, settings: Settings, labellings: range
) -> list[list[Run]]:
    """Run some permutations; one list of runs for each layer."""
    n_resamples, runs = settings["permutation"]["resamples"], []
    for index in range(len(study.layers)):
        election = Election(study, training, index, settings)
        runs.append([election.null_run(labelling, n_resamples) for labelling in labellings])
    return runs
