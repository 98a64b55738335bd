"""Which steps a layer gets: from its type, its values and the user's own choices."""

from dataclasses import dataclass, fields, replace

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings

_GLANCE_CELLS = 200_000
_LEAST_TO_NORMALIZE = 20  # with fewer features, a marker would move its own size factor


@dataclass(frozen=True)
class Recipe:
    """The steps for one layer. The fields mean what the layer settings of the same names do."""

    type: str
    min_count: float = 0
    min_prevalence: float = 0
    normalize: str = "none"
    log: bool = True
    scale: str = "z_score"
    max_missing: float = 1
    impute: str = "median"

    def describe(self) -> str:
        """List the steps in words."""
        steps = {
            f"keep features that reach {self.min_count:g} in three samples": self.min_count,
            f"keep features found in {self.min_prevalence:.0%} of samples": self.min_prevalence,
            "size factors": self.normalize == "size_factors",
            "centred log-ratio": self.normalize == "clr",
            "log2": self.log and self.normalize != "clr",
            "z-score": self.scale == "z_score",
            "Pareto scaling": self.scale == "pareto",
        }
        return ", ".join(step for step, used in steps.items() if used) or "centring"


_BY_TYPE = {
    "counts": Recipe("counts", min_count=5, normalize="size_factors"),
    "intensities": Recipe("intensities"),
    "metabolites": Recipe("metabolites", scale="pareto"),
    "composition": Recipe("composition", min_prevalence=0.1, normalize="clr"),
    "log": Recipe("log", log=False),
}


def glance(values: Array, rows: Array) -> Array:
    """Take evenly spaced columns: enough to see how the values are distributed."""
    step = max(1, min(len(rows) * values.shape[1] // _GLANCE_CELLS, values.shape[1] // 1000))
    sample: Array = values[:, ::step][rows]
    return sample


def _spread_grows_with_level(sample: Array) -> bool:
    """Look for the mark of a raw scale among the stronger features."""
    sample = sample[:, np.isfinite(sample).sum(axis=0) > 1]
    means, spreads = np.nanmean(sample, axis=0), np.nanstd(sample, axis=0)
    usable = (means > 0) & (spreads > 0)
    if usable.sum() < 10:
        return False
    strong = usable & (means >= np.median(means[usable]))
    level, spread = np.log(means[strong]), np.log(spreads[strong])
    return bool(np.ptp(level) > 0 < np.ptp(spread) and np.corrcoef(level, spread)[0, 1] > 0.6)


def detect_type(values: Array, rows: Array) -> str:
    """Choose a layer type from the values of `rows` alone. docs/inputs.md has the rules."""
    sample = glance(values, rows)
    seen = sample[np.isfinite(sample)]
    if not seen.any():
        return "log"
    low, middle, high = np.quantile(seen, [0.01, 0.5, 0.99])
    skewed = high - middle > 4 * (middle - low)
    if seen.min() < 0:
        return "intensities" if skewed and high > 100 else "log"
    if values.shape[1] >= _LEAST_TO_NORMALIZE:
        totals = np.array([np.nansum(values[row]) for row in rows[:100]])
        for whole in (1, 100):
            if totals.max() < 1.02 * whole and np.median(totals) > 0.8 * whole and skewed:
                return "composition"
        positive = seen[seen > 0]
        whole_numbers = np.mean(positive == np.round(positive))
        if whole_numbers > 0.7 and seen.max() > 30 and np.median(positive) < 1e5:
            sparse = len(positive) < 0.4 * len(seen) and values.shape[1] < 10_000
            return "composition" if sparse else "counts"
    raw = high > 100 or (skewed and _spread_grows_with_level(sample))
    return "intensities" if raw else "log"


def choose_recipe(values: Array, rows: Array, options: Settings) -> Recipe:
    """Start from the layer type's steps, and apply those that the user set."""
    kind = detect_type(values, rows) if options["type"] == "auto" else options["type"]
    chosen: Settings = {step.name: options[step.name] for step in fields(Recipe)} | {"type": kind}
    recipe = replace(_BY_TYPE[kind], **{k: v for k, v in chosen.items() if v is not None})
    return replace(recipe, log=True) if recipe.normalize == "clr" else recipe
