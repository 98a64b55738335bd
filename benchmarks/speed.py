"""The same work by TriVote, the plain recipe and R; and whole runs."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import Record, gather, publish, seconds
from benchmarks.peers import plain_scores, run_r
from benchmarks.timing import resample_seconds, sized_case, timed_run, write_study
from trivote import TriVoteSelector

_SAME_WORK = {"selection.trees": 800, "selection.penalty": "per_resample"}


def same_work(n_samples: int, kind: str) -> Record:
    """Time one resample of each, one after the other."""
    case = sized_case(n_samples, 20_000, kind)
    record = {
        "ours": resample_seconds(case, _SAME_WORK, 2),
        "r": run_r("pair", case.values, case.outcome.values, 0)[0],
    }
    if (n_samples, kind) == (200, "two classes"):
        record["once"] = resample_seconds(case, {"selection.trees": 800}, 2)
        record["plain"] = seconds(lambda: plain_scores(case.values, case.outcome.values, 0))
    return record


def whole_run(n_samples: int, n_features: int, way: str, cores: int) -> Record:
    """Time a default run, beside a Snakemake that has nothing to do."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "Snakefile").write_text("rule all:\n    input: []\n")
        bare = [sys.executable, "-m", "snakemake", "--cores", "1"]
        start_up = seconds(
            lambda: subprocess.run(bare, cwd=folder, check=True, capture_output=True), 3
        )
        if way == "class":
            case = sized_case(n_samples, n_features)
            time = seconds(
                lambda: TriVoteSelector(n_jobs=cores).fit(case.values, case.outcome.values)
            )
            return {"seconds": time, "start_up": start_up}
        return timed_run(folder, write_study(folder, n_samples, n_features), cores, way) | {
            "start_up": start_up
        }


def main() -> None:
    """Measure and publish."""
    shapes = [(200, "two classes"), (200, "five classes"), (2000, "two classes")]
    same = gather(same_work, [{"n_samples": n, "kind": kind} for n, kind in shapes], timed=True)
    same["name"] = same.kind + ", " + same.n_samples.astype(str) + " samples"
    once = same[:1].assign(ours=same.once, name=same["name"] + ", our penalty tuned once")
    same = pd.concat([same, once], ignore_index=True)
    columns = {
        "20,000 features": same["name"],
        "TriVote, s": same.ours,
        "plain recipe, s": same.plain,
        "times TriVote": same.plain / same.ours,
        "cv.glmnet + ranger, s": same.r,
        "times TriVote ": same.r / same.ours,
    }
    publish("same-work", pd.DataFrame(columns))

    cases = [(60, 2000, way, 2) for way in ("workflow", "command", "class")]
    cases += [
        (200, 20_000, way, cores) for way, cores in (("workflow", 2), ("workflow", 1), ("class", 2))
    ]
    runs = gather(
        whole_run,
        [dict(zip(("n_samples", "n_features", "way", "cores"), c, strict=True)) for c in cases],
        timed=True,
    )
    of_jobs = runs.dropna()
    columns = {
        "samples x features": [f"{r.n_samples} x {r.n_features:,}" for r in runs.itertuples()],
        "through the": runs.way,
        "cores": runs.cores,
        "wall time, s": runs.seconds,
        "in plain resamples": (runs.seconds / same.plain[0]).where(runs.n_features == 20_000),
        "in Snakemake start-ups": (runs.seconds / runs.start_up).where(runs.n_features == 2000),
        "scoring job, MB": of_jobs.peaks.map(lambda peaks: max(peaks["score"], peaks["permute"])),
        "report, s": of_jobs.longest.map(lambda times: times["report"]),
        "page, MB": of_jobs.page_mb,
    }
    publish("whole-runs", pd.DataFrame(columns))
