"""Which features a panel may, and must, have."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.sampling.training import TrainingSet
from trivote.study import Layer, Study


def named(layer: Layer, wanted: Sequence[object]) -> Array:
    """Tell which of a layer's features have one of these IDs or names."""
    names = {str(name) for name in wanted}
    found = np.zeros(len(layer.features), np.bool_)
    for known in (layer.features, layer.names) if names else ():
        if known is not None:
            found |= np.array([str(name) in names for name in known])
    return found


def panel_layers(study: Study, settings: Settings) -> list[int]:
    """The layers that are set, or else those that most samples of each test cohort have."""
    chosen, layers = settings["panel"]["layers"], list(enumerate(study.layers))
    if chosen:
        return [index for index, layer in layers if layer.name in chosen]
    cohorts = [study.roles == role for role in set(study.roles.tolist()) - {"train"}]
    usable = [i for i, layer in layers if all(layer.present[c].mean() >= 0.5 for c in cohorts)]
    return usable or [index for index, _ in layers]


@dataclass(frozen=True)
class Limits:
    """Positions in a training set."""

    layers: Sequence[int]
    forced: Array
    free: Array  # may be chosen, and are not forced


def find_limits(
    study: Study, training: TrainingSet, layers: Sequence[int], options: Settings
) -> Limits:
    """Apply `panel.include` and `panel.exclude`, and keep out what the external cohort lacks."""
    forced, free = [], []
    for index in layers:
        layer, columns = study.layers[index], training.transforms[index].columns
        wanted, unwanted = named(layer, options["include"]), named(layer, options["exclude"])
        if layer.absent is not None:
            unwanted |= layer.absent
        forced.append(training.starts[index] + np.flatnonzero(wanted[columns]))
        free.append(training.starts[index] + np.flatnonzero(~(wanted | unwanted)[columns]))
    return Limits(layers, np.concatenate(forced), np.concatenate(free))
