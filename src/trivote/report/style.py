"""One colour-blind-safe style, and labels that fit and stay text."""

import textwrap
from collections.abc import Iterable
from functools import cache
from typing import Any

import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#a6a6a6"
_OKABE_ITO = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#333333", "#F0E442"]
_FALLBACKS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "PingFang SC",
    "Arial Unicode MS",
)
WIDTH = 5.6


@cache
def _families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACKS if name in installed)]


@cache
def _drawable() -> frozenset[int]:
    fonts = (font_manager.get_font(font_manager.findfont(family)) for family in _families())
    return frozenset(code for font in fonts for code in font.get_charmap())


def parameters() -> dict[Any, Any]:
    """Matplotlib's settings. A `$` in a feature's name is a dollar sign, not mathematics."""
    return dict(sns.axes_style("ticks")) | {
        "font.family": _families(),
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 8,
    }


def colours(count: int) -> list[Any]:
    """Give that many colours."""
    return (
        _OKABE_ITO[:count]
        if count <= len(_OKABE_ITO)
        else list(sns.color_palette("viridis", count))
    )


def label(text: object, most: int = 38) -> str:
    """Shorten in the middle, since a taxon's end tells most. What no font has becomes its code."""
    words = " ".join(str(text).split())
    words = "".join(c if ord(c) in _drawable() else f"\\u{ord(c):04x}" for c in words)
    return words if len(words) <= most else f"{words[: most // 3]}…{words[most // 3 - most + 1 :]}"


def labels(texts: Iterable[object], most: int = 38) -> list[str]:
    """Shorten several."""
    return [label(text, most) for text in texts]


def wrapped(text: object, width: int) -> str:
    """Fit text into at most two lines or so."""
    return textwrap.fill(label(text, 2 * width - 4), width)


def canvas(height: float = 3.6, width: float = WIDTH) -> tuple[Figure, Axes]:
    """Start a figure of one plot."""
    figure = Figure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def rows_canvas(
    names: Iterable[str], row: float = 0.19, width: float = WIDTH
) -> tuple[Figure, Axes]:
    """Start a plot with a labelled row for each name, from the top."""
    names = list(names)
    figure, axes = canvas(1.1 + row * max(len(names), 4), width)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set_ylim(len(names) - 0.4, -0.6)
    return figure, axes


def legend(
    axes: Axes, handles: list[Any], names: Iterable[object], title: str | None = None
) -> None:
    """Put a legend beside the plot, where it covers nothing."""
    axes.legend(
        handles,
        labels(names, 24),
        title=title,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        alignment="left",
    )


def column_labels(axes: Axes, names: Iterable[object], room: int = 36, offset: float = 0) -> None:
    """Label positions 0, 1, ... along x, slanted if they would take more than `room` letters."""
    short = labels(names, 22)
    slanted = len(short) * (max(map(len, short)) + 1) > room
    style: dict[str, Any] = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    )
    axes.set_xticks([offset + index for index in range(len(short))], short, fontsize=8, **style)
