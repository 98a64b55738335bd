"""What a run will cost, from fits to benchmarks/scaling.py. Standard library only."""

import gzip
import zlib
from math import ceil, sqrt
from pathlib import Path

from trivote.config import ELIMINATION, TRIVOTE, Settings, methods

Shape = tuple[int, int]  # samples, features

_START_UP_MB = 500
_GLIMPSE_BYTES = 1 << 20
_TEXT = (".tsv", ".csv", ".txt", ".gct", ".tab", ".gz")
_RANKING_RESAMPLES = 50
_FOLD_SHARE = 0.75  # of the main training set's time


def guess_shape(path: str) -> Shape:
    """Guess a matrix's shape from its file's size and first lines. The shorter side is samples."""
    file = Path(path)
    try:
        with file.open("rb") as raw:
            size = file.stat().st_size
            if file.suffix.lower() not in _TEXT:
                samples = round(min(500, max(30, sqrt(size / 3) / 8)))
                return samples, max(1, size // 3 // samples)
            start = (gzip.GzipFile(fileobj=raw) if file.suffix.lower() == ".gz" else raw).read(
                _GLIMPSE_BYTES
            )
            scale = size / max(raw.tell(), 1)
    except (OSError, EOFError, zlib.error):  # reading it for real will say what is wrong
        return 30, 1000
    cells = scale * max(start.count(mark) for mark in (b"\t", b",", b";", b" "))
    rows = scale * (1 + max(start.count(b"\n"), start.count(b"\r")))
    sides = sorted((rows, cells / rows))
    return max(10, round(sides[0])), max(10, round(sides[1]))


def memory_mb(shapes: list[Shape]) -> int:
    """A job's peak: three times the float32 matrices, and the libraries."""
    return _START_UP_MB + ceil(3 * 4 * sum(n * p for n, p in shapes) / 2**20)


def _scorer_seconds(name: str, shape: Shape, options: Settings, n_classes: int) -> float:
    (n, p), models = shape, n_classes if n_classes > 2 else 1
    scan = 1e-4 + 6e-10 * n * p + 2e-8 * p * n_classes
    tree = (5e-7 + 4e-9 * n * n / (n + 120) * (sqrt(p) + 25)) * (1 if n_classes == 2 else 2)
    sparse = models * (3e-4 + 5e-10 * n * p + 1e-8 * n * n)
    sparse *= 12 if options["penalty"] == "per_resample" else 1
    by_name = {
        "forest": options["trees"] * tree,
        "oob_importance": 1.5 * options["trees"] * tree,
        "boosting": models * 100 * (2e-4 + 2e-8 * p + 5 * tree),
        "lasso": sparse,
        "elastic_net": 2 * sparse,
        "permanova": scan + 4e-11 * n * n * p,
        "svm_rfe": models * (0.05 + 8e-9 * n * p + 5e-11 * n * n * p + 3e-6 * n * n),
        "mutual_information": 6 * scan,
    }
    return float(by_name.get(name, 10 * scan if ":" in name else scan))


def resample_seconds(shapes: list[Shape], settings: Settings, n_classes: int = 2) -> float:
    """Estimate one resample's time on one core. A number or a time counts as one class."""
    options = settings["selection"]
    each = (
        _scorer_seconds(name, s, options, n_classes) for s in shapes for name in options["scorers"]
    )
    return sum(each) + sum(4e-4 + 4e-8 * p for _, p in shapes)


def fitting_seconds(shapes: list[Shape], settings: Settings, n_classes: int = 2) -> float:
    """Estimate the time to choose and fit one training set's panels, beyond the vote."""
    options, search = settings["selection"], settings["elimination"]
    n, p = max(n for n, _ in shapes), sum(p for _, p in shapes)
    total = 0.3 + 5e-8 * n * p + 1e-10 * n * n * p + 2e-9 * n**3
    total *= 1 if settings["panel"]["classifier"] == "logistic" else 3
    for method in methods(settings):
        if method == ELIMINATION:
            forest = _scorer_seconds("oob_importance", (n, p), options, n_classes)
            total += search["repeats"] * forest * 3 / search["drop"]
        elif method != TRIVOTE:
            total += _RANKING_RESAMPLES * _scorer_seconds(method, (n, p), options, n_classes)
    return float(total * (1 if len(shapes) == 1 else 2))


def training_set_seconds(shapes: list[Shape], settings: Settings, n_classes: int = 2) -> float:
    """Estimate the time of one outer fold."""
    resamples = settings["selection"]["resamples"] * (TRIVOTE in methods(settings))
    voting = resamples * resample_seconds(shapes, settings, n_classes)
    return float(_FOLD_SHARE * (voting + fitting_seconds(shapes, settings, n_classes)))


def n_permutations(settings: Settings) -> int:
    """Count the permutations of the vote: none if the main method holds no vote."""
    return int(settings["permutation"]["count"] * (settings["selection"]["method"] == TRIVOTE))


def run_seconds(shapes: list[Shape], settings: Settings, n_classes: int, n_folds: int) -> float:
    """Estimate a whole run's time on one core, start-up and report included."""
    fold = training_set_seconds(shapes, settings, n_classes)
    permuted = n_permutations(settings) * (settings["permutation"]["resamples"] + 2)
    folds = 1 / _FOLD_SHARE + n_folds * (1 + settings["permutation"]["nested"])
    return float(30 + folds * fold + permuted * resample_seconds(shapes, settings, n_classes))
