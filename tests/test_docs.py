"""The docs' commands run, and the files that must agree do."""

import os
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.config_reference import PAGE, reference
from tests.studies import ROOT, execute, read
from trivote import __version__
from trivote.config import read_config, resolve, scorer_names
from trivote.estimators.base import KEYS

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), PAGE]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def shell(script, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return execute(["bash", "-ec", script], cwd=folder, env=os.environ | {"PATH": path})


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("Snakefile", "src", "rules", "scripts", "envs", "profiles", "config", "resources"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def test_the_readme_s_example_then_the_tutorial_and_the_python_page(checkout):
    shell(re.search(r"^uv run (snakemake .*)", blocks("README.md", "sh")[0], re.M)[1], checkout)
    markers = set(read(checkout / "results/markers.tsv").feature)
    planted = set((ROOT / "resources/example/markers.txt").read_text().split())
    assert len(markers & planted) >= 0.7 * max(len(planted), len(markers))
    assert 'id="figure-enrichment"' in (checkout / "results/report.html").read_text("utf-8")

    (checkout / "my.yaml").write_text(blocks("docs/tutorial.md", "yaml")[0])
    output = shell("".join(blocks("docs/tutorial.md", "sh")), checkout)
    assert all(
        line in output for text in blocks("docs/tutorial.md", "text") for line in text.splitlines()
    )
    assert read(checkout / "scores.tsv").predicted.nunique() == 2
    execute([sys.executable, "-c", "".join(blocks("docs/python.md", "python"))], cwd=checkout)


def test_the_workflow_loads_as_a_module(tmp_path):
    (tmp_path / "Snakefile").write_text(
        blocks("docs/cluster.md", "python")[0].replace("../trivote", str(ROOT))
    )
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    shutil.copy(ROOT / "config/config.yaml", tmp_path / "my.yaml")
    assert "trivote_report" in shell("snakemake -n --quiet rules", tmp_path)


def test_every_config_shown_or_bundled_is_valid():
    configs = [read_config(path) for path in ROOT.glob("config/**/*.yaml")]
    configs += [yaml.safe_load(text) for page in PAGES for text in blocks(page, "yaml")]
    assert len([resolve(config) for config in configs]) >= 6


def test_the_references_are_complete():
    assert PAGE.read_text() == reference()
    for page, names in (("methods", scorer_names()), ("python", KEYS)):
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^):#]+)[#)]", page.read_text("utf-8"))
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_conda_pins_and_versions_follow_the_lock_file():
    locked = {
        (p["name"], p["version"]) for p in tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    }
    pins = dict(
        pin.replace("-base", "").split("=")
        for pin in read_config(ROOT / "envs/trivote.yaml")["dependencies"]
    )
    assert pins.pop("python") == "3.11"
    assert set(pins.items()) <= locked
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.split("[<>=]", name)[0] for name in needed} - set(pins) == {
        "snakemake",
        "jsonschema",
        "tqdm",
    }  # the host's
    assert ("trivote", __version__) in locked
    assert read_config(ROOT / "CITATION.cff")["version"] == __version__
