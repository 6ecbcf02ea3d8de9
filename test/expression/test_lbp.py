"""LBP against scikit-image."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.feature import local_binary_pattern

from fer_ros.errors import InputError
from fer_ros.expression.lbp import lbp, lbp_codes


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)


def test_codes_are_those_of_scikit_image_renumbered():
    image = noise(120, 131)
    theirs = local_binary_pattern(image, 8, 1, "nri_uniform")[1:-1, 1:-1]
    pairs = set(zip(lbp_codes(image).ravel(), theirs.ravel(), strict=True))
    assert len(pairs) == len(dict(pairs)) == len(np.unique(theirs)) == 59


@settings(deadline=None, derandomize=True, max_examples=30)
@given(st.integers(1, 5), st.integers(1, 9), st.integers(1, 9))
def test_histograms_count_each_block(blocks, height, width):
    image = noise(blocks * height + 2, blocks * width + 2)
    tiles = lbp_codes(image).reshape(blocks, height, blocks, width).swapaxes(1, 2)
    counts = [np.bincount(tile, minlength=59) for tile in tiles.reshape(blocks**2, -1)]
    np.testing.assert_allclose(lbp(image, blocks), np.ravel(counts) / height / width, atol=1e-6)


def test_uneven_blocks_each_sum_to_one():
    np.testing.assert_allclose(lbp(noise(96, 96), 7).reshape(49, 59).sum(axis=1), 1, atol=1e-5)


def test_more_blocks_than_pixels_are_refused():
    with pytest.raises(InputError, match="9 blocks"):
        lbp(noise(8, 8), 9)
