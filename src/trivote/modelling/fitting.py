"""Fit the panel's model and its rivals on one training set, and score what it held out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array, one_thread
from trivote.config import Settings, methods
from trivote.modelling.classifiers import fit_predictor
from trivote.modelling.limits import find_limits, panel_layers
from trivote.modelling.panel import Chooser
from trivote.modelling.predictors import Predictor
from trivote.modelling.records import PANEL, Fit, Panel
from trivote.sampling.strata import standardised
from trivote.sampling.training import TrainingSet
from trivote.selection.ballots import Ballots
from trivote.study import Study

_CLEAR_LEAD = 0.01  # in out-of-bag performance


@one_thread()
def choose_panels(
    study: Study, training: TrainingSet, tallies: Sequence[Ballots], settings: Settings
) -> dict[str, Panel]:
    """Choose the panel, each layer's own, and those of the methods to compare."""

    def choose(method: str, layers: Sequence[int]) -> Panel:
        limits = find_limits(study, training, layers, settings["panel"])
        return Chooser(study, training, limits, settings).choose(method, tallies)

    main, usable = methods(settings)[0], panel_layers(study, settings)
    panels = {PANEL: choose(main, usable)}
    for index, layer in enumerate(study.layers if len(study.layers) > 1 else ()):
        panels[f"layer:{layer.name}"] = own = choose(main, [index])
        # A weak layer may dilute a strong one. Then the strong one makes the panel alone.
        lead = own.curve.max(initial=0) - panels[PANEL].curve.max(initial=0)
        if index in usable and lead > _CLEAR_LEAD and not settings["panel"]["include"]:
            panels[PANEL] = own
    for method in settings["evaluation"]["compare"]:
        panels[method] = panels[PANEL] if method == main else choose(method, usable)
    return panels


@dataclass(frozen=True)
class _Trainer:
    study: Study
    training: TrainingSet
    settings: Settings

    def inputs(self, positions: Array, weights: Array | None = None) -> tuple[Array, Array]:
        """Preprocess features for the training rows and for the held-out rows."""
        split = self.training.split
        train, test = (
            self.training.features(self.study, positions, rows, weights)
            for rows in (split.train, split.test)
        )
        return train, test

    def assayed(self, positions: Array) -> Array:
        """Tell which of the study's samples have any layer of these features."""
        layers = np.unique(self.training.layers_of(positions)).tolist() or range(
            len(self.study.layers)
        )
        return np.asarray(np.any([self.study.layers[i].present for i in layers], axis=0))

    def fit(
        self, train: Array, test: Array, assayed: Array | None = None, merit: Array | None = None
    ) -> tuple[Predictor, Array]:
        """Learn from the training rows that were assayed, and predict all held-out rows."""
        training = self.training
        outcome, design = training.outcome, training.design
        if assayed is not None and not (known := assayed[training.split.train]).all():
            train, outcome, design = train[known], outcome.take(known), design.take(known)
        rng = training.generator("fit")
        predictor = fit_predictor(train, outcome, design, self.settings, rng, merit)
        return predictor, predictor.predict(test) if len(test) else np.zeros(0)

    def baselines(self, panel: Array, merit: Array | None) -> dict[str, Array]:
        """Predict from all features, from the F-test's best, and from the covariates."""
        from trivote.univariate import f_evidence  # a fit that holds nothing out needs no compiler

        study, training, split = self.study, self.training, self.training.split
        usable = panel_layers(study, self.settings)
        everything = find_limits(study, training, usable, {"include": [], "exclude": []}).free
        train, test = self.inputs(everything)
        scores = f_evidence(train, np.ones(len(train)), training.outcome.plain)
        best = np.argsort(-scores, kind="stable")[: len(panel)]
        fits = {
            "all_features": self.fit(train, test),
            "f_test": self.fit(train[:, best], test[:, best]),
        }
        if study.design.terms:
            terms = standardised(study.design.nuisance, split.train)
            own = terms[split.train], terms[split.test]
            fits["covariates"] = self.fit(*own)
            train, test = map(np.hstack, zip(self.inputs(panel), own, strict=True))
            merit = None if merit is None else np.append(merit, np.ones(terms.shape[1]))
            fits["panel_and_covariates"] = self.fit(train, test, merit=merit)
        return {name: predicted for name, (_, predicted) in fits.items()}


@one_thread()
def fit_panel(
    study: Study, training: TrainingSet, tallies: Sequence[Ballots], settings: Settings
) -> Fit:
    """Choose and fit the panel. The held-out rows are read only to be predicted."""
    panels = choose_panels(study, training, tallies, settings)
    trainer = _Trainer(study, training, settings)
    panel, test = panels.pop(PANEL), training.split.test
    positions, weights = np.sort(panel.positions), None
    if settings["panel"]["frequency_weights"]:
        frequency = np.concatenate([ballots.frequency() for ballots in tallies])[positions]
        weights = np.maximum(frequency, 1 / len(tallies[0].ranked))
    merit = panel.merit_of(positions) if weights is None else None
    inputs = trainer.inputs(positions, weights)
    predictor, predicted = trainer.fit(*inputs, trainer.assayed(positions), merit)
    predictions = {PANEL: predicted} | trainer.baselines(positions, merit) if len(test) else {}
    for name, other in panels.items() if len(test) else ():
        assayed, merit = trainer.assayed(other.positions), other.merit_of(other.positions)
        predictions[name] = trainer.fit(*trainer.inputs(other.positions), assayed, merit)[1]
        if name.startswith("layer:"):
            predictions[name][~assayed[test]] = np.nan
    chosen = {
        name: training.identify(each.positions) for name, each in ({PANEL: panel} | panels).items()
    }
    return Fit(
        training.split, panel, training.narrowed(positions, weights), predictor, predictions, chosen
    )
