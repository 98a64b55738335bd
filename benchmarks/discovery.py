"""Planted markers in real matrices: TriVote beside its peers, and each scorer alone."""

from benchmarks.harness import Record
from benchmarks.peers import SELECTORS
from benchmarks.planting import planted, recovery

COHORTS = ["alon_colon", "golub_leukemia", "gravier_breast", "khan_srbct", "stabl_covid"]


def peer(method: str, cohort: str, seed: int) -> Record:
    """Let a peer look for the markers."""
    values, labels, markers = planted(cohort, seed)
    return recovery(SELECTORS[method](values, labels, seed), markers)
