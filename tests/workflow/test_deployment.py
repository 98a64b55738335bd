"""The example gives the same result however it is installed and wherever its jobs run."""

import os
import re
import sys
from importlib.metadata import version

import pytest

from tests.studies import ROOT, execute, read
from tests.workflow.runs import SNAKEMAKE

pytestmark = pytest.mark.system
EXAMPLE = [
    ROOT / "resources/example/counts.tsv",
    "--samples",
    ROOT / "resources/example/samples.tsv",
]


def outcome(results):
    return [read(results / f"{name}.tsv").feature.tolist() for name in ("markers", "panel")]


def environment(folder, *requirements):
    execute(["uv", "venv", "--python", sys.executable, folder])
    execute(
        [
            "uv",
            "pip",
            "install",
            "--compile-bytecode",
            "--link-mode=copy",
            "--python",
            folder,
            *requirements,
        ]
    )
    return folder / "bin"


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    execute(SNAKEMAKE, cwd=(folder := tmp_path_factory.mktemp("local")))
    return folder / "results"


def test_snakemake_s_own_report_has_the_captions(local):
    execute([*SNAKEMAKE, "--report", "snakemake.html"], cwd=local.parent)
    assert "ROC curves of the pooled" in (local.parent / "snakemake.html").read_text("utf-8")


def test_conda_from_a_host_that_has_only_snakemake(tmp_path, local):
    host = environment(tmp_path / "host", f"snakemake=={version('snakemake')}")
    assert "numba" not in execute(["uv", "pip", "list", "--python", host.parent])
    path = os.environ["PATH"].replace(sys.prefix, str(host.parent))
    execute(
        [host / "snakemake", *SNAKEMAKE[3:], "--sdm", "conda"],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
    )
    assert outcome(tmp_path / "results") == outcome(local)


def test_slurm(tmp_path, local):
    command = [
        sys.executable,
        "-m",
        "trivote",
        "run",
        *EXAMPLE,
        "--out",
        "out",
        "--profile",
        "slurm",
    ]
    no_database = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    quickly = [
        "--slurm-init-seconds-before-status-checks",
        "3",
        "--seconds-between-status-checks",
        "2",
    ]
    output = execute(
        ["bash", ROOT / "tests/workflow/one_node_slurm.sh", *command, *no_database, *quickly],
        cwd=tmp_path,
        timeout=1500,
    )
    assert int(re.search(r"SLURM completed (\d+) jobs", output)[1]) >= 5
    assert outcome(tmp_path / "out") == outcome(local)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_read_only_install_in_a_path_with_spaces(tmp_path, local, source):
    requirement = f"trivote @ git+{ROOT.as_uri()}"
    if source == "wheel":
        execute(["uv", "build", "--out-dir", tmp_path, ROOT])
        requirement = next(tmp_path.glob("*.whl"))
    programs = environment(tmp_path / "my tools", requirement)
    # File modes do not bind root, so the install is mounted read-only.
    script = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    command = [programs / "trivote", "run", *EXAMPLE, "--out", "my results"]
    execute(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", script, programs.parent, *command],
        cwd=tmp_path,
    )
    assert outcome(tmp_path / "my results") == outcome(local)
