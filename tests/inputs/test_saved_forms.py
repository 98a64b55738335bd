"""A file as people save it gives the clean file's study, or a message."""

import csv
import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.inputs.forms import (
    FEATURES,
    LABELS,
    SAMPLES,
    VALUES,
    assert_clean,
    labelled_rows,
    labels_of,
    load,
    matrix_rows,
    save,
    sheet_rows,
    turned,
)
from tests.studies import config_of
from trivote import InputError
from trivote.config import resolve
from trivote.inputs import delimited, limits, text_table
from trivote.inputs.files import read_lines
from trivote.inputs.reading import load_study, read_study
from trivote.remarks import Remarks

FORMS = {
    "tabs": {},
    "commas": {"ending": ".csv", "delimiter": ","},
    "commas under another ending": {"ending": ".txt", "delimiter": ","},
    "semicolons and decimal commas": {"ending": ".csv", "delimiter": ";", "decimal": ","},
    "tabs and decimal commas": {"decimal": ","},
    "quoted decimal commas": {"ending": ".csv", "delimiter": ",", "decimal": ","},
    "spaces, as write.table": {"ending": ".txt", "delimiter": " ", "quoting": csv.QUOTE_NONNUMERIC},
    "all quoted": {"delimiter": ",", "quoting": csv.QUOTE_ALL},
    "gzip": {"ending": ".tsv.gz"},
    "Excel's UTF-8": {"delimiter": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n"},
    "Excel's Unicode text": {"encoding": "utf-16", "lineterminator": "\r\n"},
    "old Mac": {"lineterminator": "\r"},
    "workbook": {"ending": ".xlsx"},
    "Parquet": {"ending": ".parquet"},
}
EDITS = {
    "title": lambda rows: [["Table S1: my study"], [], *rows],
    "padded title": lambda rows: [["Table S1", *[""] * (len(rows[0]) - 1)], *rows],
    "comments": lambda rows: [["# exported, with care"], ["# version 2"], *rows, ["# end"]],
    "empty rows": lambda rows: [[], *rows[:3], [""] * len(rows[0]), *rows[3:], [], []],
    "empty columns": lambda rows: [["", *row[:2], "", *row[2:], "", ""] for row in rows],
    "stray spaces": lambda rows: [[f" {cell}\u00a0" for cell in row] for row in rows],
    "upper-case header": lambda rows: [[rows[0][0].upper(), *rows[0][1:]], *rows[1:]],
    "no name over the IDs": lambda rows: [["", *rows[0][1:]], *rows[1:]],
    "R's short header": lambda rows: [rows[0][1:], *rows[1:]],
    "row numbers": lambda rows: [[number or "", *row] for number, row in enumerate(rows)],
    "rows reversed": lambda rows: [rows[0], *rows[:0:-1]],
    "columns reversed": lambda rows: [[row[0], *row[:0:-1]] for row in rows],
}
ORIENTATIONS = pytest.mark.parametrize(
    "turn", [list, turned], ids=["features in rows", "samples in rows"]
)


@ORIENTATIONS
@pytest.mark.parametrize("form", FORMS)
def test_each_form(tmp_path, form, turn):
    assert_clean(load(tmp_path, turn(matrix_rows()), **FORMS[form]))


@ORIENTATIONS
@pytest.mark.parametrize("form", ["tabs", "commas", "workbook"])
@pytest.mark.parametrize("edit", EDITS)
def test_each_edit(tmp_path, edit, form, turn):
    files = EDITS[edit](turn(matrix_rows())), EDITS[edit](sheet_rows())
    if (edit, form) == ("R's short header", "workbook"):
        with pytest.raises(InputError, match="one cell to the right"):
            load(tmp_path, *files, **FORMS[form])
    else:
        assert_clean(load(tmp_path, *files, **FORMS[form]))


@pytest.mark.parametrize(
    "form", [name for name in FORMS if name not in ("workbook", "Parquet", "old Mac")]
)
def test_a_long_file_is_read_in_parts(tmp_path, monkeypatch, form):
    monkeypatch.setattr(delimited, "_CHUNK_CHARACTERS", 20_000)
    monkeypatch.setattr(text_table, "_CELLS_AT_ONCE", 1000)
    values = np.round(np.random.default_rng(0).normal(size=(12, 5200)), 4)
    names = [f"{number:05}" + "\n'a', b" * (number == 3000) for number in range(5200)]
    rows = matrix_rows(features=names, values=values)
    for row, word in ((1000, "NA"), (2000, "<LOD"), (4000, "Inf")):
        rows[row + 1][6], values[5, row] = word, np.nan
    (layer,) = load(tmp_path, rows, **FORMS[form]).layers
    assert layer.features.tolist() == names
    np.testing.assert_array_equal(layer.values, np.float32(values))
    rows[5000][12] = "high"
    with pytest.raises(InputError, match=r"line 5002 \(row '04999'\), column 'S12'"):
        load(tmp_path, rows, **FORMS[form])


@pytest.mark.parametrize("edit", list(EDITS))
def test_each_edit_of_a_matrix_with_its_own_labels(tmp_path, edit):
    assert_clean(load(tmp_path, EDITS[edit](labelled_rows()), False, **FORMS["commas"]))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_survive(tmp_path, encoding):
    labels = ["bénin", "sévère"] * 6
    study = load(
        tmp_path,
        matrix_rows(features=["µ-opioid", *FEATURES[1:]]),
        sheet_rows(labels=labels),
        encoding=encoding,
    )
    assert labels_of(study) == labels
    assert "µ-opioid" in study.layers[0].features


@settings(max_examples=200)
@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.text("aX1\téµ–", min_size=1),
    st.booleans(),
)
def test_text_is_decoded_as_it_was_encoded(tmp_path_factory, encoding, text, chinese):
    text += "基" * (chinese and encoding != "cp1252") + "z"
    (path := tmp_path_factory.getbasetemp() / "text").write_text(text, encoding)
    assert read_lines(str(path)) == [text]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1e3", 1000),
        ("1.5E-02", 0.015),
        ("+2", 2),
        (".5", 0.5),
        ("5.", 5),
        ("−3.5", -3.5),
        ("1,234.5", 1234.5),
        ("1 234.5", 1234.5),
    ],
)
def test_number_spellings(tmp_path, cell, number):
    rows, values = matrix_rows(), VALUES.copy()
    rows[4][3], values[2, 3] = cell, number
    assert_clean(load(tmp_path, rows), values=values)


