"""What a track means in the world: a metric pose, a box, and how well the face is seen."""

import math
from typing import NamedTuple

import cv2

from fer_ros.kernel import kernel
from fer_ros.results import Box, Floats
from fer_ros.scales import ramp
from fer_ros.tracking import pose
from fer_ros.tracking.shape import EYES, FACE_WIDTH, mean_shape
from fer_ros.tracking.track import Track


class Placement(NamedTuple):
    """A head in the optical frame. The columns of `axes` point out of it, to its left, and up."""

    box: Box
    angles: tuple[float, float, float]
    position: Floats
    axes: Floats
    weight: float

    @classmethod
    def of(cls, track: Track, width: int, height: int) -> "Placement":
        """Place a track that lies in an image of this size."""
        state, sight = track.state, track.look.sight
        scale, rotation = math.exp(state[pose.LOG_SCALE]), pose.rotation(state)
        turned = sight.axes @ rotation
        position = sight.axes[:, 2] * (sight.focal / scale) + turned @ EYES
        box, inside = _box(state, sight.warp @ rotation[:2], mean_shape().outline, width, height)
        angles = pose.angles(rotation)
        away = math.degrees(math.hypot(state[pose.TILT], state[pose.TURN]))
        weight = (
            track.presence
            * (not track.hidden)
            * (0.15 * ramp(away, 40, 15) + 0.85 * ramp(away, 72, 45))
            * (0.75 + 0.25 * ramp(angles[1], 18, 8))  # From above, lowered eyes look sad.
            * ramp(track.reading.cover, 0.45, 0.1)
            * ramp(inside, 0.6, 0.85)
            * ramp(scale * FACE_WIDTH, 18, 34)
        )
        return cls(Box(*box), angles, position, turned @ pose.FACE_AXES, weight)

    def quaternion(self) -> tuple[float, float, float, float]:
        """The axes as (x, y, z, w)."""
        x, y, z = cv2.Rodrigues(self.axes)[0].ravel().tolist()
        angle = math.hypot(x, y, z) + 1e-12
        share = math.sin(angle / 2) / angle
        return x * share, y * share, z * share, math.cos(angle / 2)


@kernel
def _box(
    state: Floats, projection: Floats, outline: Floats, width: int, height: int
) -> tuple[tuple[float, float, float, float], float]:
    """The part of the face's box that lies in the image, and its share of the whole."""
    scale = math.exp(state[pose.LOG_SCALE])
    left = top = 1e9
    right = bottom = -1e9
    for n in range(len(outline)):
        x, y, z = outline[n, 0] * scale, outline[n, 1] * scale, outline[n, 2] * scale
        u = state[pose.U] + projection[0, 0] * x + projection[0, 1] * y + projection[0, 2] * z
        v = state[pose.V] + projection[1, 0] * x + projection[1, 1] * y + projection[1, 2] * z
        left, right, top, bottom = min(left, u), max(right, u), min(top, v), max(bottom, v)
    whole = (right - left) * (bottom - top)
    left, top = max(left, 0.0), max(top, 0.0)
    across, down = max(min(right, width) - left, 0.0), max(min(bottom, height) - top, 0.0)
    return (left, top, across, down), across * down / whole
