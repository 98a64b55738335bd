"""Scorers rate every feature on one resample; higher is better, and zero is useless.

A scorer is a module of this package with a function `build(problem, rng)`. That does what
is needed once for a training set and labelling, such as tuning, and returns the function
which scores a resample. The module's name is the scorer's name in the config.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.kernels.trees import rank_features
from trivote.preprocessing.transform import Transform
from trivote.study import Design, Outcome

# From how often each sample was drawn, to a score for each feature.
Scorer = Callable[[Array, np.random.Generator], Array]


class Matrix:
    """A layer's training rows, in the forms that scorers ask for."""

    def __init__(self, values: Array, rows: Array, transform: Transform) -> None:
        self.transform = transform
        self.scaled = transform.apply(values, rows)
        self.n_samples, self.n_features = self.scaled.shape

    @cached_property
    def ranks(self) -> Array:
        """Dense ranks, with features in rows."""
        return rank_features(self.scaled)


@dataclass(frozen=True)
class Problem:
    """One training matrix under one labelling."""

    matrix: Matrix
    outcome: Outcome
    design: Design
    options: Settings  # the `selection` section of the config


def build_scorer(name: str, problem: Problem, rng: np.random.Generator) -> Scorer:
    """Set up the scorer of that name."""
    scorer: Scorer = import_module(f"{__name__}.{name}").build(problem, rng)
    return scorer
