"""A random generator for each task, so that results do not depend on how work is shared out."""

from zlib import crc32

import numpy as np


def generator(seed: int, *task: str | int) -> np.random.Generator:
    """Make the generator of one task, such as (training set, labelling, "resample", 7)."""
    key = [crc32(part.encode()) if isinstance(part, str) else part for part in task]
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
