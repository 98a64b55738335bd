"""Scorers rate every feature on one resample; higher is better, and zero is useless.

A scorer is a module of this package with a function `build(problem, rng)`. That does what
is needed once for a training set and labelling, such as tuning, and returns the function
which scores a resample. The module's name is the scorer's name in the config. It sets
`NEEDS_CLASSES` if it cannot score a number or a survival time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings, scorers_used
from trivote.errors import InputError
from trivote.outcome import Outcome
from trivote.preprocessing.transform import Transform
from trivote.study import Design

# From how often each sample was drawn, to a score for each feature: one row, or one a class.
Scorer = Callable[[Array, np.random.Generator], Array]


class Matrix:
    """Training rows, in the forms that scorers ask for."""

    def __init__(self, scaled: Array, transforms: list[Transform]) -> None:
        self.scaled, self._transforms = scaled, transforms
        self.n_samples, self.n_features = scaled.shape
        self.units = np.concatenate([transform.scale for transform in transforms])

    @cached_property
    def ranks(self) -> Array:
        """Dense ranks, with features in rows."""
        from trivote.kernels.ranks import rank_features  # checks of a config need no compiler

        return rank_features(self.scaled)

    @cached_property
    def amounts(self) -> Array:
        """Unscaled and never negative: proportions for log-ratios, else raised as far as needed."""
        values: Array = self.scaled * self.units
        values += np.concatenate([transform.centre for transform in self._transforms])
        if all(
            transform.recipe.normalize == "clr"
            for transform in self._transforms
            if len(transform.columns)
        ):
            np.exp2(values, out=values)
            values /= values.sum(axis=1, keepdims=True)
        values -= np.minimum(values.min(axis=0), 0)
        return values


@dataclass(frozen=True)
class Problem:
    """One training matrix under one labelling."""

    matrix: Matrix
    outcome: Outcome
    design: Design
    options: Settings  # the `selection` section of the config
    real_outcome: Outcome | None = None  # under a permutation: list no fewer features than for this

    @property
    def balances(self) -> bool:
        """Tell whether classes are to be weighted to balance."""
        return bool(self.outcome.classes) and self.options["balance"] == "weights"

    def weights(self, counts: Array) -> Array:
        """Turn counts into sample weights that sum to one."""
        return self.outcome.balanced(counts) if self.balances else counts / counts.sum()


def require_suitable(settings: Settings, outcome: Outcome) -> None:
    """Stop at a scorer that cannot be loaded, or cannot score this kind of outcome."""
    for name in scorers_used(settings):
        if ":" in name:
            import_module(f"{__name__}._custom").load(name)
        elif not outcome.classes and hasattr(import_module(f"{__name__}.{name}"), "NEEDS_CLASSES"):
            raise InputError(
                f"{outcome.place}: this is a {outcome.kind} outcome, and '{name}' needs classes. "
                "Choose another from the table in docs/methods.md."
            )


def build_scorer(name: str, problem: Problem, rng: np.random.Generator) -> Scorer:
    """Set up a built-in scorer, or the user's `module:function`."""
    if ":" in name:
        return import_module(f"{__name__}._custom").build(name, problem)
    return import_module(f"{__name__}.{name}").build(problem, rng)
