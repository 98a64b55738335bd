"""Reading a text matrix, beside pandas.read_csv on the same file."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.harness import Record, gather, publish
from benchmarks.timing import sized_case, write_matrix, write_study

_PROGRAM = """
import re, time, pandas
from trivote.config import resolve
from trivote.inputs.reading import load_study
from trivote.remarks import Remarks
settings = resolve({config!r})
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
before, start = peak(), time.perf_counter()
{work}
print(time.perf_counter() - start, peak() - before)
"""
_WORK = {
    "ours": "load_study(settings, Remarks())",
    "pandas": "pandas.read_csv('matrix.tsv', sep='\\t', index_col=0)",
}


def read(n_samples: int, n_features: int, samples_in: str) -> Record:
    """Time each reader in a fresh process, and measure how much its memory grew."""
    with TemporaryDirectory() as name:
        folder, record = Path(name), {}
        config = write_study(folder, n_samples, n_features)
        if samples_in == "rows":
            names = [f"S{i:04}" for i in range(n_samples)], [f"G{j:06}" for j in range(n_features)]
            write_matrix(folder / "matrix.tsv", sized_case(n_samples, n_features).values, *names)
        small = n_features < 100_000
        for reader in _WORK if small else ["ours"]:
            command = [sys.executable, "-c", _PROGRAM.format(config=config, work=_WORK[reader])]
            tries = [
                subprocess.check_output(command, cwd=folder).split()
                for _ in range(3 if small else 1)
            ]
            record[reader], record[f"{reader}_mb"] = min(tuple(map(float, each)) for each in tries)
        return record


def main() -> None:
    """Measure and publish."""
    cases = [
        {"n_samples": 200, "n_features": p, "samples_in": way}
        for way in ("columns", "rows")
        for p in (60_000, 600_000)
    ]
    runs = gather(read, cases, timed=True)
    columns = {
        "samples in": runs.samples_in,
        "size": [f"200 x {p:,}" for p in runs.n_features],
        "TriVote, s": runs.ours,
        "TriVote, MB": runs.ours_mb,
        "read_csv, s": runs.pandas,
        "read_csv, MB": runs.pandas_mb,
    }
    publish("reading", pd.DataFrame(columns))
