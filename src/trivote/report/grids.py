"""Tables of numbers as shaded cells."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from trivote.report.style import canvas, column_labels, labels


def grid(cells: pd.DataFrame, scale: str, numbers: str = "", most: float | None = 1) -> Figure:
    """Draw a table of numbers from zero up as shaded cells, with or without the numbers in them."""
    figure, axes = canvas(1.6 + max(1.9, (0.4 if numbers else 0.19) * len(cells)))
    sns.heatmap(
        cells.to_numpy(),
        ax=axes,
        cmap="Blues",
        vmin=0,
        vmax=most,
        annot=bool(numbers),
        fmt=numbers,
        cbar=not numbers,
        cbar_kws={"label": scale, "aspect": 30},
        xticklabels=False,
        yticklabels=False,
    )
    axes.set_yticks(np.arange(len(cells)) + 0.5, labels(cells.index), fontsize=8)
    column_labels(axes, cells.columns, offset=0.5)
    axes.set_title(scale if numbers else "", fontsize=9)
    return figure


def spread_out(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    """Pivot a tidy table, in the order of first appearance."""
    return table.pivot(index=rows, columns=columns, values=values).loc[
        table[rows].unique(), table[columns].unique()
    ]
