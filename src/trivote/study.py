"""A study in memory. Samples and features are sorted by ID, so file order cannot matter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.outcome import Outcome


class Term(NamedTuple):
    """One thing to adjust for: a column's numbers, or the indicator of one of its levels."""

    column: str
    level: str | None
    is_batch: bool = False


def term_values(terms: Sequence[Term], columns: Mapping[str, Array], size: int) -> Array:
    """Encode columns of numbers, or of names with "" for unknown, as these terms."""
    values = np.full((size, len(terms)), np.nan)
    for index, (column, level, _) in enumerate(terms):
        if (cells := columns.get(column)) is not None:
            values[:, index] = (
                cells if level is None else np.where(cells == "", np.nan, cells == level)
            )
    return values


def encode_terms(
    size: int, covariates: Mapping[str, Array], batch: str, batches: Array
) -> tuple[tuple[Term, ...], Array]:
    """Make a term of each numeric covariate, and of each level of the others and of the batch."""
    columns, terms = {**covariates, batch: batches}, []
    for name, cells in columns.items():
        levels = [None] if cells.dtype.kind == "f" else sorted(set(cells.tolist()) - {""})
        terms += [Term(name, level, name == batch) for level in levels]
    return tuple(terms), term_values(terms, columns, size)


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
    absent: Array | None = None  # the features that the external cohort lacks


@dataclass(frozen=True)
class Design:
    """How samples depend on each other. Every array has a row for each sample."""

    subjects: Array  # integer codes; samples that share one are drawn together
    batches: Array  # names, or all empty
    times: Array  # likewise
    nuisance: Array  # a column for each term; NaN where unknown
    strata: Array  # integer codes; a permutation keeps labels within them
    terms: tuple[Term, ...] = ()

    @classmethod
    def of_subjects(cls, subjects: Array) -> Self:
        """Make a design with nothing to adjust for."""
        nothing, size = np.full(len(subjects), ""), len(subjects)
        return cls(subjects, nothing, nothing, np.zeros((size, 0)), np.zeros(size, np.int64))

    def take(self, rows: Array) -> Self:
        """Select samples."""
        return replace(self, **{k: v[rows] for k, v in vars(self).items() if k != "terms"})


@dataclass(frozen=True)
class Study:
    """Everything that was read, and what was understood on the way."""

    samples: Array
    layers: tuple[Layer, ...]
    outcome: Outcome
    design: Design
    roles: Array  # "train", "test" or "external"
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)

    @property
    def training_rows(self) -> Array:
        """The samples that may be learned from."""
        return np.flatnonzero(self.roles == "train")


def id_order(names: Sequence[str]) -> Array:
    """Give the positions that sort IDs."""
    keys = [f"{name.casefold()}\0{name}" for name in names]
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)
