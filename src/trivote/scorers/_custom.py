"""The user's own scorer: `function(X, y)`, as scikit-learn's score functions are."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from runpy import run_path
from typing import Any

import numpy as np

from trivote.arrays import Array
from trivote.errors import InputError
from trivote.scorers import Problem, Scorer


@cache
def load(name: str) -> Callable[[Array, Array], Any]:
    """Find `package.module:function` or `file.py:function`."""
    place, _, function = name.rpartition(":")
    try:
        names = run_path(place) if place.endswith(".py") else vars(import_module(place))
    except Exception as error:
        raise InputError(
            f"The scorer '{name}' cannot be loaded ({error!r}). Check its path, and that it runs."
        ) from error
    if not callable(found := names.get(function)):
        raise InputError(f"The scorer '{name}': {place} has no function '{function}'. Add it.")
    return found


def build(name: str, problem: Problem) -> Scorer:
    """Score by calling the function on a copy of each resample."""
    function, matrix = load(name), problem.matrix
    values = matrix.amounts if getattr(function, "unscaled", False) else matrix.scaled

    def score(counts: Array, rng: np.random.Generator) -> Array:
        rows = np.repeat(np.arange(len(counts)), counts)
        try:
            answer = function(values[rows], problem.outcome.target[rows])
            scores = np.asarray(answer[0] if isinstance(answer, tuple) else answer, np.float64)
        except Exception as error:
            raise InputError(f"The scorer '{name}' failed: {error!r}. Fix it.") from error
        if scores.shape != (matrix.n_features,):
            raise InputError(
                f"The scorer '{name}' gave scores of shape {scores.shape} for "
                f"{matrix.n_features} features. Return one number for each column of X."
            )
        return np.clip(np.nan_to_num(scores), 0, scores[np.isfinite(scores)].max(initial=1))

    return score
