"""L1 and elastic-net fits: proximal Newton with coordinate descent on a working set.

Each problem minimises  sum_i w_i loss(y_i, b + x_i.beta) + l1 |beta|_1 + l2/2 |beta|^2,
with the logistic loss or half the squared error. Several problems on one matrix advance in
lock step, so that one pass over the matrix checks the optimality of all.
"""

from typing import NamedTuple

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined, kernel, summing_kernel
from trivote.kernels.draws import new_state, shuffle_part
from trivote.kernels.sums import project, weighted_sums

_MAX_ROUNDS, _MAX_NEWTON_STEPS, _MAX_SWEEPS, _MAX_HALVINGS = 50, 30, 200, 20
_LEAST_CURVATURE = 1e-4
_NEAR = 0.7  # a feature is a candidate when its gradient is this share of the penalty
_LEAST_ROOM, _ROWS_PER_ROOM = 24, 10  # for candidates; more rows carry a larger model
_BLOCK = 64  # features that are checked at once
_PAD = 32  # columns are padded with zeros to whole vectors


class Fits(NamedTuple):
    """Problems (in rows) and their current solutions, from which the next solve starts."""

    targets: Array
    weights: Array
    coefficients: Array
    intercepts: Array
    margins: Array  # of every sample, those of weight zero too
    gradients: Array  # of the log-likelihood, for every feature
    state: Array


def start_fits(
    values: Array, targets: Array, weights: Array, logistic: bool, rng: np.random.Generator
) -> Fits:
    """Set up the models that have an intercept alone. Each row of `weights` sums to one."""
    means = (weights * targets).sum(axis=1)
    intercepts = np.log(means / (1 - means)) if logistic else means
    gradients = project(values, weights * (targets - means[:, None]))
    coefficients = np.zeros_like(gradients)
    margins = np.repeat(intercepts[:, None], len(values), axis=1)
    return Fits(targets, weights, coefficients, intercepts, margins, gradients, new_state(rng))


@summing_kernel
def _dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)


@summing_kernel
def _add_scaled(scale: float, source: Array, target: Array) -> None:
    factor = np.float32(scale)
    for i in range(len(source)):
        target[i] += factor * source[i]


@summing_kernel
def _count_above(gradients: Array, coefficients: Array, cut: float) -> int:
    """Count the features outside the model whose gradient passes `cut`."""
    count, limit = np.int32(0), np.float32(cut)
    for j in range(len(gradients)):
        count = np.int32(count + ((abs(gradients[j]) > limit) & (coefficients[j] == 0)))
    return int(count)


@summing_kernel
def _list_candidates(gradients: Array, coefficients: Array, cut: float, chosen: Array) -> int:
    """List the model's features and those whose gradient passes `cut`; return how many."""
    size, limit = 0, np.float32(cut)
    for start in range(0, len(gradients), _BLOCK):
        slopes, sizes, count = (
            gradients[start:][:_BLOCK],
            coefficients[start:][:_BLOCK],
            np.int32(0),
        )
        for j in range(len(slopes)):
            count = np.int32(count + ((abs(slopes[j]) > limit) | (sizes[j] != 0)))
        for j in range(len(slopes) if count else 0):
            chosen[np.uint64(size)] = start + j
            size += (abs(slopes[j]) > limit) | (sizes[j] != 0)
    return size


