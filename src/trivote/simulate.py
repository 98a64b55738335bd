"""Simulated studies with correlated features and known markers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from trivote.arrays import Array


@dataclass(frozen=True)
class Simulation:
    """A matrix with samples in rows, its labels, and the features that truly differ."""

    values: pd.DataFrame
    labels: pd.Series
    markers: list[str]

    def write(self, folder: Path, matrix: str = "matrix.tsv") -> None:
        """Write the matrix (features in rows), `samples.tsv` and `markers.txt`."""
        folder.mkdir(parents=True, exist_ok=True)
        self.values.T.to_csv(folder / matrix, sep="\t", float_format="%.6g")
        self.labels.to_csv(folder / "samples.tsv", sep="\t")
        (folder / "markers.txt").write_text("".join(f"{name}\n" for name in self.markers))


def plant_markers(
    values: Array, codes: Array, n_markers: int, effect: float, rng: np.random.Generator
) -> Array:
    """Shift random columns by `effect` SD, up or down, in one class each; return the columns."""
    columns = rng.choice(values.shape[1], n_markers, replace=False)
    for turn, column in enumerate(columns):
        shift = rng.choice([-effect, effect]) * values[:, column].std()
        values[codes == turn % (codes.max() + 1), column] += shift
    return columns


def _on_scale(latent: Array, kind: str, rng: np.random.Generator) -> Array:
    if kind == "log":
        return latent
    levels = 2 ** (0.7 * latent + rng.normal(7, 2, latent.shape[1]))
    if kind in ("intensities", "metabolites"):
        return np.asarray(levels)
    depth = rng.lognormal(0, 0.3, (len(latent), 1))
    if kind == "counts":
        return rng.poisson(levels * depth)
    reads = rng.poisson(levels * depth / 50)
    return np.asarray(reads / np.maximum(reads.sum(axis=1, keepdims=True), 1))


def simulate(
    class_sizes: tuple[int, ...] = (30, 30),
    n_features: int = 1000,
    n_markers: int = 10,
    effect: float = 1.5,
    correlation: float = 0.3,
    kind: str = "log",
    seed: int = 0,
) -> Simulation:
    """Simulate a layer of type `kind`, whose features correlate in blocks of 20."""
    rng = np.random.default_rng(seed)
    codes = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
    blocks = np.arange(n_features) // 20
    shared = rng.standard_normal((len(codes), blocks[-1] + 1), np.float32)[:, blocks]
    own = rng.standard_normal(shared.shape, np.float32)
    latent = correlation**0.5 * shared + (1 - correlation) ** 0.5 * own
    markers = plant_markers(latent, codes, n_markers, effect, rng)
    names = ["control", "case"] if len(class_sizes) == 2 else [f"type{c + 1}" for c in range(99)]
    samples = pd.Index([f"S{i + 1:04}" for i in range(len(codes))], name="sample")
    features = pd.Index([f"G{j + 1:06}" for j in range(n_features)], name="feature")
    return Simulation(
        pd.DataFrame(_on_scale(latent, kind, rng), samples, features),
        pd.Series(np.array(names)[codes], samples, name="label"),
        sorted(features[markers]),
    )
