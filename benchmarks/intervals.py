"""How often the 95% intervals hold what the final model achieves on a large new cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.harness import Record, gather, publish
from benchmarks.scenarios import Case, classes, noise, settings_with
from trivote.analysis import cross_validate, fit_split
from trivote.modelling.evaluation import performance_table
from trivote.outcome import Outcome
from trivote.sampling.splits import main_split

_ROLES = np.repeat(["train", "test", "external"], [60, 40, 1000])
_EFFECTS = {
    "no signal": 0,
    "weak signal": 0.3,
    "strong signal": 0.6,
    "continuous": 0.5,
    "survival": 0.7,
}
_SHOWN = ["auc", "balanced_accuracy", "sensitivity", "brier", "r2", "rmse", "spearman", "c_index"]


def covered(name: str, seed: int) -> Record:
    """Tell for each split and measure whether the panel's interval holds the truth."""
    rng, size = np.random.default_rng([seed, *name.encode()]), len(_ROLES)
    signal = (
        rng.normal(size=size) if name in ("continuous", "survival") else (-1.0) ** np.arange(size)
    )
    outcome = Outcome("y", signal) if name == "continuous" else classes(signal > 0)
    if name == "survival":
        times, ends = rng.exponential(np.exp(-signal)), rng.exponential(2, size)
        outcome = Outcome("y", np.minimum(times, ends), events=times <= ends)
    values = noise(size, 200, rng)
    values[:, ::40] += _EFFECTS[name] * signal[:, None]
    study = replace(Case(values, outcome).study(), roles=_ROLES)
    settings = settings_with({"selection.resamples": 30, "selection.trees": 100, "seed": seed})
    fits = [fit_split(study, main_split(study), settings), *cross_validate(study, settings)]
    fits = [replace(fit, predictions={"panel": fit.predictions["panel"]}) for fit in fits]
    table = performance_table(study, fits, seed)
    truth = table.metric.map(table[table.split == "external"].set_index("metric").value)
    names = table.split + " " + table.metric
    flattered = np.where(
        table.metric.isin(["brier", "rmse"]), truth > table.high, truth < table.low
    )
    held = truth.between(table.low, table.high)
    return dict(zip(names, held, strict=True)) | dict(zip(names + " worse", flattered, strict=True))


def main() -> None:
    """Measure and publish."""
    runs = gather(covered, [{"name": n, "seed": seed} for n in _EFFECTS for seed in range(60)])
    shares = runs.set_index("name").astype(float).groupby("name", sort=False).mean().round(2)
    records = [
        (name, metric, row[f"cv {metric}"], row[f"cv {metric} worse"], row[f"test {metric}"])
        for name, row in shares.iterrows()
        for metric in _SHOWN
        if pd.notna(row[f"cv {metric}"])
    ]
    columns = ["data", "measure", "cross-validation", "truth is worse", "test set"]
    publish("coverage", pd.DataFrame(records, columns=columns))