def test_an_ambiguous_mark_is_asked_about_and_can_be_set(tmp_path):
    counts = np.random.default_rng(0).integers(0, 3000, VALUES.shape)
    rows = matrix_rows(values=[[f"{count:,}" for count in row] for row in counts])
    with pytest.raises(InputError, match="decimals or thousands"):
        load(tmp_path, rows)
    assert_clean(load(tmp_path, rows, changes={"layers.x.decimal": "."}), values=counts)


@pytest.mark.parametrize(("cells", "count"), [(slice(-1), 12), (slice(None), 14)])
def test_a_row_of_the_wrong_length_is_named(tmp_path, cells, count):
    rows = matrix_rows()
    rows[9] = rows[9][cells] + [1.5] * (count == 14)
    with pytest.raises(InputError, match=f"line 10: this row has {count} cells"):
        load(tmp_path, rows)


def test_empty_annotations_may_be_trimmed_from_a_row(tmp_path):
    rows = [[*row, "description"][: 14 - number % 2] for number, row in enumerate(matrix_rows())]
    assert_clean(load(tmp_path, rows))


_NAMES = st.text("abXY01-_.,;'\" é基<$=", max_size=6).map(lambda text: f"n{text}z")


@settings(max_examples=80)
@given(
    st.sampled_from(list(FORMS)),
    st.booleans(),
    st.lists(_NAMES, min_size=1, max_size=9, unique=True),
    st.lists(_NAMES, min_size=6, max_size=9, unique=True),
    st.integers(0, 99),
)
def test_a_generated_study_reads_back_equal(tmp_path_factory, form, turn, features, samples, seed):
    rng, samples = np.random.default_rng(seed), [f"s{name}" for name in samples]
    values = np.round(rng.normal(0, 10.0 ** rng.integers(0, 5), (len(samples), len(features))), 4)
    rows, labels = matrix_rows(samples, features, values), (LABELS * 2)[: len(samples)]
    study = load(
        tmp_path_factory.mktemp("study"),
        turned(rows) if turn else rows,
        sheet_rows(samples, labels),
        **FORMS[form],
    )
    (layer,) = study.layers
    assert dict(zip(study.samples, labels_of(study), strict=True)) == dict(
        zip(samples, labels, strict=True)
    )
    order = np.ix_(
        [samples.index(s) for s in study.samples], [features.index(f) for f in layer.features]
    )
    assert layer.values.shape == values.shape
    np.testing.assert_array_equal(layer.values, np.float32(values)[order])


