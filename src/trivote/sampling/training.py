"""One training set with its fitted preprocessing: the unit that every analysis works on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.outcome import Outcome
from trivote.preprocessing.transform import Transform, fit_transform
from trivote.sampling.sampler import Sampler
from trivote.sampling.seeds import generator
from trivote.sampling.splits import Split
from trivote.sampling.strata import permutation_strata
from trivote.study import Design, Study

REAL = 0  # the labelling that is no permutation


@dataclass(frozen=True)
class TrainingSet:
    """A split, its layers' transforms and its labels. The matrices stay in the study.

    The features that the layers kept, set end to end, are numbered by *position*.
    """

    split: Split
    transforms: tuple[Transform, ...]
    outcome: Outcome
    design: Design
    seed: int

    def generator(self, *task: str | int) -> np.random.Generator:
        """Make the generator of one task on this training set."""
        return generator(self.seed, self.split.name, *task)

    def donors(self, labelling: int) -> Array:
        """For each sample, name the sample whose outcome it has in a permutation."""
        rng = self.generator(labelling, "permutation")
        return Sampler(self.outcome, self.design).permutation(rng)

    def labelled(self, labelling: int) -> Outcome:
        """Give the real outcome, or its permutation of that number."""
        return self.outcome if labelling == REAL else self.outcome.take(self.donors(labelling))

    def resamples(self, labelling: int, numbers: range, options: Settings) -> list[Array]:
        """Draw resamples by number, each as a count for every training sample."""
        sampler = Sampler(self.labelled(labelling), self.design)
        half, even = options["resampling"] == "half", options["balance"] == "oversample"
        generators = (self.generator(labelling, "resample", number) for number in numbers)
        return [sampler.resample(rng, half, even) for rng in generators]

    @cached_property
    def starts(self) -> Array:
        """Each layer's first position, and then the number of positions."""
        return np.cumsum([0, *(len(transform.columns) for transform in self.transforms)])

    def layers_of(self, positions: Array) -> Array:
        """Tell which layer each position belongs to."""
        return np.searchsorted(self.starts, positions, "right") - 1

    def identify(self, positions: Array) -> list[tuple[int, int]]:
        """Give the layer and the column of positions, which hold across training sets."""
        columns = np.concatenate([transform.columns for transform in self.transforms])[positions]
        return list(zip(self.layers_of(positions).tolist(), columns.tolist(), strict=True))

    def narrowed(self, positions: Array, weights: Array | None = None) -> list[Transform]:
        """Cut each layer's transform down to these positions, whose values it may weight."""
        layers, narrowed = self.layers_of(positions), []
        for index, transform in enumerate(self.transforms):
            part = transform.keep(positions[layers == index] - self.starts[index])
            if weights is not None:
                part = replace(
                    part, scale=(part.scale / weights[layers == index]).astype(np.float32)
                )
            narrowed.append(part)
        return narrowed

    def features(
        self,
        study: Study,
        positions: Array,
        rows: Array | None = None,
        weights: Array | None = None,
    ) -> Array:
        """Preprocess some features, in the order given, for `rows` or the training rows."""
        rows = self.split.train if rows is None else rows
        layers = self.layers_of(positions)
        values = np.empty((len(rows), len(positions)), np.float32)
        for index, transform in enumerate(self.narrowed(positions, weights)):
            block = transform.apply(study.layers[index], rows, study.design.nuisance)
            if block.shape == values.shape:
                return block
            values[:, layers == index] = block
        return values


def prepare(study: Study, split: Split, seed: int) -> TrainingSet:
    """Fit the preprocessing of every layer on a split's training rows."""
    rows = split.train
    transforms = tuple(fit_transform(layer, rows, study.design.nuisance) for layer in study.layers)
    outcome, design = study.outcome.take(rows), study.design.take(rows)
    present = np.column_stack([layer.present[rows] for layer in study.layers])
    design = replace(design, strata=permutation_strata(outcome, design, present))
    return TrainingSet(split, transforms, outcome, design, seed)
