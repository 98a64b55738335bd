import io
import os
import shutil
from itertools import combinations

import numpy as np
import pytest
from matplotlib import rc_context
from selenium import webdriver
from selenium.webdriver.common.by import By

from tests.studies import analyse, read, write
from trivote.config import resolve
from trivote.report.drawing import draw, figure_tables
from trivote.report.page import write_report
from trivote.report.style import parameters
from trivote.results.provenance import provenance
from trivote.simulate import simulate
from trivote.tables import write_table

HOSTILE = [
    "<script>console.error(1)</script>",
    "=cmd()",
    "$x_1^{$",
    "a \"b\" 'c'\td",
    "基因一",
    "<img src=x onerror=f()>",
]
TAXON = "k__Bacteria_p__Firmicutes_c__Clostridia_o__Clostridiales_f__Peptostreptococcaceae_"


def report(folder, values, sheet, changes=None):
    findings = analyse(config := write(folder, values, sheet, changes))
    write_report(
        findings, provenance(resolve(config), {}), folder / "report.html", folder / "figures"
    )
    return findings, (folder / "report.html").read_text("utf-8")


@pytest.fixture
def browser():
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync"
    )
    for flag in flags.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        session.set_network_conditions(offline=True, latency=0, throughput=0)
        yield session


def test_offline_page_sorts_searches_and_keeps_names_as_text(tmp_path, browser):
    study = simulate((20, 20), 60, 6, 3)
    report(
        tmp_path,
        study.values.rename(columns=dict(zip(study.markers, HOSTILE, strict=True))),
        study.labels.replace("case", "<b>$ill"),
    )
    browser.get((tmp_path / "report.html").as_uri())

    def column(number):
        cells = browser.find_elements(
            By.CSS_SELECTOR, f"#markers tr:not([hidden]) td:nth-child({number})"
        )
        return [cell.get_attribute("textContent") for cell in cells]

    assert set(HOSTILE) <= set(column(1))
    assert "The data carry a signal" in browser.find_element(By.ID, "verdict").text
    effect = browser.find_element(By.CSS_SELECTOR, "#markers th:nth-child(3)")
    for descending in (False, True):
        effect.click()
        assert column(3) == sorted(column(3), key=float, reverse=descending)
    browser.find_element(By.CSS_SELECTOR, "input[data-table=markers]").send_keys("=CMD()")
    rows = browser.find_elements(By.CSS_SELECTOR, "#markers tbody tr")
    assert [row.is_displayed() for row in rows] == [
        "=cmd()" in row.get_attribute("textContent") for row in rows
    ]
    assert 0 < len(column(1)) < len(rows)
    assert browser.execute_script("return [...document.images].every(image => image.naturalWidth)")
    assert browser.get_log("browser") == []
    assert "'=cmd()" in read(tmp_path / "figures/top_features.tsv").feature.tolist()


def test_formulas_stay_text_in_a_table():
    table = simulate((3, 3), 1, 0).values.assign(
        **{"@name": ["=1+1", "-x", "+", "-1.5", "007", "a=b"]}
    )
    write_table(table, text := io.StringIO())
    assert [line.split("\t")[1] for line in text.getvalue().splitlines()] == [
        "'@name",
        "'=1+1",
        "'-x",
        "+",
        "-1.5",
        "007",
        "a=b",
    ]


def test_no_markers_and_a_panel_of_one_are_said_plainly(tmp_path):
    study = simulate((15, 15), 60, 0)
    _, page = report(tmp_path, study.values, study.labels, {"panel.size": 1})
    for phrase in (
        "no evidence of a signal",
        "No markers were found",
        "nearest misses",
        "The panel has 1 feature.",
        "do not rely",
    ):
        assert phrase in page
    assert "We analysed 30 samples for the outcome label (15 case, 15 control). Of 60" in page
    assert {path.suffix for path in tmp_path.glob("figures/roc.*")} == {".png", ".pdf", ".tsv"}


def test_one_feature(tmp_path):
    study = simulate((15, 15), 1, 0)
    assert report(tmp_path, study.values, study.labels)[0].summary["n_markers"] == 0


@pytest.mark.parametrize(
    ("changes", "figure"),
    [
        (
            {"selection.method": "fm", "panel.classifier": "lssvm", "design.batch": "site"},
            "class_scores",
        ),
        ({"outcome": {"time": "months", "event": "died"}, "design.time": "site"}, "kaplan_meier"),
        (
            {
                "outcome.column": "months",
                "selection.method": "rf_elimination",
                "elimination.repeats": 2,
            },
            "elimination",
        ),
    ],
)
def test_labels_fit_their_figure_and_do_not_overlap(tmp_path, changes, figure):
    study = simulate((9,) * 5, 40, 15, 3)
    sheet = (
        (study.labels + " of a long-named disease")
        .to_frame()
        .assign(site=[*"abb"] * 15, died=[1, 1, 1, 1, 0] * 9)
    )
    sheet["months"] = np.exp(study.values[study.markers[0]])
    findings = analyse(write(tmp_path, study.values.add_prefix(TAXON), sheet, changes))
    tables = figure_tables(findings)
    assert figure in tables
    for name, table in tables.items():
        drawn = draw(name, table, findings.summary)
        with rc_context(parameters()):
            extent = drawn.get_tightbbox()
            rows = [
                text.get_window_extent()
                for text in drawn.axes[0].get_yticklabels()
                if text.get_text()
            ]
        assert drawn.bbox_inches.padded(0.03).count_contains(extent.corners()) == 4, name
        assert not any(a.overlaps(b) for a, b in combinations(rows, 2)), name


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        (
            {"permutation.count": 0, "selection.threshold": 0.7, "evaluation.folds": 0},
            ["a frequency of at least 0.7", "signal is untested", "was not measured"],
        ),
        (
            {
                "selection.vote": "majority",
                "selection.weights": [2, 1, 1],
                "panel.include": ["G000001"],
                "evaluation.repeats": 2,
            },
            ["of most scorers", "weights 2, 1 and 1", "G000001 forced in", "(2 repeats)"],
        ),
        (
            {
                "selection.method": "rf_elimination",
                "panel.classifier": "forest",
                "elimination.repeats": 1,
            },
            ["20% dropped a round", "mean over 30 trees", "Genuer"],
        ),
        (
            {
                "selection.method": "fm",
                "panel.classifier": "lssvm",
                "evaluation.folds": "leave_one_out",
                "panel.size": 2,
            },
            ["measure FM (a fixed number)", "leave-one-out", "gam ="],
        ),
    ],
)
def test_the_methods_follow_the_settings(tmp_path, monkeypatch, changes, phrases):
    monkeypatch.setattr("trivote.report.page.save_figures", lambda *_: None)
    study = simulate((8, 8), 30, 3, 3)
    _, page = report(tmp_path, study.values, study.labels, changes)
    assert [phrase for phrase in phrases if phrase not in page] == []
