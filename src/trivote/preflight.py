"""Every check that can be made before scoring, and the estimate of what a run will cost."""

from trivote import costs
from trivote.config import Settings
from trivote.enrichment.gene_sets import check_gene_sets
from trivote.errors import counted
from trivote.inputs.reading import read_study
from trivote.remarks import Remarks
from trivote.review import review
from trivote.sampling.splits import fold_splits
from trivote.study import Study


def check_settings(study: Study, settings: Settings) -> Remarks:
    """Hold the settings and the gene sets against a study that has been read."""
    remarks = review(study, settings)
    check_gene_sets(study, settings["enrichment"], remarks)
    return remarks


def _duration(seconds: float) -> str:
    if seconds > 3600:
        return f"{seconds / 3600:.1f} hours"
    return counted(max(1, round(seconds / 60)), "minute")


def preflight(settings: Settings, cores: int, remarks: Remarks) -> str:
    """Read and check a study, and say roughly what its run will cost."""
    study = read_study(settings, remarks)
    more = check_settings(study, settings)
    remarks.notes += more.notes
    remarks.warnings += more.warnings
    shapes = [(len(study.training_rows), len(layer.features)) for layer in study.layers]
    n_classes, n_folds = len(study.outcome.classes) or 1, len(fold_splits(study, settings))
    seconds = costs.run_seconds(shapes, settings, n_classes, n_folds) / cores
    cost = (
        f"A run will take roughly {_duration(seconds)} on {counted(cores, 'core')}, "
        f"and up to {costs.memory_mb(shapes):,} MB a core."
    )
    return cost + " That is long: consider more cores, or --profile slurm." * (seconds > 1800)
