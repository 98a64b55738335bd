import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.metrics import concordance_index_censored
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from benchmarks.intervals import covered
from benchmarks.scenarios import classes
from tests.kernels.matrices import awkward
from trivote.modelling.classifiers import fit_woods
from trivote.modelling.linear import fit_cox, fit_linear
from trivote.modelling.lssvm import System, fit_lssvm
from trivote.modelling.metrics import class_metrics, continuous_metrics, stability, survival_metrics
from trivote.outcome import Outcome
from trivote.report.curves import kaplan_meier
from trivote.selection.ridge import out_of_bag_fits
from trivote.study import Design


def survival(seed=0, size=60):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(size, 4))
    times = np.ceil(5 * rng.exponential(np.exp(-values[:, 0])))  # with ties
    return values, Outcome("t", times, events=rng.random(size) < 0.7)


@pytest.mark.parametrize("kind", ["1:9 classes", "five classes"])
def test_wide_logistic_fit_equals_the_direct_one(kind):
    values, labels, _ = awkward(kind, 200)
    strength = 1 / (100 * values.var(axis=0).mean())
    expected = (
        LogisticRegression(C=strength, class_weight="balanced", tol=1e-8, max_iter=5000)
        .fit(values.astype(float), labels)
        .predict_proba(values + 0.5)
    )
    ours = fit_linear(values, classes(labels), Design.of_subjects(np.arange(80)))
    np.testing.assert_allclose(ours.predict(values + 0.5), expected, atol=2e-3)


def test_merit_divides_each_features_penalty():
    values, labels, _ = awkward("plain", 10)
    values, merit = (values - values.mean(axis=0)) / values.std(axis=0), np.linspace(0.1, 0.9, 10)
    model = fit_linear(values, classes(labels), Design.of_subjects(np.arange(80)), merit)
    errors = (labels - model.predict(values)[:, 1]) * 40 / np.bincount(labels)[labels]
    penalties = 10 * merit.mean() / merit
    np.testing.assert_allclose(errors @ values, penalties * model.weights[1], atol=0.01)


def test_the_logistic_model_is_sure_of_a_strong_marker_and_not_of_chosen_noise():
    rng, labels, design = (
        np.random.default_rng(0),
        np.arange(60) % 2,
        Design.of_subjects(np.arange(60)),
    )
    marker = 4 * labels[:, None] + rng.normal(size=(60, 1))
    model = fit_linear(marker, classes(labels), design)
    assert model.predict(np.array([[0.0], [4.0]])).diagonal().min() > 0.9
    noise = rng.normal(size=(1060, 2000))
    noise = noise[:, np.argsort(-np.abs((labels - 0.5) @ noise[:60]))[:20]]
    unseen = fit_linear(noise[:60], classes(labels), design).predict(noise[60:])
    assert np.mean(unseen.max(axis=1) > 0.9) < 0.01


def test_cox_fit_equals_scikit_survival():
    values, outcome = survival()
    expected = (
        CoxPHSurvivalAnalysis(alpha=2)
        .fit(values, Surv.from_arrays(outcome.events, outcome.values))
        .coef_
    )
    assert expected[0] > 0.4
    np.testing.assert_allclose(fit_cox(values, outcome, 2).weights[0], expected, atol=1e-4)


@given(st.integers(0, 1000))
def test_concordance_equals_scikit_survival(seed):
    values, outcome = survival(seed, 25)
    risks = np.round(values[:, :1])
    expected = concordance_index_censored(outcome.events, outcome.values, risks[:, 0])[0]
    assert survival_metrics(outcome, risks, np.ones((1, 25)))["c_index"][0] == pytest.approx(
        expected
    )


def test_kaplan_meier_equals_scikit_survival():
    values, outcome = survival()
    table = kaplan_meier(
        pd.DataFrame(
            {
                "sample": range(60),
                "observed": outcome.values,
                "event": outcome.groups,
                "predicted": values[:, 0],
            }
        )
    )
    high = values[:, 0] > np.median(values[:, 0])
    expected = kaplan_meier_estimator(outcome.events[high], outcome.values[high])
    np.testing.assert_allclose(
        table[table.curve.str.startswith("high")][["time", "survival"]][1:].T, expected
    )


