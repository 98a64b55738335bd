"""The training sets of a study, each with the samples that it holds out."""

from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.sampling.sampler import Sampler
from trivote.sampling.seeds import generator
from trivote.study import Study


@dataclass(frozen=True)
class Split:
    """Rows to learn from and rows to score. The name seeds the split's random draws."""

    name: str
    train: Array
    test: Array
    repeat: int = 0
    fold: int = 0

    @property
    def kind(self) -> str:
        """Say what the held-out rows are: `cv` or `test`."""
        return "cv" if self.fold else "test"


def main_split(study: Study) -> Split:
    """All training samples, with the declared test set."""
    return Split("main", np.flatnonzero(~study.held_out), np.flatnonzero(study.held_out))


def fold_splits(study: Study, settings: Settings) -> list[Split]:
    """The outer folds of the nested cross-validation."""
    rows = main_split(study).train
    sampler = Sampler(study.outcome.take(rows), study.design.take(rows))
    n_folds, splits = settings["evaluation"]["folds"], []
    for repeat in range(1, settings["evaluation"]["repeats"] + 1 if n_folds else 0):
        folds = sampler.folds(n_folds, generator(settings["seed"], "folds", repeat)) + 1
        splits += [
            Split(f"repeat {repeat} fold {fold}", rows[folds != fold], rows[folds == fold], repeat, fold)
            for fold in np.unique(folds).tolist()
        ]
    return splits
