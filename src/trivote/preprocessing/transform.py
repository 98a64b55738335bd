"""Fit a layer's preprocessing on training rows, and apply it to any rows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trivote.arrays import Array, column_blocks
from trivote.preprocessing.recipes import Recipe, choose_recipe, glance
from trivote.study import Layer

_MOST_REFERENCES = 1000
_LEAST_LEFT = 1e-4  # of a feature's spread; less after adjustment is rounding error
_REACH = 2  # times the furthest training value
_PER_FEATURE = ("columns", "floor", "fill", "slopes", "centre", "reach", "scale")


def _cells(values: Array, rows: Array, columns: Array) -> Array:
    """Copy a block, reading only the stretch of each row that holds it."""
    if len(columns) and np.ptp(columns) < 4 * len(columns):
        first = columns.min()
        return values[rows, first : columns.max() + 1].take(columns - first, axis=1)
    block: Array = values[np.ix_(rows, columns)]
    return block


def _medians(values: Array) -> Array:
    """Medians down the columns, without NaN; zero for a column with nothing else."""
    ordered, count = np.sort(values, axis=0), np.isfinite(values).sum(axis=0)
    columns = np.arange(values.shape[1])
    middle = (ordered[(count - 1) // 2, columns] + ordered[count // 2, columns]) / 2
    return np.where(count > 0, middle, 0)


def _positive(values: Array) -> Array:
    return np.where(values > 0, values, np.nan)


@dataclass(frozen=True)
class Transform:
    """All that preprocessing learned, as plain numbers."""

    recipe: Recipe
    columns: Array  # the features kept; the next six arrays run along them
    floor: Array  # the least value that goes into the logarithm
    fill: Array  # stands in for a missing value, after the logarithm
    slopes: Array  # features x terms: the effects of batches and covariates
    centre: Array
    reach: Array  # how far from the centre a value may lie, so that no outlier rules a prediction
    scale: Array
    references: Array  # the features from which a sample's size is measured
    reference_levels: Array  # their mean log2 count, or for log-ratios their floor
    term_means: Array

    def keep(self, positions: Array | slice) -> Self:
        """Narrow to some of the kept features."""
        return replace(self, **{name: getattr(self, name)[positions] for name in _PER_FEATURE})

    def _sample_factors(self, values: Array, rows: Array) -> tuple[Array, Array]:
        """Measure each sample's divisor, and what to subtract from its logarithms."""
        sizes, offsets = np.ones((len(rows), 1)), np.zeros((len(rows), 1))
        if self.recipe.normalize == "none" or not len(self.references):
            return sizes, offsets
        for index, row in enumerate(rows):
            seen = values[row, self.references].astype(np.float64)
            found = seen > 0
            if self.recipe.normalize == "clr":
                sizes[index] = seen[found].sum() or 1
                offsets[index] = np.log2(np.fmax(seen / sizes[index], self.reference_levels)).mean()
            elif found.any():
                sizes[index] = 2 ** np.median(np.log2(seen[found]) - self.reference_levels[found])
        return sizes, offsets

    def _logged(self, block: Array, sizes: Array, offsets: Array) -> Array:
        if self.recipe.normalize != "none":
            block = block / sizes.astype(np.float32)
        if not self.recipe.log:
            return block
        pseudocount = np.float32(self.recipe.type == "counts" and self.recipe.normalize != "clr")
        logged: Array = np.log2(np.maximum(block, self.floor) + pseudocount)
        return logged - offsets.astype(np.float32)

    def _terms(self, nuisance: Array | None, rows: Array) -> Array:
        if nuisance is None:
            return np.zeros((len(rows), len(self.term_means)))
        return np.nan_to_num(nuisance[rows] - self.term_means)

    def _adjusted(self, block: Array, terms: Array) -> Array:
        block = np.where(np.isnan(block), self.fill, block)
        if terms.shape[1]:
            block -= np.einsum("it,jt->ij", terms, self.slopes)
        return block

    def apply(self, layer: Layer, rows: Array, nuisance: Array | None = None) -> Array:
        """Preprocess some of a layer's rows. No row has any effect on another.

        A sample that lacks the layer gets the training mean, which is zero.
        """
        result = np.empty((len(rows), len(self.columns)), np.float32)
        if not result.size:
            return result
        factors, terms = self._sample_factors(layer.values, rows), self._terms(nuisance, rows)
        for strip in column_blocks(*result.shape):
            part = self.keep(strip)
            block = part._logged(_cells(layer.values, rows, part.columns), *factors)
            centred = part._adjusted(block, terms) - part.centre
            result[:, strip] = centred.clip(-part.reach, part.reach) / part.scale
        result[~layer.present[rows]] = 0
        return result


