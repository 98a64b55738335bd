"""The inputs that trip up tools of this kind, each with its right result."""

import numpy as np
import pytest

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
    said,
    save,
    sheet_rows,
    turned,
)
from trivote import InputError


def with_label_row(labels=LABELS):
    header, *body = matrix_rows()
    return [header, ["Class", *labels], *body]


@pytest.mark.parametrize(
    ("rows", "sheet", "direction"),
    [
        (labelled_rows(), False, "rows"),
        (matrix_rows(), None, "columns"),
        (with_label_row(), False, "columns"),
    ],
)
def test_three_layouts_are_one_study(tmp_path, rows, sheet, direction):
    assert_clean(study := load(tmp_path, rows, sheet))
    assert f"12 samples in {direction}" in said(study)


@pytest.mark.parametrize("rows", [labelled_rows([0, 1] * 6, "sick"), with_label_row([0, 1] * 6)])
def test_numbers_as_the_matrix_s_own_labels(tmp_path, rows):
    study = load(tmp_path, rows, False)
    assert (labels_of(study), study.layers[0].features.tolist()) == (["0", "1"] * 6, FEATURES)


def test_an_orientation_that_names_cannot_settle_is_set(tmp_path):
    rows = matrix_rows(features=SAMPLES, values=VALUES[:, :12])
    with pytest.raises(InputError, match="orientation"):
        load(tmp_path, rows)
    study = load(tmp_path, rows, changes={"layers.x.orientation": "samples_in_rows"})
    np.testing.assert_array_equal(study.layers[0].values, np.float32(VALUES[:, :12].T))


@pytest.mark.parametrize("turn", [list, turned])
@pytest.mark.parametrize("ending", [".tsv", ".xlsx", ".parquet"])
def test_ids_that_look_like_numbers_stay_text(tmp_path, turn, ending):
    ids = ["007", "07", "1.1", "1.10", "100000", "1e5", "2", "3", "4", "5", "6", "7"]
    assert_clean(load(tmp_path, turn(matrix_rows(ids)), sheet_rows(ids), ending=ending), ids)


def test_features_named_by_their_mass(tmp_path):
    masses = [f"{100 + number}.0450" for number in range(24)]
    assert (
        load(tmp_path, matrix_rows(features=masses, corner="mz")).layers[0].features.tolist()
        == masses
    )


def test_extra_samples_on_either_side_are_counted_and_named(tmp_path):
    sheet = sheet_rows([*SAMPLES[:0:-1], "ghost"], [*LABELS[:0:-1], "tumor"])
    study = load(tmp_path, sheet=sheet)
    assert (study.samples.tolist(), labels_of(study)) == (SAMPLES[1:], LABELS[1:])
    assert "1 sample without measurements: ghost" in said(study)
    assert "samples.tsv: S01" in said(study)


@pytest.mark.parametrize(
    "spelling",
    [
        "X{}.A",
        "/data/run 1/{}-A.bam",
        "{}-AAligned.sortedByCoord.out.bam",
        "{}-a",
        "D:\\raw\\{}-A.d",
    ],
)
def test_names_that_tools_changed_are_matched(tmp_path, spelling):
    ids = [f"{number:03}-A" for number in range(12)]
    study = load(
        tmp_path, matrix_rows([spelling.format(name[:3]) for name in ids]), sheet_rows(ids)
    )
    assert_clean(study, ids)
    assert "sample names matched" in said(study)


def test_an_ambiguous_match_shows_both_spellings(tmp_path):
    with pytest.raises(InputError, match=r"(?s)1 A, 1-A.*X1\.A"):
        load(
            tmp_path,
            matrix_rows(["X1.A", "X1.A.1", *SAMPLES[2:]]),
            sheet_rows(["1-A", "1 A", *SAMPLES[2:]]),
        )


@pytest.mark.parametrize("where", ["columns", "rows", "sheet"])
def test_a_repeated_sample_is_named(tmp_path, where):
    ids = [*SAMPLES[:-1], "S03"]
    files = {
        "columns": (matrix_rows(ids),),
        "rows": (turned(matrix_rows(ids)),),
        "sheet": (None, sheet_rows(ids)),
    }
    with pytest.raises(InputError, match="S03 appears more than once"):
        load(tmp_path, *files[where])


