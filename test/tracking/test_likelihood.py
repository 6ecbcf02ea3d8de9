"""The filter's kernels against the paper's equations, written out plainly."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial.transform import Rotation

from fer_ros.models.model import load_model
from fer_ros.tracking.likelihood import HIDDEN, costs, gains, intensities
from fer_ros.tracking.particle_filter import ParticleFilter
from fer_ros.tracking.points import interest_points
from fer_ros.tracking.template import Template

TEMPLATE = Template.of(load_model().looks, "paired")
SAME = np.eye(2, 3)
MIDDLE = np.array([32.0, 32.0, np.log(320), 0, 0, 0])
seeds = st.integers(0, 2**32 - 1)


def texture(rng):
    smooth = gaussian_filter(rng.normal(size=(64, 64)), 2.5)
    return (128 + 40 * smooth / smooth.std()).clip(1).astype(np.float32)


def plain_intensities(patch, to_patch, warp, state):
    turn = Rotation.from_rotvec([0, 0, state[5]]) * Rotation.from_rotvec([state[3], state[4], 0])
    pixels = state[:2] + np.exp(state[2]) * turn.apply(TEMPLATE.points)[:, :2] @ warp.T
    x, y = (pixels @ to_patch[:, :2].T + to_patch[:, 2]).T
    seen = map_coordinates(patch, [y, x], order=1, mode="nearest")
    return np.where(turn.apply(TEMPLATE.normals)[:, 2] > 0, HIDDEN, seen)


def plain_cost(seen, means, spreads, rounds):
    total = 0.0
    for block in np.split(np.arange(128), 4):
        shown = block[seen[block] >= 0]
        value, mean, weights = seen[shown] / spreads[shown], means[shown] / spreads[shown], 1.0
        for _ in range(rounds):
            gain = np.sum(weights * value * mean) / (np.sum(weights * value * value) + 1e-12)
            distance = gain * value - mean
            weights = 1 / (1 + distance**2) ** 2
        total += np.sum(distance**2 / (1 + distance**2)) + 0.5 * (len(block) - len(shown))
    return total


@settings(max_examples=25)
@given(seeds, st.integers(1, 40), st.integers(1, 4))
def test_likelihood_matches_the_plain_one(seed, count, rounds):
    rng = np.random.default_rng(seed)
    patch, warp = texture(rng), np.eye(2) + rng.normal(0, 0.05, (2, 2))
    to_patch = SAME + rng.normal(0, 0.05, (2, 3))
    states = MIDDLE + rng.normal(0, (8, 8, 0.1, 0.4, 0.7, 0.5), (count, 6))
    seen = intensities(patch, to_patch, warp, TEMPLATE.points, TEMPLATE.normals, states)
    plain = np.array([plain_intensities(patch, to_patch, warp, state) for state in states])
    np.testing.assert_allclose(seen.T, plain, atol=0.1)
    row = (TEMPLATE.means[1], TEMPLATE.spreads[1])
    expected = [plain_cost(column.astype(float), *row, rounds) for column in seen.T]
    np.testing.assert_allclose(costs(seen, *row, rounds), expected, rtol=2e-3)


def test_gains_find_each_blocks_light_despite_outliers():
    means, spreads = TEMPLATE.means[0], np.full(128, 9, np.float32)
    light = np.array([0.5, 0.8, 1.2, 2.0])
    seen = (means * np.repeat(light, 32)).astype(np.float32)
    seen[::16] *= 1.6
    np.testing.assert_allclose(gains(seen[:, None], means, spreads, 8)[:, 0], 1 / light, rtol=0.01)


@settings(max_examples=15)
@given(seeds)
def test_the_filter_follows_a_shift_under_new_light(seed):
    rng = np.random.default_rng(seed)
    patch, shift = texture(rng), rng.uniform(-1.2, 1.2, 2)
    tracker = ParticleFilter(TEMPLATE, 0.0, (patch, SAME, np.eye(2)), MIDDLE, 64, rng)
    tracker.step((patch * np.float32(0.6), np.c_[np.eye(2), -shift], np.eye(2)), MIDDLE, 1 / 30)
    assert tracker.state[:2] - MIDDLE[:2] == pytest.approx(shift, abs=0.15)
    assert tracker.state[2:] == pytest.approx(MIDDLE[2:], abs=0.02)
    assert tracker.belief.sum() == pytest.approx(1)


@pytest.mark.parametrize("kind", ["paired", "edge", "random"])
def test_interest_points_fill_four_blocks(kind):
    points = interest_points(load_model().looks.face, kind)
    assert points.shape == (128, 2)
    x, y = points.reshape(4, 32, 2).mean(axis=1).T
    assert max(x[:2]) < 48 < min(x[2:])
    assert max(y[::2]) < 40 < min(y[1::2])


def test_paired_points_straddle_an_edge():
    face = np.tile(np.where(np.arange(96) < 15, 50.0, 200.0)[:, None], 96)
    first, second = interest_points(gaussian_filter(face, 1), "paired")[:2]
    assert face[first[1], first[0]] != face[second[1], second[0]]
