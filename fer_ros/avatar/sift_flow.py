"""SIFT flow between any two pictures."""

import cv2
import numpy as np

from fer_ros.avatar.belief import Energy
from fer_ros.avatar.matcher import Flow, Level, Matcher
from fer_ros.errors import InputError
from fer_ros.results import Image

MAX_SIDE = 4096
TOP_SIDE = 64
"""The pyramid ends at the first level whose longer side is no more than this."""


def sift_flow(reference: Image, image: Image) -> Flow:
    """Match two `uint8` grey or BGR pictures of one size, up to 4096 pixels a side.

    Returns H x W x 2 `float32` (dx, dy): `reference[y, x]` matches `image[y + dy, x + dx]`.
    Displacements of up to about a sixth of the longer side are found. Time and memory (about
    200 bytes a pixel) grow in step with the number of pixels.
    """
    reference, image = _grey(reference, "reference"), _grey(image, "image")
    if reference.shape != image.shape:
        raise InputError(
            f"the reference is {reference.shape} pixels and the image {image.shape}: "
            "resize them to one size"
        )
    return Matcher(reference, _levels(max(reference.shape))).flow(image)


def _levels(side: int) -> list[Level]:
    """Search widely at the top of the pyramid, then correct the flow at each finer level."""
    top = ((side - 1) // TOP_SIDE).bit_length()
    return [
        Level(
            octave,
            stride=3,
            radius=11 if octave == top else 6 if octave else 4,
            iterations=20,
            energy=Energy(alpha=150 << min(octave, 3), d=6000, eta=2 ** min(octave, 3), t=2500),
        )
        for octave in range(top, -1, -1)
    ]


def _grey(picture: Image, name: str) -> Image:
    if not isinstance(picture, np.ndarray):
        raise InputError(f"the {name} must be a NumPy array, not {type(picture).__name__}")
    if picture.dtype != np.uint8:
        raise InputError(f"the {name} is {picture.dtype}: convert it to uint8, from 0 to 255")
    if picture.ndim < 2 or picture.shape[2:] not in ((), (1,), (3,)):
        raise InputError(f"the {name} has shape {picture.shape}: expected H x W or H x W x 3")
    if not all(0 < side <= MAX_SIDE for side in picture.shape):
        raise InputError(f"the {name} has shape {picture.shape}: sides must be 1 to {MAX_SIDE}")
    if picture.shape[2:] == (3,):
        return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return picture.reshape(picture.shape[:2])
