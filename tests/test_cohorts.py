"""Real cohorts. With TRIVOTE_FULL set they run with the default settings, else with fewer draws."""

import os

import numpy as np
import pytest

from benchmarks.cohorts import cohort_settings
from tests.studies import analyse, measure, read
from trivote.analysis import permuted_performance
from trivote.config import resolve
from trivote.enrichment.overlap import enrich
from trivote.inputs.reading import read_study
from trivote.sampling.splits import fold_splits, main_split
from trivote.sampling.training import prepare

FEWER = {
    "selection.resamples": 40,
    "selection.trees": 100,
    "permutation.count": 19,
    "permutation.resamples": 10,
}
TEST_SET = {"design.test.column": "split", "evaluation.folds": 0, "permutation.count": 0}
pytestmark = pytest.mark.usefixtures("data")


def settings_of(name, changes):
    return cohort_settings(name, ({} if "TRIVOTE_FULL" in os.environ else FEWER) | changes)


def test_sex_is_told_by_genes_on_x_and_y(data):
    markers = analyse(settings_of("pickrell_sex", {"evaluation.folds": 0})).tables["markers"]
    genes = (
        read(data / "cohorts/pickrell_sex/features.tsv").set_index("feature").loc[markers.feature]
    )
    assert {"XIST", "RPS4Y1"} <= set(genes.symbol)
    assert genes.chr.isin(["X", "Y"]).sum() >= 15


@pytest.mark.parametrize(
    ("name", "metric", "least"),
    [
        ("golub_leukemia", "accuracy", 0.9),
        ("khan_srbct", "accuracy", 0.9),
        ("breast_tcga", "balanced_accuracy", 0.85),
    ],
)
def test_published_splits(name, metric, least):
    assert measure(analyse(cohort_settings(name, TEST_SET)), metric, split="test") >= least


def test_metabolites_with_missing_values():
    findings = analyse(settings_of("gastric_metabolomics", {}))
    assert findings.summary["n_markers"] > 5
    assert measure(findings, "auc") > 0.85


def test_lung_markers_are_enriched_and_those_of_shuffled_labels_are_not(data, tmp_path):
    sets = {
        "gene_sets": list(map(str, data.glob("gene_sets/*eactome*"))),
        "id_map": str(next(data.glob("gene_sets/*probe*"))),
    }
    changes = {"enrichment": sets, "evaluation.folds": 0}
    sheet = read(data / "cohorts/bhattacharjee_lung/samples.tsv")
    sheet.assign(label=np.random.default_rng(0).permutation(sheet.label)).to_csv(
        tmp_path / "s.csv", index=False
    )
    for more, enriched in (({}, True), ({"samples": str(tmp_path / "s.csv")}, False)):
        settings = resolve(
            (cohort_settings if enriched else settings_of)("bhattacharjee_lung", changes | more)
        )
        features = analyse(settings).tables["features"]
        assert "CHGA" in set(features["name"])
        table = enrich(features, settings)["enrichment"]
        assert (table.q_value <= 0.05).any() == enriched


def test_colorectal_species_hold_across_studies():
    findings = analyse(settings_of("crc_microbiome", {"design.batch": "batch"}))
    assert (
        findings.tables["markers"]
        .feature.str.contains("Fusobacterium|Parvimonas|Peptostreptococcus")
        .any()
    )
    assert findings.tables["performance"].split.str.extract("batch:(.*)")[0].nunique() == 5


def test_subjects_over_time():
    light = {"selection.resamples": 5, "selection.trees": 20, "permutation.count": 0}
    study = read_study(settings := cohort_settings("mars_ibs_longitudinal", light))
    subjects = study.design.subjects
    assert len(set(subjects)) == 75
    assert not any(
        set(subjects[s.train]) & set(subjects[s.test]) for s in fold_splits(study, settings)
    )
    training = prepare(study, main_split(study), 0)
    assert np.mean(
        [permuted_performance(study, training, settings, n) for n in (1, 2)]
    ) == pytest.approx(0.5, abs=0.1)
    timed = cohort_settings(
        "mars_ibs_longitudinal", light | {"design.time": "time", "evaluation.folds": 0}
    )
    assert analyse(timed).tables["time_points"].time_points.max() >= 2