def _damaged(folder, form, damage):
    options = dict(FORMS[form])
    path = save(folder / f"matrix{options.pop('ending', '.tsv')}", matrix_rows(), **options)
    save(folder / "samples.tsv", sheet_rows())
    path.write_bytes(damage(path.read_bytes()))
    return resolve(config_of(folder, matrix=path.name))


@given(st.sampled_from(["gzip", "workbook", "Parquet"]), st.floats(0, 0.99))
def test_a_truncated_container_is_refused(tmp_path_factory, form, share):
    cut = _damaged(tmp_path_factory.mktemp("cut"), form, lambda raw: raw[: int(share * len(raw))])
    with pytest.raises(InputError, match=r"matrix\."):
        read_study(cut)


@given(st.integers(1, 24), st.integers(0, 11))
def test_text_that_is_cut_within_a_row_is_refused(tmp_path_factory, row, cell):
    rows = matrix_rows()
    with pytest.raises(InputError, match=r"matrix\.tsv"):
        load(tmp_path_factory.mktemp("cut"), [*rows[:row], rows[row][: 1 + cell]])


@settings(max_examples=150)
@given(st.sampled_from(list(FORMS)), st.floats(0, 1), st.binary(max_size=4), st.integers(0, 40))
def test_damage_gives_a_message_or_a_study_never_a_traceback(
    tmp_path_factory, form, share, noise, lost
):
    def damage(raw):
        return raw[: (at := int(share * len(raw)))] + noise + raw[at + lost :]

    with suppress(InputError):
        study = load_study(_damaged(tmp_path_factory.mktemp("bad"), form, damage), Remarks())
        assert set(study.samples) <= set(SAMPLES)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\n\n",
        b"gene\tS01\n",
        b"\x89PNG\r\n\x1a\n\0\0\xff\xfe" * 9,
        b"<html><body>Not found</body></html>",
    ],
)
def test_a_file_that_is_no_table(tmp_path, content):
    with pytest.raises(InputError, match=r"matrix\.tsv"):
        read_study(_damaged(tmp_path, "tabs", lambda _: content))


@pytest.mark.parametrize("form", ["gzip", "Parquet"])
def test_a_small_file_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch, form):
    monkeypatch.setattr(limits, "MAX_CELLS", 100 if form == "Parquet" else 10**7)
    monkeypatch.setattr(delimited, "_PROJECT_AFTER", 1 << 20)
    bomb = gzip.compress((b"g" + b"\t0" * 12 + b"\n") * 100_000) * 300
    with pytest.raises(InputError, match="too large"):
        read_study(_damaged(tmp_path, form, lambda raw: raw + bomb * (form == "gzip")))


def test_a_wide_file_is_read_a_row_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(text_table, "_CELLS_AT_ONCE", 1)
    rows = labelled_rows()
    assert_clean(load(tmp_path, [*rows[:4], [], ["# a comment"], *rows[4:]], sheet=False))
