"""Read the outcome from the samples' columns."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing, suggestion
from trivote.inputs import vocabulary as words
from trivote.inputs.numbers import looks_numeric
from trivote.inputs.remarks import Remarks
from trivote.inputs.sheet import Sheet
from trivote.inputs.vocabulary import key
from trivote.study import Outcome, class_order

_MOST_NUMBERED_CLASSES = 10
_TRUTHS = {True: ("true", "yes", "on", "t", "y"), False: ("false", "no", "off", "f", "n")}


def _plain(label: str) -> str:
    return re.sub(r"^([+-]?\d+)[.,]0*$", r"\1", label)


def unify(cells: Array) -> Array:
    """Give spellings that differ only by case, or as 1 and 1.0, their most common one."""
    counts = Counter(_plain(cell) for cell in cells)
    ranked = sorted(counts, key=lambda spelling: (counts[spelling], spelling))
    usual = {spelling.casefold(): spelling for spelling in ranked}
    return np.array([usual[_plain(cell).casefold()] for cell in cells], object)


def find_value(wanted: object, values: Iterable[str], place: str, setting: str) -> str:
    """Find the value that a setting means. YAML turns `yes` into True, and `01` into 1."""
    spelled = {value.casefold(): value for value in sorted(set(values)) if value}
    options = _TRUTHS[wanted] if isinstance(wanted, bool) else [_plain(str(wanted).strip()).casefold()]
    for option in options:
        if option in spelled:
            return spelled[option]
    for value in spelled.values():
        if isinstance(wanted, int | float) and re.fullmatch(r"[+-]?\d+(\.\d*)?", value) and float(value) == wanted:
            return value
    cure = suggestion(str(wanted), spelled.values())
    raise InputError(f"{place}: no sample has '{wanted}' (from {setting}). {cure}")


def outcome_column(sheet: Sheet, options: Settings, taken: set[str]) -> str:
    """Name the column to predict: the one that is set, or the only plausible one."""
    if options["column"]:
        return sheet.name_of(options["column"], "outcome.column")
    free = [name for name in sheet.columns if key(name) not in taken | words.ROW_NUMBERS - {""}]
    varied = [name for name in free if 1 < len(set(sheet.columns[name])) < len(sheet.ids)]
    labels = [name for name in free if key(name) in words.LABELS]
    for choices in ([name for name in labels if key(name) == "label"], labels, free, varied):
        if len(choices) == 1:
            return sheet.name_of(choices[0], "outcome.column")
    if sheet.inside_matrix and varied and varied[-1] == list(sheet.columns)[-1]:
        return varied[-1]
    raise InputError(
        f"{sheet.source}: it is not clear which column is the outcome. Set outcome.column "
        f"(--outcome) to one of: {listing(varied or sheet.columns, 20)}."
    )


def _default_positive(classes: tuple[str, ...]) -> int:
    def is_control(name: str) -> bool:
        return key(name) in words.CONTROLS or bool(re.match(r"no[nt]?[\s_-]", name.casefold()))

    return 0 if is_control(classes[1]) and not is_control(classes[0]) else 1


def _usable_classes(labels: Array, ids: Array, place: str, options: Settings, remarks: Remarks) -> set[str]:
    if options["classes"]:
        classes = {find_value(name, labels, place, "outcome.classes") for name in options["classes"]}
    else:
        classes = {x for x in labels if key(x) not in words.NO_VALUE | words.QUALITY_CONTROLS or x in "+-" and x}
    for label in sorted(set(labels) - classes):
        left_out = ids[labels == label]
        reason = f"labelled '{label}'" if label else "without a label"
        cure = " To analyse them, list the classes in outcome.classes." * bool(label and not options["classes"])
        remarks.note(place, f"left out {counted(len(left_out), 'sample')} {reason}: {listing(left_out, 3)}.{cure}")
    return classes


def read_classes(sheet: Sheet, name: str, options: Settings, remarks: Remarks) -> tuple[Outcome, Array]:
    """Read a column as classes. Also returns which samples have one of them."""
    place, written = f"{sheet.source}, column '{name}'", sheet.columns[name]
    labels = unify(written)
    for usual in sorted(set(labels)):
        if len(spellings := sorted(set(written[labels == usual]))) > 1:
            remarks.note(place, f"{listing(map(repr, spellings))} are one class, '{usual}'")
    classes = tuple(sorted(_usable_classes(labels, sheet.ids, place, options, remarks), key=class_order))
    if len(classes) < 2:
        raise InputError(
            f"{place}: there is {'only the class ' + repr(classes[0]) if classes else 'no label'}, so "
            "nothing to tell apart. Choose another column with outcome.column, or add samples."
        )
    if all(map(looks_numeric, classes)) and len(classes) > _MOST_NUMBERED_CLASSES and not options["classes"]:
        raise InputError(
            f"{place}: with {len(classes)} different numbers this looks continuous, not like "
            "classes. Group its values into classes, or choose another column."
        )
    positive = _default_positive(classes)
    if options["positive"] is not None:
        positive = classes.index(find_value(options["positive"], classes, place, "outcome.positive"))
    codes = np.array([classes.index(label) if label in classes else -1 for label in labels])
    return Outcome(name, codes, classes, positive), codes >= 0
