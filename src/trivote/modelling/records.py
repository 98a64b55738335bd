"""What fitting leaves behind. Reading it back needs none of the libraries that made it."""

from dataclasses import dataclass, field

import numpy as np

from trivote.arrays import Array
from trivote.modelling.predictors import Predictor
from trivote.preprocessing.transform import Transform
from trivote.sampling.splits import Split

PANEL = "panel"


@dataclass(frozen=True)
class Panel:
    """Features in the order of their picking, with what the method learned on the way."""

    positions: Array
    curve: Array = field(default_factory=lambda: np.zeros(0))  # out of bag, at sizes 1, 2, ...
    owners: dict[int, int] = field(default_factory=dict)  # the class that picked a position
    scores: Array | None = None  # a ranking's rows of scores, along all positions
    merit: Array | None = None  # the vote's, along all positions
    errors: list[tuple[int, int, float]] = field(default_factory=list)  # of an elimination
    search_error: float | None = None

    def scores_along(self, n_positions: int) -> Array:
        """Give the scores, or a row of zeros if there are none."""
        return np.zeros((1, n_positions)) if self.scores is None else self.scores

    def merit_of(self, positions: Array) -> Array | None:
        """Give some features' merit, if the vote chose them."""
        return None if self.merit is None else self.merit[positions]

    def owner_names(self, classes: tuple[str, ...]) -> list[str]:
        """Name the class that picked each feature; empty where none did."""
        return [
            classes[self.owners[p]] if p in self.owners else "" for p in self.positions.tolist()
        ]


@dataclass(frozen=True)
class Fit:
    """What one training set gave."""

    split: Split
    panel: Panel
    transforms: list[Transform]  # narrowed to the predictor's inputs
    predictor: Predictor
    predictions: dict[str, Array]  # for the held-out rows, by model; NaN where it has no data
    chosen: dict[str, list[tuple[int, int]]]  # each selecting model's (layer, column) pairs
