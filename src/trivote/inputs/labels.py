"""Read the outcome from the samples' columns."""

import re

import numpy as np

from trivote.arrays import Array
from trivote.config import Settings
from trivote.errors import InputError, counted, listing
from trivote.inputs import vocabulary as words
from trivote.inputs.columns import categories, find_value, mostly_numbers, numbers, unify
from trivote.inputs.numbers import to_number
from trivote.inputs.sheet import Sheet
from trivote.inputs.vocabulary import key
from trivote.outcome import CONTINUOUS, Outcome, class_order, looks_continuous
from trivote.remarks import Remarks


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
    if sheet.label_is_last and varied and varied[-1] == list(sheet.columns)[-1]:
        return varied[-1]
    raise InputError(
        f"{sheet.source}: it is not clear which column is the outcome. Set outcome.column "
        f"(--outcome) to one of: {listing(varied or sheet.columns, 20)}."
    )


def _default_positive(classes: tuple[str, ...]) -> int:
    def is_control(name: str) -> bool:
        return key(name) in words.CONTROLS or bool(re.match(r"no[nt]?[\s_-]", name.casefold()))

    return 0 if is_control(classes[1]) and not is_control(classes[0]) else 1


def _usable_classes(
    labels: Array, ids: Array, place: str, options: Settings, remarks: Remarks
) -> set[str]:
    if options["classes"]:
        classes = {
            find_value(name, labels, place, "outcome.classes") for name in options["classes"]
        }
    else:
        classes = {
            x for x in categories(labels).tolist() if x and key(x) not in words.QUALITY_CONTROLS
        }
    for label in sorted(set(labels) - classes):
        left_out = ids[labels == label]
        reason = f"labelled '{label}'" if label else "without a label"
        cure = " To analyse them, list the classes in outcome.classes." * bool(
            label and not options["classes"]
        )
        remarks.note(
            place,
            f"left out {counted(len(left_out), 'sample')} {reason}: {listing(left_out, 3)}.{cure}",
        )
    return classes


def _classes(sheet: Sheet, name: str, options: Settings, remarks: Remarks) -> tuple[Outcome, Array]:
    place, written = sheet.place(name), sheet.columns[name]
    labels = unify(written)
    for usual in sorted(set(labels)):
        if len(spellings := sorted(set(written[labels == usual]))) > 1:
            remarks.note(place, f"{listing(map(repr, spellings))} are one class, '{usual}'")
    classes = tuple(
        sorted(_usable_classes(labels, sheet.ids, place, options, remarks), key=class_order)
    )
    if len(classes) < 2:
        raise InputError(
            f"{place}: there is "
            f"{'only the class ' + repr(classes[0]) if classes else 'no label'}. A constant "
            "outcome leaves nothing to tell apart. Choose another column with outcome.column, or "
            "add samples."
        )
    if len(classes) > max(4, len(labels) / 2) and mostly_numbers(labels):
        raise InputError(
            f"{place}: with {len(classes)} different numbers this looks continuous, not like "
            "classes. Set outcome.type to continuous, or group its values into classes."
        )
    positive = _default_positive(classes)
    if options["positive"] is not None:
        positive = classes.index(
            find_value(options["positive"], classes, place, "outcome.positive")
        )
    codes = np.array([classes.index(label) if label in classes else -1 for label in labels])
    return Outcome(name, codes, classes, positive, place=place), codes >= 0


def _known(sheet: Sheet, name: str, known: Array, remarks: Remarks) -> Array:
    if not known.all():
        left_out = sheet.ids[~known]
        remarks.note(
            sheet.place(name),
            f"left out {counted(len(left_out), 'sample')} without a value: {listing(left_out, 3)}",
        )
    return known


def _events(sheet: Sheet, name: str) -> tuple[Array, Array]:
    cells = categories(sheet.columns[name])
    said = np.array([key(cell.rpartition(":")[2]) for cell in cells])  # cBioPortal's 1:DECEASED
    happened = np.isin(said, list(words.EVENTS)) & ~np.char.startswith(cells, "-")
    if (unclear := ~happened & ~np.isin(said, list(words.NO_EVENTS)) & (cells != "")).any():
        raise InputError(
            f"{sheet.place(name)}: '{cells[unclear][0]}' (sample '{sheet.ids[unclear][0]}') is "
            "not yes or no. Write 1 where the event happened and 0 where the time is censored."
        )
    if not happened.any():
        raise InputError(
            f"{sheet.place(name)}: no sample has an event, so there is nothing to predict. "
            "Check that 1 marks the event, or choose another outcome.event."
        )
    return happened, cells != ""


def _survival(sheet: Sheet, options: Settings, remarks: Remarks) -> tuple[Outcome, Array]:
    time, event = (sheet.name_of(options[part], f"outcome.{part}") for part in ("time", "event"))
    times, (events, stated) = numbers(sheet, time), _events(sheet, event)
    if (negative := times < 0).any():
        raise InputError(
            f"{sheet.place(time)}: the time of sample '{sheet.ids[negative][0]}' is negative "
            f"({times[negative][0]:g}). Count times from the start of follow-up."
        )
    known = _known(sheet, time, np.isfinite(times), remarks) & _known(sheet, event, stated, remarks)
    return Outcome(time, times, events=events, place=sheet.place(time)), known


def _is_continuous(cells: Array, options: Settings) -> bool:
    if options["type"] != "auto" or options["classes"] or options["positive"] is not None:
        return bool(options["type"] == CONTINUOUS)
    known = [
        cell
        for cell in categories(cells)
        if to_number(cell.replace(",", "."), "") is not None and cell
    ]
    return mostly_numbers(cells) and looks_continuous(np.array(known))


def read_outcome(sheet: Sheet, options: Settings, remarks: Remarks) -> tuple[Outcome, Array]:
    """Read the outcome that `options` name. Also returns which samples have one."""
    if options["time"]:
        outcome, known = _survival(sheet, options, remarks)
    elif _is_continuous(sheet.columns[name := options["column"]], options):
        outcome = Outcome(name, numbers(sheet, name), place=sheet.place(name))
        known = _known(sheet, name, np.isfinite(outcome.values), remarks)
    else:
        return _classes(sheet, name, options, remarks)
    if len(np.unique(outcome.values[known])) < 2:
        raise InputError(
            f"{outcome.place}: the outcome is constant, so there is nothing to predict. "
            "Check its values, or choose another column."
        )
    return outcome, known


def describe_outcome(outcome: Outcome) -> str:
    """Say what kind of outcome was understood."""
    values, samples = outcome.values, counted(len(outcome.values), "sample")
    if outcome.events is not None:
        return (
            f"a survival outcome in {samples}: {counted(int(outcome.events.sum()), 'event')}, "
            f"times up to {values.max():g}"
        )
    if not outcome.classes:
        return (
            f"a continuous outcome in {samples}, from {values.min():g} to {values.max():g} (see "
            "outcome.type)"
        )
    counts = np.bincount(values, minlength=len(outcome.classes))
    sizes = ", ".join(
        f"{name} {count}" for name, count in zip(outcome.classes, counts, strict=True)
    )
    positive = f"; the positive class is '{outcome.classes[outcome.positive]}'" * (len(counts) == 2)
    return f"{len(counts)} classes in {samples}: {sizes}{positive}"
