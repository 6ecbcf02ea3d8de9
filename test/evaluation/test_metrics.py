import numpy as np
import pytest
import sklearn.metrics
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros.evaluation import metrics

CLASSES = ("a", "b", "c")


def test_scores_of_a_small_case():
    scores = metrics.expression_scores(
        list("aaaabb"), ["a", "a", "a", "missed", "a", "b"], ["max"] * 6, CLASSES
    )
    assert scores["accuracy"] == {"value": pytest.approx(4 / 6), "low": None, "high": None}
    assert scores["unweighted_recall"]["value"] == pytest.approx((3 / 4 + 1 / 2) / 2)
    assert [c["f1"]["value"] for c in scores["classes"].values()] == [0.75, 2 / 3, None]
    assert scores["confusion"]["counts"] == [[3, 0, 0, 0, 1], [1, 1, 0, 0, 0], [0] * 5]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*map(st.sampled_from, (CLASSES, (*CLASSES, "unknown"), "xy"))), min_size=1)
)
def test_scores_agree_with_scikit_learn(rows):
    truth, answers, people = zip(*rows, strict=True)
    scores = metrics.expression_scores(truth, answers, people, CLASSES)
    _, recall, f1, _ = sklearn.metrics.precision_recall_fscore_support(
        truth, answers, labels=sorted(set(truth)), average="macro", zero_division=0
    )
    assert scores["unweighted_recall"]["value"] == pytest.approx(recall)
    assert scores["macro_f1"]["value"] == pytest.approx(f1)


def test_intervals_come_from_people_and_not_from_samples():
    right = np.repeat([0, 1], 5000)
    assert metrics.mean(right, right) == {"value": 0.5, "low": 0, "high": 1}
    many = metrics.mean(right, np.arange(10000) // 100)
    assert (many["low"], many["high"]) == pytest.approx((0.4, 0.6), abs=0.015)


def test_a_mean_passes_over_gaps():
    assert metrics.mean([1, np.nan, 3], [0, 1, 0])["value"] == 2
    assert metrics.mean([], [])["value"] is None


def test_calibration_error():
    result = metrics.calibration([0.95, 0.95, 1.0, 0.3], [True, False, True, False])
    assert result["error"] == pytest.approx((2.9 - 2 + 0.3) / 4)
    assert [b["count"] for b in result["bins"]] == [1, 3]


def test_angles_wrap_round():
    assert metrics.angle_error([179, -10], [-179, 10]).tolist() == [2, 20]


@pytest.mark.parametrize(
    ("subjects", "ids", "switches"),
    [
        ([0, 0, 0], [4, -1, 4], 0),
        ([0, 0, 0, 0], [4, -1, 5, 4], 2),
        ([0, 1, 0, 1], [4, 5, 5, 4], 2),
        ([0], [-1], 0),
    ],
)
def test_id_switches(subjects, ids, switches):
    assert metrics.id_switches(subjects, ids) == switches
