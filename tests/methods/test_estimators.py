import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from sksurv.util import Surv

from benchmarks.scenarios import SCENARIOS
from tests.studies import analyse, write
from trivote import FMSelector, InputError, LSSVMClassifier, RFEliminationSelector, TriVoteSelector
from trivote.simulate import simulate

QUICK = {
    "n_resamples": 20,
    "n_trees": 30,
    "n_permutations": 19,
    "options": {"permutation.resamples": 10},
}
STUDY = simulate((20, 20), 100, 5, 2.5)


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks(
    [
        TriVoteSelector(
            n_resamples=3, n_trees=5, n_permutations=1, options={"permutation.resamples": 2}
        ),
        FMSelector(panel_size=2),
        RFEliminationSelector(n_trees=5, n_repeats=1),
        LSSVMClassifier(),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_class_and_pipeline_agree_whatever_the_order_and_the_cores(tmp_path):
    expected = (
        analyse(write(tmp_path, STUDY.values, STUDY.labels, {"evaluation.folds": 0}))
        .tables["features"]
        .set_index("feature")
    )
    shuffled = STUDY.values.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    selector = TriVoteSelector(**QUICK, random_state=1, n_jobs=2).fit(
        shuffled, STUDY.labels[shuffled.index]
    )
    np.testing.assert_array_equal(selector.frequency_, expected.frequency[shuffled.columns])
    np.testing.assert_array_equal(selector.q_value_, expected.q_value[shuffled.columns])
    assert set(selector.get_feature_names_out()) >= set(STUDY.markers)


def test_the_panel_feeds_a_grid_search():
    pipeline = make_pipeline(
        TriVoteSelector(support="panel", n_resamples=10, n_trees=20, n_permutations=0),
        LogisticRegression(),
    )
    search = GridSearchCV(pipeline, {"trivoteselector__panel_size": np.array([1, 4])}, cv=3).fit(
        STUDY.values.to_numpy(), STUDY.labels
    )
    assert search.best_score_ > 0.9
    assert search.best_estimator_[0].get_support().sum() == 4


def test_survival_in_each_form_and_a_continuous_outcome():
    case = SCENARIOS["survival, 30% censored"](np.random.default_rng(0), 2)
    times, events = case.outcome.values, case.outcome.events
    forms = [
        Surv.from_arrays(events, times),
        np.column_stack([times, events]),
        pd.DataFrame({"t": times, "e": events}),
    ]
    fitted = [TriVoteSelector(**QUICK).fit(case.values, y) for y in [*forms, np.log(times)]]
    assert [each.outcome_ for each in fitted] == ["survival"] * 3 + ["continuous"]
    assert all(each.markers_[:10].sum() >= 7 for each in fitted)
    np.testing.assert_array_equal(fitted[0].frequency_, fitted[1].frequency_)


@pytest.mark.parametrize("name", ["repeated samples", "batch, 80/20", "confounding age"])
def test_the_design_reaches_the_class(name):
    case = SCENARIOS[name](np.random.default_rng(1), 0)
    design = {
        "groups": case.subjects,
        "batch": case.batches,
        "covariates": pd.DataFrame(case.covariates) if case.covariates else None,
    }
    ignoring, knowing = (
        TriVoteSelector(**QUICK).fit(case.values, case.outcome.values, **given).support_.sum()
        for given in ({}, design)
    )
    assert knowing < ignoring / 10


def test_a_bad_parameter_is_named():
    with pytest.raises(InputError, match=r"selection\.fdr' is 2"):
        TriVoteSelector(fdr=2).fit(STUDY.values, STUDY.labels)
