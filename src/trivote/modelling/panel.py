"""Choose a panel by one method: the vote, one scorer's ranking, or forest elimination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from trivote.arrays import Array, ratio
from trivote.config import ELIMINATION, TRIVOTE, Settings
from trivote.modelling.curve import mean_curve, smallest_good_size
from trivote.modelling.limits import Limits
from trivote.modelling.records import Panel
from trivote.outcome import Outcome
from trivote.sampling.training import REAL, TrainingSet
from trivote.selection.ballots import NOBODY, Ballots
from trivote.selection.ranking import in_turn, owning_classes, pick_in_turn
from trivote.study import Study

if TYPE_CHECKING:
    from trivote.selection.scoring import Election

_RESAMPLES_TO_SIZE_A_RANKING = 50


def _merged(values: Array, lists: Sequence[Array], outcome: Outcome, counts: Array) -> Array:
    """Interleave the layers' rankings by the strength of their features, keeping each order."""
    joined = np.concatenate(lists)
    if len(lists) > 1:
        weights = outcome.balanced(counts)
        centred = values[:, joined] - weights @ values[:, joined]
        effects = np.abs((outcome.contrasts * weights) @ centred).max(axis=0)
        strengths = ratio(effects, np.sqrt(weights @ centred**2))
        parts = np.split(-strengths, np.cumsum([len(own) for own in lists])[:-1])
        joined = joined[np.argsort(np.concatenate([np.sort(p) for p in parts]), kind="stable")]
    return joined


@dataclass(frozen=True)
class Chooser:
    """One training set, and the limits on its panel."""

    study: Study
    training: TrainingSet
    limits: Limits
    settings: Settings

    @property
    def room(self) -> int:
        """How many features may join the forced ones."""
        size = self.settings["panel"]["size"]
        most = size if isinstance(size, int) else self.settings["panel"]["max_size"]
        return max(0, int(most) - len(self.limits.forced))

    def choose(self, method: str, tallies: Sequence[Ballots]) -> Panel:
        """Apply a method, and then `panel.size`."""
        forced, size = self.limits.forced, self.settings["panel"]["size"]
        if not self.room or not len(self.limits.free):
            return Panel(forced)
        if method == ELIMINATION:
            return self._eliminated(self.limits.free)
        panel = self._voted(tallies) if method == TRIVOTE else self._ranked(method)
        if method == TRIVOTE and (least := self.settings["panel"]["min_frequency"]):
            frequent = np.concatenate([t.frequency() for t in tallies])[panel.positions] >= least
            return replace(
                panel, positions=np.append(forced, panel.positions[frequent][: self.room])
            )
        ranking = panel.positions[: self.room]
        if size == "elimination" and len(ranking):
            return replace(self._eliminated(ranking), curve=panel.curve, scores=panel.scores)
        if size == "auto":
            ranking = ranking[: max(0, smallest_good_size(panel.curve, self.room) - len(forced))]
        return replace(panel, positions=np.append(forced, ranking))

    def _curve(self, orders: Sequence[Array], resamples: Sequence[Array]) -> Array:
        most = self.settings["panel"]["max_size"]
        orders = [np.append(self.limits.forced, order)[:most] for order in orders]
        used = np.unique(np.concatenate(orders))
        columns = [np.searchsorted(used, order) for order in orders]
        values = self.training.features(self.study, used)
        return mean_curve(values, self.training.outcome, columns, resamples)

    def _voted(self, tallies: Sequence[Ballots]) -> Panel:
        training, outcome = self.training, self.training.outcome
        most, starts = self.settings["panel"]["max_size"], training.starts
        free = np.isin(np.arange(starts[-1]), self.limits.free)

        def allowed(features: Array, layer: int) -> Array:
            positions = starts[layer] + features[features != NOBODY]
            return np.asarray(positions[free[positions]])

        layers, n_resamples = self.limits.layers, len(tallies[0].ranked)
        overall = [allowed(tallies[i].panel_order(most), i) for i in layers]
        own = [
            [allowed(tallies[i].ranked[b, :most], i) for i in layers] for b in range(n_resamples)
        ]
        used = np.sort(np.concatenate(overall))
        values = training.features(self.study, used)

        def picking_order(lists: Sequence[Array], counts: Array) -> tuple[Array, Array]:
            order = _merged(
                values, [np.searchsorted(used, each) for each in lists], outcome, counts
            )
            if len(outcome.classes) <= 2:
                return used[order], order[:0]
            owners = owning_classes(values[:, order], outcome, counts)
            turns = in_turn(owners)
            return used[order[turns]], owners[turns]

        resamples = training.resamples(REAL, range(n_resamples), self.settings["selection"])
        orders = [picking_order(*pair)[0] for pair in zip(own, resamples, strict=True)]
        ranking, owners = picking_order(overall, np.ones(len(values)))
        picked = dict(zip(ranking.tolist(), owners.tolist(), strict=False))
        merit = np.concatenate([ballots.merit(most) for ballots in tallies])
        merit[self.limits.forced] = 1  # the most that a score can be
        return Panel(ranking, self._curve(orders, resamples), picked, merit=merit)

    def _election(self, positions: Array) -> "Election":
        from trivote.selection.scoring import Election  # a panel from ballots needs no compiler

        return Election(self.study, self.training, positions, self.settings["selection"])

    def _ranked(self, name: str) -> Panel:
        free, options = self.limits.free, self.settings["selection"]
        election, rng = self._election(free), self.training.generator("ranking")
        scorer = election.scorer(name)
        own = np.atleast_2d(scorer(np.ones(len(election.present), np.int64), rng))
        picks, owners = pick_in_turn(own, self.room, rng)
        scores = np.zeros((len(own), self.training.starts[-1]))
        scores[:, free] = own
        picked = dict(zip(free[picks].tolist(), owners.tolist(), strict=True))
        panel = Panel(free[picks], owners=picked if len(own) > 1 else {}, scores=scores)
        if self.settings["panel"]["size"] != "auto":
            return panel
        numbers = range(min(options["resamples"], _RESAMPLES_TO_SIZE_A_RANKING))
        resamples = self.training.resamples(REAL, numbers, options)
        rankings = (scorer(counts[election.present], rng) for counts in resamples)
        orders = [free[pick_in_turn(each, self.room, rng)[0]] for each in rankings]
        return replace(panel, curve=self._curve(orders, resamples))

    def _eliminated(self, candidates: Array) -> Panel:
        from trivote.selection.elimination import eliminate

        candidates = np.sort(candidates)
        problem, rng = self._election(candidates).problem(REAL), self.training.generator("search")
        result = eliminate(problem, self.settings["elimination"], self.room, rng)
        kept, scores = candidates[result.kept.features], np.zeros((1, self.training.starts[-1]))
        scores[0, kept] = result.kept.importances
        positions = np.append(self.limits.forced, kept)
        return Panel(positions, scores=scores, errors=result.errors, search_error=result.kept.error)
