"""The one job behind every analysis: score resamples of a training set under a labelling."""

from functools import cached_property

import numpy as np

from trivote.arrays import Array, group_members, one_thread
from trivote.config import Settings
from trivote.sampling.sampler import Sampler
from trivote.sampling.strata import standardised
from trivote.sampling.training import REAL, TrainingSet
from trivote.scorers import Matrix, Problem, Scorer, build_scorer
from trivote.selection.ballots import Ballots, tally
from trivote.selection.calibration import Run
from trivote.selection.vote import (
    cast_ballot,
    choose_top_n,
    follows_sparse_lists,
    min_max,
    own_lists,
)
from trivote.selection.weights import scorer_weights
from trivote.study import Study
from trivote.univariate import f_p_values

_PAIRED_SHARE = 0.8  # of the samples, in subjects that have several classes


class Election:
    """The vote among some features, usually one layer's, on one training set."""

    def __init__(
        self, study: Study, training: TrainingSet, positions: Array, options: Settings
    ) -> None:
        self.training, self.options = training, options
        layers = np.unique(training.layers_of(positions))
        present = [study.layers[index].present[training.split.train] for index in layers]
        self.present = np.flatnonzero(np.any(present or [training.split.train >= 0], axis=0))
        self.design = training.design.take(self.present)
        values = training.features(study, positions, training.split.train[self.present])
        sampler = Sampler(training.outcome.take(self.present), self.design)
        self._varies = sampler.varies[sampler.subject]
        self._paired = bool(training.outcome.classes) and self._varies.mean() >= _PAIRED_SHARE
        # In pairs, what a subject's samples share is noise.
        for rows in group_members(self.design.subjects) if self._paired else ():
            values[rows] -= values[rows].mean(axis=0)
        self.matrix = Matrix(values, training.narrowed(positions))

    @classmethod
    def of_layer(
        cls, study: Study, training: TrainingSet, index: int, options: Settings
    ) -> "Election":
        """Set up the vote among all that one layer kept."""
        return cls(study, training, np.arange(*training.starts[index : index + 2]), options)

    @cached_property
    def p_values(self) -> Array:
        """The classical F-test on the real labels: paired, on subjects' means, or by sample."""
        values, target = self.matrix.scaled, self.problem(REAL).outcome.plain
        subjects = group_members(self.design.subjects)
        terms = standardised(self.design.nuisance, np.arange(len(target)))
        if not self._paired and len(subjects) < len(target) and not self._varies.any():
            values, terms = (
                np.array([x[rows].mean(axis=0) for rows in subjects]) for x in (values, terms)
            )
            target, terms = target[[rows[0] for rows in subjects]], terms - terms.mean(axis=0)
        return f_p_values(values, target, terms, (len(subjects) - 1) * self._paired)

    def problem(self, labelling: int) -> Problem:
        """Give the samples that have these features, under one labelling."""
        outcome = self.training.labelled(labelling).take(self.present)
        by_lists = labelling != REAL and follows_sparse_lists(self.options)
        real = self.training.outcome.take(self.present) if by_lists else None
        return Problem(self.matrix, outcome, self.design, self.options, real)

    def score(self, labelling: int, numbers: range, depth: int = 0) -> Ballots:
        """Tune the scorers to a labelling, and hold the vote on its resamples of these numbers."""
        problem, options, generator = self.problem(labelling), self.options, self.training.generator
        # Set from the real labels and kept in the null, or the null would be too light.
        top_n, ballots = choose_top_n(options["top_n"], self.p_values), []
        resamples = self.training.resamples(labelling, numbers, options)
        scorers = [
            build_scorer(name, problem, generator(labelling, "tuning", place))
            for place, name in enumerate(options["scorers"])
            if self.matrix.n_features
        ]
        for number, drawn in zip(numbers, resamples, strict=True):
            rng, counts = generator(labelling, "scoring", number), drawn[self.present]
            scaled = [np.zeros(self.matrix.n_features)] * len(options["scorers"])
            if scorers and counts.any():
                scaled = [min_max(scorer(counts, rng)) for scorer in scorers]
            by_scorer = own_lists(scaled, top_n, rng)
            weights = scorer_weights(problem, by_scorer, counts)
            ballots.append(cast_ballot(scaled, by_scorer, weights, top_n, depth, options, rng))
        return tally(ballots)

    def scorer(self, name: str, labelling: int = REAL) -> Scorer:
        """Set up one scorer on its own."""
        rng = self.training.generator(labelling, "tuning", 0)
        return build_scorer(name, self.problem(labelling), rng)

    def run(self, labelling: int, ballots: Ballots) -> Run:
        """Set beside a labelling's ballots the statistical score on all training rows."""
        once = np.ones(len(self.present), np.int64)
        strength = self.scorer("f_test", labelling)(once, self.training.generator())
        events = self.problem(REAL).outcome.events
        informative = self.design.subjects if events is None else self.design.subjects[events]
        return Run.of(ballots, strength, len(np.unique(informative)))


@one_thread()
def score(study: Study, training: TrainingSet, settings: Settings, numbers: range) -> list[Ballots]:
    """Score some resamples of the real labels; one set of ballots for each layer."""
    options, depth = settings["selection"], settings["panel"]["max_size"]
    return [
        Election.of_layer(study, training, index, options).score(REAL, numbers, depth)
        for index in range(len(study.layers))
    ]


def real_runs(
    study: Study, training: TrainingSet, tallies: list[Ballots], settings: Settings
) -> list[Run]:
    """Describe each layer's real tally as `permute` describes the permuted ones."""
    return [
        Election.of_layer(study, training, index, settings["selection"]).run(REAL, ballots)
        for index, ballots in enumerate(tallies)
    ]


@one_thread()
def permute(
    study: Study, training: TrainingSet, settings: Settings, labellings: range
) -> list[list[Run]]:
    """Repeat the whole procedure on some permutations; one list of runs for each layer."""
    numbers, runs = range(settings["permutation"]["resamples"]), []
    for index in range(len(study.layers)):
        election = Election.of_layer(study, training, index, settings["selection"])
        runs.append([election.run(each, election.score(each, numbers)) for each in labellings])
    return runs
