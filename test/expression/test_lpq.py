"""LPQ against the short-term Fourier transform, window by window."""

import cv2
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import block_diag
from skimage.data import camera

from fer_ros.expression.lpq import filters, lpq, lpq_codes


def fourier_basis(size, a):
    """Return the pixels' offsets, and the eight real basis vectors of the paper's equation 4."""
    offsets = np.array([(x, y) for y, x in np.ndindex(size, size)]) - size // 2
    waves = np.exp(2j * np.pi * np.array([(a, 0), (0, a), (a, a), (a, -a)]) @ offsets.T)
    return offsets, np.vstack([waves.real, waves.imag])


@pytest.mark.parametrize(
    ("shape", "size", "a"), [((96, 96), 9, 1 / 7), ((9, 9), 9, 1 / 7), ((20, 150), 5, 1 / 5)]
)
def test_codes_are_the_signs_of_the_rotated_coefficients(shape, size, a):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    windows = sliding_window_view(image, (size, size)).reshape(-1, size * size)
    values = windows @ (block_diag(*filters(size, a, 0.9)[1]) @ fourier_basis(size, a)[1]).T
    bits = np.unpackbits(lpq_codes(image, size, a).reshape(-1, 1), axis=1, bitorder="little")
    assert (bits == (values >= 0))[abs(values) > 0.05].all()


def test_the_rotation_decorrelates():
    offsets, basis = fourier_basis(9, 1 / 7)
    rotation = block_diag(*filters(9, 1 / 7, 0.9)[1])
    pixels = 0.9 ** np.linalg.norm(offsets - offsets[:, None], axis=2)
    covariance = rotation @ basis @ pixels @ basis.T @ rotation.T
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(8), atol=1e-6)
    np.testing.assert_allclose(covariance, np.diag(np.diag(covariance)), atol=1e-3)


def test_every_flat_grey_has_one_code():
    codes = [lpq_codes(np.full((30, 30), grey, np.uint8)) for grey in range(1, 256)]
    assert len(np.unique(codes)) == 1


def test_blur_changes_it_far_less_than_another_picture():
    image, other = camera()[100:196, 200:296], camera()[300:396, 250:346]
    sharp, blurred = lpq(image, 2), lpq(cv2.GaussianBlur(image, (0, 0), 1), 2)
    assert (sharp.shape, sharp.dtype) == ((4 * 256,), np.float32)
    assert abs(sharp - blurred).sum() < 0.5 * abs(sharp - lpq(other, 2)).sum()
