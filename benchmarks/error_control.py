"""False discoveries with no signal, and power with some, for each design, outcome and vote."""

import numpy as np
import pandas as pd

from benchmarks.cohorts import preprocessed
from benchmarks.harness import Record, gather, publish
from benchmarks.planting import recovery
from benchmarks.scenarios import (
    LIGHT,
    LIGHTER,
    N_MARKERS,
    SCENARIOS,
    Case,
    classes,
    classical,
    noise,
    plain,
    verdict,
)

_SOURCES = [
    "40",
    "200",
    "1000",
    "5000",
    "alon_colon",
    "stabl_covid",
    "khan_srbct",
    "gastric_metabolomics",
]
VOTES = {
    "majority": {"selection.vote": "majority"},
    "unanimous": {"selection.vote": "unanimous"},
    "threshold": {"selection.vote": "threshold"},
    "elbow": {"selection.vote": "elbow"},
    "learned weights": {"selection.weights": "learned"},
}


def _random_labels(source: str, seed: int) -> Case:
    """Give random labels to a simulated matrix of that many features, or to a real one."""
    rng = np.random.default_rng([seed, *source.encode()])
    values = noise(40, int(source), rng) if source.isdecimal() else preprocessed(source)
    return Case(values, classes(rng.permutation(len(values)) % 2))


def no_signal_t_test(source: str, seed: int) -> Record:
    """Tell whether the t-test finds anything under random labels."""
    return {"any": len(classical(_random_labels(source, seed))) > 0}


def no_signal(source: str, seed: int) -> Record:
    """Tell whether the vote finds anything under random labels."""
    called, markers = verdict(_random_labels(source, seed), LIGHT, seed)
    return {"any": len(called) > 0, "signal": markers.permutation_p <= 0.05}


def scenario(name: str, effect: int, seed: int) -> Record:
    """Run one design or outcome, with markers or without."""
    case = SCENARIOS[name](np.random.default_rng([seed, effect, *name.encode()]), effect)
    truth = np.arange(N_MARKERS * effect)
    theirs = {f"classical_{k}": v for k, v in recovery(classical(case), truth).items()}
    return recovery(verdict(case, LIGHT if effect else LIGHTER, seed)[0], truth) | theirs


def vote_rule(name: str, effect: int, seed: int) -> Record:
    """Run one vote on two classes."""
    case = plain(np.random.default_rng([seed, effect]), effect)
    return recovery(verdict(case, LIGHTER | VOTES[name], seed)[0], np.arange(N_MARKERS * effect))


def _summary(runs: pd.DataFrame, title: str) -> pd.DataFrame:
    null, signal = (runs[runs.effect == e].groupby("name", sort=False) for e in (0, 1))
    table = {
        "no signal: any marker": null.fdr.mean(),
        "FDR": signal.fdr.mean(),
        "power": signal.power.mean(),
    }
    if "classical_power" in runs:
        table |= {
            "classical FDR": signal.classical_fdr.mean(),
            "classical power": signal.classical_power.mean(),
        }
    return pd.DataFrame(table).round(2).rename_axis(title).reset_index()


def _cases(names: list[str], n_null: int, n_signal: int) -> list[Record]:
    counts = {1: n_signal, 0: n_null}
    return [
        {"name": name, "effect": e, "seed": s}
        for name in names
        for e in counts
        for s in range(counts[e])
    ]


def main() -> None:
    """Measure and publish."""
    runs = gather(scenario, _cases(list(SCENARIOS)[1:], 100, 20))
    publish("designs", _summary(runs, "design or outcome"))
    cases = [{"source": source, "seed": seed} for source in _SOURCES for seed in range(50)]
    runs = gather(no_signal, cases).assign(t_test=gather(no_signal_t_test, cases)["any"])
    runs["matrix"] = [f"simulated, {s} features" if s.isdecimal() else s for s in runs.source]
    table = pd.concat([runs, runs.assign(matrix="all")]).groupby("matrix", sort=False)
    columns = {
        "data sets": table.size(),
        "any marker": table["any"].mean(),
        "any by the t-test with BH": table.t_test.mean(),
        "global p at most 0.05": table.signal.mean(),
    }
    publish("no-signal", pd.DataFrame(columns).reset_index())
    publish("votes", _summary(gather(vote_rule, _cases(list(VOTES), 60, 30)), "vote"))
