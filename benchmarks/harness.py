"""Run a benchmark's tasks, and put its tables into the docs page."""

import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "benchmarks.md"
CACHE = Path(os.environ.get("TRIVOTE_BENCHMARK_CACHE", ROOT / "benchmarks" / ".cache"))

Record = dict[str, Any]


def _run_once(task: Callable[..., Record], arguments: Record) -> Record:
    name = re.sub(r"[^\w.,=-]", "_", ",".join(f"{k}={v}" for k, v in arguments.items()))
    path = CACHE / task.__module__.rpartition(".")[2] / f"{task.__name__},{name}.json"
    if not path.exists():
        start = perf_counter()
        with threadpool_limits(1):
            record = task(**arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            json.dumps({"task_seconds": perf_counter() - start} | record, default=float)
        )
    return arguments | dict(json.loads(path.read_text()))


def gather(
    task: Callable[..., Record], cases: Iterable[Record], timed: bool = False
) -> pd.DataFrame:
    """Run a task on each case, or read its stored result. Timed tasks get the machine alone."""
    parallel = Parallel(1 if timed else -1, batch_size=1)
    return pd.DataFrame(parallel(delayed(_run_once)(task, case) for case in cases))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Time some work; the best of several tries is the one least disturbed by the machine."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


def cell(value: object) -> str:
    """Write a value as the tables show it."""
    if isinstance(value, float):
        return "" if value != value else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)


def publish(name: str, table: pd.DataFrame) -> None:
    """Print a table, and replace the one of that name on the page."""
    rows = [list(table.columns), ["---"] * table.shape[1], *table.itertuples(index=False)]
    text = "".join("| " + " | ".join(map(cell, row)) + " |\n" for row in rows)
    print(f"{name}\n{text}", flush=True)
    if PAGE.exists():
        marked = re.compile(rf"(?<=<!-- {name} -->\n)(\|.*\n)*")
        PAGE.write_text(marked.sub(lambda _: text, PAGE.read_text()))
