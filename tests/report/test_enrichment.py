import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact

from trivote import InputError
from trivote.config import resolve
from trivote.enrichment.gene_sets import GeneSet
from trivote.enrichment.overlap import enrich, overlap_table

GENES = [f"G{number}" for number in range(40)]
SOME = st.sets(st.sampled_from(GENES), min_size=1, max_size=20)


@given(st.lists(SOME, min_size=1, max_size=8), SOME)
def test_p_values_are_fisher_s_and_q_values_count_every_set(sets, chosen):
    table = overlap_table(
        [GeneSet("f", str(i), frozenset(s | {"unmeasured"})) for i, s in enumerate(sets)],
        chosen,
        set(GENES),
    ).sort_values("gene_set")
    tests = [
        fisher_exact(
            [[len(s & chosen), len(s - chosen)], [len(chosen - s), 40 - len(s | chosen)]], "greater"
        )
        for s in sets
    ]
    assert table.p_value.tolist() == pytest.approx([test.pvalue for test in tests])
    assert table.q_value.tolist() == pytest.approx(
        false_discovery_control([test.pvalue for test in tests])
    )
    assert table.odds_ratio.tolist() == pytest.approx(
        [test.statistic for test in tests], nan_ok=True
    )


@pytest.fixture
def probes(tmp_path, monkeypatch):
    """Two probes for each gene. Those of the first five are markers, and the last was dropped."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.csv").write_text("".join(f"p{n},g{n // 2}\n" for n in range(80)))
    (tmp_path / "sets.gmt").write_text(
        "".join("\t".join([f"set{n}", "", *GENES[n : n + 6]]) + "\n" for n in (0, 20))
    )
    (tmp_path / "known.txt").write_text("G1\nG30\nelsewhere\n")
    numbers = pd.RangeIndex(80)
    return pd.DataFrame(
        {
            "layer": "x",
            "feature": "p" + numbers.astype(str),
            "name": "",
            "marker": numbers < 10,
            "kept": numbers < 78,
        }
    )


def test_probes_of_one_gene_count_once(probes):
    tables = enrich(
        probes,
        resolve(
            {
                "enrichment": {
                    "gene_sets": ["sets.gmt"],
                    "id_map": "map.csv",
                    "known_markers": "known.txt",
                }
            }
        ),
    )
    counts = ["overlap", "set_size", "n_selected", "n_background"]
    assert tables["enrichment"][counts].to_numpy().tolist() == [[5, 6, 5, 39], [0, 6, 5, 39]]
    assert tables["known_markers"][counts].to_numpy().tolist() == [[1, 2, 5, 39]]


def test_other_ids_give_examples_of_both(probes):
    with pytest.raises(InputError, match=r"sets\.gmt.*G0.*P0.*id_map"):
        enrich(probes, resolve({"enrichment": {"gene_sets": ["sets.gmt"]}}))
