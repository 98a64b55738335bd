"""Simulated designs and outcomes, each with the classical test that matches it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import stats

from trivote.analysis import find_markers, vote
from trivote.arrays import Array
from trivote.config import Settings, assign, resolve
from trivote.outcome import Outcome
from trivote.sampling.splits import main_split
from trivote.sampling.training import prepare
from trivote.selection.markers import Markers
from trivote.simulate import simulate
from trivote.study import Design, Layer, Study, encode_terms

# Error control does not rest on the amount of work, so the many runs that test it do less.
LIGHT = {"selection.trees": 100, "selection.resamples": 100, "permutation.resamples": 20}
LIGHTER = {"selection.trees": 50, "selection.resamples": 50, "permutation.resamples": 10}
N_MARKERS = 10


@dataclass(frozen=True)
class Case:
    """A data set. Its first columns are the markers, and `cut` starts a second layer."""

    values: Array
    outcome: Outcome
    subjects: Array | None = None
    batches: Array | None = None
    covariates: dict[str, Array] = field(default_factory=dict)
    cut: int | None = None

    def study(self) -> Study:
        """Make a study of it, all for training."""
        size, options = len(self.values), settings_with({})["layers"]["X"]
        batches = np.full(size, "") if self.batches is None else self.batches.astype(str)
        terms, nuisance = encode_terms(size, self.covariates, "batch", batches)
        design = Design.of_subjects(np.arange(size) if self.subjects is None else self.subjects)
        design = replace(design, batches=batches, nuisance=nuisance, terms=terms)
        columns = np.split(np.arange(self.values.shape[1]), [self.cut] if self.cut else [])
        layers = tuple(
            Layer(
                f"X{i}",
                own,
                np.ascontiguousarray(self.values[:, own], np.float32),
                np.ones(size, bool),
                options,
            )
            for i, own in enumerate(columns)
        )
        return Study(np.arange(size), layers, self.outcome, design, np.full(size, "train"))


def settings_with(changes: dict[str, Any]) -> Settings:
    """The defaults for values on a log scale, with some dotted keys changed."""
    config = {"layers": {"X": {"path": "", "type": "log"}}}
    for key, value in changes.items():
        assign(config, key, value)
    return resolve(config)


def verdict(case: Case, changes: dict[str, Any], seed: int) -> tuple[Array, Markers]:
    """Run the vote and its calibration; return the columns that are called."""
    study, settings = case.study(), settings_with(changes)
    training = prepare(study, main_split(study), seed)
    markers = find_markers(study, training, vote(study, training, settings), settings)
    pairs = training.identify(np.flatnonzero(markers.called))
    return np.array([study.layers[layer].features[c] for layer, c in pairs], np.int64), markers


def classes(labels: Array) -> Outcome:
    """Make an outcome of class numbers."""
    return Outcome("y", labels.astype(np.int64), tuple(map(str, range(int(labels.max()) + 1))))


def noise(n_samples: int, n_features: int, rng: np.random.Generator) -> Array:
    """Draw features that correlate in blocks."""
    return simulate((n_samples,), n_features, 0, seed=rng.integers(2**31)).values.to_numpy(
        copy=True
    )


def _marked(values: Array, signal: Array, effect: float) -> Array:
    values[:, :N_MARKERS] += effect * signal[:, None] * (-1) ** np.arange(N_MARKERS)
    return values


def plain(rng: np.random.Generator, effect: float, n_features: int = 300) -> Case:
    """Two classes of 25."""
    labels = np.arange(50) % 2
    return Case(_marked(noise(50, n_features, rng), labels, 1.15 * effect), classes(labels))


def repeated(rng: np.random.Generator, effect: float) -> Case:
    """24 subjects with one label, and two to four similar samples each."""
    subjects = np.repeat(np.arange(24), rng.integers(2, 5, 24))
    values = 0.85 * noise(24, 300, rng)[subjects] + 0.5 * noise(len(subjects), 300, rng)
    return Case(_marked(values, subjects % 2, 1.6 * effect), classes(subjects % 2), subjects)


def pairs(rng: np.random.Generator, effect: float) -> Case:
    """20 subjects with a sample of each label."""
    subjects, labels = np.repeat(np.arange(20), 2), np.arange(40) % 2
    values = 0.85 * noise(20, 300, rng)[subjects] + 0.5 * noise(40, 300, rng)
    return Case(_marked(values, labels, 0.7 * effect), classes(labels), subjects)


def batch(rng: np.random.Generator, effect: float) -> Case:
    """Two batches that shift every feature, and are tied 80/20 to the label."""
    labels = np.arange(60) % 2
    batches = np.where(np.arange(60) < 48, labels, 1 - labels)
    values = noise(60, 300, rng) + np.outer(batches, rng.normal(0, 1, 300))
    return Case(_marked(values, labels, 1.3 * effect), classes(labels), batches=batches)


def age(rng: np.random.Generator, effect: float) -> Case:
    """Cases are older by 1.2 SD, and age moves every feature."""
    labels = np.arange(60) % 2
    ages = rng.normal(size=60) + 1.2 * labels
    values = noise(60, 300, rng) + np.outer(ages, rng.normal(0, 0.7, 300))
    return Case(
        _marked(values, labels, 1.2 * effect), classes(labels), covariates={"age": 50 + 10 * ages}
    )


def layers(rng: np.random.Generator, effect: float) -> Case:
    """A layer of 40 features that holds the markers, beside one of 600."""
    return replace(plain(rng, effect, 640), cut=40)


def continuous(rng: np.random.Generator, effect: float, skewed: bool = False) -> Case:
    """A normal outcome in 60 samples."""
    latent = rng.normal(size=60)
    outcome = Outcome("y", np.exp(1.5 * latent) if skewed else latent)
    return Case(_marked(noise(60, 300, rng), latent, 0.5 * effect), outcome)


def survival(rng: np.random.Generator, effect: float, censored: float = 0.3) -> Case:
    """Proportional hazards in 80 samples, with independent censoring."""
    risk = rng.normal(size=80)
    times, ends = rng.exponential(np.exp(-1.2 * risk)), rng.exponential(size=80)
    ends *= np.quantile(times / ends, 1 - censored)
    outcome = Outcome("y", np.minimum(times, ends), events=times <= ends)
    return Case(_marked(noise(80, 300, rng), risk, (0.6 + censored / 2) * effect), outcome)


SCENARIOS: dict[str, Callable[[np.random.Generator, float], Case]] = {
    "two classes": plain,
    "repeated samples": repeated,
    "pairs": pairs,
    "batch, 80/20": batch,
    "confounding age": age,
    "two layers": layers,
    "continuous": continuous,
    "continuous, skewed": lambda rng, effect: continuous(rng, effect, skewed=True),
    "survival, 30% censored": survival,
    "survival, 70% censored": lambda rng, effect: survival(rng, effect, censored=0.7),
}


def _cox_score_p(values: Array, outcome: Outcome) -> Array:
    at_risk = np.less_equal.outer(outcome.values[outcome.groups > 0], outcome.values)
    shares = at_risk / at_risk.sum(axis=1, keepdims=True)
    score = (values[outcome.groups > 0] - shares @ values).sum(axis=0)
    return stats.chi2.sf(score**2 / (shares @ values**2 - (shares @ values) ** 2).sum(axis=0), 1)


def classical_p(case: Case) -> Array:
    """Cox score tests, or t-tests in a linear model: on subjects' means, paired, or adjusted."""
    values, y = case.values.astype(np.float64), case.outcome.values.astype(np.float64)
    if case.outcome.events is not None:
        return _cox_score_p(values, case.outcome)
    terms = case.study().design.nuisance
    if case.subjects is not None:
        terms = np.eye(case.subjects.max() + 1)[case.subjects]
        if np.all(y == (y @ terms / terms.sum(axis=0))[case.subjects]):
            means = (terms / terms.sum(axis=0)).T
            values, y, terms = means @ values, means @ y, np.zeros((len(means), 0))
    terms = np.column_stack([np.ones(len(y)), terms])
    residual = np.eye(len(y)) - terms @ np.linalg.pinv(terms)
    r = stats.pearsonr(residual @ values, (residual @ y)[:, None]).statistic
    df = len(y) - np.linalg.matrix_rank(terms) - 1
    return 2 * stats.t.sf(np.abs(r) * np.sqrt(df / (1 - r**2)), df)


def classical(case: Case) -> Array:
    """The columns that the classical test finds at an FDR of 0.1."""
    return np.flatnonzero(stats.false_discovery_control(classical_p(case)) <= 0.1)
