"""Write the report: one page that needs no network."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from trivote.config import TRIVOTE, scorers_used
from trivote.errors import counted
from trivote.report.drawing import save_figures
from trivote.report.equation import equation
from trivote.results.findings import Findings
from trivote.results.verdict import METRIC_NAMES
from trivote.wiring import captions

_MOST_ROWS, _NEAREST_MISSES, _MOST_SETS = 5000, 15, 30
_HEADINGS = {
    "q_value": "q-value",
    "p_value": "p-value",
    "f_test_q": "F-test q",
    "stand_ins": "stand-ins (r)",
    "n_selected": "selected",
    "n_background": "background",
}
_FEATURE_COLUMNS = [
    "feature",
    "name",
    "layer",
    "class",
    "direction",
    "effect",
    "frequency",
    "q_value",
    "f_test_q",
    "in_panel",
    "stand_ins",
]


def _cell(value: object) -> tuple[str, object]:
    """Give what a cell shows, and the number that it sorts by, if any."""
    if isinstance(value, bool):
        return "yes" if value else "no", None
    if isinstance(value, int | float):
        text = f"{value:.3g}" if isinstance(value, float) else f"{value:,}"
        return ("", "") if value != value else (text, min(value, 1e300))
    return str(value), None


def _shown(table: pd.DataFrame, dropped: list[str]) -> dict[str, Any]:
    """Lay out a table without the columns that say nothing."""
    blank = (table.isna() | (table.astype(object) == "")).all()
    table = table.loc[:, ~blank & ~table.columns.isin(dropped)].head(_MOST_ROWS)
    return {
        "headings": [_HEADINGS.get(name, name.replace("_", " ")) for name in table.columns],
        "rows": [
            [_cell(value) for value in row] for row in table.astype(object).to_numpy().tolist()
        ],
    }


def _performance(table: pd.DataFrame) -> pd.DataFrame:
    table = table[~table.split.str.startswith("batch:") | (table.model == "panel")]
    text = [f"{r.value:.2f} ({r.low:.2f}\u00a0to\u00a0{r.high:.2f})" for r in table.itertuples()]
    cells = table.assign(text=text).pivot_table(
        "text", ["split", "model"], "metric", "first", sort=False
    )
    return (
        cells.reindex(pd.MultiIndex.from_frame(table[["split", "model"]].drop_duplicates()))
        .rename(columns=METRIC_NAMES)
        .reset_index()
    )


def _tables(findings: Findings) -> dict[str, Any]:
    tables, summary = findings.tables, findings.summary
    features = tables["features"]
    columns = [name for name in _FEATURE_COLUMNS if name in features]
    dropped = ["layer"] * (len(summary["layers"]) == 1) + ["class"] * (len(summary["classes"]) == 2)
    chosen = {
        "markers": tables["markers"][columns],
        "misses": features[features.kept & ~features.marker].head(_NEAREST_MISSES)[columns],
        "panel": tables["panel"].drop(columns=["marker"] * (summary["top_n"] == [])),
        "performance": _performance(tables["performance"])
        if len(tables["performance"])
        else tables["performance"],
    }
    for name in ("enrichment", "known_markers"):
        if name in tables:
            rows = tables[name][(tables[name].overlap > 0) | (name == "known_markers")].head(
                _MOST_SETS
            )
            chosen[name] = rows.assign(members=rows.members.str.replace(";", ", ")).drop(
                columns=["n_selected", "n_background"]
            )
    if "time_points" in tables:
        chosen["time_points"] = (
            tables["time_points"].query("recurs").iloc[:, :6].drop(columns="recurs")
        )
    return {name: _shown(table, dropped) for name, table in chosen.items() if len(table)}


def write_report(
    findings: Findings, provenance: dict[str, Any], page: Path, figures: Path, threads: int = 1
) -> None:
    """Draw the figures into their folder, and write the page that embeds them."""
    save_figures(findings, figures, threads)
    settings, sets = provenance["config"], findings.tables.get("enrichment")
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
    )

    def without_folders(text: str) -> str:
        for path in sorted(provenance["checksums"], key=len, reverse=True):
            text = text.replace(path, Path(path).name)
        return text

    environment.filters |= {
        "without_folders": without_folders,
        "counted": counted,
        "one_line": lambda text: " ".join(text.split()),
    }
    html = environment.get_template("page.html").render(
        summary=findings.summary,
        settings=settings,
        voted=settings["selection"]["method"] == TRIVOTE,
        tables=_tables(findings),
        images={path.stem: b64encode(path.read_bytes()).decode() for path in figures.glob("*.png")},
        captions=captions(),
        sets=None
        if sets is None
        else {"tested": len(sets), "enriched": int((sets.q_value <= 0.05).sum())},
        equation=equation(findings),
        scorers=scorers_used(settings),
        versions=provenance["versions"],
    )
    page.write_text(html, "utf-8")