@given(st.integers(0, 1000))
def test_weighted_metrics_equal_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    y, p, w = np.arange(30) % 2, rng.integers(1, 10, 30) / 10.1, rng.exponential(size=30)
    ours = class_metrics(classes(y), np.column_stack([1 - p, p]), w[None]) | continuous_metrics(
        Outcome("y", y + p**2), p[:, None], w[None]
    )
    expected = {
        "auc": metrics.roc_auc_score(y, p, sample_weight=w),
        "average_precision": metrics.average_precision_score(y, p, sample_weight=w),
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        "balanced_accuracy": metrics.balanced_accuracy_score(y, p > 0.5, sample_weight=w),
        "sensitivity": metrics.recall_score(y, p > 0.5, sample_weight=w),
        "specificity": metrics.recall_score(y, p > 0.5, sample_weight=w, pos_label=0),
        "r2": metrics.r2_score(y + p**2, p, sample_weight=w),
        "rmse": metrics.root_mean_squared_error(y + p**2, p, sample_weight=w),
    }
    assert {name: ours[name][0] for name in expected} == pytest.approx(expected)
    assert continuous_metrics(Outcome("y", w), p[:, None], np.ones((1, 30)))["spearman"][
        0
    ] == pytest.approx(spearmanr(w, p).statistic)


def test_stability_on_worked_examples():
    assert stability([{1, 2}] * 3, 10) == 1
    assert stability([{0, 1}, {0, 2}], 4) == pytest.approx(0)  # variance 1/4, as by chance


def test_lssvm_solves_its_equations_and_leaves_one_out_exactly():
    values, labels, counts = awkward("plain", 12)
    kernel = metrics.pairwise.rbf_kernel(values.astype(float), gamma=1 / 20)
    weights = counts + 1.0
    y = 1.0 * labels

    def direct(rows):
        inner = kernel[np.ix_(rows, rows)] + np.diag(1 / (3 * weights[rows]))
        bias, *alpha = np.linalg.solve(
            np.block([[0, np.ones(len(rows))], [np.ones((len(rows), 1)), inner]]), [0, *y[rows]]
        )
        return kernel[:, rows] @ alpha + bias

    alpha, bias, left_out = System(kernel, weights).solve(y[:, None], 3)
    np.testing.assert_allclose((kernel @ alpha + bias)[:, 0], direct(np.arange(80)))
    np.testing.assert_allclose(
        left_out[:, 0], [direct(np.delete(np.arange(80), i))[i] for i in range(80)]
    )


def test_tuned_lssvm_learns_a_ring():
    points = np.random.default_rng(0).normal(size=(400, 2))
    labels = 1 * (np.hypot(*points.T) > 1.2)
    model = fit_lssvm(points[:150], classes(labels[:150]), "auto", "auto")
    assert np.mean(model.predict(points[150:]).argmax(axis=1) == labels[150:]) > 0.92


def test_forest_classifier_agrees_with_scikit_learn():
    values, labels, _ = awkward("300 samples", 16)
    ours = fit_woods(values[:200], classes(labels[:200]), 500, np.random.default_rng(0)).predict(
        values[200:]
    )
    expected = (
        RandomForestClassifier(300, random_state=0)
        .fit(values[:200], labels[:200])
        .predict_proba(values[200:])
    )
    assert np.abs(ours - expected).mean() < 0.025


def test_forest_thresholds_fall_between_values_that_share_ranks():
    values = np.random.default_rng(0).permutation(1024)[:, None].astype(np.float32)
    labels = 1 * (values[:, 0] >= 512)
    model = fit_woods(values, classes(labels), 200, np.random.default_rng(0))
    assert np.median(model.threshold[model.roots]) == 511.5
    np.testing.assert_array_equal(model.predict(values).argmax(axis=1), labels)


def test_one_factorisation_gives_the_ridge_fit_of_every_size():
    values, labels, counts = awkward("plain", 12)
    values, outcome = values / values.std(axis=0, dtype=float), classes(labels)
    fits = out_of_bag_fits(values, outcome, counts)[0]
    for size in (1, 5, 12):
        model = Ridge(1).fit(values[:, :size], labels, sample_weight=outcome.balanced(counts))
        np.testing.assert_allclose(
            fits[size - 1], model.predict(values[counts == 0, :size]), atol=1e-6
        )


def test_intervals_mostly_hold_the_truth():
    runs = pd.DataFrame([covered("weak signal", seed) for seed in range(12)])
    assert runs[["cv auc", "test auc", "cv balanced_accuracy"]].to_numpy().mean() > 0.8
