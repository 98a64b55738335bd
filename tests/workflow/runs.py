"""A small study for whole runs."""

import re
import sys

from tests.studies import ROOT, write
from trivote.simulate import simulate

STUDY = simulate((15, 15), 60, 4, 2.5)
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]


def small_study(folder, changes=None):
    return write(folder, STUDY.values, STUDY.labels, changes)


def rules_in(output):
    """Name the rules in Snakemake's table of jobs."""
    return set(re.findall(r"^(\w+) +\d+$", output, re.MULTILINE)) - {"total", "all"}
