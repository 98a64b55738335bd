"""Planted markers: TriVote beside its peers, and each scorer alone."""

import numpy as np
import pandas as pd

from benchmarks.harness import Record, gather, publish
from benchmarks.peers import SELECTORS, t_test
from benchmarks.planting import N_PLANTED, planted, recovery
from benchmarks.scenarios import LIGHT, Case, classes, verdict
from trivote.arrays import Array
from trivote.simulate import simulate

COHORTS = ["alon_colon", "golub_leukemia", "gravier_breast", "khan_srbct", "stabl_covid"]
PLAIN_RECIPE = {
    "selection.trees": 800,
    "selection.top_n": 50,
    "selection.threshold": 0.7,
    "selection.penalty": "per_resample",
    "selection.balance": "none",
    "selection.moderate": False,
    "permutation.count": 0,
}
ALONE = {
    "F-test alone": {"selection.scorers": ["f_test"]},
    "lasso alone": {"selection.scorers": ["lasso"]},
    "forest alone": {"selection.scorers": ["forest"]},
}
OURS = {"TriVote": {}, **ALONE, "plain recipe": PLAIN_RECIPE | {"selection.resamples": 100}}
# Samples a class, features, markers, their shift in SD, and the spread of the features' log SD.
_GAUSSIAN = {
    "5 a class": (5, 2000, 20, 3.5, 0),
    "5 a class, unequal variances": (5, 2000, 20, 3.5, 0.5),
    "10 a class": (10, 2000, 20, 2.1, 0),
    "10 a class, unequal variances": (10, 2000, 20, 2.1, 0.5),
    "30 a class": (30, 2000, 20, 1.1, 0),
    "2 markers of 4 SD among 150": (20, 150, 2, 4, 0),
    "300 markers among 2,000": (30, 2000, 300, 1, 0),
}


def peer(method: str, cohort: str, seed: int) -> Record:
    """Let a peer look for the markers."""
    values, labels, markers = planted(cohort, seed)
    return recovery(SELECTORS[method](values, labels, seed), markers)


def ours(method: str, cohort: str, seed: int) -> Record:
    """Let one of our configurations look for the markers."""
    values, labels, markers = planted(cohort, seed)
    return recovery(verdict(Case(values, classes(labels)), OURS[method], seed)[0], markers)


def _simulated(name: str, seed: int) -> tuple[Array, Array, Array]:
    size, n_features, n_markers, effect, spread = _GAUSSIAN[name]
    study, rng = simulate((size, size), n_features, 0, seed=seed), np.random.default_rng([seed, 1])
    values, labels = study.values.to_numpy(copy=True), (study.labels == "case").to_numpy(int)
    # In true SD: a shift in the sample's SD would give every marker nearly the same t.
    markers = rng.choice(n_features, n_markers, replace=False)
    values[:, markers] += np.outer(labels, rng.choice([-effect, effect], n_markers))
    values *= rng.lognormal(0, spread, n_features)
    return values, labels, markers


def _both(values: Array, labels: Array, markers: Array, changes: Record, seed: int) -> Record:
    theirs = {f"t_{k}": v for k, v in recovery(t_test(values, labels, seed), markers).items()}
    return recovery(verdict(Case(values, classes(labels)), changes, seed)[0], markers) | theirs


def beside_t_test(name: str, seed: int) -> Record:
    """Plant shifts alone, in a simulation or in a cohort."""
    study = _simulated(name, seed) if name in _GAUSSIAN else planted(name, seed, partial=0)
    return _both(*study, {}, seed)


def further_seed(name: str, seed: int) -> Record:
    """Repeat a row whose FDR came out above the target, with less work."""
    study = _simulated(name, seed) if name in _GAUSSIAN else planted(name, seed)
    return _both(*study, LIGHT, seed)


def _cases(methods: list[str], n_seeds: int = 20) -> list[Record]:
    seeds = range(n_seeds)
    return [{"method": m, "cohort": c, "seed": s} for m in methods for c in COHORTS for s in seeds]


def _with_error(values: pd.Series) -> str:
    return f"{values.mean():.2f} ± {values.sem():.2f}"


def _table(runs: pd.DataFrame) -> pd.DataFrame:
    runs = runs.assign(
        shifts=[np.mean(found[: N_PLANTED // 2]) for found in runs.found],
        partial=[np.mean(found[N_PLANTED // 2 :]) for found in runs.found],
    )
    methods = runs.groupby("method", sort=False)
    table = methods[["power", "shifts", "partial"]].mean().round(2)
    table.insert(0, "FDR", methods.fdr.agg(_with_error))
    by_cohort = runs.groupby(["method", "cohort"])[["power", "fdr"]].mean()
    both = by_cohort.apply(lambda row: f"{row.power:.2f} / {row.fdr:.2f}", axis=1).unstack()
    return table.join(both).reset_index()


def _beside_t_test(runs: pd.DataFrame) -> pd.DataFrame:
    by_name = runs.groupby("name", sort=False)
    columns = {
        "power": by_name.power.mean().round(2),
        "FDR": by_name.fdr.agg(_with_error),
        "t-test power": by_name.t_power.mean().round(2),
        "t-test FDR": by_name.t_fdr.agg(_with_error),
    }
    return pd.DataFrame(columns).rename_axis("data").reset_index()


def main() -> None:
    """Measure and publish."""
    seeds = dict.fromkeys(_GAUSSIAN, 20) | {"alon_colon": 10, "gravier_breast": 10}
    runs = gather(beside_t_test, [{"name": n, "seed": s} for n in seeds for s in range(seeds[n])])
    publish("shifts", _beside_t_test(runs))
    doubtful = ("gravier_breast", "30 a class")
    runs = gather(further_seed, [{"name": n, "seed": s} for n in doubtful for s in range(20, 100)])
    publish("further-seeds", _beside_t_test(runs))

    runs = [
        gather(ours, _cases(["TriVote", "plain recipe"])),
        gather(peer, _cases(list(SELECTORS))),
    ]
    publish("discovery", _table(pd.concat(runs, ignore_index=True)))
    publish("alone", _table(gather(ours, _cases(["TriVote", *ALONE], 10))))
