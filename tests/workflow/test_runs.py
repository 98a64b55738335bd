import json

import numpy as np
import pytest
import yaml

from tests.studies import analyse, execute, read, result_tables, run_command, write
from tests.workflow.runs import SNAKEMAKE, STUDY, rules_in, small_study
from trivote.run_folder import claimed

SCORING = {"read_study", "preprocess", "score", "permute", "tally_votes", "fit_panels"}


def test_a_change_redoes_exactly_what_depends_on_it(tmp_path):
    (sets := tmp_path / "sets.gmt").write_text(
        "\t".join(["planted", "", *STUDY.markers, "G000001", "G000002"])
    )
    config, out = small_study(tmp_path, {"enrichment.gene_sets": [str(sets)]}), tmp_path / "out"
    output = execute(run_command(tmp_path, config))
    for phrase in ("30 samples in columns", "steps", "markers were found", "report.html"):
        assert phrase in output
    assert read(out / "enrichment.tsv").q_value[0] < 0.01
    assert json.loads((out / "summary.json").read_text())["classes"] == {"case": 15, "control": 15}
    np.testing.assert_array_equal(
        read(out / "features.tsv").frequency, analyse(config).tables["features"].frequency
    )

    def redone(*options):
        return rules_in(execute(run_command(tmp_path, config, *options, "--verbose")))

    assert redone() == set()
    assert redone("-n", "--set", "selection.trees=31") == {
        "check_settings",
        "score",
        "permute",
        "tally_votes",
        "fit_panels",
        "tabulate",
        "enrich",
        "report",
    }
    assert yaml.safe_load((out / "config.yaml").read_text())["selection"]["trees"] == 30
    sets.write_text(sets.read_text().replace("planted", "renamed"))
    assert redone("-n") == {"check_settings", "tabulate", "enrich", "report"}
    del config["enrichment"]
    assert redone("--set", "selection.fdr=0.2") == {"check_settings", "tabulate", "report"}
    assert not list(out.glob("enrichment.*")) + list(out.glob("figures/enrichment.*"))
    assert "planted" not in (out / "report.html").read_text("utf-8")
    assert redone("--set", "selection.fdr=0.2") == set()
    values = STUDY.values.copy()
    values.iloc[0, 0] += 1
    values.T.to_csv(tmp_path / "matrix.tsv", sep="\t")
    assert redone("-n") >= SCORING


def test_cores_job_size_and_file_order_change_nothing(tmp_path):
    few = {
        "selection.resamples": 2,
        "permutation.count": 3,
        "permutation.resamples": 1,
        "evaluation.folds": 2,
    }
    execute(run_command(tmp_path, small_study(tmp_path, few), "--cores", "1"))
    other = tmp_path / "other"
    values = STUDY.values.iloc[::-1].sample(frac=1, axis=1, random_state=0)
    config = write(
        other,
        values,
        STUDY.labels.sample(frac=1, random_state=1),
        few | {"jobs.resamples_per_job": 1},
    )
    (other / "my.yaml").write_text(yaml.safe_dump(config))
    execute([*SNAKEMAKE, "--configfile", "my.yaml"], cwd=other)
    assert len(list(other.glob("results/logs/score_main_*"))) == 2
    assert result_tables(other / "results") == result_tables(tmp_path / "out")


def test_the_optional_rules_and_a_scorer_of_one_s_own(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def gap(X, y):\n    return abs(X[y == 1].mean(0) - X[y == 0].mean(0))\n"
    )
    changes = {
        "design.time": "visit",
        "permutation.nested": 2,
        "panel.frequency_weights": True,
        "selection.scorers": ["mine:gap", "f_test"],
        "evaluation.compare": ["fm"],
    }
    config = write(
        tmp_path, STUDY.values, STUDY.labels.to_frame().assign(visit=[1, 2] * 15), changes
    )
    execute(run_command(tmp_path, config, "--latency-wait", "9"), cwd=tmp_path)
    out = tmp_path / "out"
    assert json.loads((out / "summary.json").read_text())["nested_p"] == pytest.approx(1 / 3)
    assert set(read(out / "markers.tsv").query("frequency_gap > 0.8").feature) >= set(STUDY.markers)
    assert "fm" in set(read(out / "performance.tsv").model)
    assert read(out / "time_points.tsv").recurs.any()
    assert read(out / "distances.tsv").shape == (30, 31)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"samples": "absent.tsv"}, "absent.tsv: no such file"),
        ({"selektion.fdr": 0.1}, "Did you mean 'selection'?"),
        ({"outcome.column": "lable"}, "Did you mean 'label'?"),
        ({"evaluation.folds": 20}, "too few for 20-fold"),
    ],
)
def test_snakemake_stops_at_a_mistake_before_any_scoring(tmp_path, changes, message):
    (tmp_path / "my.yaml").write_text(yaml.safe_dump(small_study(tmp_path, changes)))
    assert message in execute([*SNAKEMAKE, "--configfile", "my.yaml"], succeeds=False, cwd=tmp_path)
    assert not list(tmp_path.glob("results/logs/score*"))


def test_a_foreign_folder_and_a_held_one_are_refused(tmp_path):
    config = small_study(tmp_path)
    assert "did not write" in execute(run_command(tmp_path, config, out="."), succeeds=False)
    assert {path.name for path in tmp_path.iterdir()} == {"matrix.tsv", "samples.tsv", "my.yaml"}
    with claimed(tmp_path / "out"):
        assert "another run is at work" in execute(run_command(tmp_path, config), succeeds=False)


def test_a_job_for_every_bootstrap_shows_in_a_dry_run(tmp_path):
    output = execute(
        [
            *SNAKEMAKE,
            "-n",
            "--quiet",
            "rules",
            "--config",
            "jobs={resamples_per_job: 1}",
            "selection={resamples: 330}",
        ],
        cwd=tmp_path,
    )
    assert ["score", "1980"] in [line.split() for line in output.splitlines()]
