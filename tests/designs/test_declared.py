"""Designs and outcomes as a sample sheet declares them, or fails to."""

import numpy as np
import pytest

from tests.inputs.forms import LABELS, VALUES, load, matrix_rows, said, sheet_rows
from tests.studies import analyse, measure, write
from trivote import InputError
from trivote.simulate import simulate

STUDY = simulate((24, 24), 80, 6, 2.5)
SHEET = STUDY.labels.to_frame()
PAIRS = [f"p{number // 2}" for number in range(12)]
SURVIVAL = {"outcome": {"time": "months", "event": "died"}}


def test_a_plain_subject_column_is_used_and_that_is_said(tmp_path):
    study = load(tmp_path, sheet=sheet_rows(patient_id=PAIRS))
    assert len(set(study.design.subjects)) == 6
    assert "taken as the subject" in said(study)
    study = load(tmp_path, sheet=sheet_rows(patient_id=PAIRS), changes={"design.subject": None})
    assert len(set(study.design.subjects)) == 12
    assert "looks like a subject" in study.warnings[0]


def test_an_undeclared_batch_and_near_copies_are_warned_of(tmp_path):
    assert "looks like a batch" in load(tmp_path, sheet=sheet_rows(plate=[*"aabb"] * 3)).warnings[0]
    values = np.vstack([VALUES[:-1], VALUES[1] + 0.01])
    assert "S02 and S12" in load(tmp_path, matrix_rows(values=values)).warnings[0]


@pytest.mark.parametrize(
    ("columns", "changes", "message"),
    [
        ({"site": LABELS}, {"design.batch": "site"}, "entirely confounded with site"),
        (
            {"patient": PAIRS, "split": ["test", *["train"] * 11]},
            {"design.test.column": "split"},
            "p0 has samples in the training set and in the test",
        ),
        ({"months": [-1, *range(11)], "died": [1] * 12}, SURVIVAL, "'S01' is negative"),
        ({"months": range(12), "died": [0] * 12}, SURVIVAL, "no sample has an event"),
        ({"months": range(12), "died": [1, 2] * 6}, SURVIVAL, "'2' .* is not yes or no"),
        (
            {"dose": [2.5] * 12},
            {"outcome.column": "dose", "outcome.type": "continuous"},
            "constant",
        ),
        ({"dose": [2.5] * 12}, {"outcome.column": "dose"}, "constant"),
    ],
)
def test_refusals(tmp_path, columns, changes, message):
    with pytest.raises(InputError, match=f"samples.tsv.*{message}"):
        load(tmp_path, sheet=sheet_rows(**columns), changes=changes)


@pytest.mark.parametrize(
    "words", [("1", "0"), ("TRUE", "FALSE"), ("Dead", "alive"), ("1:DECEASED", "0:LIVING")]
)
def test_events_in_their_usual_spellings(tmp_path, words):
    study = load(tmp_path, sheet=sheet_rows(months=range(12), died=words * 6), changes=SURVIVAL)
    assert study.outcome.events.tolist() == [True, False] * 6
    assert "a survival outcome in 12 samples: 6 events" in said(study)


def test_batches_are_left_out_in_turn_and_covariates_are_a_baseline(tmp_path):
    sheet = SHEET.assign(site=[*"abc"] * 16, age=np.arange(48) % 7 + 3.0 * (SHEET.label == "case"))
    findings = analyse(
        write(tmp_path, STUDY.values, sheet, {"design": {"batch": "site", "covariates": ["age"]}})
    )
    assert all(measure(findings, "auc", split=f"batch:{site}") > 0.75 for site in "abc")
    assert (
        0.6
        < measure(findings, "auc", "covariates")
        < measure(findings, "auc", "panel_and_covariates")
    )


def test_the_vote_across_time_points_finds_what_recurs(tmp_path):
    values, sheet = STUDY.values.copy(), SHEET.assign(visit=np.arange(48) % 2)
    values["once"] = np.sin(np.arange(48)) + 9 * (SHEET.label == "case") * sheet.visit
    table = (
        analyse(write(tmp_path, values, sheet, {"design.time": "visit", "evaluation.folds": 0}))
        .tables["time_points"]
        .set_index("feature")
    )
    assert set(table.index[table.recurs]) >= set(STUDY.markers)
    assert table.time_points["once"] == 1


def test_a_panel_keeps_to_the_layers_that_the_test_set_has(tmp_path):
    sheet = SHEET.assign(split=np.repeat(["train", "test"], [36, 12]))
    extra = STUDY.values[STUDY.markers].add_prefix("p_") + np.sin(np.arange(48))[:, None]
    extra.iloc[2:36].to_csv(tmp_path / "protein.csv")
    changes = {"layers.protein.path": str(tmp_path / "protein.csv"), "design.test.column": "split"}
    findings = analyse(write(tmp_path, STUDY.values, sheet, changes))
    assert set(findings.tables["panel"].layer) == {"x"}
    assert set(findings.tables["markers"].layer) == {"x", "protein"}
    assert measure(findings, "auc", split="test") > 0.9
    assert measure(findings, "auc", "layer:protein") > 0.9


def test_an_external_cohort_is_scored_and_teaches_nothing(tmp_path):
    write(
        tmp_path / "other",
        STUDY.values.iloc[32:, ::-1].set_axis(STUDY.values.index[:16]),
        SHEET[32:].set_axis(SHEET.index[:16]),
    )
    config = write(tmp_path, STUDY.values[:32], SHEET[:32], {"evaluation.folds": 0})
    validation = {
        "layers": {"x": str(tmp_path / "other/matrix.tsv")},
        "samples": str(tmp_path / "other/samples.tsv"),
    }
    findings = analyse(config | {"validation": validation})
    assert measure(findings, "auc", split="external") > 0.9
    assert findings.model == analyse(config).model


def test_a_scorer_that_needs_classes_is_refused_for_numbers(tmp_path):
    with pytest.raises(InputError, match="'fm' needs classes"):
        analyse(
            write(
                tmp_path,
                STUDY.values,
                SHEET.assign(label=np.arange(48) / 3),
                {"selection.method": "fm"},
            )
        )
