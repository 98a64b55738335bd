"""How a run is cut into jobs. No result depends on any of this.

The Snakefile imports this module, so it uses the standard library alone.
"""

from dataclasses import dataclass
from math import ceil

from trivote import costs
from trivote.config import TRIVOTE, Settings, methods

MAIN, TIMES = "main", "times"
_MOST_LOCAL_MB = 750
_MOST_JOBS = 400  # of one kind
_USUAL_LEVELS = 5  # of batches and time points, which only reading the study would tell


def share(numbers: range, n_shares: int) -> list[range]:
    """Cut a range into nearly equal runs, none of them empty."""
    count = min(n_shares, len(numbers))
    return [
        numbers[len(numbers) * i // count : len(numbers) * (i + 1) // count] for i in range(count)
    ]


def span(numbers: range) -> str:
    """Name a run of numbers, for a file."""
    return f"{numbers[0]}-{numbers[-1]}"


def numbers_of(name: str) -> range:
    """Read back what `span` wrote."""
    first, last = name.split("-")
    return range(int(first), int(last) + 1)


def members(part: str) -> slice:
    """Tell which of the outer folds belong to a part."""
    _, index, _, n_parts = part.split("-")
    return slice(int(index) - 1, None, int(n_parts))


@dataclass(frozen=True)
class Plan:
    """The jobs of one run. A part is the training sets that one job prepares or fits."""

    fold_parts: list[str]
    resample_batches: dict[str, list[str]]  # by part; empty if no method votes
    permutation_batches: list[str]
    nested_batches: list[str]
    memory_mb: int
    job_minutes: int

    @property
    def small(self) -> bool:
        """Tell whether the steps around the scoring are too light to be worth a cluster's queue."""
        return self.memory_mb <= _MOST_LOCAL_MB


def _n_folds(settings: Settings, n_samples: int) -> int:
    options = settings["evaluation"]
    batches = _USUAL_LEVELS * bool(settings["design"]["batch"] and options["leave_batch_out"])
    if options["folds"] == "leave_one_out":
        return n_samples + batches
    return int(options["folds"] * options["repeats"] + batches) if options["folds"] else 0


def make_plan(settings: Settings) -> Plan:
    """Size the jobs from the config and the sizes of the input files."""
    shapes = [costs.guess_shape(layer["path"]) for layer in settings["layers"].values()]
    each = costs.resample_seconds(shapes, settings)
    fold = costs.training_set_seconds(shapes, settings)
    aim, fixed = settings["jobs"]["seconds_per_job"], settings["jobs"]["resamples_per_job"]
    resamples = range(settings["selection"]["resamples"] * (TRIVOTE in methods(settings)))
    n_folds, permutation = _n_folds(settings, shapes[0][0]), settings["permutation"]

    def n_jobs(n_resamples: float, most: int = _MOST_JOBS) -> int:
        if fixed == "auto":
            return max(1, min(most, ceil(n_resamples * each / aim)))
        return ceil(n_resamples / fixed)

    def spans(numbers: range, count: int) -> list[str]:
        return [span(run) for run in share(numbers, count)]

    n_parts = min(n_folds, _MOST_JOBS, ceil(n_folds * fold / aim) if fixed == "auto" else n_folds)
    sets = {
        f"folds-{index}-of-{n_parts}": ceil(n_folds / n_parts) for index in range(1, n_parts + 1)
    }
    batches = {MAIN: spans(resamples, n_jobs(len(resamples)))}
    for part, size in sets.items():
        batches[part] = spans(
            resamples,
            n_jobs(0.7 * size * len(resamples), _MOST_JOBS // n_parts)
            if fixed == "auto"
            else len(batches[MAIN]),
        )
    if settings["design"]["time"]:
        batches[TIMES] = batches[MAIN]
    # Permutations are most of the work, so even a small run gives two cores their share.
    labellings = range(1, costs.n_permutations(settings) + 1)
    permutations = spans(labellings, max(2, n_jobs(len(labellings) * permutation["resamples"])))
    nested = range(1, permutation["nested"] + 1)
    n_nested = min(_MOST_JOBS, ceil(len(nested) * n_folds * fold / aim))
    longest = max(
        ceil(len(labellings) / max(1, len(permutations))) * permutation["resamples"] * each,
        max(sets.values(), default=1)
        * (
            costs.fitting_seconds(shapes, settings)
            + each * len(resamples) / max(1, min(map(len, batches.values())))
        ),
        ceil(len(nested) / max(1, n_nested)) * n_folds * fold,
    )
    minutes = 10 + ceil(5 * longest / 60)  # room for five classes, and for a slower machine
    return Plan(
        list(sets), batches, permutations, spans(nested, n_nested), costs.memory_mb(shapes), minutes
    )
