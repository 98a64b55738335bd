"""Everything that the report shows: the result tables, the summary, and the figures' data."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

Summary = dict[str, Any]


@dataclass
class Findings:
    """`tables` and `views` are keyed by the names of their files."""

    summary: Summary
    tables: dict[str, pd.DataFrame]
    views: dict[str, pd.DataFrame] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
    checksums: dict[str, str] = field(default_factory=dict)
