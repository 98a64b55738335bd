import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.scenarios import Case, classes, settings_with
from trivote.preprocessing.recipes import detect_type
from trivote.preprocessing.transform import fit_transform
from trivote.simulate import simulate
from trivote.study import Layer

TYPES = ["counts", "intensities", "metabolites", "composition", "log"]


def layer_of(values, kind, **options):
    options = settings_with({})["layers"]["X"] | {"type": kind} | options
    return Layer(
        "x",
        np.arange(values.shape[1]),
        np.array(values, np.float32),
        np.ones(len(values), bool),
        options,
    )


def unscaled(values, kind, **options):
    layer, rows = layer_of(values, kind, **options), np.arange(len(values))
    transform = fit_transform(layer, rows)
    return transform.apply(layer, rows) * transform.scale + transform.centre


@pytest.mark.parametrize("kind", ["counts", "intensities", "composition", "log"])
def test_the_type_is_recognised(kind):
    assert detect_type(simulate(kind=kind).values.to_numpy(np.float32), np.arange(60)) == kind


@given(st.sampled_from(TYPES), st.integers(0, 100), st.integers(0, 19))
def test_a_sample_alone_is_treated_as_in_a_batch(kind, seed, row):
    values = simulate((10, 10), 40, 2, kind=kind, seed=seed).values.to_numpy(float, copy=True)
    values[np.random.default_rng(seed).random(values.shape) < 0.1] = np.nan
    layer, nuisance = layer_of(values, kind), np.arange(20.0)[:, None] % 3
    transform = fit_transform(layer, np.arange(14), nuisance)
    together = transform.apply(layer, np.arange(20), nuisance)
    assert np.isfinite(together).all()
    np.testing.assert_array_equal(
        transform.apply(layer, np.array([row]), nuisance)[0], together[row]
    )


def test_size_factors_are_medians_of_ratios():
    counts = np.random.default_rng(0).poisson(np.outer([1, 2, 4, 3], np.arange(50, 80)))
    factors = np.exp(np.median(np.log(counts) - np.log(counts).mean(axis=0), axis=1))
    np.testing.assert_allclose(
        unscaled(counts, "counts"), np.log2(counts / factors[:, None] + 1), rtol=1e-5
    )


def test_centred_log_ratio():
    logs = np.random.default_rng(0).normal(size=(8, 6))
    np.testing.assert_allclose(
        unscaled(2**logs, "composition"), logs - logs.mean(axis=1)[:, None], atol=1e-5
    )


def test_pareto_scaling_divides_by_the_root_of_the_spread():
    logs = np.random.default_rng(0).normal(size=(30, 3)) * [1, 4, 9]
    np.testing.assert_allclose(
        fit_transform(layer_of(2**logs, "metabolites"), np.arange(30)).scale,
        logs.std(axis=0) ** 0.5,
        rtol=1e-4,
    )


@pytest.mark.parametrize(("impute", "filled"), [("median", 3), ("half_minimum", 1)])
def test_missing_values_are_filled_and_useless_features_dropped(impute, filled):
    values = np.array([[4, 8, 16, np.nan], [1, np.nan, np.nan, np.nan], [5, 5, 5, 5]]).T
    np.testing.assert_allclose(
        unscaled(values, "intensities", impute=impute), [[2], [3], [4], [filled]], atol=1e-6
    )


def test_adjustment_leaves_least_squares_residuals_and_drops_a_pure_batch_feature():
    rng = np.random.default_rng(0)
    nuisance = np.column_stack([np.eye(3)[np.arange(30) % 3], 1e7 * rng.random(30)])
    values = rng.normal(size=(30, 4)) * [1, 1, 1, 0] + nuisance[:, :3] @ rng.normal(size=(3, 4))
    layer, rows = layer_of(values, "log", scale="none"), np.arange(30)
    expected = values - nuisance @ np.linalg.lstsq(nuisance, values)[0]
    np.testing.assert_allclose(
        fit_transform(layer, rows, nuisance).apply(layer, rows, nuisance),
        expected[:, :3],
        atol=1e-4,
    )


def test_an_outlier_in_a_new_sample_is_kept_within_reach():
    values = np.float32([[-1], [0], [1], [1e6]])
    layer = Case(values, classes(np.arange(4) % 2)).study().layers[0]
    scaled = fit_transform(layer, np.arange(3)).apply(layer, np.arange(4))[:, 0]
    np.testing.assert_allclose(scaled / scaled[2], [-1, 0, 1, 2])