@kernel
def _working_set(gradients: Array, coefficients: Array, l1: float, n_rows: int) -> Array:
    """Choose the model's features and the strongest others, by a cut that keeps ties together."""
    n_active = len(gradients) - _count_above(gradients, coefficients, -1.0)
    room = max(_LEAST_ROOM, n_active // 2, n_rows // _ROWS_PER_ROOM)
    cut, too_high = _NEAR * l1, np.inf
    count = _count_above(gradients, coefficients, cut)
    for _ in range(20):
        if count <= 2 * room:
            break
        trial = min(1.3 * cut, (cut + too_high) / 2)
        above = _count_above(gradients, coefficients, trial)
        if above < room:
            too_high = trial
        else:
            cut, count = trial, above
    chosen = np.empty(n_active + count + 1, np.uint32)
    return chosen[: _list_candidates(gradients, coefficients, cut, chosen)]


@inlined
def _loss(target: float, margin: float, logistic: bool) -> float:
    if logistic:
        return max(margin, 0.0) - target * margin + np.log1p(np.exp(-abs(margin)))
    return (target - margin) ** 2 / 2


@inlined
def _mean(margin: float, logistic: bool) -> float:
    return 1 / (1 + np.exp(-margin)) if logistic else margin


@summing_kernel
def _descend(
    columns: Array,
    bent: Array,
    curvatures: Array,
    residuals: Array,
    beta: Array,
    l1: float,
    l2: float,
    enough: float,
) -> None:
    """Minimise the quadratic model by coordinates, sweeping the non-zero ones in between."""
    everything = True
    for _ in range(_MAX_SWEEPS):
        largest = 0.0
        for j in range(len(beta)):
            if curvatures[j] > 0 and (everything or beta[j] != 0):
                pull = _dot(columns[j], residuals) + curvatures[j] * beta[j]
                shrunk = pull - min(max(pull, -l1), l1)
                change = shrunk / (curvatures[j] + l2) - beta[j]
                if change != 0:
                    _add_scaled(-change, bent[j], residuals)
                    beta[j] = beta[j] + change if shrunk != 0 else 0.0
                    largest = max(largest, abs(change) * curvatures[j])
        if everything and largest <= enough:
            return
        everything = largest <= enough


@summing_kernel
def _bend(column: Array, hessian: Array, centre: float, bent: Array) -> float:
    """Write the Hessian times a centred column, and return that column's curvature."""
    total, middle = np.float32(0), np.float32(centre)
    for i in range(len(column)):
        bent[i] = hessian[i] * (column[i] - middle)
        total += bent[i] * (column[i] - middle)
    return float(total)


@kernel
def _newton(
    columns: Array,
    y: Array,
    w: Array,
    margins: Array,
    beta: Array,
    l1: float,
    l2: float,
    logistic: bool,
    tolerance: float,
) -> float:
    """Solve one problem on its working set, in place. Return the change in its intercept."""
    size, padded = columns.shape
    residuals, hessian = np.zeros(padded, np.float32), np.zeros(padded, np.float32)
    direction, bent = np.zeros(padded, np.float32), np.empty_like(columns)
    curvatures, centres, proposal = np.empty(size), np.empty(size), np.empty(size)
    intercept_change, objective = 0.0, np.inf
    for _ in range(_MAX_NEWTON_STEPS):
        residual_sum = hessian_sum = 0.0
        for i in range(len(y)):
            mean = _mean(margins[i], logistic)
            residuals[i] = w[i] * (y[i] - mean)
            hessian[i] = w[i] * max(mean * (1 - mean), _LEAST_CURVATURE) if logistic else w[i]
            residual_sum, hessian_sum = residual_sum + residuals[i], hessian_sum + hessian[i]
        violation = abs(residual_sum)
        for j in range(size):
            slope = _dot(columns[j], residuals) - l2 * beta[j]
            off = abs(slope) - l1 if beta[j] == 0 else abs(slope - l1 * np.sign(beta[j]))
            violation = max(violation, off)
        if violation <= tolerance:
            break

        # Centring the columns under the Hessian solves for the intercept at every step.
        shift = residual_sum / hessian_sum
        _add_scaled(-shift, hessian, residuals)
        for j in range(size):
            centres[j], proposal[j] = _dot(columns[j], hessian) / hessian_sum, beta[j]
            curvatures[j] = _bend(columns[j], hessian, centres[j], bent[j])
        enough = max(0.3 * tolerance, 0.1 * violation)
        _descend(columns, bent, curvatures, residuals, proposal, l1, l2, enough)
        direction[:] = 0
        for j in range(size):
            if proposal[j] != beta[j]:
                _add_scaled(proposal[j] - beta[j], columns[j], direction)
                shift -= (proposal[j] - beta[j]) * centres[j]

        # Backtrack until the objective falls. Step 0 measures the start, the first time round.
        step = 0.0 if objective == np.inf else 1.0
        for _ in range(_MAX_HALVINGS):
            trial = 0.0
            for i in range(len(y)):
                trial += w[i] * _loss(y[i], margins[i] + step * (direction[i] + shift), logistic)
            for j in range(size):
                b = beta[j] + step * (proposal[j] - beta[j])
                trial += l1 * abs(b) + l2 * b * b / 2
            if step == 0:
                objective, step = trial, 1.0
            elif trial < objective:
                break
            else:
                step /= 2
        else:
            break
        objective = trial
        intercept_change += step * shift
        for i in range(len(y)):
            margins[i] += step * (direction[i] + shift)
        for j in range(size):
            beta[j] += step * (proposal[j] - beta[j])
    return intercept_change


@kernel
def _improve(
    values: Array, fits: Fits, q: int, l1: float, l2: float, logistic: bool, tolerance: float
) -> None:
    """Choose problem `q`'s working set, and solve on it."""
    coefficients, margins = fits.coefficients[q], fits.margins[q]
    n_drawn = 0
    for weight in fits.weights[q]:
        n_drawn += weight > 0
    features = _working_set(fits.gradients[q], coefficients, l1, n_drawn)
    # Of two equal features the first takes all the weight, so the order is left to chance.
    shuffle_part(features, 0, len(features), len(features), fits.state)
    columns = np.zeros((len(features), (n_drawn + _PAD - 1) // _PAD * _PAD), np.float32)
    y, w, z = np.empty(n_drawn), np.empty(n_drawn), np.empty(n_drawn)
    i = 0
    for row in range(len(values)):
        if fits.weights[q, row] > 0:
            y[i], w[i], z[i] = fits.targets[q, row], fits.weights[q, row], margins[row]
            for j in range(len(features)):
                columns[j, i] = values[row, features[j]]
            i += 1
    beta = np.empty(len(features))
    for j in range(len(features)):
        beta[j] = coefficients[features[j]]
    fits.intercepts[q] += _newton(columns, y, w, z, beta, l1, l2, logistic, tolerance)
    for j in range(len(features)):
        coefficients[features[j]] = beta[j]
    i, features, beta = 0, features[beta != 0], beta[beta != 0]
    for row in range(len(values)):
        if fits.weights[q, row] > 0:
            margins[row] = z[i]
            i += 1
        else:
            margin = fits.intercepts[q]
            for j in range(len(features)):
                margin += beta[j] * values[row, features[j]]
            margins[row] = margin


@kernel
def solve(
    values: Array, fits: Fits, l1: float, l2: float, logistic: bool, tolerance: float, check: bool
) -> None:
    """Move `fits` to the optimum, until no gradient is off by over `tolerance` times `l1`.

    Without `check`, trust the working set that the last gradients give, and spare the pass.
    """
    unsolved = np.ones(len(fits.targets), np.bool_)
    residuals = np.empty_like(fits.margins)
    for _ in range(_MAX_ROUNDS):
        for q in range(len(unsolved)):
            if unsolved[q]:
                _improve(values, fits, q, l1, l2, logistic, tolerance * l1)
                for row in range(len(values)):
                    error = fits.targets[q, row] - _mean(fits.margins[q, row], logistic)
                    residuals[q, row] = fits.weights[q, row] * error
        if not check:
            return
        weighted_sums(values, residuals, unsolved, fits.gradients)
        n_unsolved = 0
        for q in range(len(unsolved)):
            cut = l1 * (1 + tolerance)
            unsolved[q] = _count_above(fits.gradients[q], fits.coefficients[q], cut) > 0
            n_unsolved += unsolved[q]
        if n_unsolved == 0:
            return
