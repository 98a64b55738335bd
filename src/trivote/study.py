"""A study in memory. Samples and features are sorted by ID, so file order cannot matter."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings


@dataclass(frozen=True)
class Layer:
    """One assay."""

    name: str
    features: Array
    values: Array  # float32, samples x features, NaN where missing
    present: Array  # the samples that were assayed
    options: Settings  # this layer's section of the config
    names: Array | None = None  # gene names or the like, for people to read
    repeats: dict[str, tuple[str, int]] = field(default_factory=dict)  # ID as written, occurrence


@dataclass(frozen=True)
class Outcome:
    """What is to be predicted."""

    name: str
    values: Array  # indices into `classes`
    classes: tuple[str, ...] = ()
    positive: int = 1
    place: str = "y"  # where it was read, for messages

    def take(self, rows: Array) -> Self:
        """Select or reorder samples."""
        return replace(self, values=self.values[rows])

    @cached_property
    def target(self) -> Array:
        """What the scorers explain: integers for classes, floats for numbers."""
        return self.values

    @cached_property
    def contrasts(self) -> Array:
        """The targets of linear models, in rows: the positive class, or each against the rest."""
        wanted = [self.positive] if len(self.classes) == 2 else range(len(self.classes))
        return np.array([self.values == index for index in wanted], dtype=np.float64)

    def balanced(self, counts: Array) -> Array:
        """Rescale sample weights so that all classes weigh the same, and sum to one."""
        totals = np.bincount(self.values, counts)
        weights: Array = counts / np.maximum(totals, 1e-300)[self.values]
        return weights / np.count_nonzero(totals)


@dataclass(frozen=True)
class Design:
    """How samples depend on each other."""

    subjects: Array  # integer codes; samples that share one are drawn together

    def take(self, rows: Array) -> Self:
        """Select samples."""
        return replace(self, subjects=self.subjects[rows])


@dataclass(frozen=True)
class Study:
    """Everything that was read, and what was understood on the way."""

    samples: Array
    layers: tuple[Layer, ...]
    outcome: Outcome
    design: Design
    held_out: Array  # the declared test set
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)


def class_order(name: str) -> tuple[float, str]:
    """Sort classes as a reader would: numbers by size, words whatever their case."""
    return (float(name) if name.removeprefix("-").isdecimal() else np.inf, name.casefold())


def id_order(names: Sequence[str]) -> Array:
    """Give the positions that sort IDs."""
    keys = [f"{name.casefold()}\0{name}" for name in names]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)
