"""Random draws cheap enough for inner loops (the SplitMix64 generator)."""

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined


def new_state(rng: np.random.Generator) -> Array:
    """Seed a kernel's generator from a NumPy one."""
    return rng.integers(2**63, size=1, dtype=np.uint64)


@inlined
def random_bits(state: Array) -> np.uint64:
    """Draw an integer below 2**32."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@inlined
def shuffle_part(items: Array, start: int, stop: int, end: int, state: Array) -> None:
    """Fill `items[start:stop]` by drawing without replacement from `items[start:end]`."""
    for position in range(start, stop):
        here = np.uint64(position)
        there = here + ((random_bits(state) * np.uint64(end - position)) >> np.uint64(32))
        items[here], items[there] = items[there], items[here]
