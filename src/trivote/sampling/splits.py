"""The training sets of a study, each with the samples that it holds out."""

from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.outcome import CONTINUOUS, SURVIVAL, class_order
from trivote.plan import MAIN, TIMES, members
from trivote.sampling.sampler import Sampler
from trivote.sampling.seeds import generator
from trivote.study import Study

LEAST_SUBJECTS = 3


@dataclass(frozen=True)
class Split:
    """Rows to learn from and rows to score."""

    kind: str  # "main", "cv", "batch" or "time"
    train: Array
    test: Array
    repeat: int = 0
    fold: int = 0
    label: str = ""  # the batch left out, or the time point

    @property
    def name(self) -> str:
        """The name that seeds this split's random draws."""
        return f"{self.kind} {self.repeat} {self.fold}"


def group_sizes(study: Study, rows: Array) -> dict[str, int]:
    """Count the subjects in each class, those with an event, or else all of them."""
    outcome, subjects = study.outcome.take(rows), study.design.subjects[rows]
    codes = {name: code for code, name in enumerate(outcome.classes)}
    codes = {CONTINUOUS: {"all": 0}, SURVIVAL: {"event": 1}}.get(outcome.kind, codes)
    return {name: len(set(subjects[outcome.groups == code])) for name, code in codes.items()}


def _learnable(study: Study, rows: Array) -> bool:
    enough = min(group_sizes(study, rows).values()) >= LEAST_SUBJECTS
    return enough and np.ptp(study.outcome.take(rows).plain) > 0


def _levels(names: Array) -> list[tuple[int, str]]:
    return list(enumerate(sorted(set(names.tolist()) - {""}, key=class_order), 1))


def main_split(study: Study) -> Split:
    """All training samples, with the declared test set and the external cohort."""
    return Split(MAIN, study.training_rows, np.flatnonzero(study.roles != "train"))


def batch_splits(study: Study) -> list[Split]:
    """Leave out each batch that can be spared, and with it all samples of its subjects."""
    rows, splits = study.training_rows, []
    design = study.design.take(rows)
    for number, batch in _levels(design.batches):
        left_out = design.batches == batch
        train = rows[~np.isin(design.subjects, design.subjects[left_out])]
        if _learnable(study, train):
            splits.append(Split("batch", train, rows[left_out], 1, number, batch))
    return splits


def fold_splits(study: Study, settings: Settings) -> list[Split]:
    """The outer splits of the nested evaluation."""
    options, rows, splits = settings["evaluation"], study.training_rows, []
    if not options["folds"]:
        return []
    sampler = Sampler(study.outcome.take(rows), study.design.take(rows))
    one_out = options["folds"] == "leave_one_out"
    for repeat in range(1, 2 if one_out else options["repeats"] + 1):
        rng = generator(settings["seed"], "folds", repeat)
        folds = 1 + (sampler.subject if one_out else sampler.folds(options["folds"], rng))
        splits += [
            Split("cv", rows[folds != fold], rows[folds == fold], repeat, fold)
            for fold in np.unique(folds).tolist()
        ]
    return splits + (batch_splits(study) if options["leave_batch_out"] else [])


def time_splits(study: Study) -> list[Split]:
    """The time points that have enough samples for a selection of their own."""
    rows = study.training_rows
    times = study.design.times[rows]
    splits = [Split("time", rows[times == t], rows[:0], 1, n, t) for n, t in _levels(times)]
    return [split for split in splits if _learnable(study, split.train)]


def part_splits(study: Study, settings: Settings, part: str) -> list[Split]:
    """The splits that one part of the job plan stands for."""
    if part == MAIN:
        return [main_split(study)]
    return time_splits(study) if part == TIMES else fold_splits(study, settings)[members(part)]
