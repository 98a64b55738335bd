"""How a run is cut into jobs, and what it will cost. No result depends on any of this.

The Snakefile imports this module, so it uses the standard library alone.
"""

from dataclasses import dataclass
from math import ceil, sqrt
from pathlib import Path

from trivote.config import Settings

MAIN, TIMES = "main", "times"
_MOST_JOBS = 400  # of one kind
_START_UP_MB = 500

Shape = tuple[int, int]  # samples, features


def share(numbers: range, n_shares: int) -> list[range]:
    """Cut a range into nearly equal runs, none of them empty."""
    count = min(n_shares, len(numbers))
    return [numbers[len(numbers) * i // count : len(numbers) * (i + 1) // count] for i in range(count)]


def guess_shape(path: str) -> Shape:
    """Guess a matrix's shape from its file's size, without opening it."""
    file = Path(path)
    size = file.stat().st_size if file.is_file() else 0
    cells = max(1000, size // (2 if file.suffix.lower() == ".gz" else 5))
    n_samples = round(min(500, max(30, sqrt(cells) / 8)))
    return n_samples, cells // n_samples


def resample_seconds(shapes: list[Shape], settings: Settings, n_classes: int = 2) -> float:
    """Estimate one resample's time on one core, from fits to benchmarks/speed.py."""
    trees = settings["selection"]["trees"] * max(1, n_classes / 2)
    return sum(1e-3 + 1.5e-9 * n * p + 3e-10 * trees * n**1.4 * (sqrt(p) + 20) for n, p in shapes)


def n_outer_folds(settings: Settings) -> int:
    """Count the training sets of the nested evaluation."""
    return int(settings["evaluation"]["folds"] * settings["evaluation"]["repeats"])


def run_seconds(shapes: list[Shape], settings: Settings, n_classes: int = 2) -> float:
    """Estimate a whole run's scoring time on one core."""
    real = settings["selection"]["resamples"] * (1 + 0.75 * n_outer_folds(settings))
    permuted = settings["permutation"]["count"] * settings["permutation"]["resamples"]
    return float(real + permuted) * resample_seconds(shapes, settings, n_classes)


@dataclass(frozen=True)
class Plan:
    """The jobs of one run. A part is the training sets that one job prepares or fits."""

    fold_parts: list[str]
    resample_batches: dict[str, list[range]]  # by part
    permutation_batches: list[range]
    memory_mb: int
    job_minutes: int


def make_plan(settings: Settings) -> Plan:
    """Size the jobs from the config and the sizes of the input files."""
    shapes = [guess_shape(layer["path"]) for layer in settings["layers"].values()]
    each, aim = resample_seconds(shapes, settings), settings["jobs"]["seconds_per_job"]
    fixed, resamples = settings["jobs"]["resamples_per_job"], settings["selection"]["resamples"]
    n_folds, permutation = n_outer_folds(settings), settings["permutation"]

    def n_jobs(work: float) -> int:
        return min(_MOST_JOBS, ceil(work * each / aim)) if fixed == "auto" else ceil(work / fixed)

    n_parts = min(n_folds, n_jobs(n_folds * resamples))
    parts = [f"folds-{index}-of-{n_parts}" for index in range(1, n_parts + 1)]
    batches = {MAIN: share(range(resamples), n_jobs(resamples))}
    for part in parts:
        per_part = n_jobs(resamples) if fixed != "auto" else n_jobs(n_folds * resamples) // n_parts
        batches[part] = share(range(resamples), per_part)
    # Permutations are most of the work, so even a small run gives two cores their share.
    n_batches = max(2, n_jobs(permutation["count"] * permutation["resamples"]))
    permutations = share(range(1, permutation["count"] + 1), n_batches)
    longest = max(
        len(batches[MAIN][-1]),
        len(batches[parts[0]][-1]) * ceil(n_folds / n_parts) if parts else 0,
        len(permutations[-1]) * permutation["resamples"] if permutations else 0,
    )
    memory_mb = _START_UP_MB + ceil(3 * 4 * sum(n * p for n, p in shapes) / 2**20)
    return Plan(parts, batches, permutations, memory_mb, 10 + ceil(4 * longest * each / 60))


def members(part: str) -> slice:
    """Tell which of the outer folds belong to a part."""
    _, index, _, n_parts = part.split("-")
    return slice(int(index) - 1, None, int(n_parts))
