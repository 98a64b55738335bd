"""Save each figure as PNG and PDF, with its table."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from trivote.report import feature_figures, model_figures
from trivote.report.curves import table_views
from trivote.report.style import parameters
from trivote.results.findings import Findings, Summary
from trivote.tables import write_table

_DPI = 130
_N_PROFILES = 6


def figure_tables(findings: Findings) -> dict[str, pd.DataFrame]:
    """Give the table of every figure that applies to a run."""
    values = findings.views["heatmap"]
    profiles = values[values.label.isin(values.label.unique()[:_N_PROFILES])]
    return {"profiles": profiles} | findings.views | table_views(findings.tables, findings.summary)


def draw(name: str, table: pd.DataFrame, summary: Summary) -> Figure:
    """Draw one figure, with its layout settled."""
    with rc_context(parameters()):
        function = getattr(model_figures, name, None) or getattr(feature_figures, name)
        figure: Figure = function(table, summary)
        FigureCanvasAgg(figure)
        figure.set_dpi(_DPI)
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)  # or each format would lay it out, and draw it, twice
    return figure


def _save(folder: Path, summary: Summary, name: str, table: pd.DataFrame) -> None:
    write_table(table, folder / f"{name}.tsv")
    figure = draw(name, table, summary)
    with rc_context(parameters()):
        figure.savefig(folder / f"{name}.png", dpi=_DPI)
        figure.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})


def save_figures(findings: Findings, folder: Path, threads: int) -> None:
    """Fill a folder with a run's figures."""
    folder.mkdir(exist_ok=True)
    tables = figure_tables(findings)
    # Forked workers need not import the plotting libraries again.
    with ProcessPoolExecutor(threads, get_context("fork")) as pool:
        share_out = pool.map if threads > 1 else map
        list(share_out(partial(_save, folder, findings.summary), tables, tables.values()))
