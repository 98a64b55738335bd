"""The saved model, on new samples."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import trivote
from tests.studies import ROOT, analyse, read, write
from trivote.simulate import simulate

STORED = ROOT / "tests" / "data" / "format1"
CASES = {
    "counts": ("counts", {}),
    "composition": ("composition", {}),
    "metabolites": ("metabolites", {"panel.frequency_weights": True}),
    "lssvm": ("intensities", {"panel.classifier": "lssvm"}),
    "forest": ("log", {"panel.classifier": "forest"}),
    "adjusted": ("counts", {"design.batch": "site", "design.covariates": ["age"]}),
    "continuous": ("log", {"outcome.column": "months"}),
    "survival": ("log", {"outcome": {"time": "months", "event": "died"}}),
}


def trained(folder, name):
    """Fit a case; give the model's path, the test samples, their sheet and their predictions."""
    kind, changes = CASES[name]
    study, rng = simulate((14, 14, 14), 40, 6, 3, kind=kind), np.random.default_rng(0)
    sheet = study.labels.to_frame().assign(
        split=np.repeat(["train", "test"], [36, 6]),
        site=[*"ab"] * 21,
        age=rng.normal(50, 9, 42),
        died=[1, 1, 0] * 14,
    )
    sheet["months"] = rng.random(42) + 2 * (sheet.label == "type1")
    fixed = {
        "layers.x.type": kind,
        "design.test.column": "split",
        "evaluation.folds": 0,
        "permutation.count": 0,
        "selection.trees": 10,
    }
    findings = analyse(write(folder, study.values, sheet, fixed | changes))
    (folder / "model.json").write_text(json.dumps(findings.model))
    return (
        folder / "model.json",
        study.values[36:],
        sheet[36:],
        findings.tables["predictions"].query("model == 'panel'"),
    )


def assert_same(found, expected):
    assert found.select_dtypes("number").nunique().min() > 1 or len(found) == 1
    pd.testing.assert_frame_equal(
        found, expected[found.columns].reset_index(drop=True), check_dtype=False, atol=1e-6
    )


@pytest.mark.parametrize("name", CASES)
def test_predictions_equal_the_run_s_in_a_batch_and_alone(tmp_path, command, name):
    model, new, sheet, expected = trained(tmp_path, name)
    assert_same(trivote.predict(model, new.iloc[:, ::-1].assign(extra=5), sheet), expected)
    for one in (new[2:3], new[2:3].T):
        one.to_csv(tmp_path / "one.csv")
        status, output, errors = command(
            "predict", model, tmp_path / "one.csv", "--samples", tmp_path / "samples.tsv"
        )
        assert (status, errors) == (0, "")
        assert_same(read(io.StringIO(output)), expected[2:3])


@pytest.mark.parametrize("name", ["adjusted", "lssvm", "forest", "composition", "survival"])
def test_stored_models_of_format_1_still_open(name):
    found = trivote.predict(
        STORED / f"{name}.json", STORED / f"{name}.new.tsv", STORED / "samples.tsv"
    )
    assert json.loads((STORED / f"{name}.json").read_text())["format"] == 1
    assert_same(found, read(STORED / f"{name}.expected.tsv"))


def test_what_is_missing_is_named(tmp_path):
    feature = json.loads((model := STORED / "adjusted.json").read_text())["layers"][0]["features"][
        0
    ]
    new = read(STORED / "adjusted.new.tsv")
    with pytest.raises(trivote.InputError, match=f"lacks 1 feature of the panel.*{feature}"):
        trivote.predict(model, new[new.feature != feature], STORED / "samples.tsv")
    with pytest.raises(trivote.InputError, match="adjusts for 'age'"):
        trivote.predict(model, new)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"scale": [', '"scale": [1, '), "damaged"),
        (lambda text: text.replace('"intercepts"', '"other"'), "lacks 'intercepts'"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_model(tmp_path, damage, message):
    (tmp_path / "model.json").write_text(damage((STORED / "lssvm.json").read_text()))
    with pytest.raises(trivote.InputError, match=f"model.json.*{message}"):
        trivote.predict(tmp_path / "model.json", STORED / "lssvm.new.tsv")


def test_a_panel_across_layers_takes_a_file_for_each(tmp_path, command):
    study = simulate((20, 20), 40, 6, 2)
    study.values.iloc[:, 20:].to_csv(tmp_path / "b.csv")
    sheet = study.labels.to_frame().assign(split=["test"] * 4 + ["train"] * 36)
    changes = {
        "layers.b.path": str(tmp_path / "b.csv"),
        "panel.include": ["G000001", "G000040"],
        "design.test.column": "split",
        "evaluation.folds": 0,
    }
    findings = analyse(write(tmp_path, study.values.iloc[:, :20], sheet, changes))
    (model := tmp_path / "model.json").write_text(json.dumps(findings.model))
    _, output, _ = command("predict", model, tmp_path / "b.csv", tmp_path / "matrix.tsv")
    assert_same(
        read(io.StringIO(output))[:4], findings.tables["predictions"].query("model == 'panel'")
    )
    assert "G000040" in command("predict", model, tmp_path / "matrix.tsv")[2]
