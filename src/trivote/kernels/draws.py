"""Random draws cheap enough for inner loops (the SplitMix64 generator)."""

import numpy as np

from trivote.arrays import Array
from trivote.kernels.compiler import inlined, kernel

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
def _random_bits(state: Array) -> np.uint64:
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


def draw_bags(weights: Array, n_draws: int, n_trees: int, rng: np.random.Generator) -> Array:
    """Count how often each tree draws each sample, with chances in proportion to `weights`."""
    limits = np.cumsum(weights, dtype=np.float64)
    limits = np.round(limits / limits[-1] * 2**32).astype(np.uint64)
    # A table of starting points spares each draw a binary search.
    bits = len(weights).bit_length() + 4
    starts = np.searchsorted(limits, np.arange(1 << bits, dtype=np.uint64) << 32 - bits, "right")
    bags = np.zeros((n_trees, len(weights)), np.int32)
    _fill_bags(limits, starts, np.uint64(32 - bits), n_draws, new_state(rng), bags)
    return bags


@kernel
def _fill_bags(
    limits: Array, starts: Array, shift: np.uint64, n_draws: int, state: Array, bags: Array
) -> None:
    for tree in range(len(bags)):
        for _ in range(n_draws):
            draw = _random_bits(state)
            sample = starts[draw >> shift]
            while limits[sample] <= draw:
                sample += 1
            bags[tree, sample] += 1
