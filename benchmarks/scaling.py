"""Time and memory by size, outcome, design and option."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.cohorts import load_cohort, preprocessed
from benchmarks.error_control import VOTES
from benchmarks.harness import Record, gather, publish, seconds
from benchmarks.prediction import MANY_CLASS, TWO_CLASS
from benchmarks.scenarios import Case, settings_with
from benchmarks.timing import resample_seconds, sized_case, timed_run, write_study
from trivote import costs
from trivote.config import scorer_names
from trivote.modelling.fitting import fit_panel
from trivote.sampling.splits import Split
from trivote.sampling.training import prepare
from trivote.selection.scoring import score

_USUAL = {"n_samples": 200, "n_features": 20_000}
_LARGE = [(2000, 20_000), (200, 200_000), (500, 850_000)]
_SIZES = [(60, 2000), (600, 2000), (200, 20_000), *_LARGE]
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


def fitting(option: str) -> Record:
    """Time one fold's panel, models and baselines at 200 x 20,000."""
    study, rows = sized_case(200, 20_000).study(), np.arange(200)
    settings = settings_with(_FITTING[option] | {"selection.trees": 500})
    training = prepare(study, Split("cv", rows[40:], rows[:40], 1, 1), 0)
    tallies = score(study, training, settings_with({"selection.scorers": ["f_test"]}), range(200))
    time = seconds(lambda: fit_panel(study, training, tallies, settings), 2)
    return {"seconds": time, "estimate": costs.fitting_seconds([(160, 20_000)], settings)}


def memory(n_samples: int, n_features: int) -> Record:
    """Run the workflow with a few resamples."""
    with TemporaryDirectory() as name:
        return timed_run(Path(name), write_study(Path(name), n_samples, n_features) | _FEW, 2)


def _names(runs: pd.DataFrame) -> list[str]:
    return [f"{run.n_samples:,} x {run.n_features:,}" for run in runs.itertuples()]


def _beside_estimates(runs: pd.DataFrame, **names: pd.Series) -> pd.DataFrame:
    times = {"ms a resample": 1000 * runs.seconds, "estimated": 1000 * runs.estimate}
    return pd.DataFrame(names | times)


def main() -> None:
    """Measure and publish."""
    sizes = [{"n_samples": n, "n_features": p} for n, p in _SIZES]
    runs = gather(
        resample, [s | {"kind": k, "option": "default"} for s in sizes for k in _KINDS], timed=True
    )
    table = runs.assign(size=_names(runs), ms=1000 * runs.seconds).pivot_table(
        "ms", "size", "kind", sort=False
    )
    publish("sizes", table.rename_axis("ms a resample").reset_index())

    cases = [_USUAL | {"kind": "two classes", "option": option} for option in _VOTING]
    cases += [
        _USUAL | {"kind": "five classes", "option": f"{name} alone"} for name in ("f_test", "fm")
    ]
    runs = gather(resample, cases, timed=True)
    names = runs.option + np.where(runs.kind == "five classes", ", five classes", "")
    publish("options", _beside_estimates(runs, option=names))
    runs = gather(real_resample, [{"cohort": name} for name in TWO_CLASS + MANY_CLASS], timed=True)
    publish("cohort-times", _beside_estimates(runs, cohort=runs.cohort, size=runs["shape"]))
    runs = gather(fitting, [{"option": option} for option in _FITTING], timed=True)
    publish(
        "fitting",
        pd.DataFrame({"option": runs.option, "s a fold": runs.seconds, "estimated": runs.estimate}),
    )

    runs = gather(memory, [{"n_samples": n, "n_features": p} for n, p in _LARGE], timed=True)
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
