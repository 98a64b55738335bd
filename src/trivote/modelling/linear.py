"""The default model: L2 logistic regression, ridge regression, or a ridge Cox model."""

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, ridge_regression

from trivote.arrays import Array, column_blocks
from trivote.modelling.predictors import Linear
from trivote.outcome import SURVIVAL, Outcome, martingale_residuals
from trivote.sampling.sampler import Sampler
from trivote.study import Design

_FOLDS = 5
_MOST_SHARING = 100  # features, past which the logistic penalty stops growing
_PENALTIES = np.geomspace(0.1, 1000, 9)  # times the summed variance of the features


def _row_space(values: Array) -> tuple[Array, Array]:
    """Rotate wide data into as many columns as it has rows, which no L2 fit can tell apart.

    Also returns the matrix that turns the new weights into a combination of the rows.
    """
    strips = (values[:, strip].astype(np.float64) for strip in column_blocks(*values.shape))
    eigenvalues, vectors = np.linalg.eigh(sum(strip @ strip.T for strip in strips))
    kept = eigenvalues > 1e-10 * eigenvalues[-1]
    roots = np.sqrt(eigenvalues[kept])
    return vectors[:, kept] * roots, vectors[:, kept] / roots


def _logistic(values: Array, outcome: Outcome, n_features: int) -> Linear:
    # Features that were chosen on these samples look better than they are, so the penalty cannot
    # be cross-validated here. This one expects the same spread of log odds from any panel.
    penalty = values.var(axis=0).sum() * min(1, _MOST_SHARING / n_features)
    model = LogisticRegression(C=1 / penalty, class_weight="balanced", tol=1e-6, max_iter=10_000)
    model.fit(values, outcome.values)
    weights = np.zeros((len(outcome.classes), values.shape[1]))
    intercepts = np.full(len(outcome.classes), -1e3)  # for a class that these samples lack
    intercepts[model.classes_[0]] = 0
    fitted = model.classes_[-len(model.coef_) :]
    weights[fitted], intercepts[fitted] = model.coef_, model.intercept_
    return Linear(weights, intercepts)


def cox_loss(scores: Array, outcome: Outcome) -> float:
    """The negative log partial likelihood, with Breslow's rule for ties."""
    codes = np.unique(outcome.values, return_inverse=True)[1]
    order = np.argsort(-codes, kind="stable")
    last = np.cumsum(np.bincount(codes)[::-1])[::-1] - 1
    at_risk = np.logaddexp.accumulate(scores[order])[last]
    return float(outcome.groups @ (at_risk[codes] - scores))


def fit_cox(values: Array, outcome: Outcome, penalty: float) -> Linear:
    """Minimise the Cox loss plus `penalty / 2` times the squared weights."""

    def objective(weights: Array) -> tuple[float, Array]:
        scores = values @ weights
        risks = np.exp(np.maximum(scores - scores.max(), -500))
        slope = -martingale_residuals(outcome.values, outcome.groups, risks) @ values
        loss = cox_loss(scores, outcome) + penalty / 2 * float(weights @ weights)
        return loss, slope + penalty * weights

    best = minimize(objective, np.zeros(values.shape[1]), jac=True, method="L-BFGS-B", tol=1e-11)
    return Linear(best.x[None], np.zeros(1))


def _ridge(values: Array, outcome: Outcome, penalty: float) -> Linear:
    means, mean = values.mean(axis=0), outcome.values.mean()
    weights = ridge_regression(values - means, outcome.values - mean, penalty)
    return Linear(weights[None], np.array([mean - weights @ means]))


def _tuned(values: Array, outcome: Outcome, design: Design) -> Linear:
    """Choose the penalty by cross-validation over subjects; for Cox, Verweij's likelihood."""
    fit = fit_cox if outcome.kind == SURVIVAL else _ridge
    folds = Sampler(outcome, design).folds(_FOLDS, np.random.default_rng(0))
    penalties = _PENALTIES * values.var(axis=0).sum() / 10
    losses = np.zeros(len(penalties))
    for fold in np.unique(folds) if folds.any() else ():
        train = folds != fold
        known = outcome.take(train)
        for index, penalty in enumerate(penalties):
            scores = fit(values[train], known, penalty).predict(values)[:, 0]
            if outcome.kind == SURVIVAL:
                losses[index] += cox_loss(scores, outcome) - cox_loss(scores[train], known)
            else:
                losses[index] += np.sum((scores - outcome.values)[~train] ** 2)
    return fit(values, outcome, penalties[np.argmin(losses)])


def constant(n_features: int, outcome: Outcome) -> Linear:
    """The model that knows nothing: equal chances, the mean, or no excess risk."""
    size = outcome.columns.shape[1]
    intercepts = np.zeros(size) if outcome.classes else outcome.plain.mean(keepdims=True)
    return Linear(np.zeros((size, n_features)), intercepts)


def fit_linear(
    values: Array, outcome: Outcome, design: Design, merit: Array | None = None
) -> Linear:
    """Fit the model for this kind of outcome. All classes weigh the same.

    A feature's penalty is in inverse proportion to its `merit`, so a weak one adds little noise.
    """
    if merit is not None:
        stretch = np.sqrt(merit / merit.max())
        model = fit_linear(values * stretch, outcome, design)
        return Linear(model.weights * stretch, model.intercepts)
    wide = values.shape[1] > len(values)
    columns, back = _row_space(values) if wide else (values.astype(np.float64), None)
    if outcome.classes:
        model = _logistic(columns, outcome, values.shape[1])
    else:
        model = _tuned(columns, outcome, design)
    if back is None:
        return model
    return Linear(np.einsum("ki,ij->kj", model.weights @ back.T, values), model.intercepts)
