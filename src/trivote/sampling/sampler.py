"""Draw folds, resamples and permutations of whole subjects."""

import numpy as np

from trivote.arrays import Array
from trivote.study import Design, Outcome

_LEAST_DISTINCT = 3


def _groups(keys: Array) -> list[Array]:
    """List the positions of each distinct row of `keys`."""
    codes = np.unique(keys, axis=0, return_inverse=True)[1]
    return [np.flatnonzero(codes == code) for code in range(codes.max() + 1)]


class Sampler:
    """Random draws from one set of samples. A sample without a subject is its own subject."""

    def __init__(self, outcome: Outcome, design: Design) -> None:
        _, self._first_row, self.subject = np.unique(
            design.subjects, return_index=True, return_inverse=True
        )
        self.n_subjects = len(self._first_row)
        has_class = np.zeros((self.n_subjects, len(outcome.classes)), np.bool_)
        has_class[self.subject, outcome.values] = True
        self._strata = _groups(has_class)

    def resample(self, rng: np.random.Generator) -> Array:
        """Count how often a stratified bootstrap draws each sample."""
        counts = np.zeros(self.n_subjects, np.int64)
        for members in self._strata:
            size = len(members)
            while np.count_nonzero(counts[members]) < max(1, min(_LEAST_DISTINCT, size - 1)):
                counts[members] = np.bincount(rng.integers(size, size=size), minlength=size)
        return counts[self.subject]

    def folds(self, n_folds: int, rng: np.random.Generator) -> Array:
        """Give each sample a fold, by dealing out each stratum's subjects in turn."""
        order = np.concatenate([rng.permutation(members) for members in self._strata])
        fold = np.empty(self.n_subjects, np.int64)
        fold[order] = np.arange(self.n_subjects) % n_folds
        return fold[self.subject]

    def permutation(self, rng: np.random.Generator) -> Array:
        """For each sample, choose the sample whose outcome it takes under the null."""
        donors: Array = rng.permutation(self._first_row)[self.subject]
        return donors
