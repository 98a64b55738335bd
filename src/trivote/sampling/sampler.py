"""Draw folds, resamples and permutations of whole subjects."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from trivote.arrays import Array, group_members
from trivote.outcome import CONTINUOUS, Outcome
from trivote.study import Design

_LEAST_DISTINCT = 3


class Sampler:
    """Random draws from one set of samples. A sample without a subject is its own subject."""

    def __init__(self, outcome: Outcome, design: Design) -> None:
        self._outcome, self._design = outcome, design
        _, self._first_row, self.subject = np.unique(
            design.subjects, return_index=True, return_inverse=True
        )
        self.n_subjects = len(self._first_row)
        has_group = np.zeros((self.n_subjects, outcome.groups.max() + 1), np.bool_)
        has_group[self.subject, outcome.groups] = True
        self._alike = group_members(has_group)

    @cached_property
    def varies(self) -> Array:
        """Tell the subjects whose samples differ in their outcome."""
        target = self._outcome.plain
        return np.bincount(self.subject, target != target[self._first_row][self.subject]) > 0

    def resample(self, rng: np.random.Generator, half: bool = False, even: bool = False) -> Array:
        """Count how often a stratified bootstrap, or a half-sample, draws each sample.

        With `even`, the smaller classes are then oversampled to the size of the largest.
        """
        counts = np.zeros(self.n_subjects, np.int64)
        for members in self._alike:
            size = len(members)
            least = max(1, min(_LEAST_DISTINCT, size - 1))
            if half:
                counts[rng.permutation(members)[: max(least, size // 2)]] = 1
            while np.count_nonzero(counts[members]) < least:
                counts[members] = np.bincount(rng.integers(size, size=size), minlength=size)
        if even and self._outcome.classes and not self.varies.any():
            largest = max(counts[members].sum() for members in self._alike)
            for members in self._alike:
                drawn = counts[members]
                counts[members] += rng.multinomial(largest - drawn.sum(), drawn / drawn.sum())
        return counts[self.subject]

    def folds(self, n_folds: int, rng: np.random.Generator) -> Array:
        """Give each sample a fold, by dealing out similar subjects in turn."""
        order = np.concatenate([self._lined_up(members, n_folds, rng) for members in self._alike])
        fold = np.empty(self.n_subjects, np.int64)
        fold[order] = np.arange(self.n_subjects) % n_folds
        return fold[self.subject]

    def _lined_up(self, members: Array, n_folds: int, rng: np.random.Generator) -> Array:
        members = rng.permutation(members)
        rows = self._first_row[members]
        similar = self._design.batches[rows]
        if self._outcome.kind == CONTINUOUS:
            similar = np.argsort(np.argsort(self._outcome.values[rows], kind="stable")) // n_folds
        return members[np.argsort(similar, kind="stable")]

    def permutation(self, rng: np.random.Generator) -> Array:
        """For each sample, choose the sample whose outcome it takes under the null.

        Subjects with one outcome exchange it within a stratum. The others exchange their
        outcomes with subjects of the same make-up, and shuffle them among their own samples.
        """
        strata, donors = self._design.strata, np.empty(len(self.subject), np.int64)
        exchangeable: dict[tuple[int, ...], list[Array]] = defaultdict(list)
        for rows, varies in zip(group_members(self.subject), self.varies, strict=True):
            rows = rows[np.argsort(strata[rows], kind="stable")]
            make_up = strata[rows] if varies else strata[rows[len(rows) // 2]][None]
            exchangeable[tuple(make_up.tolist())].append(rows)
        for make_up_key, subjects in exchangeable.items():
            for rows, other in zip(subjects, rng.permutation(len(subjects)), strict=True):
                theirs = subjects[other]
                if len(make_up_key) == 1:
                    donors[rows] = theirs[0]
                else:
                    donors[rows] = theirs[
                        np.lexsort((rng.random(len(rows)), np.array(make_up_key)))
                    ]
        return donors
