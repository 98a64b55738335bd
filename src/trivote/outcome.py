"""What is to be predicted. The rest of the pipeline sees every kind through these few views."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Self

import numpy as np

from trivote.arrays import Array

CLASSES, CONTINUOUS, SURVIVAL = "classes", "continuous", "survival"
_MOST_NUMBERED_CLASSES = 10


def class_order(name: str) -> tuple[float, str]:
    """Sort classes as a reader would: numbers by size, words whatever their case."""
    return (float(name) if name.removeprefix("-").isdecimal() else np.inf, name.casefold())


def looks_continuous(numbers: Array) -> bool:
    """Tell numbers that are measured from numbers that name classes."""
    distinct = len(np.unique(numbers))
    return distinct > _MOST_NUMBERED_CLASSES or distinct > max(4, 0.7 * len(numbers))


def mid_ranks(values: Array) -> Array:
    """Rank from 0 to 1, with ties in the middle of the places that they share."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Array = (np.cumsum(counts) - counts / 2)[codes] / len(values)
    return ranks


def martingale_residuals(times: Array, events: Array, risks: Array) -> Array:
    """Observed minus expected events under a Cox model with these relative risks (Breslow)."""
    codes = np.unique(times, return_inverse=True)[1]
    at_risk = np.cumsum(np.bincount(codes, risks)[::-1])[::-1]
    residuals: Array = events - risks * np.cumsum(np.bincount(codes, events) / at_risk)[codes]
    return residuals


@dataclass(frozen=True)
class Outcome:
    """Classes, a number, or a time to an event."""

    name: str
    values: Array  # indices into `classes`, numbers, or times
    classes: tuple[str, ...] = ()
    positive: int = 1
    events: Array | None = None
    place: str = "y"  # where it was read, for messages

    @property
    def kind(self) -> str:
        """Name the kind of outcome."""
        return CLASSES if self.classes else CONTINUOUS if self.events is None else SURVIVAL

    def take(self, rows: Array) -> Self:
        """Select or reorder samples."""
        events = None if self.events is None else self.events[rows]
        return replace(self, values=self.values[rows], events=events)

    @cached_property
    def groups(self) -> Array:
        """The codes by which draws are stratified."""
        if self.kind == CONTINUOUS:
            return np.zeros(len(self.values), np.int64)
        return self.values if self.events is None else self.events.astype(np.int64)

    @cached_property
    def plain(self) -> Array:
        """What a classical test explains: integers for classes, floats otherwise."""
        if self.events is None:
            return self.values
        return martingale_residuals(self.values, self.events, np.ones(len(self.values)))

    @cached_property
    def target(self) -> Array:
        """What scorers explain. Numbers become normal scores, so that no outlier rules."""
        if self.kind != CONTINUOUS:
            return self.plain
        return np.array(list(map(NormalDist().inv_cdf, mid_ranks(self.values))))

    @cached_property
    def columns(self) -> Array:
        """The outcome as a model fits it: a column of indicators for each class, or one column."""
        return np.eye(len(self.classes))[self.values] if self.classes else self.plain[:, None]

    @cached_property
    def contrasts(self) -> Array:
        """Linear scorers' targets, in rows: the positive class, or each against the rest."""
        if not self.classes:
            return self.target[None]
        wanted = [self.positive] if len(self.classes) == 2 else range(len(self.classes))
        return np.array([self.values == index for index in wanted], dtype=np.float64)

    def balanced(self, counts: Array) -> Array:
        """Rescale sample weights so that they sum to one, and all classes weigh the same."""
        codes = self.values if self.classes else np.zeros(len(counts), np.int64)
        totals = np.bincount(codes, counts)
        weights: Array = counts / np.maximum(totals, 1e-300)[codes]
        return weights / max(1, np.count_nonzero(totals))
