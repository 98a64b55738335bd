import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LogisticRegression

from tests.kernels.matrices import KINDS, awkward
from trivote.kernels.sparse import solve, start_fits
from trivote.scorers.lasso import TOLERANCE

OBJECTIVE_TOLERANCE = 1e-3  # relative, at the tolerance that the scorer uses


def fitted(values, y, weights, share, l2_share, logistic):
    fits = start_fits(values, y[None], weights[None], logistic, np.random.default_rng(0))
    l1 = share * float(np.abs(fits.gradients).max())
    solve(values, fits, l1, l2_share * l1, logistic, TOLERANCE, True)
    return fits.coefficients[0].astype(float), fits.intercepts[0], l1


@pytest.mark.parametrize("l2_share", [0.0, 1.0])
@pytest.mark.parametrize("share", [0.5, 0.1])
@pytest.mark.parametrize("kind", KINDS)
def test_logistic_objective_matches_saga(kind, share, l2_share):
    values, labels, counts = awkward(kind, 120)
    y, weights = 1.0 * (labels == 1), counts / counts.sum()
    ours, intercept, l1 = fitted(values, y, weights, share, l2_share, True)
    reference = LogisticRegression(
        C=1 / (l1 * (1 + l2_share) * counts.sum()),
        l1_ratio=1 / (1 + l2_share),
        solver="saga",
        tol=1e-6,
        max_iter=50_000,
        random_state=0,
    )
    reference.fit(np.repeat(values.astype(float), counts, axis=0), np.repeat(y, counts))

    def objective(beta, b):
        margins = values @ beta + b
        return weights @ (np.logaddexp(0, margins) - y * margins) + l1 * (
            np.abs(beta).sum() + l2_share * beta @ beta / 2
        )

    assert np.count_nonzero(ours) > 0
    assert objective(ours, intercept) == pytest.approx(
        objective(reference.coef_[0], reference.intercept_[0]), rel=OBJECTIVE_TOLERANCE
    )


@pytest.mark.parametrize("l2_share", [0.0, 1.0])
def test_squared_loss_matches_coordinate_descent(l2_share):
    values, _, counts = awkward("plain", 200)
    y = values[:, :5].sum(axis=1) + np.sin(np.arange(80))
    ours, _, l1 = fitted(values, y, counts / counts.sum(), 0.2, l2_share, False)
    reference = ElasticNet(l1 * (1 + l2_share), l1_ratio=1 / (1 + l2_share), tol=1e-9).fit(
        values.astype(float), y, sample_weight=counts
    )
    assert np.count_nonzero(reference.coef_) >= 5
    np.testing.assert_allclose(ours, reference.coef_, atol=0.01)


def test_separable_data_and_a_tiny_penalty_stay_finite():
    values, labels, _ = awkward("sparse")
    values[:, 0] = 10 * labels
    beta, intercept, _ = fitted(values, 1.0 * labels, np.full(80, 1 / 80), 1e-7, 0.0, True)
    assert np.isfinite([*beta, intercept]).all()
    assert np.abs(beta).argmax() == 0
