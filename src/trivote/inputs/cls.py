"""GSEA's CLS files, which label the columns of a matrix by their order."""

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError, listing
from trivote.inputs.files import read_lines


def read_cls(path: str) -> Array:
    """Give each sample's class, or its number."""
    lines = [words for line in read_lines(path) if (words := line.split())]
    if len(lines) < 3 or not lines[1][0].startswith("#"):
        raise InputError(
            f"{path}: a CLS file has three lines: counts, '# names' and labels. Export it again."
        )
    names, labels = (
        " ".join(lines[1]).removeprefix("#").split(),
        [w for line in lines[2:] for w in line],
    )
    if lines[0][0] == "#numeric":
        return np.array(lines[2], object)
    used = list(dict.fromkeys(labels))
    if lines[0][0] != str(len(labels)) or len(used) != len(names):
        raise InputError(
            f"{path}: it declares {lines[0][0]} samples in {len(names)} classes, and line 3 has "
            f"{len(labels)} in {len(used)}. Correct the file."
        )
    if set(used) == set(names):
        return np.array(labels, object)
    if all(map(str.isdecimal, used)) and used != sorted(used, key=int):
        raise InputError(
            f"{path}: line 3 starts with {used[0]}, and tools disagree on whether that means "
            f"'{names[0]}'. Write the names ({listing(names)}) in place of the numbers."
        )
    return np.array([names[used.index(label)] for label in labels], object)
