"""Dense SIFT against a plain reading of its definition."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fer_ros.avatar.dense_sift import dense_sift


def plain_sift(image):
    gy, gx = np.gradient(np.pad(image.astype(float), 7, "edge"))
    angles = np.arctan2(gy, gx)[..., None] - np.arange(8) * np.pi / 4
    bands = np.floor(4 * np.hypot(gx, gy)[..., None] * np.maximum(np.cos(angles), 0) ** 9 + 1e-9)
    out = np.empty((*image.shape, 128))
    for y, x in np.ndindex(image.shape):
        patch = bands[y + 1 : y + 13, x + 1 : x + 13]
        cells = patch.reshape(4, 3, 4, 3, 8).sum(axis=(1, 3)).transpose(1, 0, 2).ravel()
        out[y, x] = 255 * cells / (np.linalg.norm(cells) + 8)
    return out


@settings(deadline=None, derandomize=True, max_examples=30)
@given(st.integers(1, 20), st.integers(1, 20), st.integers(1, 4), st.integers(0, 99))
def test_matches_the_definition(height, width, stride, seed):
    image = np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)
    expected = plain_sift(image)[::stride, ::stride]
    np.testing.assert_allclose(dense_sift(image, stride) + 0.5, expected, atol=1.0)


def test_the_strongest_contrast_does_not_overflow():
    stripes = np.tile(np.uint8([0, 0, 255, 255]), 6)
    for image in (np.tile(stripes, (24, 1)), stripes[:, None] ^ stripes):
        np.testing.assert_allclose(dense_sift(image) + 0.5, plain_sift(image), atol=1.0)


def test_a_flat_image_has_empty_descriptors():
    assert not dense_sift(np.full((9, 9), 200, np.uint8)).any()
