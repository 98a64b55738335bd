from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

from tests.kernels.matrices import KINDS, awkward
from trivote.forests import Forest
from trivote.kernels.trees import LEAST_TO_SPLIT_NUMBERS, draw_bags, grow_trees, rank_features

N_TREES = 300


def assert_as_close_as_two_seeds(values, target, counts, reference):
    def theirs(seed):
        return (
            reference.set_params(random_state=seed)
            .fit(values, target, sample_weight=counts)
            .feature_importances_
        )

    def ours(seed):
        rng = np.random.default_rng(seed)
        return Forest(
            rank_features(values), target, counts, int(counts.sum()), N_TREES, 6, rng
        ).impurity_importance()

    references, own = list(map(theirs, range(4))), list(map(ours, range(4)))
    between_seeds = np.mean([np.abs(a - b).sum() for a, b in combinations(references, 2)])
    assert own[0].max() > 2 / values.shape[1]
    assert np.mean([np.abs(a - b).sum() for a in own for b in references]) < 1.2 * between_seeds


@pytest.mark.parametrize("kind", KINDS)
def test_importances_agree_with_scikit_learn(kind):
    assert_as_close_as_two_seeds(*awkward(kind), RandomForestClassifier(N_TREES, max_depth=6))


def test_variance_importances_agree_with_scikit_learn():
    values, _, counts = awkward("plain")
    reference = RandomForestRegressor(
        N_TREES, max_depth=6, max_features="sqrt", min_samples_split=LEAST_TO_SPLIT_NUMBERS
    )
    assert_as_close_as_two_seeds(
        values, values[:, :4].astype(float) @ [1, 2, 3, 4], counts, reference
    )


@given(
    st.integers(0, 10**6),
    st.sampled_from([5, 17, 64, 270]),
    st.sampled_from([2, 3, 9]),
    st.sampled_from([1, 3, 70]),
)
def test_the_first_split_is_the_best_one(seed, size, n_classes, most_copies):
    rng = np.random.default_rng(seed)
    values = np.round(rng.normal(size=(size, 19)), 1).astype(np.float32)
    labels, bag = np.arange(size) % n_classes, rng.integers(1, most_copies + 1, size, np.int32)
    trees = grow_trees(rank_features(values), labels, bag[None], 1, 19, rng)
    tree = (
        DecisionTreeClassifier(max_depth=1, random_state=0)
        .fit(values, labels, sample_weight=bag)
        .tree_
    )
    fall = (tree.impurity * tree.weighted_n_node_samples) @ [1, -1, -1]
    assert trees.gain[0] * (2 if n_classes == 2 else 1) == pytest.approx(fall, rel=1e-4)


@given(arrays(np.float32, (9, 4), elements=st.sampled_from([-1.5, 0, 0.25, 3])))
def test_ranks_are_dense(values):
    np.testing.assert_array_equal(rank_features(values).T, rankdata(values, "dense", axis=0) - 1)


def test_bags_follow_the_weights():
    weights = np.array([0, 1, 2, 0, 5, 0])
    bags = draw_bags(weights, 50, 2000, np.random.default_rng(0))
    assert (bags.sum(axis=1) == 50).all()
    np.testing.assert_allclose(bags.mean(axis=0), 50 * weights / 8, rtol=0.03)


def test_shuffle_importance_equals_a_loop_over_scikit_learn_trees():
    values, labels, _ = awkward("plain", 16)
    rng, expected = np.random.default_rng(0), np.zeros(16)
    reference = RandomForestClassifier(N_TREES, max_depth=6, random_state=0).fit(values, labels)
    for tree, drawn in zip(reference.estimators_, reference.estimators_samples_, strict=True):
        unseen = np.setdiff1d(np.arange(80), drawn)
        for feature in set(tree.tree_.feature) - {-2}:
            shuffled = values[unseen]
            shuffled[:, feature] = rng.permutation(shuffled[:, feature])
            errors = [
                np.mean(tree.predict(x, check_input=False) != labels[unseen])
                for x in (shuffled, values[unseen])
            ]
            expected[feature] += (errors[0] - errors[1]) / N_TREES
    ours = Forest(rank_features(values), labels, np.ones(80), 80, 3000, 6, rng).shuffle_importance(
        rng
    )
    assert expected.max() > 0.04
    np.testing.assert_allclose(ours, expected, atol=0.015)
