"""The sliding window against sums done afresh."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros.avatar.window import CAPACITY, SlidingWindow


@settings(deadline=None, derandomize=True, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 12), st.floats(0.01, 1)), min_size=1, max_size=60))
def test_matches_a_weighted_average(steps):
    ticks, weights = np.cumsum([step for step, _ in steps]), np.array([w for _, w in steps])
    values = np.random.default_rng(0).normal(100, 20, (len(steps), 2, 3))
    window = SlidingWindow()
    for n, tick in enumerate(ticks):
        window.add(1.7e9 + tick / 10, values[n], weights[n], 0.8)
        held = np.flatnonzero(ticks[: n + 1] > tick - 8)
        mean = np.average(values[held], 0, weights[held])
        variance = np.average((values[held] - mean) ** 2, 0, weights[held])
        assert (len(window), window.weight) == (len(held), pytest.approx(weights[held].sum()))
        np.testing.assert_allclose(window.mean, mean, atol=1e-3)
        np.testing.assert_allclose(window.spread, np.sqrt(variance), atol=1e-3)


def test_samples_without_weight_count_equally():
    window = SlidingWindow()
    for time, value, weight in [(0.0, 255, 1), (2.0, 10, 0), (2.1, 30, 0)]:
        window.add(time, [value], weight, 1.0)
    assert (*window.mean, *window.spread) == pytest.approx((20, 10), abs=1e-3)


def test_a_huge_sample_leaves_no_lasting_trace():
    window = SlidingWindow()
    for n in range(50):
        window.add(n / 10, [1e30 if n == 3 else 1.0], 0.3, 0.5)
    assert (*window.mean, *window.spread) == pytest.approx((1, 0), abs=1e-6)


def test_stays_bounded_when_time_stands_still():
    window = SlidingWindow()
    for _ in range(CAPACITY + 50):
        window.add(0.0, [1.0], 1.0, 1.0)
    assert len(window) == CAPACITY


def test_refuses_another_shape():
    window = SlidingWindow()
    window.add(0.0, [1.0], 1.0, 1.0)
    with pytest.raises(ValueError, match="cannot take"):
        window.add(0.1, [1.0, 2.0], 1.0, 1.0)
