"""The awkward kinds of data that every kernel must get right."""

import numpy as np

KINDS = ["plain", "ties", "five classes", "1:9 classes", "sparse", "300 samples"]


def awkward(kind, n_features=60):
    """Give values, classes, and how often a bootstrap drew each sample."""
    rng = np.random.default_rng(len(kind))
    size = int(kind.split()[0]) if kind.endswith("samples") else 80
    labels = {
        "five classes": np.arange(size) % 5,
        "1:9 classes": 1 * (np.arange(size) % 10 == 0),
    }.get(kind, np.arange(size) % 2)
    values = rng.normal(size=(size, n_features))
    for column in range(10):
        values[labels == column % (labels.max() + 1), column] += 0.4 + column / 8
    if kind == "ties":
        values = np.round(values)
    if kind == "sparse":
        values = np.where(values > 1, values, 0)
    return values.astype(np.float32), labels, rng.multinomial(size, np.ones(size) / size)
