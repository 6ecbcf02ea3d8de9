"""Image time and rates."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fer_ros.clock import LONGEST_STEP, Cadence, Clock


def times(stamps):
    clock = Clock()
    return np.cumsum([clock.advance(stamp) for stamp in stamps])


@given(st.lists(st.floats() | st.floats(0, 3), min_size=2, max_size=50))
def test_time_moves_forward_by_bounded_steps(stamps):
    steps = np.diff(times(stamps))
    assert (steps > 0).all()
    assert (steps <= LONGEST_STEP + 1e-9).all()


@pytest.mark.parametrize("fps", [1, 3, 30, 240])
def test_good_stamps_are_kept(fps):
    stamps = np.arange(50) / fps
    np.testing.assert_allclose(times(1.8e9 + stamps), stamps, atol=1e-5)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: t * 0,
        lambda t: t[np.arange(len(t)) // 2 * 2],
        lambda t: t - 0.04 * (np.arange(len(t)) % 5 == 4),
        lambda t: np.where(np.arange(len(t)) % 7 == 3, np.nan, t),
    ],
    ids=["zero", "repeated", "late", "not a number"],
)
def test_poor_stamps_keep_the_pace(spoil):
    assert times(spoil(100 + np.arange(301) / 30))[-1] == pytest.approx(10, rel=0.05)


@pytest.mark.parametrize(("fps", "expected"), [(3, 30), (15, 100), (25, 100), (30, 100), (60, 100)])
def test_a_job_keeps_its_rate_at_any_frame_rate(fps, expected):
    cadence = Cadence()
    done = sum(cadence.due(index / fps, 10) for index in range(10 * fps))
    assert done == pytest.approx(expected, abs=1)
