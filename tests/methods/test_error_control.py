"""Quick seeded versions of benchmarks/error_control.py and benchmarks/discovery.py."""

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.error_control import VOTES
from benchmarks.peers import t_test
from benchmarks.planting import planted, recovery
from benchmarks.scenarios import (
    N_MARKERS,
    SCENARIOS,
    Case,
    classes,
    classical,
    classical_p,
    plain,
    settings_with,
    verdict,
)
from trivote.sampling.splits import main_split
from trivote.sampling.training import prepare
from trivote.selection.calibration import score_power
from trivote.selection.scoring import Election, permute
from trivote.simulate import simulate

TINY = {
    "selection.trees": 15,
    "selection.resamples": 16,
    "permutation.count": 19,
    "permutation.resamples": 8,
}
SMALL = TINY | {"selection.trees": 50, "selection.resamples": 60, "permutation.resamples": 20}
N_NULL = 12
CASES = {name: (make, {}) for name, make in SCENARIOS.items()} | {
    name: (plain, changes) for name, changes in VOTES.items()
}


def mean_recovery(results):
    return {key: np.mean([result[key] for result in results]) for key in ("power", "fdr")}


@pytest.mark.parametrize("name", CASES)
def test_few_lists_without_signal_and_power_with_it(name):
    make, changes = CASES[name]
    alarms = sum(
        len(verdict(make(np.random.default_rng(seed), 0), TINY | changes, seed)[0]) > 0
        for seed in range(N_NULL)
    )
    assert alarms <= binom.ppf(0.99, N_NULL, 0.1)
    runs = [
        verdict(make(np.random.default_rng(seed), 1.6), SMALL | changes, seed) for seed in range(3)
    ]
    found = mean_recovery([recovery(called, np.arange(N_MARKERS)) for called, _ in runs])
    assert found["power"] > 0.5
    assert found["fdr"] < 0.25
    assert np.median([markers.permutation_p for _, markers in runs]) <= 0.05


@pytest.mark.parametrize("name", ["repeated samples", "batch, 80/20", "confounding age"])
def test_the_same_data_fools_an_analysis_that_ignores_the_design(name):
    case = SCENARIOS[name](np.random.default_rng(1), 0)
    assert len(verdict(Case(case.values, case.outcome), SMALL, 0)[0]) > 0


@pytest.mark.parametrize(
    ("size", "n_features", "n_markers", "effect", "power"),
    [(20, 150, 2, 4, 1), (30, 2000, 300, 1, 0.6), (5, 500, 10, 4.5, 0.7)],
)
def test_few_strong_many_weak_and_few_samples(size, n_features, n_markers, effect, power):
    study = simulate((size, size), n_features, n_markers, effect)
    called, _ = verdict(
        Case(study.values.to_numpy(), classes((study.labels == "case").to_numpy())), SMALL, 0
    )
    found = recovery(called, study.values.columns.get_indexer(study.markers))
    assert found["power"] >= power
    assert found["size"] <= 1.2 * n_markers + 1


@pytest.mark.parametrize(
    "name",
    ["two classes", "repeated samples", "pairs", "batch, 80/20", "confounding age", "continuous"],
)
def test_the_f_test_beside_ours_is_the_classical_one(name):
    case = SCENARIOS[name](np.random.default_rng(0), 1)
    training = prepare(study := case.study(), main_split(study), 0)
    election = Election.of_layer(study, training, 0, settings_with({})["selection"])
    np.testing.assert_allclose(election.p_values, classical_p(case), rtol=1e-3)


def test_a_unanimous_null_lists_as_many_features_as_the_real_labels():
    study = plain(np.random.default_rng(0), 1).study()
    options = settings_with(TINY | VOTES["unanimous"])["selection"]
    election = Election.of_layer(study, prepare(study, main_split(study), 0), 0, options)
    real, *nulls = (election.score(each, range(8)).scorer_frequency(1).sum() for each in range(9))
    assert min(nulls) >= real > 5


@pytest.mark.parametrize(
    ("size", "shared", "low", "high"), [(80, 0, 3, 6), (80, 1, 0.5, 1), (10, 1, 3.75, 3.75)]
)
def test_the_score_counts_more_for_independent_features_or_few_samples(size, shared, low, high):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(size, 1000)) + shared * rng.normal(size=(size, 1))
    study = Case(values, classes(np.arange(size) % 2)).study()
    settings = settings_with({"selection.scorers": ["f_test"], "permutation.resamples": 1})
    (nulls,) = permute(study, prepare(study, main_split(study), 0), settings, range(1, 50))
    assert low <= score_power(nulls) <= high


def test_power_is_near_the_t_test_s_on_independent_features():
    ours, theirs, labels, truth = [], [], np.arange(60) % 2, np.arange(30)
    for seed in range(6):
        values = np.random.default_rng(seed).normal(size=(60, 1000))
        values[:, truth] += 0.95 * labels[:, None]
        case = Case(values, classes(labels))
        ours.append(recovery(verdict(case, SMALL, seed)[0], truth))
        theirs.append(recovery(classical(case), truth))
    assert mean_recovery(ours)["power"] > mean_recovery(theirs)["power"] - 0.05 > 0.5
    assert mean_recovery(ours)["fdr"] < 0.15


@pytest.mark.parametrize(
    "changes",
    [
        {"selection.scorers": ["lasso"]},
        {"selection.scorers": ["elastic_net"]},
        {"selection.scorers": ["lasso", "f_test"], "selection.weights": [1, 0]},
    ],
)
def test_a_sparse_scorer_alone_holds_the_rate_beside_a_signal(changes):
    runs, labels, truth = [], np.arange(160) % 2, np.arange(20)
    for seed in range(3):
        values = np.random.default_rng(seed).normal(size=(160, 600))
        values[:, truth] += 0.7 * labels[:, None]
        called, _ = verdict(Case(values, classes(labels)), SMALL | changes, seed)
        runs.append(recovery(called, truth))
    assert mean_recovery(runs)["fdr"] < 0.15
    assert mean_recovery(runs)["power"] > 0.5


def test_a_fixed_threshold_reports_that_noise_passes_it():
    called, markers = verdict(
        plain(np.random.default_rng(0), 0, 100), SMALL | {"selection.threshold": 0.5}, 0
    )
    assert len(called) > 0
    assert markers.threshold_fdr > 0.5


def test_more_power_than_the_t_test_on_a_real_matrix(data):
    cases = [planted("alon_colon", seed, partial=0) for seed in range(4)]
    ours = mean_recovery(
        [recovery(verdict(Case(x, classes(y)), SMALL, 0)[0], truth) for x, y, truth in cases]
    )
    assert (
        ours["power"]
        > mean_recovery([recovery(t_test(x, y, 0), truth) for x, y, truth in cases])["power"]
    )
    assert ours["fdr"] < 0.2
