"""The strata within which labels are permuted, so that the null keeps their confounding."""

import numpy as np

from trivote.arrays import Array, group_members
from trivote.outcome import Outcome
from trivote.study import Design

_SUBJECTS_IN_A_STRATUM = 6


def standardised(nuisance: Array, rows: Array) -> Array:
    """Z-score each term by `rows`. An unknown value becomes the mean."""
    known = np.ma.masked_invalid(nuisance[rows])
    centred = np.nan_to_num(nuisance - known.mean(axis=0).filled(np.nan))
    spread = known.std(axis=0).filled(0)
    scaled: Array = centred / np.where(spread > 0, spread, np.inf)
    return scaled


def propensity(outcome: Outcome, design: Design) -> Array:
    """Fit each contrast of the outcome from the batches and covariates; samples in rows."""
    everyone = np.arange(len(design.subjects))
    terms = np.column_stack([np.ones(len(everyone)), standardised(design.nuisance, everyone)])
    fitted: Array = terms @ np.linalg.lstsq(terms, outcome.contrasts.T, rcond=1e-8)[0]
    return fitted


def permutation_strata(outcome: Outcome, design: Design, layers_present: Array) -> Array:
    """Group samples by batch, by the layers that they have, and by similar propensity."""
    batches = np.unique(design.batches, return_inverse=True)[1]
    keys = np.column_stack([batches, layers_present, np.zeros((len(batches), 2), np.int64)])
    if any(not term.is_batch for term in design.terms):
        fitted = propensity(outcome, design)
        for rows in group_members(design.subjects):
            fitted[rows] = fitted[rows].mean(axis=0)
        keys[:, -2] = fitted.argmax(axis=1)
        level = np.round(fitted.max(axis=1), 9)
        for rows in group_members(keys):
            n_bins = max(1, len(np.unique(design.subjects[rows])) // _SUBJECTS_IN_A_STRATUM)
            edges = np.quantile(level[rows], np.arange(1, n_bins) / n_bins)
            keys[rows, -1] = np.searchsorted(edges, level[rows])
    strata: Array = np.unique(keys, axis=0, return_inverse=True)[1]
    return strata
