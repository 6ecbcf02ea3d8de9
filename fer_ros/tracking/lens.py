"""How a camera sees the small part of the world around one pixel."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.camera import Camera
from fer_ros.kernel import kernel
from fer_ros.results import Floats

_STEP = 4.0
_NEIGHBOURS = np.array([[[0.0, 0.0]], [[_STEP, 0.0]], [[0.0, _STEP]]])
_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-3)


class Sight(NamedTuple):
    """The view along one ray."""

    axes: Floats
    """Columns: the ray's frame (level to the right, down, along the ray) in the optical frame."""
    warp: Floats
    """The 2 x 2 map, of determinant 1, from that frame's x and y to the image's."""
    focal: float
    """Pixels to a radian there."""


class Lens:
    """A camera, mounted so that its image stands upright after `rotation` degrees clockwise."""

    def __init__(self, camera: Camera, rotation: float) -> None:
        self._matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1.0]])
        self._fisheye = camera.distortion_model in ("equidistant", "fisheye")
        self._distortion = np.array(
            (*camera.distortion, *[0.0] * 14)[: 4 if self._fisheye else 14], float
        )
        self._down = (math.sin(math.radians(rotation)), math.cos(math.radians(rotation)))
        sin, cos = self._down
        self.upright = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        """The rotation from the optical frame to that of the upright image."""

    def sight(self, pixel: Floats) -> Sight:
        """The view along the ray through a pixel."""
        lens = (_NEIGHBOURS + pixel[:2], self._matrix, self._distortion)
        if self._fisheye:
            rays = cv2.fisheye.undistortPoints(*lens)
        else:
            rays = cv2.undistortPointsIter(*lens, None, None, _UNTIL)  # type: ignore[call-overload]
        return Sight(*_sight(rays[:, 0], *self._down))


@kernel
def _sight(rays: Floats, down_x: float, down_y: float) -> tuple[Floats, Floats, float]:
    x, y = rays[0, 0], rays[0, 1]
    length = math.sqrt(x * x + y * y + 1)
    side = down_y * x - down_x * y
    level = math.sqrt(side * side + 1)
    axes = np.empty((3, 3))
    axes[0, 2], axes[1, 2], axes[2, 2] = x / length, y / length, 1 / length
    axes[0, 0], axes[1, 0], axes[2, 0] = down_y / level, -down_x / level, -side / level
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        axes[i, 1] = axes[j, 2] * axes[k, 0] - axes[k, 2] * axes[j, 0]
    turn = np.empty((2, 2))  # Radians along the frame's axes, for a pixel along the image's.
    for i in range(2):
        for j in range(2):
            moved = (rays[j + 1, 0] - x) * axes[0, i] + (rays[j + 1, 1] - y) * axes[1, i]
            turn[i, j] = moved / length / _STEP
    area = turn[0, 0] * turn[1, 1] - turn[0, 1] * turn[1, 0]
    if not area > 1e-14:  # The lens model folds over here, so it tells nothing of the stretch.
        turn[0, 0], turn[0, 1], turn[1, 0], turn[1, 1] = down_y, -down_x, down_x, down_y
        area = 1.0
    focal = 1 / math.sqrt(area)
    warp = np.empty((2, 2))
    warp[0, 0], warp[0, 1] = turn[1, 1] * focal, -turn[0, 1] * focal
    warp[1, 0], warp[1, 1] = -turn[1, 0] * focal, turn[0, 0] * focal
    return axes, warp, focal
