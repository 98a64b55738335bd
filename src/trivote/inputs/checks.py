"""Check that a study's data can be analysed at all."""

import numpy as np

from trivote.arrays import group_members
from trivote.errors import InputError, counted, listing
from trivote.inputs.guards import warn_of_copies
from trivote.preprocessing.transform import fit_transform
from trivote.remarks import Remarks
from trivote.sampling.strata import propensity
from trivote.study import Layer, Study


def check_confounding(study: Study) -> None:
    """Refuse an outcome that the batches or covariates give away entirely."""
    outcome = study.outcome.take(study.training_rows)
    design = study.design.take(study.training_rows)
    if not design.terms:
        return
    by_batch = all(np.ptp(outcome.plain[rows]) == 0 for rows in group_members(design.batches))
    left = (outcome.contrasts.T - propensity(outcome, design)).var(axis=0).sum()
    if by_batch or left < 1e-6 * outcome.contrasts.var(axis=1).sum():
        names = dict.fromkeys(t.column for t in design.terms if t.is_batch or not by_batch)
        cause = "each batch has only one outcome" if by_batch else "they determine the outcome"
        raise InputError(
            f"{outcome.place}: the outcome is entirely confounded with {listing(names)}: {cause}, "
            "so no analysis can tell their effects apart. Add samples that break the link."
        )


def check_layer(study: Study, layer: Layer, remarks: Remarks) -> None:
    """Try a layer's preprocessing, and say what it does."""
    source, rows = layer.options["path"], np.flatnonzero((study.roles == "train") & layer.present)
    kind = layer.options["type"]
    if kind in ("counts", "composition") or layer.options["normalize"] not in (None, "none"):
        for row in np.flatnonzero(layer.present):
            if (negative := layer.values[row] < 0).any():
                raise InputError(
                    f"{source}: '{layer.features[negative][0]}' is negative in sample "
                    f"'{study.samples[row]}', which counts and compositions cannot be. "
                    "Set the layer's type to log or intensities."
                )
    transform = fit_transform(layer, rows, study.design.nuisance)
    recipe, n_features = transform.recipe, len(layer.features)
    if not len(transform.columns):
        raise InputError(
            f"{source}: none of its {counted(n_features, 'feature')} is left by the steps for "
            f"{recipe.type}: all are constant, too rare or too often missing. Check the layer's "
            "type."
        )
    how = " (chosen from the values)" if kind == "auto" else ""
    remarks.note(source, f"type {recipe.type}{how}: {recipe.describe()}")
    if missing := sum(int(np.isnan(layer.values[row]).sum()) for row in rows):
        share, filler = missing / len(rows) / n_features, recipe.impute.replace("_", " ")
        remarks.note(
            source,
            f"{counted(missing, 'missing value')} ({share:.1%}), filled with the feature's "
            f"{filler}",
        )
    dropped = n_features - len(transform.columns)
    reason = f"; {dropped:,} dropped as constant, too rare or too often missing" * bool(dropped)
    remarks.note(source, f"{counted(len(transform.columns), 'feature')} kept{reason}")
    warn_of_copies(study, layer, transform, remarks)
