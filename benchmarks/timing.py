"""Time resamples in this process, and whole runs in another."""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
import yaml

from benchmarks.harness import ROOT, Record, seconds
from benchmarks.scenarios import Case, classes, settings_with
from trivote.arrays import Array
from trivote.outcome import Outcome
from trivote.sampling.splits import main_split
from trivote.sampling.training import REAL, prepare
from trivote.selection.scoring import Election
from trivote.simulate import plant_markers


def sized_case(n_samples: int, n_features: int, kind: str = "two classes") -> Case:
    """Simulate features that share a factor in blocks of 20, with 20 markers of 1 SD."""
    rng = np.random.default_rng(0)
    values = rng.standard_normal((n_samples, n_features), np.float32)
    for row in values:
        row += np.repeat(0.65 * rng.standard_normal(n_features // 20, np.float32), 20)
    subjects = np.arange(n_samples) // (2 if kind == "subjects and batches" else 1)
    labels = subjects % (5 if kind == "five classes" else 2)
    plant_markers(values, labels, 20, 1, rng)
    number = labels + rng.normal(0, 0.5, n_samples)
    outcomes = {
        "continuous": Outcome("y", number),
        "survival": Outcome("y", np.exp(number), events=rng.random(n_samples) < 0.7),
    }
    batches = subjects // 2 % 3 if kind == "subjects and batches" else None
    return Case(values, outcomes.get(kind) or classes(labels), subjects, batches)


def resample_seconds(case: Case, changes: dict[str, Any], budget: float = 1) -> float:
    """Time one resample of the vote, with a 200th of what a training set needs once."""
    settings, times = settings_with(changes), []
    for study in (sized_case(len(case.values), 100), case):  # the first only loads the kernels
        study = Case(study.values, case.outcome, case.subjects, case.batches).study()
        start = perf_counter()
        training = prepare(study, main_split(study), 0)
        election = Election.of_layer(study, training, 0, settings["selection"])
        election.score(REAL, range(1))
        times.append(perf_counter() - start)
    one = seconds(lambda: election.score(REAL, range(1)))
    more = int(np.clip(budget / one * 3, 2, 40))
    each = (seconds(lambda: election.score(REAL, range(1 + more))) - one) / more
    return each + (times[1] - each) / 200


def write_matrix(path: Path, values: Array, rows: list[str], columns: list[str]) -> None:
    """Write a matrix with three decimals, quickly."""
    with path.open("wb") as file:
        file.write("\t".join(["id", *columns]).encode() + b"\n")
        step = max(1, 2_000_000 // len(columns))
        for start in range(0, len(rows), step):
            block = np.round(values[start : start + step].astype(np.float64) + 8, 3)
            cells = pa.array(block.ravel()).cast(pa.string())
            lists = pa.ListArray.from_arrays(np.arange(len(block) + 1) * len(columns), cells)
            lines = pyarrow.compute.binary_join(lists, "\t").to_pylist()
            file.write(
                "".join(
                    f"{name}\t{line}\n" for name, line in zip(rows[start:], lines, strict=False)
                ).encode()
            )


def write_study(folder: Path, n_samples: int, n_features: int) -> Record:
    """Write a two-class study, and give its config."""
    case, samples = sized_case(n_samples, n_features), [f"S{i:04}" for i in range(n_samples)]
    write_matrix(
        folder / "matrix.tsv", case.values.T, [f"G{j:06}" for j in range(n_features)], samples
    )
    labels = "".join(
        f"{name}\t{code}\n" for name, code in zip(samples, case.outcome.values, strict=True)
    )
    (folder / "samples.tsv").write_text("sample\tlabel\n" + labels)
    return {
        "layers": {"X": {"path": str(folder / "matrix.tsv")}},
        "samples": str(folder / "samples.tsv"),
    }


def timed_run(folder: Path, config: Record, cores: int, way: str = "workflow") -> Record:
    """Run a study afresh; give its wall time, and each rule's longest job and peak memory."""
    results = folder / f"{way}-{cores}"
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"results": str(results)}))
    commands = {
        "workflow": ["snakemake", "-s", str(ROOT / "Snakefile"), "--configfile", "config.yaml"],
        "command": ["trivote", "run", "--config", "config.yaml"],
    }
    command = [sys.executable, "-m", *commands[way], "--cores", str(cores)]
    wall = seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))
    jobs = defaultdict(list)
    for log in (results / "logs").glob("*.log"):
        for rule, time, memory in re.findall(
            r"^(\w+) took ([\d.]+) s and (\d+) MB", log.read_text(), re.MULTILINE
        ):
            jobs[rule].append((float(time), int(memory)))
    times, peaks = (
        {rule: max(job[i] for job in own) for rule, own in jobs.items()} for i in (0, 1)
    )
    return {
        "seconds": wall,
        "longest": times,
        "peaks": peaks,
        "page_mb": (results / "report.html").stat().st_size / 1e6,
    }
