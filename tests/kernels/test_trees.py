from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from tests.kernels.matrices import KINDS, awkward
from trivote.forests import Forest
from trivote.kernels.draws import draw_bags
from trivote.kernels.histograms import N_BINS
from trivote.kernels.ranks import N_RANKS, rank_features
from trivote.kernels.routes import find_leaves
from trivote.kernels.splits import merge_plans
from trivote.kernels.trees import LEAST_TO_SPLIT_NUMBERS, grow_trees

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


def test_importances_agree_where_a_node_draws_several_hands():
    assert_as_close_as_two_seeds(
        *awkward("plain", 1000), RandomForestClassifier(N_TREES, max_depth=6)
    )


def test_importances_agree_where_nodes_are_counted_and_ranks_are_shared():
    values, labels, _ = awkward("600 samples", 30)
    counts = np.ones(600, np.int64)
    assert_as_close_as_two_seeds(
        values, labels, counts, RandomForestClassifier(N_TREES, max_depth=6)
    )


@pytest.mark.parametrize("n_features", [5, 16, 21, 70])
def test_every_feature_is_a_candidate_equally_often(n_features):
    # Only the first feature splits perfectly, so it wins whenever it is a candidate.
    labels, rng = np.arange(40) % 2, np.random.default_rng(0)
    values = rng.normal(size=(40, n_features))
    values[:, 0] = labels
    bags, n_candidates = np.ones((20_000, 40), np.int32), 1 + n_features // 3
    for shift in (0, n_features - 1):
        ranks = rank_features(np.roll(values, shift, axis=1))
        trees = grow_trees(ranks, labels, bags, 1, n_candidates, rng)
        share = np.mean(trees.feature[trees.roots[:-1]] == shift)
        assert share == pytest.approx(n_candidates / n_features, abs=0.015)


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


@given(st.integers(0, 10**6), st.sampled_from([8, 64, 500]), st.sampled_from([1, 3, 70]))
def test_the_first_split_of_numbers_is_the_best_one(seed, size, most_copies):
    rng = np.random.default_rng(seed)
    values = np.round(rng.normal(size=(size, 19)), 1).astype(np.float32)
    numbers = np.r_[0, 2047, rng.integers(2048, size=size - 2)].astype(float)  # none is rounded
    bag = rng.integers(1, most_copies + 1, size, np.int32)
    ranks = rank_features(values)
    trees = grow_trees(ranks, numbers, bag[None], 1, 19, rng)

    def fall(columns):
        tree = DecisionTreeRegressor(max_depth=1).fit(columns, numbers, sample_weight=bag).tree_
        return (tree.impurity * tree.weighted_n_node_samples) @ [1, -1, -1]

    assert trees.gain[0] == pytest.approx(fall(values), rel=1e-3)
    goes_left = ranks[trees.feature[0]] <= trees.threshold[0]
    assert trees.gain[0] == pytest.approx(fall(goes_left[:, None]), rel=1e-3)


@pytest.mark.parametrize("size", [256, 257, 1000])
def test_many_values_share_the_ranks_evenly_and_in_order(size):
    values = np.random.default_rng(0).permutation(size)
    ranks = rank_features(values[:, None].astype(np.float32))[0][np.argsort(values)].astype(int)
    assert (np.diff(ranks) >= 0).all()
    assert set(np.bincount(ranks, minlength=N_RANKS)) <= {size // N_RANKS, -(-size // N_RANKS)}


@given(arrays(np.float32, (9, 4), elements=st.sampled_from([-1.5, 0, 0.25, 3])))
def test_ranks_keep_order_and_ties(values):
    np.testing.assert_array_equal(
        rankdata(rank_features(values).T, axis=0), rankdata(values, axis=0)
    )


@pytest.mark.parametrize("n_values", [2, 3, N_BINS])
def test_a_large_node_can_cut_between_any_of_a_few_values(n_values):
    values = np.arange(640) % n_values
    ranks, bag = rank_features(values[:, None].astype(np.float32)), np.ones((1, 640), np.int32)
    for cut in range(n_values - 1):
        trees = grow_trees(ranks, 1 * (values > cut), bag, 1, 1, np.random.default_rng(0))
        np.testing.assert_array_equal(ranks[0] > trees.threshold[0], values > cut)


@pytest.mark.parametrize("size", [N_RANKS, 1000])
def test_a_full_tree_parts_all_ranks(size):
    rng = np.random.default_rng(0)
    ranks = rank_features(rng.normal(size=(size, 1)).astype(np.float32))
    labels = rng.integers(2, size=N_RANKS)[ranks[0]]
    trees = grow_trees(ranks, labels, np.ones((1, size), np.int32), 300, 1, rng)
    leaves = find_leaves(trees, ranks)[0]
    assert len(set(zip(leaves, labels, strict=True))) == len(set(leaves))


def test_the_plans_of_merges_fit_their_array():
    merges, counts = merge_plans()
    assert counts.max() < merges.shape[1]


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
