"""Figures of samples and features. Each function draws the table of its own name."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from trivote.report.grids import grid, spread_out
from trivote.report.style import (
    BLUE,
    GREY,
    ORANGE,
    WIDTH,
    canvas,
    colours,
    column_labels,
    label,
    labels,
    legend,
    rows_canvas,
    wrapped,
)
from trivote.results.findings import Summary
from trivote.results.views import labelled

_MOST_IN_A_LEGEND = 12


def _scatter_by(
    axes: Axes, table: pd.DataFrame, column: str, levels: list[str], title: str
) -> None:
    shown = [table[table[column] == level] for level in levels]
    handles = [
        axes.scatter(
            rows.pc1, rows.pc2, s=16, color=colour, marker="os^Dv<>p"[index % 8], linewidths=0
        )
        for index, (rows, colour) in enumerate(zip(shown, colours(len(levels)), strict=True))
    ]
    legend(axes, handles[:_MOST_IN_A_LEGEND], levels[:_MOST_IN_A_LEGEND], label(title, 24))


def samples(table: pd.DataFrame, summary: Summary) -> Figure:
    """Principal components, coloured by outcome and by batch."""
    batches, name = sorted(set(table.batch) - {""}), summary["outcome"]["name"]
    figure = Figure((WIDTH, 6.2 if batches else 3.6), layout="constrained")
    plots = figure.subplots(1 + bool(batches), squeeze=False)[:, 0]
    if summary["classes"]:
        _scatter_by(plots[0], table, "observed", list(summary["classes"]), name)
    else:
        figure.colorbar(
            plots[0].scatter(table.pc1, table.pc2, s=16, c=table.observed, cmap="viridis"),
            label=label(name),
        )
    if batches:
        _scatter_by(plots[1], table, "batch", batches, "batch")
    for axes in plots:
        axes.set(
            xlabel=f"PC1 ({table.pc1_share.iloc[0]:.0%})",
            ylabel=f"PC2 ({table.pc2_share.iloc[0]:.0%})",
        )
    return figure


def _plain_log(axis: Any) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def frequencies(table: pd.DataFrame, summary: Summary) -> Figure:
    """Real against permuted frequencies."""
    figure, axes = canvas()
    handles: list[Any] = [axes.bar(table.above, table.real, 0.095, align="edge", color=BLUE)]
    if table.permuted.notna().any():
        handles += axes.plot(
            (table.above + table.up_to) / 2, table.permuted, "o-", color=ORANGE, clip_on=False
        )
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set(xlabel="Frequency", ylabel="Features", xlim=(0, 1), ylim=(0, None))
    _plain_log(axes.yaxis)
    legend(axes, handles, ["real", "permuted"][: len(handles)])
    return figure


def top_features(table: pd.DataFrame, summary: Summary) -> Figure:
    """The best frequencies, with the cut-off."""
    figure, axes = rows_canvas(labels(table.label))
    axes.barh(range(len(table)), table.frequency, color=np.where(table.marker, BLUE, GREY))
    if 0 < table.marker.sum() < len(table):
        axes.axhline(table.marker.sum() - 0.5, color=ORANGE, linestyle="--")
    axes.set(xlabel="Frequency", xlim=(0, 1))
    return figure


def scorers(table: pd.DataFrame, summary: Summary) -> Figure:
    """The scorers' agreement."""
    return grid(spread_out(table, "scorer", "other", "shared"), "Top features in common", ".0%")


def class_scores(table: pd.DataFrame, summary: Summary) -> Figure:
    """The panel's class-specific scores."""
    cells = spread_out(table, "label", "class", "score")
    return grid((cells / cells.max()).fillna(0), "Share of the class's best score")


def time_points(table: pd.DataFrame, summary: Summary) -> Figure:
    """Frequencies over time."""
    cells = labelled(table).set_index("label").filter(like="frequency_at_")
    figure = grid(
        cells.rename(columns=lambda name: name.removeprefix("frequency_at_")), "Frequency"
    )
    figure.axes[0].set_xlabel("Time point")
    return figure


