import pickle
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scenarios import SCENARIOS, Case, classes, plain, settings_with
from tests.studies import QUICK
from trivote.analysis import cross_validate, fit_split, permuted_performance
from trivote.modelling.evaluation import headline_performance
from trivote.sampling.splits import fold_splits, main_split
from trivote.sampling.training import prepare
from trivote.simulate import simulate

VARIATIONS = {
    **{kind: (None, {}) for kind in ("counts", "intensities", "metabolites", "composition")},
    **{
        name: (name, {})
        for name in (
            "confounding age",
            "batch, 80/20",
            "two layers",
            "continuous",
            "survival, 30% censored",
        )
    },
    "fm": ("two classes", {"selection.method": "fm", "panel.classifier": "lssvm"}),
    "elimination": (
        "two classes",
        {"selection.method": "rf_elimination", "panel.classifier": "forest"},
    ),
    "learned": ("two classes", {"selection.weights": "learned", "panel.frequency_weights": True}),
}


@pytest.mark.parametrize("name", VARIATIONS)
def test_held_out_values_and_labels_reach_nothing_that_is_learned(name):
    scenario, changes = VARIATIONS[name]
    rng, settings = np.random.default_rng(0), settings_with(QUICK | changes)
    if scenario:
        study = SCENARIOS[scenario](rng, 1).study()
    else:
        simulated = simulate((20, 20), 100, 5, kind=name)
        values = np.where(rng.random((40, 100)) < 0.03, np.nan, simulated.values)
        study = Case(values, classes((simulated.labels == "case").to_numpy())).study()
        study.layers[0].options["type"] = "auto" if name == "counts" else name
    split = fold_splits(study, settings)[0]
    before = fit_split(study, split, settings)

    for layer in study.layers:
        layer.values[split.test] = rng.lognormal(3, 2, layer.values[split.test].shape)
    study.design.nuisance[split.test] += 5
    order = np.arange(len(study.samples))
    order[split.test] = np.roll(split.test, 1)
    after = fit_split(replace(study, outcome=study.outcome.take(order)), split, settings)

    assert len(before.panel.positions) > 0
    assert not np.allclose(before.predictions["panel"], after.predictions["panel"])
    for part in ("transforms", "panel", "predictor", "chosen"):
        assert pickle.dumps(getattr(before, part)) == pickle.dumps(getattr(after, part))


def test_nested_auc_is_a_half_under_shuffled_labels_and_high_under_real_ones():
    study = plain(np.random.default_rng(0), 1.5).study()
    settings = settings_with(QUICK | {"selection.resamples": 8})
    training = prepare(study, main_split(study), 0)
    shuffled = [permuted_performance(study, training, settings, number) for number in range(1, 21)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.06)
    assert headline_performance(study, cross_validate(study, settings)) > 0.9
