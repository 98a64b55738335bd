from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_selection import RFE, chi2, f_classif
from sklearn.metrics import mutual_info_score
from sklearn.svm import SVC

from benchmarks.scenarios import classes, settings_with
from tests.kernels.matrices import awkward
from tests.studies import ROOT
from trivote import InputError, TriVoteSelector
from trivote.config import scorer_names
from trivote.preprocessing.recipes import Recipe
from trivote.scorers import Matrix, Problem, build_scorer
from trivote.scorers.mutual_information import quantile_bins
from trivote.scorers.svm_rfe import elimination_order
from trivote.simulate import simulate
from trivote.study import Design


def scores(name, values, labels, counts=None, **options):
    """Score values as they are, with no preprocessing."""
    values = np.ascontiguousarray(values, np.float32)
    ones, rng = np.ones(values.shape[1], np.float32), np.random.default_rng(0)
    untouched = SimpleNamespace(scale=ones, centre=0 * ones, recipe=Recipe("log"), columns=ones)
    design = Design.of_subjects(np.arange(len(values)))
    options = settings_with({})["selection"] | options
    problem = Problem(Matrix(values, [untouched]), classes(np.asarray(labels)), design, options)
    return build_scorer(name, problem, rng)(
        np.ones(len(values), np.int64) if counts is None else counts, rng
    )


@pytest.fixture
def resample():
    values, labels, counts = awkward("five classes")
    values, rows = values + 5, np.repeat(np.arange(80), counts)
    return SimpleNamespace(
        given=(values, labels, counts), x=values[rows].astype(float), y=labels[rows], rows=rows
    )


@pytest.mark.parametrize("name", scorer_names())
def test_recovers_planted_markers_and_ignores_a_constant(name):
    study = simulate((20, 16, 14), 100, 6, 3, seed=1)
    selector = TriVoteSelector(
        scorers=[name], n_resamples=8, n_permutations=0, threshold=0.6, n_trees=100
    )
    found = set(selector.fit(study.values, study.labels).get_feature_names_out())
    assert len(found & set(study.markers)) >= 5
    values, labels, counts = awkward("five classes", 20)
    values[counts > 0, 15] = 1
    own = np.atleast_2d(scores(name, values, labels, counts, trees=20))
    assert np.isfinite(own).all()
    assert not own[:, 15].any()


def test_chi_squared(resample):
    np.testing.assert_allclose(
        scores("chi_squared", *resample.given), chi2(resample.x, resample.y)[0], rtol=1e-4
    )


def test_mutual_information(resample):
    bins = quantile_bins(resample.given[0], 4)
    assert (np.bincount(bins[0]) == 20).all()
    expected = [mutual_info_score(resample.y, row[resample.rows]) for row in bins]
    np.testing.assert_allclose(scores("mutual_information", *resample.given), expected)


def test_between_within(resample):
    expected = f_classif(resample.x, resample.y)[0] * 4 / 75
    np.testing.assert_allclose(scores("between_within", *resample.given), expected, rtol=1e-4)


def bhattacharyya(a, b):
    def overlap(x, y):
        return integrate.quad(
            lambda t: np.sqrt(
                stats.norm.pdf(t, x.mean(), x.std(ddof=1))
                * stats.norm.pdf(t, y.mean(), y.std(ddof=1))
            ),
            -10,
            20,
        )[0]

    return [-np.log(overlap(x, y)) for x, y in zip(a.T, b.T, strict=True)]


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("welch_t", lambda a, b: np.abs(stats.ttest_ind(a, b, equal_var=False).statistic)),
        (
            "signal_to_noise",
            lambda a, b: (a.mean(0) - b.mean(0)).clip(0) / (a.std(0, ddof=1) + b.std(0, ddof=1)),
        ),
        (
            "feature_score",
            lambda a, b: abs(a.mean(0) - b.mean(0)) / (a.std(0, ddof=1) + b.std(0, ddof=1)),
        ),
        (
            "fisher_ratio",
            lambda a, b: (a.mean(0) - b.mean(0)) ** 2 / (a.var(0, ddof=1) + b.var(0, ddof=1)),
        ),
        ("bhattacharyya", bhattacharyya),
    ],
)
def test_one_class_against_the_rest(resample, name, formula):
    expected = formula(resample.x[resample.y == 2, :4], resample.x[resample.y != 2, :4])
    np.testing.assert_allclose(scores(name, *resample.given)[2, :4], expected, rtol=1e-3, atol=1e-6)


