"""Random draws cheap enough for inner loops (the SplitMix64 generator)."""

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined

_STEP = np.uint64(0x9E3779B97F4A7C15)


def new_state(rng: np.random.Generator) -> Array:
    """Seed a kernel's generator from a NumPy one."""
    return rng.integers(2**63, size=1, dtype=np.uint64)


@inlined
def _mixed(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@inlined
def random_bits(state: Array) -> np.uint64:
    """Draw an integer below 2**32."""
    state[0] += _STEP
    return _mixed(state[0])


@inlined
def shuffle_part(items: Array, start: int, stop: int, end: int, state: Array) -> None:
    """Fill `items[start:stop]` by drawing without replacement from `items[start:end]`."""
    counter = state[0]  # in a register, so that no draw waits for the last one's swap
    for position in range(start, stop):
        here, counter = np.uint64(position), counter + _STEP
        there = here + ((_mixed(counter) * np.uint64(end - position)) >> np.uint64(32))
        items[here], items[there] = items[there], items[here]
    state[0] = counter