def _filter(values: Array, rows: Array, recipe: Recipe) -> Array:
    keep = np.zeros(values.shape[1], np.bool_)
    for strip in column_blocks(len(rows), values.shape[1]) if len(rows) else ():
        block = values[rows, strip]
        good = np.fmax.reduce(block) > np.fmin.reduce(block)
        good &= np.isnan(block).mean(axis=0) <= recipe.max_missing
        if recipe.min_count:
            good &= (block >= recipe.min_count).sum(axis=0) >= min(3, len(rows) // 2)
        if recipe.min_prevalence:
            good &= (block > 0).mean(axis=0) >= recipe.min_prevalence
        keep[strip] = good
    return np.flatnonzero(keep)


def _references(values: Array, rows: Array, columns: Array, recipe: Recipe) -> tuple[Array, Array]:
    if recipe.normalize == "none" or not len(columns):
        return columns[:0], np.zeros(0)
    if recipe.normalize == "clr":
        found = (_positive(values[row, columns]) for row in rows)
        least = min(np.nan_to_num(np.fmin.reduce(x) / (np.nansum(x) or 1), nan=1) for x in found)
        return columns, np.full(len(columns), least / 2, np.float32)
    seen_in, levels = np.empty((2, len(columns)))
    for strip in column_blocks(len(rows), len(columns)):
        logs = np.log2(_positive(_cells(values, rows, columns[strip])))
        seen_in[strip] = np.isfinite(logs).sum(axis=0)
        levels[strip] = np.nansum(logs, axis=0, dtype=np.float64) / np.maximum(seen_in[strip], 1)
    best = np.sort(np.lexsort((-levels, -seen_in))[:_MOST_REFERENCES])
    return columns[best], levels[best]


def _noise_level(sample: Array) -> float:
    """Background subtraction leaves as much noise above zero as below: find where it ends."""
    below, above = sample[sample < 0], sample[sample > 0]
    if not len(below) or not len(above):
        return 0.0
    return float(min(np.median(-below), np.quantile(above, len(below) / (len(below) + len(above)))))


def fit_transform(layer: Layer, rows: Array, nuisance: Array | None = None) -> Transform:
    """Learn a layer's preprocessing from those of `rows` that have the layer."""
    values, rows = layer.values, rows[layer.present[rows]]
    recipe = choose_recipe(values, rows, layer.options)
    columns = _filter(values, rows, recipe)
    floor, fill, centre, reach, scale = np.zeros((5, len(columns)), np.float32)
    references, levels = _references(values, rows, columns, recipe)
    known = np.zeros((len(rows), 0)) if nuisance is None else nuisance[rows]
    means = np.nansum(known, axis=0) / np.maximum(np.isfinite(known).sum(axis=0), 1)
    slopes = np.zeros((len(columns), len(means)), np.float32)
    fitted = Transform(
        recipe, columns, floor, fill, slopes, centre, reach, scale, references, levels, means
    )
    terms = fitted._terms(nuisance, rows)
    # Indicators keep one unit, so the least-norm slopes treat an unseen batch as an average one.
    units = np.where(terms.any(axis=0), np.ptp(terms, axis=0) if len(rows) else 1, 1)
    regression = np.linalg.pinv(terms / units, 1e-8) / units[:, None]
    sizes, offsets = fitted._sample_factors(values, rows)
    noise = _noise_level(glance(values, rows)) if recipe.log else 0.0
    for strip in column_blocks(len(rows), len(columns)):
        block = _cells(values, rows, columns[strip])
        if recipe.normalize == "clr":
            floor[strip] = levels[strip]
        elif recipe.log and recipe.type != "counts":
            least = np.fmin.reduce(_positive(block / sizes))
            floor[strip] = np.fmax(np.nan_to_num(least, nan=2) / 2, noise)
        block = fitted.keep(strip)._logged(block, sizes, offsets)
        if recipe.impute == "median":
            fill[strip] = _medians(block)
        else:
            least = np.fmin.reduce(block)
            fill[strip] = least - 1 if recipe.log or recipe.type == "log" else least / 2
        block = np.where(np.isnan(block), fill[strip], block)
        spread = block.std(axis=0, dtype=np.float64)
        if len(means):
            slopes[strip] = np.einsum("ti,ij->jt", regression, block)
            block = fitted.keep(strip)._adjusted(block, terms)
            left = block.std(axis=0, dtype=np.float64)
            spread = left * (left > _LEAST_LEFT * spread) * (spread > 0)
        centre[strip] = block.mean(axis=0, dtype=np.float64)
        reach[strip] = _REACH * np.abs(block - centre[strip]).max(axis=0)
        power = {"z_score": 1, "pareto": 0.5, "none": 0}[recipe.scale]
        scale[strip] = spread**power * (spread > 0)
    return fitted.keep(np.flatnonzero(scale > 0))