@pytest.mark.parametrize("turn", [list, turned])
def test_repeated_empty_and_dated_features_are_all_kept(tmp_path, turn):
    names = ["TP53", "TP53", "", "1-Mar", "1-Mar", *FEATURES[5:]]
    study = load(tmp_path, turn(matrix_rows(features=names)))
    assert len(set(study.layers[0].features)) == 24
    assert sorted(study.layers[0].values[0]) == sorted(np.float32(VALUES[0]))
    assert "repeated or empty ID" in said(study)
    assert "made dates, kept so: 1-Mar" in said(study)


@pytest.mark.parametrize("turn", [list, turned])
@pytest.mark.parametrize("ending", [".tsv", ".xlsx"])
def test_missing_value_words_are_names_outside_measurements(tmp_path, turn, ending):
    rows = turn(matrix_rows(features=["NA", "NaN", "null", *FEATURES[3:]]))
    study = load(tmp_path, rows, sheet_rows(labels=["None", "Severe"] * 6), ending=ending)
    assert {"NA", "NaN", "null"} < set(study.layers[0].features)
    assert study.outcome.classes == ("None", "Severe")


@pytest.mark.parametrize(
    ("labels", "classes", "positive"),
    [
        ([0, 1], ("0", "1"), "1"),
        ([1, 2, 3], ("1", "2", "3"), "2"),
        (["TRUE", "FALSE"], ("FALSE", "TRUE"), "TRUE"),
        (["0.0", "1.0", "0", "1"], ("0", "1"), "1"),
        (["cancer", "normal"], ("cancer", "normal"), "cancer"),
        (["ALL", "AML"], ("ALL", "AML"), "AML"),
    ],
)
def test_labels_and_the_positive_class(tmp_path, labels, classes, positive):
    study = load(tmp_path, sheet=sheet_rows(labels=(labels * 6)[:12]))
    assert study.outcome.classes == classes
    assert (f"the positive class is '{positive}'" in said(study)) == (len(classes) == 2)


def test_the_positive_class_can_be_set(tmp_path):
    assert "the positive class is 'normal'" in said(
        load(tmp_path, changes={"outcome.positive": "Normal"})
    )


def test_spellings_of_a_class_are_one_class(tmp_path):
    study = load(
        tmp_path, sheet=sheet_rows(labels=["normal", "Tumor", "normal", "tumor ", *LABELS[4:]])
    )
    assert_clean(study)
    assert "'Tumor', 'tumor' are one class" in said(study)


def test_unlabelled_and_quality_control_samples_are_left_out(tmp_path):
    sheet = sheet_rows(labels=["", "QC", "other", "other", "other", *LABELS[5:]])
    study = load(tmp_path, sheet=sheet)
    assert study.samples.tolist() == SAMPLES[2:]
    assert "1 sample without a label" in said(study)
    assert "1 sample labelled 'QC'" in said(study)
    assert (
        load(
            tmp_path, sheet=sheet, changes={"outcome.classes": ["tumor", "normal"]}
        ).samples.tolist()
        == SAMPLES[5:]
    )


def test_numbers_are_never_many_classes(tmp_path):
    sheet = sheet_rows(labels=[3.5 * number for number in range(12)])
    assert "a continuous outcome" in said(load(tmp_path, sheet=sheet))
    with pytest.raises(InputError, match="looks continuous"):
        load(tmp_path, sheet=sheet, changes={"outcome.type": "classes"})


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (sheet_rows(labels=["rare", "rare", *LABELS[2:]]), "the class 'rare' has 2 samples"),
        (
            sheet_rows(patient=[*"abababcdcdcd"[:6], *"cdefgh"]),
            "the class 'normal' has 4 subjects, too few for 5-fold",
        ),
        (sheet_rows([f"other{name}" for name in SAMPLES]), "12 of 12 samples are not in"),
        (sheet_rows(labels=["tumor"] * 12), "constant outcome"),
    ],
)
def test_a_study_that_cannot_run_stops_the_check(tmp_path, command, sheet, message):
    status, _, errors = command(
        "check",
        save(tmp_path / "m.tsv", matrix_rows()),
        "--samples",
        save(tmp_path / "s.tsv", sheet),
    )
    assert status == 1
    assert message in errors


