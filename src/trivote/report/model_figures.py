"""Figures of the panel's performance. Each function draws the table of its own name."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from trivote.report.grids import grid, spread_out
from trivote.report.style import (
    BLUE,
    GREY,
    ORANGE,
    canvas,
    colours,
    label,
    labels,
    legend,
    rows_canvas,
)
from trivote.results.findings import Summary
from trivote.results.verdict import CHANCE, METRIC_NAMES

_UNIT = (-0.02, 1.02)


def _intervals(table: pd.DataFrame, names: "pd.Series[str]") -> Figure:
    figure, axes = rows_canvas(labels(names), 0.24)
    rows, shades = np.arange(len(table)), np.where(table.model == "panel", BLUE, GREY)
    axes.hlines(rows, table.low, table.high, colors=shades.tolist())
    axes.scatter(table.value, rows, c=shades, zorder=3)
    axes.axvline(CHANCE[metric := table.metric.iloc[0]], color=GREY, linestyle="--", linewidth=1)
    axes.set_xlabel(METRIC_NAMES[metric])
    return figure


def performance(table: pd.DataFrame, summary: Summary) -> Figure:
    """Every model's headline measure."""
    return _intervals(table, table.model + " (" + table.split + ")")


def layers(table: pd.DataFrame, summary: Summary) -> Figure:
    """The joint panel beside each layer's."""
    return _intervals(table, table.model.replace("panel", "joint panel").str.removeprefix("layer:"))


def batches(table: pd.DataFrame, summary: Summary) -> Figure:
    """The panel on each batch left out."""
    return _intervals(table, table.split.str.removeprefix("batch:"))


def panel_size(table: pd.DataFrame, summary: Summary) -> Figure:
    """Out-of-bag performance by size."""
    figure, axes = canvas()
    axes.plot(table["size"], table.out_of_bag, color=BLUE, marker=".")
    chosen = axes.axvline(summary["panel_size"], color=ORANGE, linestyle="--")
    axes.set(
        xlabel="Features", ylabel=f"Out-of-bag {'AUC' if summary['classes'] else 'correlation'}"
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    legend(axes, [chosen], [f"chosen: {summary['panel_size']}"])
    return figure


def _lines(table: pd.DataFrame, x: str, y: str, step: str = "default", **limits: Any) -> Figure:
    figure, axes = canvas()
    curves = dict(list(table.groupby("curve", sort=False)))
    handles = [
        axes.plot(rows[x], rows[y], color=colour, drawstyle=step, zorder=9 - index)[0]
        for index, (rows, colour) in enumerate(
            zip(curves.values(), colours(len(curves)), strict=True)
        )
    ]
    axes.set(
        xlabel=x.replace("_", " ").capitalize(), ylabel=y.replace("_", " ").capitalize(), **limits
    )
    legend(axes, handles, curves)
    return figure


def _with_diagonal(figure: Figure, through: float = 0.5) -> Figure:
    figure.axes[0].axline(
        (through, through), slope=1, color=GREY, linestyle="--", linewidth=1, zorder=-99
    )
    return figure


def roc(table: pd.DataFrame, summary: Summary) -> Figure:
    """ROC curves."""
    return _with_diagonal(
        _lines(table, "false_positive_rate", "sensitivity", xlim=_UNIT, ylim=_UNIT)
    )


def precision_recall(table: pd.DataFrame, summary: Summary) -> Figure:
    """Precision against recall."""
    return _lines(table, "recall", "precision", "steps-pre", xlim=_UNIT, ylim=_UNIT)


def decision(table: pd.DataFrame, summary: Summary) -> Figure:
    """Net benefit by threshold."""
    return _lines(table, "threshold", "net_benefit", xlim=(0, 1), ylim=(-0.15, 0.55))


def kaplan_meier(table: pd.DataFrame, summary: Summary) -> Figure:
    """Survival by risk group."""
    figure = _lines(table, "time", "survival", "steps-post", ylim=_UNIT)
    figure.axes[0].set_xlabel(label(summary["outcome"]["name"]))
    return figure


def calibration(table: pd.DataFrame, summary: Summary) -> Figure:
    """Predicted against observed shares."""
    figure, axes = canvas()
    axes.plot(table.predicted, table.observed, "o-", color=BLUE)
    axes.set(xlabel="Predicted probability", ylabel="Share observed", xlim=_UNIT, ylim=_UNIT)
    return _with_diagonal(figure)


def predicted(table: pd.DataFrame, summary: Summary) -> Figure:
    """Predicted against observed values."""
    (figure, axes), name = canvas(), label(summary["outcome"]["name"])
    axes.scatter(table.observed, table.predicted, s=14, color=BLUE, linewidths=0)
    axes.set(xlabel=f"Observed {name}", ylabel=f"Predicted {name}")
    return _with_diagonal(figure, table.observed.mean())


def confusion(table: pd.DataFrame, summary: Summary) -> Figure:
    """Observed against predicted classes."""
    figure = grid(
        spread_out(table, "observed", "predicted", "count"), "Predictions", "d", most=None
    )
    figure.axes[0].set(xlabel="Predicted", ylabel="Observed")
    return figure