def heatmap(table: pd.DataFrame, summary: Summary) -> Figure:
    """The best features in every sample."""
    classes, observed = list(summary["classes"]), table.groupby("sample")["observed"].first()
    levels = (observed.map(classes.index) if classes else observed).sort_values(kind="stable")
    cells = spread_out(table, "label", "sample", "value")[levels.index]
    figure, axes = rows_canvas(labels(cells.index), width=7)
    image = axes.imshow(
        cells, aspect="auto", cmap="RdBu_r", vmin=-3, vmax=3, interpolation="nearest"
    )
    figure.colorbar(image, label="Standard deviations", aspect=30)
    axes.set(xticks=[], xlabel=f"Samples, by {label(summary['outcome']['name'])}")
    if classes:
        top = axes.inset_axes((0, 1.01, 1, 0.5 / max(len(cells), 4)), xlim=(0, len(levels)))
        top.set_axis_off()
        sizes = np.bincount(levels, minlength=len(classes))
        bars = top.barh(0, sizes, left=np.cumsum(sizes) - sizes, color=colours(len(classes)))
        names = labels(classes, 24)
        n_columns = min(len(names), 90 // (max(map(len, names)) + 8))
        figure.legend(bars, names, loc="outside upper center", ncols=n_columns)
    return figure


def profiles(table: pd.DataFrame, summary: Summary) -> Figure:
    """The best features against the outcome."""
    names, classes = table.label.unique(), list(summary["classes"])
    n_columns = min(3, len(names))
    n_rows = -(-len(names) // n_columns)
    figure = Figure((7, 1 + 1.9 * n_rows), layout="constrained")
    for index, name in enumerate(names):
        axes, rows = figure.add_subplot(n_rows, n_columns, index + 1), table[table.label == name]
        if classes:
            codes = rows.observed.map(classes.index).to_numpy(int)
            jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(rows))
            axes.scatter(
                codes + jitter,
                rows.value,
                s=8,
                c=[colours(len(classes))[c] for c in codes],
                linewidths=0,
            )
            medians = rows.value.groupby(codes).median()
            axes.hlines(medians, medians.index - 0.35, medians.index + 0.35, color="black")
            column_labels(axes, classes, room=24)
        else:
            censored = rows.get("event", rows.value * 0 + 1) == 0
            axes.scatter(
                rows.observed, rows.value, s=8, c=np.where(censored, GREY, BLUE), linewidths=0
            )
            axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.yaxis.set_major_locator(MaxNLocator(4))
        axes.set_title(wrapped(name, 26), fontsize=8)
    figure.supylabel("Standard deviations", fontsize=9)
    figure.supxlabel(
        label(summary["outcome"]["name"]) + " (grey: censored)" * ("event" in table), fontsize=9
    )
    return figure


def elimination(table: pd.DataFrame, summary: Summary) -> Figure:
    """The error as features are dropped."""
    figure, axes = canvas()
    lines = [
        axes.plot(rows["size"], rows.error, color=BLUE, alpha=0.5, marker=".")[0]
        for _, rows in table.groupby("repeat")
    ]
    kept = axes.scatter(
        table["size"][table.chosen], table.error[table.chosen], color=ORANGE, zorder=3
    )
    axes.set(xscale="log", xlabel="Features left", ylabel="Error")
    axes.invert_xaxis()
    _plain_log(axes.xaxis)
    legend(axes, [lines[0], kept], ["a repeat", "kept"])
    return figure


def enrichment(table: pd.DataFrame, summary: Summary) -> Figure:
    """The most enriched gene sets."""
    figure, axes = rows_canvas(
        (wrapped(name.replace("_", " "), 44) for name in table.gene_set), 0.32, 7
    )
    heights = -np.log10(table.p_value.clip(1e-300))
    areas = 20 + 180 * table.overlap / table.overlap.max()
    axes.scatter(heights, range(len(table)), s=areas, c=np.where(table.q_value <= 0.05, BLUE, GREY))
    for row, (height, overlap, size) in enumerate(
        zip(heights, table.overlap, table.set_size, strict=True)
    ):
        axes.annotate(
            f"{overlap} of {size}",
            (height, row),
            (10, 0),
            textcoords="offset points",
            va="center",
            fontsize=8,
        )
    axes.set(xlabel="−log10 p", xlim=(0, 1.3 * heights.max() + 0.1))
    return figure