def test_fm_on_a_worked_example():
    # Class means 1, 5 and 12, and standard deviations 1, 2 and 1. The rest of class 0 has mean 8.5.
    values, labels = np.array([[0, 1, 2, 3, 5, 7, 11, 12, 13]]).T, np.repeat([0, 1, 2], 3)
    between = np.array([7.5 + 4 / 2, 1.5 + 4 / 2, 9 + 7 / 2])
    np.testing.assert_allclose(
        scores("fm_published", values, labels)[:, 0], between + np.array([1, 1 / 2, 1])
    )
    np.testing.assert_allclose(scores("fm", values, labels)[:, 0], between / [2, 4, 2])


def test_published_fm_is_bounded_for_a_feature_constant_in_a_class():
    values, labels, _ = awkward("plain")
    values[labels == 0, 30] = 0
    assert 5 < scores("fm_published", values, labels)[0, 30] < 15


@pytest.mark.parametrize(("ours", "theirs"), [("bray_curtis", "bray"), ("euclidean", "euclidean")])
def test_permanova_parts_sum_to_vegans_between_class_squares(ours, theirs):
    i, j = np.mgrid[1:13, 1:7]
    amounts, labels = (i * j * j + 3 * i + j) % 11 + 4 * (i % 3 == j % 3), np.arange(1, 13) % 3
    expected = pd.read_csv(ROOT / "tests/data/permanova.tsv", sep="\t", index_col=0).between[theirs]
    assert scores("permanova", amounts, labels, distance=ours).sum() == pytest.approx(
        expected, rel=1e-5
    )


def test_permanova_weights_equal_copies(resample):
    np.testing.assert_allclose(
        scores("permanova", *resample.given), scores("permanova", resample.x, resample.y), atol=1e-6
    )


def test_svm_rfe_equals_scikit_learn():
    values, labels, _ = awkward("plain", 15)
    expected = (
        RFE(SVC(kernel="linear"), n_features_to_select=1)
        .fit(values.astype(float), labels)
        .ranking_.argsort()
    )
    np.testing.assert_array_equal(elimination_order(values, labels, np.ones(80)), expected)


def test_boosting_agrees_with_scikit_learn():
    values, labels, _ = awkward("300 samples", 25)
    expected = (
        GradientBoostingClassifier(subsample=0.6, random_state=0)
        .fit(values, labels)
        .feature_importances_
    )
    assert np.corrcoef(scores("boosting", values, labels), expected)[0, 1] > 0.95


def test_elastic_net_keeps_both_twins_and_the_lasso_one():
    values, labels, _ = awkward("plain")
    values[:, 30] = values[:, 9]
    assert np.count_nonzero(scores("lasso", values, labels, penalty=0.1)[[9, 30]] > 1e-3) == 1
    net = scores("elastic_net", values, labels, penalty=0.1)
    assert net[9] == pytest.approx(net[30], rel=0.1)
    assert net[9] > 0


def test_penalty_tuning_is_not_fooled_by_copies_of_samples():
    rng, labels = np.random.default_rng(0), np.arange(40) % 2
    sizes = [
        np.count_nonzero(
            scores(
                "lasso", rng.normal(size=(40, 500)), labels, np.full(40, 3), penalty="per_resample"
            )
        )
        for _ in range(9)
    ]
    assert np.median(sizes) <= 2


def test_own_scorer_by_module_and_by_file(tmp_path):
    values, labels, counts = awkward("plain")
    rows = np.repeat(np.arange(80), counts)
    np.testing.assert_allclose(
        scores("sklearn.feature_selection:f_classif", values, labels, counts),
        f_classif(values[rows], labels[rows])[0],
    )
    (tmp_path / "mine.py").write_text(
        "def spread(X, y):\n    return X.std(axis=0)\n\ndef short(X, y):\n    return [1]\n"
    )
    np.testing.assert_allclose(
        scores(f"{tmp_path}/mine.py:spread", values, labels), values.std(axis=0)
    )
    for function, message in (
        ("short", "one number for each column"),
        ("absent", "has no function 'absent'"),
    ):
        with pytest.raises(InputError, match=message):
            scores(f"{tmp_path}/mine.py:{function}", values, labels)
