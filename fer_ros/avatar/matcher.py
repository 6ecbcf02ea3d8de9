"""Coarse-to-fine matching of dense SIFT descriptors against one reference."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.avatar.belief import Costs, Energy, minimise
from fer_ros.avatar.dense_sift import dense_sift
from fer_ros.kernel import kernel
from fer_ros.results import Image

Flow = NDArray[np.float32]


class Level(NamedTuple):
    """One step of the search, in the pixels of an image halved `octave` times."""

    octave: int
    stride: int
    """Pixels between the nodes at which the flow is solved."""
    radius: int
    """How far each node looks around the flow of the level before."""
    iterations: int
    energy: Energy

    @property
    def spacing(self) -> int:
        """Pixels of the full image between nodes."""
        return self.stride << self.octave


class Matcher:
    """Finds the SIFT flow from a grey reference to images of its size, through the `levels`."""

    def __init__(self, reference: Image, levels: Sequence[Level]) -> None:
        self._shape = reference.shape
        self._levels = levels
        pyramid = self._pyramid(reference)
        self._references = [dense_sift(pyramid[level.octave], level.stride) for level in levels]

    def flow(self, image: Image) -> Flow:
        """Return H x W x 2 (dx, dy), such that reference[y, x] matches image[y + dy, x + dx]."""
        pyramid = self._pyramid(image)
        flow, spacing = np.zeros((1, 1, 2), np.float32), 1
        for level, reference in zip(self._levels, self._references, strict=True):
            start = _refine(flow, level.spacing / spacing, reference.shape) / 2**level.octave
            centres = np.rint(start).transpose(2, 0, 1).astype(np.int16, order="C")
            target = dense_sift(pyramid[level.octave])
            data = _data_term(
                reference, target, centres, level.stride, level.radius, level.energy.t
            )
            found = minimise(data, centres, level.energy, level.iterations)
            flow, spacing = cv2.merge(list(found * np.float32(2**level.octave))), level.spacing
        return _refine(flow, 1 / spacing, self._shape)

    def _pyramid(self, image: Image) -> list[Image]:
        pyramid = [image]
        for _ in range(self._levels[0].octave):
            pyramid.append(cv2.pyrDown(pyramid[-1]))
        return pyramid


def _refine(flow: Flow, step: float, shape: tuple[int, ...]) -> Flow:
    """Interpolate a flow on a grid of `shape` whose nodes lie `step` old nodes apart."""
    return cv2.warpAffine(
        flow,
        np.array([[step, 0, 0], [0, step, 0]], float),
        (shape[1], shape[0]),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


@kernel
def _data_term(
    reference: Image, target: Image, centres: Costs, stride: int, radius: int, t: int
) -> Costs:
    """Tabulate min(|s1(p) - s2(p + w)|_1, t) for each w in each node's window."""
    height, width, _ = reference.shape
    size = 2 * radius + 1
    data = np.empty((size, size, height, width), np.int16)
    for y in range(height):
        for x in range(width):
            left = x * stride + centres[0, y, x] - radius
            top = y * stride + centres[1, y, x] - radius
            for j in range(size):
                v = max(min(top + j, target.shape[0] - 1), 0)
                for i in range(size):
                    u = max(min(left + i, target.shape[1] - 1), 0)
                    distance = np.int32(0)
                    for k in range(reference.shape[2]):
                        difference = np.int32(
                            np.int32(reference[y, x, k]) - np.int32(target[v, u, k])
                        )
                        distance = np.int32(distance + np.int32(abs(difference)))
                    data[j, i, y, x] = min(int(distance), t)
    return data