@pytest.mark.parametrize("copy", [[0, 1] * 6, [7.5, -2] * 6])
def test_a_copy_of_the_label_is_no_feature(tmp_path, copy):
    study = load(tmp_path, [*matrix_rows(), ["is_sick", *copy]])
    assert "copies of the outcome: is_sick" in said(study)
    assert "24 features kept" in said(study)


@pytest.mark.parametrize(
    "word", ["NA", "", "#N/A", "Filtered", "<LOD", "Inf", "-inf", "NaN", "n.d."]
)
def test_missing_measurements(tmp_path, word):
    rows, values = matrix_rows(), VALUES.copy()
    rows[5][12], values[11, 4] = word, np.nan
    assert_clean(study := load(tmp_path, rows), values=values)
    assert "1 missing value" in said(study)


@pytest.mark.parametrize(
    ("turn", "place"),
    [
        (list, r"line 6 \(row 'gene05'\), column 'S07'"),
        (turned, r"line 8 \(row 'S07'\), column 'gene05'"),
    ],
)
@pytest.mark.parametrize("text", ["high", "1.2.3", "5%"])
def test_other_text_is_an_error_with_its_place(tmp_path, turn, place, text):
    rows = matrix_rows()
    rows[5][7] = text
    with pytest.raises(InputError, match=rf"matrix\.tsv, {place}: '{text}' is not a number"):
        load(tmp_path, turn(rows))


def test_annotations_and_summaries_are_neither_samples_nor_features(tmp_path):
    header, *body = matrix_rows()
    rows = [[header[0], "gene_name", "Length", *header[1:], "taxid"]]
    rows += [
        [row[0], row[0].upper(), 1000 + i, *row[1:], 9606]
        for i, row in enumerate([*body, ["__no_feature", *range(12)]])
    ]
    assert_clean(study := load(tmp_path, rows))
    assert study.layers[0].names.tolist() == [name.upper() for name in FEATURES]
    assert not study.warnings


def test_names_come_from_a_feature_table(tmp_path):
    table = save(
        tmp_path / "f.csv",
        [["probe", "chrom", "symbol"], ["gene02", "X", "XIST"], ["gene77", "Y", "SRY"]],
        ",",
    )
    assert load(tmp_path, changes={"layers.x.features": str(table)}).layers[0].names[
        :3
    ].tolist() == ["", "XIST", ""]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.tsv"], "absent.tsv: no such file"),
        (["m.tsv", "--samples", "s.tsv", "--outcome", "lable"], "Did you mean 'label'?"),
        (
            ["m.tsv", "--set", "selection.fdrr=0.1"],
            "'selection.fdrr' is not a setting. Did you mean 'fdr'?",
        ),
        (["m.tsv", "--set", "selection.fdr=5"], "below 1"),
        (["m.tsv"], "no labels"),
        (["--config", "m.tsv"], "m.tsv: this is no"),
    ],
)
def test_mistakes_on_the_command_line(tmp_path, monkeypatch, command, arguments, message):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "m.tsv", matrix_rows())
    save(tmp_path / "s.tsv", sheet_rows())
    for verb in ("check", "run"):
        status, _, errors = command(verb, *arguments)
        assert status == 1
        assert message in errors
    assert not (tmp_path / "results").exists()


def test_check_says_what_it_understood_and_warns_of_a_long_run(tmp_path, command):
    files = (
        save(tmp_path / "m.tsv", matrix_rows()),
        "--samples",
        save(tmp_path / "s.tsv", sheet_rows()),
    )
    status, output, _ = command("check", *files)
    assert status == 0
    for phrase in (
        "12 samples in columns, 24 features",
        "normal 6, tumor 6",
        "type log",
        "roughly 1 minute",
    ):
        assert phrase in output
    assert "hours" in command("check", *files, "--set", "permutation.nested=99999")[1]
