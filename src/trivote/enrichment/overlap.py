"""The one-sided hypergeometric test of each gene set."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from trivote.config import TRIVOTE, Settings
from trivote.enrichment.gene_sets import GeneSet, read_gmt, read_known, translate, within_limits
from trivote.multiple_testing import benjamini_hochberg


def overlap_table(sets: Sequence[GeneSet], chosen: set[str], background: set[str]) -> pd.DataFrame:
    """Test every set, those with no overlap too, and correct over them all."""
    members = [sorted(each.genes & chosen) for each in sets]
    overlap = np.array([len(genes) for genes in members], np.int64)
    size = np.array([len(each.genes & background) for each in sets], np.int64)
    p_values = (
        hypergeom.sf(overlap - 1, len(background), size, len(chosen))
        if chosen
        else np.ones(len(sets))
    )
    neither = len(background) - size - len(chosen) + overlap
    with np.errstate(divide="ignore", invalid="ignore"):
        odds = overlap * neither / ((size - overlap) * (len(chosen) - overlap))
    table = pd.DataFrame(
        {
            "gene_set": [each.name for each in sets],
            "source": [each.source for each in sets],
            "overlap": overlap,
            "set_size": size,
            "n_selected": len(chosen),
            "n_background": len(background),
            "odds_ratio": odds,
            "p_value": p_values,
            "q_value": benjamini_hochberg(p_values),
            "members": [";".join(genes) for genes in members],
        }
    )
    return table.sort_values(["p_value", "gene_set"], ignore_index=True)


def enrich(features: pd.DataFrame, settings: Settings) -> dict[str, pd.DataFrame]:
    """Test the markers, or the panel of a method that calls none, against the features kept."""
    options, tables = settings["enrichment"], {}
    selected = features["marker" if settings["selection"]["method"] == TRIVOTE else "in_panel"]
    listed = list(zip(features.layer, features.feature, features["name"], strict=True))
    collections = {
        "enrichment": [each for path in options["gene_sets"] for each in read_gmt(path)],
        "known_markers": [read_known(options["known_markers"])] if options["known_markers"] else [],
    }
    for name, sets in collections.items():
        if sets:
            genes = pd.Series(translate(listed, sets, options["id_map"]), features.index)
            background, chosen = (
                set[str]().union(*genes[rows]) for rows in (features.kept, selected)
            )
            tested = within_limits(sets, background, options) if name == "enrichment" else sets
            tables[name] = overlap_table(tested, chosen, background)
    return tables
