"""The patch around a face in one frame, and how alike two such patches are."""

import math
from typing import NamedTuple

import cv2

from fer_ros.kernel import kernel
from fer_ros.network import INPUT_SIZE
from fer_ros.results import Floats, Image
from fer_ros.tracking.lens import Lens, Sight
from fer_ros.tracking.particle_filter import Scene
from fer_ros.tracking.view import PATCH_SPAN, cut, exposed, window

_ALL, _NEAR, _FAR = (0, INPUT_SIZE), (0, INPUT_SIZE // 4), (3 * INPUT_SIZE // 4, INPUT_SIZE)
_LEAST_VARIANCE = 100.0
"""A plain patch is like nothing, not even another plain one."""


class Frame(NamedTuple):
    """An image, its image time, the seconds since the last one, and the lens that took it."""

    image: Image
    time: float
    seconds: float
    lens: Lens


class Look(NamedTuple):
    """The patch around a state, as the network and as the filter take it."""

    sight: Sight
    patch: Image
    scene: Scene

    @classmethod
    def at(cls, frame: Frame, state: Floats) -> "Look":
        """Cut the patch."""
        sight = frame.lens.sight(state)
        to_image = window(state, sight.warp, INPUT_SIZE, PATCH_SPAN)
        patch = cut(frame.image, to_image)
        soft = exposed(cv2.GaussianBlur(patch, (5, 5), 0.9), cv2.CV_32F)
        return cls(sight, patch, (soft, cv2.invertAffineTransform(to_image), sight.warp))

    def likeness(self, other: "Look") -> float:
        """The correlation between two looks."""
        return _correlation(self.scene[0], other.scene[0], *_ALL, *_ALL)

    def rim_likeness(self, other: "Look") -> float:
        """The correlation along whichever side of two looks is most alike."""
        sides = (_NEAR + _ALL, _FAR + _ALL, _ALL + _NEAR, _ALL + _FAR)
        return max(_correlation(self.scene[0], other.scene[0], *side) for side in sides)


@kernel
def _correlation(a: Floats, b: Floats, top: int, bottom: int, left: int, right: int) -> float:
    sum_a = sum_b = square_a = square_b = product = 0.0
    for y in range(top, bottom):
        row_a, row_b = a[y, left:right], b[y, left:right]
        for x in range(len(row_a)):
            sum_a += row_a[x]
            sum_b += row_b[x]
            square_a += row_a[x] * row_a[x]
            square_b += row_b[x] * row_b[x]
            product += row_a[x] * row_b[x]
    count = (bottom - top) * (right - left)
    spread_a = max(square_a - sum_a * sum_a / count, _LEAST_VARIANCE * count)
    spread_b = max(square_b - sum_b * sum_b / count, _LEAST_VARIANCE * count)
    return (product - sum_a * sum_b / count) / math.sqrt(spread_a * spread_b)
