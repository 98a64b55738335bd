import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn.feature_selection import f_classif, f_regression

from tests.kernels.matrices import KINDS, awkward
from trivote.multiple_testing import benjamini_hochberg
from trivote.univariate import correlations, f_evidence, f_p_values, variance_prior


@pytest.mark.parametrize("kind", KINDS)
def test_equals_scikit_learn_on_the_copied_rows(kind):
    values, labels, counts = awkward(kind)
    rows = np.repeat(np.arange(len(counts)), counts)
    expected = -np.log10(f_classif(values[rows].astype(float), labels[rows])[1])
    assert expected.max() > 2
    np.testing.assert_allclose(f_evidence(values, counts, labels), expected, atol=2e-4)
    np.testing.assert_allclose(
        f_p_values(values, labels, values[:, :0]),
        f_classif(values.astype(float), labels)[1],
        rtol=1e-5,
    )


def test_numeric_outcome_equals_scikit_learn():
    values, _, _ = awkward("plain")
    y = values[:, 0] - values[:, 20] + np.arange(80) / 40
    np.testing.assert_allclose(
        f_p_values(values, y, values[:, :0]), f_regression(values.astype(float), y)[1], rtol=1e-3
    )
    np.testing.assert_allclose(correlations(values, y), np.corrcoef(y, values.T)[0, 1:], atol=1e-5)


def test_evidence_still_ranks_where_p_underflows():
    labels = np.arange(2000) % 2
    values = np.random.default_rng(0).normal(size=(2000, 3)) + np.outer(labels, [5, 10, 20])
    assert np.all(np.diff(f_evidence(values.astype(np.float32), np.ones(2000), labels)) > 100)


@given(
    arrays(np.float32, (12, 5), elements=st.floats(-1e4, 1e4, width=32)),
    arrays(np.int64, 12, elements=st.integers(1, 3)),
)
def test_never_nan_and_zero_for_a_constant(values, counts):
    values[:, 0] = values[0, 0]
    scores = f_evidence(values, counts, np.arange(12) % 3)
    assert scores[0] == 0
    assert np.all(np.isfinite(scores) & (scores >= 0))


@given(arrays(float, st.integers(1, 30), elements=st.floats(0, 1)))
def test_benjamini_hochberg_equals_scipy(p_values):
    np.testing.assert_allclose(
        benjamini_hochberg(p_values), stats.false_discovery_control(p_values)
    )


def test_variance_prior_recovers_the_distribution_of_variances():
    rng = np.random.default_rng(0)
    variances = 2 * 20 / rng.chisquare(20, 20_000)
    values = (rng.normal(size=(12, 20_000)) * np.sqrt(variances)).astype(np.float32)
    prior = variance_prior(values, np.arange(12) % 2, np.ones(20_000))
    assert prior.df == pytest.approx(20, rel=0.15)
    assert np.median(prior.variances) == pytest.approx(2, rel=0.03)
    assert variance_prior(np.tile(values, (4, 1)), np.arange(48) % 2, np.ones(20_000)) is None
