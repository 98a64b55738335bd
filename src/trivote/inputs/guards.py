"""Look for dependence between samples that the config does not declare."""

import numpy as np

from trivote.arrays import Array, group_members
from trivote.errors import counted, listing
from trivote.inputs.columns import categories
from trivote.inputs.sheet import Sheet
from trivote.inputs.vocabulary import BATCHES, SUBJECTS, key
from trivote.outcome import Outcome
from trivote.preprocessing.transform import Transform
from trivote.remarks import Remarks
from trivote.study import Layer, Study

_LEAST_LEVELS = 5
_FEATURES_COMPARED, _LEAST_FEATURES = 2000, 20
_NEAR, _NEARER_THAN_OTHERS, _OTHERS = 0.15, 0.25, 5


def _groups_like_subjects(cells: Array, outcome: Outcome) -> bool:
    """Many small groups that each have one outcome, or each have every class, are no chance."""
    groups = [rows for rows in group_members(cells) if len(rows) > 1 and cells[rows[0]]]
    if len(groups) < _LEAST_LEVELS or sum(len(rows) - 1 for rows in groups) < 2 * _LEAST_LEVELS:
        return False
    kinds = np.array([len(np.unique(outcome.values[rows])) for rows in groups])
    paired = (kinds == len(outcome.classes)) & (kinds == [len(rows) for rows in groups])
    return bool((kinds == 1).all() or paired.all())


def warn_of_columns(sheet: Sheet, study: Study, declared: set[str], remarks: Remarks) -> None:
    """Point out the columns that look like a subject or a batch."""
    independent = len(set(study.design.subjects)) == len(study.samples)
    for name, written in sheet.columns.items():
        cells = categories(written)
        levels = set(cells.tolist()) - {""}
        if key(name) in declared or not 1 < len(levels) < np.count_nonzero(cells):
            continue
        if BATCHES.fullmatch(key(name)):
            if not any(study.design.batches):
                remarks.warn(
                    sheet.place(name),
                    f"this looks like a batch ({counted(len(levels), 'level')}), and is not "
                    f"declared. Markers and performance may reflect it. Set design.batch to {name}",
                )
        elif independent and (
            SUBJECTS.fullmatch(key(name)) or _groups_like_subjects(cells, study.outcome)
        ):
            remarks.warn(
                sheet.place(name),
                f"this looks like a subject ({len(levels)} values in {len(cells)} samples), and "
                "is not declared. If it is, markers and performance are overstated. Set "
                f"design.subject to {name}",
            )


def warn_of_copies(study: Study, layer: Layer, transform: Transform, remarks: Remarks) -> None:
    """Point out samples of different subjects that are far closer than any others."""
    rows, n_kept = np.flatnonzero(layer.present), len(transform.columns)
    if n_kept < _LEAST_FEATURES or len(rows) < 2 * _OTHERS:
        return
    some = transform.keep(slice(None, None, -(-n_kept // _FEATURES_COMPARED)))
    values = some.apply(layer, rows, study.design.nuisance)
    subjects = study.design.subjects[rows]
    pairs = []
    lengths, typical = np.einsum("ij,ij->i", values, values), None
    for start in range(0, len(rows), 500):
        block = slice(start, start + 500)
        distances = lengths[block, None] + lengths - 2 * values[block] @ values.T  # squared
        typical = typical or np.median(distances)
        others = np.partition(distances, _OTHERS, axis=1)[:, _OTHERS, None]
        near = distances <= np.clip(_NEARER_THAN_OTHERS * others, 1e-4 * typical, _NEAR * typical)
        near &= subjects[block, None] != subjects
        pairs += [(start + a, b) for a, b in np.argwhere(near) if start + a < b]
    if pairs:
        names = (f"{study.samples[rows[a]]} and {study.samples[rows[b]]}" for a, b in pairs)
        remarks.warn(
            layer.options["path"],
            f"near copies of each other, in {counted(len(pairs), 'pair')} of samples: "
            f"{listing(names, 3)}. They flatter the results. Remove them, or tie them together "
            "with design.subject",
        )
