"""The three selection methods. docs/python.md maps their parameters to the config.

X has samples in rows and is z-scored; other preprocessing belongs in a Pipeline. In `fit`,
`groups` are subjects, and `batch` and `covariates` are adjusted for.
"""

import warnings
from typing import Any, ClassVar, Self

import numpy as np

from trivote.analysis import find_markers, vote
from trivote.config import ELIMINATION, Settings
from trivote.errors import InputError
from trivote.estimators.base import DEFAULTS, Selector
from trivote.modelling.fitting import choose_panels
from trivote.modelling.records import PANEL


class TriVoteSelector(Selector):
    """Select markers at a stated false discovery rate, or with `support="panel"` a small panel.

    After `fit`: `frequency_`, `q_value_` and `markers_` (a mask) run along the columns of X;
    `panel_` lists the panel's columns, best first; `permutation_p_` is the global test.
    """

    def __init__(
        self,
        *,
        fdr: float = DEFAULTS["fdr"],
        threshold: float | None = DEFAULTS["threshold"],
        n_resamples: int = DEFAULTS["n_resamples"],
        n_permutations: int = DEFAULTS["n_permutations"],
        n_trees: int = DEFAULTS["n_trees"],
        max_depth: int = DEFAULTS["max_depth"],
        top_n: int | str = DEFAULTS["top_n"],
        scorers: tuple[str, ...] = DEFAULTS["scorers"],
        weights: tuple[float, ...] | str = DEFAULTS["weights"],
        vote: str = DEFAULTS["vote"],
        panel_size: int | str = DEFAULTS["panel_size"],
        max_panel_size: int = DEFAULTS["max_panel_size"],
        outcome: str = DEFAULTS["outcome"],
        support: str = "markers",
        options: Settings | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.fdr = fdr
        self.threshold = threshold
        self.n_resamples = n_resamples
        self.n_permutations = n_permutations
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.top_n = top_n
        self.scorers = scorers
        self.weights = weights
        self.vote = vote
        self.panel_size = panel_size
        self.max_panel_size = max_panel_size
        self.outcome = outcome
        self.support = support
        self.options = options
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any, groups: Any = None, batch: Any = None, covariates: Any = None
    ) -> Self:
        """Hold the vote and calibrate it."""
        if self.support not in ("markers", "panel"):
            raise InputError(f"support is {self.support!r}. Set it to 'markers' or 'panel'.")
        if self.support == "markers" and not self.n_permutations and self.threshold is None:
            warnings.warn("With n_permutations=0, markers need a threshold.", stacklevel=2)
        study, training, settings = self._prepare(X, y, groups, batch, covariates)
        tallies = vote(study, training, settings, self.n_jobs or 1)
        markers = find_markers(study, training, tallies, settings, self.n_jobs or 1)
        self.frequency_ = self._by_column(markers.frequency, 0)
        self.q_value_ = self._by_column(markers.q_values, 1 if self.n_permutations else np.nan)
        self.markers_ = self._by_column(markers.called, False)
        self.permutation_p_ = markers.permutation_p
        self._set_panel(choose_panels(study, training, tallies, settings)[PANEL].positions)
        if self.support == "markers":
            self.support_ = self.markers_
        return self


class FMSelector(Selector):
    """Let the classes pick features in turn by FM, or by another scorer given as `measure`.

    After `fit`: `panel_` lists the columns in their order of picking, `panel_classes_` the class
    that picked each, and `scores_` has a row for each class.
    """

    _fixed: ClassVar[Settings] = {"outcome.type": "classes"}

    def __init__(
        self,
        *,
        panel_size: int | str = DEFAULTS["panel_size"],
        max_panel_size: int = DEFAULTS["max_panel_size"],
        measure: str = "fm",
        options: Settings | None = None,
        random_state: Any = 0,
    ) -> None:
        self.panel_size = panel_size
        self.max_panel_size = max_panel_size
        self.measure = measure
        self.options = options
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, groups: Any = None, batch: Any = None, covariates: Any = None
    ) -> Self:
        """Score and pick."""
        study, training, settings = self._prepare(X, y, groups, batch, covariates)
        panel = choose_panels(study, training, [], settings)[PANEL]
        self._set_panel(panel.positions)
        self.scores_ = self._by_column(panel.scores_along(len(self._kept)), 0)
        self.panel_classes_ = panel.owner_names(study.outcome.classes)
        return self


class RFEliminationSelector(Selector):
    """Drop the least important features round by round, until a forest's error rises.

    After `fit`: `panel_` lists the columns kept, `importances_` runs along the columns of X,
    and `errors_` has a row (repeat, size, error) for each round.
    """

    _fixed: ClassVar[Settings] = {"selection.method": ELIMINATION}

    def __init__(
        self,
        *,
        drop: float = DEFAULTS["drop"],
        tolerance: float | None = DEFAULTS["tolerance"],
        min_size: int = DEFAULTS["min_size"],
        max_panel_size: int = DEFAULTS["max_panel_size"],
        n_repeats: int = DEFAULTS["n_repeats"],
        error: str = DEFAULTS["error"],
        n_trees: int = DEFAULTS["n_trees"],
        max_depth: int = DEFAULTS["max_depth"],
        outcome: str = DEFAULTS["outcome"],
        options: Settings | None = None,
        random_state: Any = 0,
    ) -> None:
        self.drop = drop
        self.tolerance = tolerance
        self.min_size = min_size
        self.max_panel_size = max_panel_size
        self.n_repeats = n_repeats
        self.error = error
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.outcome = outcome
        self.options = options
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, groups: Any = None, batch: Any = None, covariates: Any = None
    ) -> Self:
        """Search for the smallest set within the tolerance."""
        study, training, settings = self._prepare(X, y, groups, batch, covariates)
        panel = choose_panels(study, training, [], settings)[PANEL]
        self._set_panel(panel.positions)
        self.importances_ = self._by_column(panel.scores_along(len(self._kept))[0], 0)
        self.errors_ = np.array(panel.errors)
        return self
