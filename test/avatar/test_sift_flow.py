"""`sift_flow` on pictures whose flow is known."""

import cv2
import numpy as np
import pytest
from skimage.data import astronaut

from benchmarks.landmarks import landmark_error, portrait_pairs
from fer_ros import sift_flow
from fer_ros.errors import InputError

PHOTO = astronaut()[..., ::-1]
GREY = np.zeros((20, 20), np.uint8)


@pytest.mark.parametrize(
    ("height", "width", "dx", "dy"), [(200, 200, 7, -4), (150, 301, -33, 21), (48, 40, 3, 2)]
)
def test_finds_a_shift(height, width, dx, dy):
    reference = PHOTO[80:, 150:][:height, :width]
    flow = sift_flow(reference, PHOTO[80 - dy :, 150 - dx :][:height, :width])
    assert (flow.shape, flow.dtype) == ((height, width, 2), np.float32)
    middle = flow[height // 4 : -height // 4, width // 4 : -width // 4]
    assert abs(middle - (dx, dy)).mean() < 0.05


def test_follows_a_bend_under_other_light():
    image = cv2.cvtColor(PHOTO[20:220, 120:320], cv2.COLOR_BGR2GRAY)
    y, x = np.indices(image.shape, np.float32)
    dx, dy = 6 * np.sin(y / 30), 5 * np.cos(x / 40)
    reference = cv2.remap(image, x + dx, y + dy, cv2.INTER_LINEAR) // 2 + 60
    assert abs(sift_flow(reference, image) - np.dstack([dx, dy]))[20:-20, 20:-20].mean() < 0.7


@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (70, 2), (5, 5, 1), (65, 129, 3)])
def test_a_picture_matches_itself_at_any_size(shape):
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    np.testing.assert_array_equal(sift_flow(image, image), np.zeros((*shape[:2], 2)))


def test_nothing_moves_between_flat_pictures():
    assert not sift_flow(GREY, GREY + 99).any()


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (None, "NoneType"),
        (GREY / 255, "float64"),
        (GREY[0], "expected H x W"),
        (np.dstack([GREY] * 4), "expected H x W"),
        (GREY[:0], "sides must be"),
        (np.zeros((1, 5000), np.uint8), "sides must be"),
        (GREY[:10], "one size"),
    ],
)
def test_bad_input_is_named(image, cause):
    with pytest.raises(InputError, match=cause):
        sift_flow(GREY, image)


def test_carries_landmarks_between_people(data):
    assert landmark_error(sift_flow, portrait_pairs(data / "london")) < 3.0
