"""One training set with its fitted preprocessing: the unit that every analysis works on."""

from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.preprocessing.transform import Transform, fit_transform
from trivote.sampling.sampler import Sampler
from trivote.sampling.seeds import generator
from trivote.sampling.splits import Split
from trivote.study import Design, Outcome, Study

REAL = 0  # the labelling that is no permutation


@dataclass(frozen=True)
class TrainingSet:
    """A split, its layers' transforms and its labels. The matrices stay in the study."""

    split: Split
    transforms: tuple[Transform, ...]
    outcome: Outcome
    design: Design
    seed: int

    def generator(self, *task: str | int) -> np.random.Generator:
        """Make the generator of one task on this training set."""
        return generator(self.seed, self.split.name, *task)

    def labelled(self, labelling: int) -> Outcome:
        """Give the real outcome, or its permutation of that number."""
        if labelling == REAL:
            return self.outcome
        rng = self.generator(labelling, "permutation")
        return self.outcome.take(Sampler(self.outcome, self.design).permutation(rng))

    def resamples(self, labelling: int, numbers: range) -> list[Array]:
        """Draw resamples by number, each as a count for every training sample."""
        sampler = Sampler(self.labelled(labelling), self.design)
        return [sampler.resample(self.generator(labelling, "resample", n)) for n in numbers]


def prepare(study: Study, split: Split, seed: int) -> TrainingSet:
    """Fit the preprocessing of every layer on a split's training rows."""
    transforms = tuple(fit_transform(layer, split.train) for layer in study.layers)
    outcome, design = study.outcome.take(split.train), study.design.take(split.train)
    return TrainingSet(split, transforms, outcome, design, seed)
