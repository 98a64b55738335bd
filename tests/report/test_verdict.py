import pandas as pd
import pytest

from trivote.results.verdict import _prediction

SUMMARY = {"outcome": {"kind": "classes"}, "panel_size": 3, "nested_p": None}


@pytest.mark.parametrize(
    ("rival", "ending"),
    [
        ("all_features", "than all features (0.90); what it offers is a small assay."),
        ("f_test", "than the F-test's top features (0.90)."),
        ("covariates", "than the covariates alone (0.90)."),
    ],
)
def test_a_small_assay_is_a_gain_only_over_all_features(rival, ending):
    figures = {"metric": "auc", "split": "cv", "value": 0.9, "low": 0.8, "high": 1.0}
    performance = pd.DataFrame({"model": ["panel", rival]} | figures)
    assert _prediction(SUMMARY, performance)[-1].endswith(ending)
