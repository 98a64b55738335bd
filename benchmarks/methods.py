"""The published methods: agreement with the plain recipe, the FM study, and elimination."""

from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.model_selection import train_test_split

from benchmarks.cohorts import cohort_settings, load_cohort, preprocessed
from benchmarks.discovery import PLAIN_RECIPE
from benchmarks.harness import Record, gather, publish, seconds
from benchmarks.peers import plain_scores, plain_votes
from trivote.analysis import cross_validate, fit_split, vote
from trivote.arrays import Array
from trivote.modelling.lssvm import fit_lssvm
from trivote.sampling.sampler import Sampler
from trivote.sampling.splits import Split, main_split
from trivote.sampling.training import prepare

_LUNG = "bhattacharjee_lung"
_COMPARED = [
    "fm",
    "fm_published",
    "welch_t",
    "signal_to_noise",
    "feature_score",
    "fisher_ratio",
    "bhattacharyya",
    "between_within",
    "svm_rfe",
    "trivote",
]
_SEARCHES = {"early stop": {}, "full search": {"elimination.tolerance": None}}


def plain_resample(seed: int) -> Record:
    """One resample of the scikit-learn loop on the colon cohort."""
    scores = plain_scores(
        preprocessed("alon_colon"), load_cohort("alon_colon").outcome.values, seed
    )
    return {"votes": plain_votes(scores).tolist(), "n_sparse": int(np.count_nonzero(scores[1]))}


def our_frequencies(seed: int) -> Record:
    """The frequencies of the plain recipe's config."""
    study = load_cohort("alon_colon")
    (ballots,) = vote(
        study, prepare(study, main_split(study), seed), cohort_settings("alon_colon", PLAIN_RECIPE)
    )
    return {
        "frequency": ballots.frequency().tolist(),
        "n_sparse": (ballots.by_scorer[:, 1] >= 0).sum(axis=1).mean(),
    }


def _agreement() -> pd.DataFrame:
    loop = gather(plain_resample, [{"seed": s} for s in range(400)])
    ours = gather(our_frequencies, [{"seed": 1}])
    runs = {
        f"loop, seed {i + 1}": np.bincount(
            np.concatenate(loop.votes[200 * i :][:200].tolist()), minlength=2000
        )
        / 200
        for i in (0, 1)
    }
    runs["TriVote"], records = np.array(ours.frequency[0]), []
    for (one, a), (other, b) in combinations(runs.items(), 2):
        kept = f"{np.sum((a >= 0.7) & (b >= 0.7))} of {np.sum((a >= 0.7) | (b >= 0.7))}"
        records.append((f"{other} with {one}", np.corrcoef(a, b)[0, 1], np.abs(a - b).max(), kept))
    print(f"lasso features: loop {loop.n_sparse.mean():.0f}, TriVote {ours.n_sparse[0]:.0f}")
    return pd.DataFrame(
        records,
        columns=[
            "frequencies of",
            "correlation",
            "largest gap",
            "both keep, of those that either keeps",
        ],
    )


def _accuracies(labels: Array, probabilities: Array) -> list[float]:
    return [
        score(labels, probabilities.argmax(axis=1))
        for score in (accuracy_score, balanced_accuracy_score)
    ]


def lung_split(seed: int) -> Record:
    """Pick 28 genes on two thirds, and judge them in the paper's way, nested, and on the rest."""
    study, record = load_cohort(_LUNG), {}
    changes = {
        "panel.size": 28,
        "panel.classifier": "lssvm",
        "evaluation.compare": _COMPARED,
        "selection.resamples": 100,
    }
    settings, outcome = cohort_settings(_LUNG, changes), study.outcome
    train, test = map(
        np.sort,
        train_test_split(np.arange(203), test_size=67, stratify=outcome.values, random_state=seed),
    )
    folds = Sampler(outcome.take(train), study.design.take(train)).folds(
        5, np.random.default_rng(seed)
    )
    main = fit_split(study, Split("main", train, test, seed), settings)
    nested = [
        fit_split(study, Split("cv", train[folds != f], train[folds == f], seed, f + 1), settings)
        for f in range(5)
    ]
    held_out = outcome.values[np.concatenate([fit.split.test for fit in nested])]
    training = prepare(study, main.split, seed)
    for name in _COMPARED:
        columns = np.searchsorted(
            training.transforms[0].columns, [column for _, column in main.chosen[name]]
        )
        values = training.features(study, columns)
        models = (
            fit_lssvm(values[folds != f], training.outcome.take(folds != f), "auto", "auto")
            for f in range(5)
        )
        paper = np.vstack([model.predict(values[folds == f]) for f, model in enumerate(models)])
        record[name] = [
            *_accuracies(held_out, paper),
            *_accuracies(held_out, np.vstack([fit.predictions[name] for fit in nested])),
            *_accuracies(outcome.values[test], main.predictions[name]),
        ]
    return record | {"classes": len(set(main.panel.owner_names(outcome.classes)))}


def _lung() -> pd.DataFrame:
    runs, records = gather(lung_split, [{"seed": seed} for seed in range(20)]), []
    for name in _COMPARED:
        means = np.mean(runs[name].tolist(), axis=0).reshape(3, 2)
        records.append((name, *(f"{plain:.3f} / {balanced:.3f}" for plain, balanced in means)))
    print(f"classes with genes in TriVote's panel: at least {runs.classes.min()}")
    return pd.DataFrame(records, columns=["method", "paper's protocol", "nested", "test third"])


def elimination(cohort: str, search: str) -> Record:
    """Cross-validate one kind of search, with a forest as the classifier."""
    changes = {
        "selection.method": "rf_elimination",
        "panel.classifier": "forest",
        "panel.max_size": 100_000,
        "evaluation.repeats": 2,
    }
    study = load_cohort(cohort)
    settings = cohort_settings(cohort, changes | _SEARCHES[search])
    fits = []
    fit_split(
        study, main_split(study), cohort_settings(cohort, changes | {"selection.trees": 2})
    )  # load the kernels
    time = seconds(lambda: fits.extend(cross_validate(study, settings)))
    observed = study.outcome.values[np.concatenate([fit.split.test for fit in fits])]
    accuracy = _accuracies(observed, np.vstack([fit.predictions["panel"] for fit in fits]))[0]
    size = np.median([len(fit.panel.positions) for fit in fits])
    return {"median size": size, "nested accuracy": accuracy, "s a fold": time / len(fits)}


def main() -> None:
    """Measure and publish."""
    publish("lung", _lung())
    publish("agreement", _agreement())
    cases = [
        {"cohort": c, "search": s}
        for c in ("alon_colon", "golub_leukemia", "khan_srbct")
        for s in _SEARCHES
    ]
    publish("elimination", gather(elimination, cases, timed=True).drop(columns="task_seconds"))
