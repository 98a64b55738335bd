import numpy as np
import pytest

from benchmarks.discovery import PLAIN_RECIPE
from tests.studies import QUICK, ROOT, analyse, measure, write
from trivote import InputError
from trivote.config import read_config
from trivote.selection.elimination import Round, choose_round
from trivote.simulate import simulate

STUDY = simulate((20, 15, 10), 120, 9, 3, seed=2)
NO_Q = {"permutation.count": 0}


def panel_of(folder, changes):
    return analyse(
        write(folder, STUDY.values, STUDY.labels, NO_Q | {"evaluation.folds": 0} | changes)
    )


@pytest.mark.parametrize(
    ("tolerance", "max_size", "kept", "tried"),
    [(0.05, 99, 6, 4), (0, 99, 8, 3), (None, 99, 8, 5), (0.05, 4, 2, 5), (0.5, 99, 2, 5)],
)
def test_elimination_keeps_the_last_round_within_tolerance(tolerance, max_size, kept, tried):
    errors = {10: 0.2, 8: 0.1, 6: 0.25, 4: 0.3, 2: 0.15}
    rounds = (Round(np.arange(size), np.zeros(size), error) for size, error in errors.items())
    *seen, chosen = choose_round(rounds, tolerance, max_size)
    assert (len(chosen.features), len(seen)) == (kept, tried)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"selection.method": "fm"},
        {"selection.method": "rf_elimination", "selection.trees": 100},
        {
            "selection.method": "rf_elimination",
            "elimination.error": "out_of_bag",
            "elimination.tolerance": None,
            "selection.trees": 100,
        },
        {"panel.size": "elimination", "panel.max_size": 12},
        {"panel.min_frequency": 0.95},
    ],
)
def test_panels_are_small_and_mostly_true(tmp_path, changes):
    panel = panel_of(tmp_path, changes).tables["panel"]
    assert 2 <= len(panel) <= 15
    assert panel.feature.isin(STUDY.markers).mean() >= 0.6


@pytest.mark.parametrize("method", ["trivote", "fm"])
def test_every_class_picks_for_a_panel_of_fixed_size(tmp_path, method):
    panel = panel_of(tmp_path, {"selection.method": method, "panel.size": 6}).tables["panel"]
    assert panel.picked_by.value_counts().to_dict() == {"type1": 2, "type2": 2, "type3": 2}


@pytest.mark.parametrize("method", ["trivote", "fm", "rf_elimination"])
def test_features_forced_in_and_kept_out(tmp_path, method):
    noise = next(name for name in STUDY.values if name not in STUDY.markers)
    changes = {
        "selection.method": method,
        "panel.include": [noise],
        "panel.exclude": STUDY.markers[:4],
        "panel.max_size": 5,
    }
    features = panel_of(tmp_path, changes).tables["panel"].feature.tolist()
    assert features[0] == noise
    assert 1 < len(features) <= 5
    assert not set(features) & set(STUDY.markers[:4])


def test_a_forced_feature_counts_in_the_model_though_the_vote_ignores_it(tmp_path):
    # It tells nothing of the class, but cancels the noise in the one marker.
    study = simulate((60, 60), 300, 0, seed=1)
    values = study.values.copy()
    values["G000001"] = values["G000300"] + 1.2 * (study.labels == "case")
    changes = NO_Q | {"evaluation.folds": 0, "panel.size": 2, "panel.include": ["G000300"]}
    panel = analyse(write(tmp_path, values, study.labels, changes)).tables["panel"]
    weights = panel.set_index("feature").weight
    assert weights["G000300"] / weights["G000001"] < -0.7


def test_an_unknown_forced_feature_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no feature 'G00001'\. Did you mean"):
        panel_of(tmp_path, {"panel.include": ["G00001"]})


def test_frequency_weights_shape_the_model_and_the_distances(tmp_path):
    plain, weighted = (
        panel_of(tmp_path, {"panel.size": 20, "panel.frequency_weights": on})
        for on in (False, True)
    )
    frequency = weighted.tables["panel"].sort_values("feature").frequency.clip(1 / 20)
    np.testing.assert_allclose(
        np.divide(*(f.model["layers"][0]["scale"] for f in (plain, weighted))), frequency, rtol=1e-5
    )
    distances = weighted.tables["distances"].iloc[:, 1:].to_numpy()
    same = np.equal.outer(*[STUDY.labels.to_numpy()] * 2)
    assert distances[same].mean() < 0.8 * distances[~same].mean()


def test_methods_are_compared_on_the_same_folds(tmp_path):
    rivals = ["trivote", "fm_published", "welch_t", "rf_elimination"]
    changes = NO_Q | {
        "selection.method": "fm",
        "evaluation.compare": rivals,
        "evaluation.repeats": 2,
        "panel.classifier": "lssvm",
    }
    findings = analyse(write(tmp_path, STUDY.values, STUDY.labels, changes))
    folds = findings.tables["predictions"].pivot(
        index=["sample", "repeat"], columns="model", values="fold"
    )
    assert folds.shape == (2 * 45, 7)
    assert (folds.nunique(axis=1) == 1).all()
    assert all(measure(findings, "auc", name) > 0.85 for name in rivals)
    assert findings.tables["features"].q_value.isna().all()


def test_leave_one_out(tmp_path):
    small = simulate((7, 7), 30, 4, 4)
    findings = analyse(
        write(
            tmp_path,
            small.values,
            small.labels,
            NO_Q | {"evaluation.folds": "leave_one_out", "selection.resamples": 5},
        )
    )
    assert findings.tables["predictions"].query("model == 'panel'").fold.nunique() == 14
    assert measure(findings, "auc") > 0.9


@pytest.mark.parametrize("n_features", [1, 2, 8])
def test_very_few_features_are_not_all_called(tmp_path, n_features):
    noise = simulate((15, 15), n_features, 0, seed=3)
    findings = analyse(write(tmp_path, noise.values, noise.labels))
    assert findings.summary["n_markers"] == 0
    assert 1 <= findings.summary["panel_size"] <= n_features
    assert analyse(
        write(
            tmp_path,
            noise.values
            + 4 * (noise.labels == "case").to_numpy()[:, None] * (np.arange(n_features) == 0),
            noise.labels,
        )
    ).tables["markers"].feature.tolist() == ["G000001"]


@pytest.mark.parametrize("name", ["plain_trivote", "fm_lssvm", "rf_elimination"])
def test_the_papers_configs_run(tmp_path, name):
    paper = {
        f"{section}.{key}": value
        for section, keys in read_config(ROOT / f"config/papers/{name}.yaml").items()
        for key, value in keys.items()
    }
    assert name != "plain_trivote" or paper.items() >= PLAIN_RECIPE.items()
    findings = analyse(write(tmp_path, STUDY.values, STUDY.labels, paper | QUICK | NO_Q))
    assert measure(findings, "auc") > 0.85
