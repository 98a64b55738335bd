"""95% intervals for a measure of performance, from its bootstrap draws."""

import numpy as np
from scipy.special import stdtrit

_Z = 1.96
# Folds share most of their training samples, so their errors are correlated. The coverage
# that this factor gives is measured by benchmarks/intervals.py.
_CV_VARIANCE_FACTOR = 2.0


def _few_samples_factor(size: int) -> float:
    """Undo the bootstrap's bias towards a small variance, and go from the normal to Student's t."""
    df = max(size - 1, 2)
    return float((df + 2) / df * (stdtrit(df, 0.975) / _Z) ** 2)


def _wilson(value: float, variance: float, fewest: float) -> tuple[float, float]:
    """Wilson's interval, for the sample size at which a proportion would vary this much."""
    size = value * (1 - value) / variance if variance > 1e-12 else fewest
    pull = _Z**2 / max(size, 1)
    middle, half = value + pull / 2, np.sqrt(max(0, pull * value * (1 - value)) + pull**2 / 4)
    return max(0, (middle - half) / (1 + pull)), min(1, (middle + half) / (1 + pull))


def interval(
    metric: str, value: float, draws: list[float], fewest: int, cross_validated: bool
) -> tuple[float, float]:
    """Give the low and the high end. `fewest` counts the subjects of the smallest class."""
    factor = _few_samples_factor(fewest) * (_CV_VARIANCE_FACTOR if cross_validated else 1)
    variance = factor * float(np.var(draws))
    if metric in ("rmse", "r2"):  # an error is about normal on the log scale
        error = value if metric == "rmse" else 1 - value
        factor = np.exp(_Z * np.sqrt(variance) / max(error, 1e-300))
        low, high = error / factor, error * factor
        return (low, high) if metric == "rmse" else (1 - high, 1 - low)
    if metric == "spearman":
        low, high = _wilson((1 + value) / 2, variance / 4, fewest)
        return 2 * low - 1, 2 * high - 1
    return _wilson(value, variance, fewest)
