"""Time and memory by size, outcome, design and option."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.cohorts import load_cohort, preprocessed
from benchmarks.error_control import VOTES
from benchmarks.harness import Record, cell, gather, publish, seconds
from benchmarks.prediction import MANY_CLASS, TWO_CLASS
from benchmarks.scenarios import Case, settings_with
from benchmarks.timing import resample_seconds, sized_case, timed_run, write_study
from trivote import costs
from trivote.config import scorer_names
from trivote.modelling.fitting import fit_panel
from trivote.report.grids import spread_out
from trivote.sampling.splits import Split
from trivote.sampling.training import prepare
from trivote.selection.scoring import score

_LARGE = [(2000, 20_000), (200, 200_000), (500, 850_000)]
_SIZES = [(60, 2000), (600, 2000), (200, 20_000), *_LARGE]
_OPTION_SIZES = [(60, 2000), (200, 20_000), (2000, 20_000), (200, 200_000)]
_KINDS = ["two classes", "five classes", "continuous", "survival", "subjects and batches"]
_VOTING = (
    {"default": {}}
    | VOTES
    | {
        "penalty per resample": {"selection.penalty": "per_resample"},
        "fixed penalty": {"selection.penalty": 0.05},
        "half-samples": {"selection.resampling": "half"},
        "oversampling": {"selection.balance": "oversample"},
        **{f"{name} alone": {"selection.scorers": [name]} for name in scorer_names()},
    }
)
_FITTING = {
    "default": {},
    "LS-SVM": {"panel.classifier": "lssvm"},
    "forest classifier": {"panel.classifier": "forest"},
    "frequency weights": {"panel.frequency_weights": True},
    "panel shrunk by elimination": {"panel.size": "elimination"},
    "method fm": {"selection.method": "fm"},
    "method rf_elimination": {"selection.method": "rf_elimination"},
}
_FEW = {
    "selection": {"resamples": 2},
    "permutation": {"count": 1, "resamples": 2},
    "evaluation": {"folds": 2},
}


def _timed(case: Case, option: str) -> Record:
    """Time one resample, beside the estimate that `trivote check` works from."""
    settings, n_classes = settings_with(_VOTING[option]), len(case.outcome.classes) or 1
    estimate = costs.resample_seconds([case.values.shape], settings, n_classes)
    return {"seconds": resample_seconds(case, _VOTING[option], 0.3), "estimate": estimate}


def resample(n_samples: int, n_features: int, kind: str, option: str) -> Record:
    """Time a resample of simulated data."""
    return _timed(sized_case(n_samples, n_features, kind), option)


def real_resample(cohort: str) -> Record:
    """Time a default resample of a cohort's first layer."""
    case = Case(preprocessed(cohort), load_cohort(cohort).outcome)
    return _timed(case, "default") | {"shape": "{} x {:,}".format(*case.values.shape)}


def fitting(n_samples: int, n_features: int, option: str) -> Record:
    """Time one fold's panel, models and baselines."""
    study = sized_case(n_samples, n_features).study()
    test, train = np.split(np.arange(n_samples), [n_samples // 5])
    settings = settings_with(_FITTING[option] | {"selection.trees": 500})
    training = prepare(study, Split("cv", train, test, 1, 1), 0)
    tallies = score(study, training, settings_with({"selection.scorers": ["f_test"]}), range(200))
    time = seconds(lambda: fit_panel(study, training, tallies, settings), 1 + (n_samples <= 200))
    return {
        "seconds": time,
        "estimate": costs.fitting_seconds([(len(train), n_features)], settings),
    }


def memory(n_samples: int, n_features: int) -> Record:
    """Run the workflow with a few resamples."""
    with TemporaryDirectory() as name:
        return timed_run(Path(name), write_study(Path(name), n_samples, n_features) | _FEW, 2)


def _names(runs: pd.DataFrame) -> list[str]:
    return [f"{run.n_samples:,} x {run.n_features:,}" for run in runs.itertuples()]


def _sized(sizes: list[tuple[int, int]]) -> list[Record]:
    return [{"n_samples": n, "n_features": p} for n, p in sizes]


def _by_size(runs: pd.DataFrame, unit: str, per_second: int) -> pd.DataFrame:
    """Give each option a row and each size a column, with the estimates in brackets."""
    cells = [
        f"{cell(per_second * r.seconds)} ({cell(per_second * r.estimate)})"
        for r in runs.itertuples()
    ]
    table = spread_out(runs.assign(size=_names(runs), cell=cells), "option", "size", "cell")
    return table.rename_axis(unit).reset_index()


def main() -> None:
    """Measure and publish."""
    runs = gather(
        resample,
        [s | {"kind": k, "option": "default"} for s in _sized(_SIZES) for k in _KINDS],
        timed=True,
    )
    table = runs.assign(size=_names(runs), ms=1000 * runs.seconds).pivot_table(
        "ms", "size", "kind", sort=False
    )
    publish("sizes", table.rename_axis("ms a resample").reset_index())

    sizes = _sized(_OPTION_SIZES)
    options = [("two classes", option) for option in _VOTING]
    options += [("five classes", f"{name} alone") for name in ("f_test", "fm")]
    runs = gather(
        resample, [s | {"kind": k, "option": o} for s in sizes for k, o in options], timed=True
    )
    runs["option"] += np.where(runs.kind == "five classes", ", five classes", "")
    publish("options", _by_size(runs, "ms a resample", 1000))
    runs = gather(real_resample, [{"cohort": name} for name in TWO_CLASS + MANY_CLASS], timed=True)
    times = {"ms a resample": 1000 * runs.seconds, "estimated": 1000 * runs.estimate}
    publish("cohort-times", pd.DataFrame({"cohort": runs.cohort, "size": runs["shape"]} | times))
    runs = gather(fitting, [s | {"option": o} for s in sizes for o in _FITTING], timed=True)
    publish("fitting", _by_size(runs, "s a fold", 1))

    runs = gather(memory, _sized(_LARGE), timed=True)
    columns = {
        "samples x features": _names(runs),
        "wall time, s": runs.seconds,
        "largest job": [max(peaks, key=peaks.get) for peaks in runs.peaks],
        "its peak, MB": [max(peaks.values()) for peaks in runs.peaks],
        "3 x matrix + 500, as asked of SLURM": [
            costs.memory_mb([(run.n_samples, run.n_features)]) for run in runs.itertuples()
        ],
    }
    publish("memory", pd.DataFrame(columns))
