import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.scenarios import Case, classes, plain, settings_with
from trivote.analysis import vote
from trivote.sampling.splits import main_split
from trivote.sampling.training import prepare
from trivote.selection.ranking import pick_in_turn
from trivote.selection.vote import cast_ballot, choose_top_n, elbow, min_max, own_lists

# With two votes each, the scorers' own lists are {0, 1}, {0, 2} and {0, 2}.
SCORES = np.array(
    [[10, 9, 1, 5, 0, 0, 0, 0], [4, 0, 2, 1, 0, 0, 0, 0], [1, 0.5, 0.6, 0, 0, 0, 0, 0]]
)


def votes(scores, top_n=2, weights=(1, 1, 1), seed=0, **options):
    rng, scaled = np.random.default_rng(seed), [min_max(own) for own in scores]
    options, weights = settings_with({})["selection"] | options, np.array(weights) / sum(weights)
    ballot = cast_ballot(scaled, own_lists(scaled, top_n, rng), weights, top_n, 5, options, rng)
    return np.flatnonzero(ballot.votes()).tolist()


@pytest.mark.parametrize(
    ("options", "expected"),
    [  # The combined scores are 1, 0.47, 0.4, 0.25 and zeros.
        ({}, [0, 1]),
        ({"weights": (1, 3, 1)}, [0, 2]),
        ({"vote": "majority"}, [0, 2]),
        ({"vote": "unanimous"}, [0]),
        ({"vote": "threshold", "vote_threshold": 0.3}, [0, 1, 2]),
        ({"vote": "elbow"}, [0, 1, 2, 3]),
    ],
)
def test_worked_example(options, expected):
    assert votes(SCORES, **options) == expected


def test_elbow_is_where_the_steep_part_ends():
    assert elbow(np.array([1, 0.8, 0.6, 0.05, 0.04, 0.03, 0.02, 0.01, 0, 0])) == 0.05


@given(
    arrays(float, (3, 12), elements=st.sampled_from([0, 0, 0.5, 1])),
    st.sampled_from(["weighted", "majority", "unanimous", "threshold", "elbow"]),
)
def test_a_score_of_zero_never_gets_a_vote(scores, rule):
    voted = votes(scores, 6, vote=rule)
    assert len(voted) <= 6
    assert scores[:, voted].any(axis=0).all()


def test_ties_go_by_lot():
    tied = np.tile([1, 1, 1, 1, 0, 0.0], (3, 1))
    wins = np.bincount([votes(tied, 1, seed=seed)[0] for seed in range(200)])
    assert len(wins) == 4
    assert wins.min() > 30


@pytest.mark.parametrize(
    ("n_features", "discoveries", "expected"),
    [(1, 1, 1), (40, 0, 6), (300, 0, 30), (5000, 0, 50), (5000, 300, 600), (100, 90, 50)],
)
def test_automatic_top_n(n_features, discoveries, expected):
    assert choose_top_n("auto", 1.0 * (np.arange(n_features) >= discoveries)) == expected


def test_classes_pick_in_turn_and_skip_what_is_taken():
    picks, owners = pick_in_turn(
        np.array([[9, 8, 7, 1, 0], [9, 0, 1, 5, 0.0]]), 5, np.random.default_rng(0)
    )
    assert (picks.tolist(), owners.tolist()) == ([0, 3, 1, 2], [0, 1, 0, 1])


def last_columns(X, y):
    return np.arange(X.shape[1])


def test_learned_weights_go_to_the_scorer_that_predicts():
    study = plain(np.random.default_rng(0), 2).study()
    settings = settings_with(
        {
            "selection.scorers": ["f_test", f"{__name__}:last_columns"],
            "selection.weights": "learned",
            "selection.resamples": 10,
        }
    )
    (ballots,) = vote(study, prepare(study, main_split(study), 0), settings)
    np.testing.assert_allclose(ballots.weights.sum(axis=1), 1)
    assert ballots.weights[:, 0].min() > 0.95


@pytest.mark.parametrize(
    ("changes", "drawn"),
    [
        ({}, [30, 10]),
        ({"selection.resampling": "half"}, [15, 5]),
        ({"selection.balance": "oversample"}, [30, 30]),
    ],
)
def test_kinds_of_resample(changes, drawn):
    labels = 1 * (np.arange(40) % 4 == 0)
    study = Case(np.eye(40), classes(labels)).study()
    for counts in prepare(study, main_split(study), 0).resamples(
        0, range(20), settings_with(changes)["selection"]
    ):
        assert np.bincount(labels, counts).tolist() == drawn
        assert (counts.max() == 1) == (drawn == [15, 5])
