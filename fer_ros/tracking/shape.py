"""The mean face, in metres from its middle: x to image right, y down, z away from the lens."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fer_ros.models import FOLDER
from fer_ros.results import Floats

EYES = np.array([0.0, -0.030, -0.015])
"""The point between the eyes: the origin of a published pose."""
FACE_WIDTH = 0.145
CROP_EXTENT = (0.132, 0.152)
"""The width and height that a frontal crop covers."""


class Shape(NamedTuple):
    """The surface point and outward normal under each pixel of a frontal crop, and an outline."""

    surface: Floats
    normals: Floats
    outline: Floats


@cache
def mean_shape() -> Shape:
    """The shape that ships, fitted to MediaPipe's mean face."""
    with np.load(FOLDER / "shape.npz") as arrays:
        return Shape(*(arrays[name] for name in Shape._fields))


def stretch(aspect: float) -> Floats:
    """The factors along x, y and z for a face that is exp(aspect) times as tall for its width.

    Depth takes the geometric mean of the other two, as in Kumano and Sato.
    """
    return np.exp(np.array([-0.5, 0.5, 0.0]) * aspect)
