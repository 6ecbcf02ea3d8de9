"""Drawing one simulated person."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from fer_ros.camera import Camera
from fer_ros.results import NEUTRAL, Box, Floats, Image
from fer_ros.simulation.acting import Act
from fer_ros.simulation.head import HeadModel
from fer_ros.simulation.raster import draw_mesh

_LIGHT = np.array([-0.3, -0.45, -0.84])
_NAPE = np.array([-0.088, 0.0, -0.05])
_SHIRTS = (
    (130, 75, 40), (60, 55, 160), (75, 120, 60), (215, 215, 220),
    (50, 48, 48), (60, 160, 205), (125, 70, 115),
)  # fmt: skip
# The right halves of outlines, in metres across and down from the nape.
_NECK = ((0.06, -0.02), (0.053, 0.06), (0.06, 0.1), (0.08, 0.12), (0.03, 0.2))
_CHIN_SHADOW = ((0.059, -0.02), (0.053, 0.05), (0.035, 0.075), (0.012, 0.087))
_SHIRT = (
    (0.0, 0.16), (0.035, 0.148), (0.06, 0.12), (0.064, 0.098), (0.12, 0.125), (0.175, 0.145),
    (0.205, 0.18), (0.22, 0.26), (0.23, 0.5), (0.2, 1.4),
)  # fmt: skip


class Figure:
    """A head on flat shoulders."""

    def __init__(self, number: int, random: np.random.Generator) -> None:
        self._head = HeadModel(number, random)
        skin = self._head.skin_colour
        self._body = [
            (_whole(half), tuple(map(float, colour)))
            for half, colour in (
                (_NECK, skin * 0.9),
                (_CHIN_SHADOW, skin * 0.76),
                (_SHIRT, _SHIRTS[number % len(_SHIRTS)]),
            )
        ]

    def draw(self, image: Image, camera: Camera, act: Act, position: Floats, axes: Floats) -> Box:
        """Draw the person, whose face frame is given in the optical frame; gives the face's box."""
        head = self._head
        nape = position + axes @ _NAPE
        for outline, colour in self._body:
            corners = _project(camera, nape + outline)
            cv2.fillPoly(image, [(corners * 16).astype(np.int32)], colour, cv2.LINE_AA, shift=4)
        share = act.intensity
        shape = head.shape(act.expression) * share + head.vertices * (1 - share)
        texture = head.texture(act.expression)
        if share < 1:
            blend = cv2.addWeighted(texture, share, head.texture(NEUTRAL), 1 - share, 0)
            texture = np.asarray(blend, np.uint8)
        points = shape @ axes.T + position
        pixels = _project(camera, points)
        light = 0.9 + 0.28 * np.maximum(head.normals @ (_LIGHT @ axes), -0.3)
        vertices = np.column_stack([pixels, points[:, 2], head.layout, light])
        samples = min(math.ceil(1000 * position[2] / camera.fx), 4)
        draw_mesh(image, vertices, head.triangles, texture, samples)
        low, high = pixels[: head.face_size].min(axis=0), pixels[: head.face_size].max(axis=0)
        return Box(*low.tolist(), *(high - low).tolist())


def _whole(half: Sequence[tuple[float, float]]) -> Floats:
    return np.array([(side * x, y, 0) for side in (1, -1) for x, y in half[::side]])


def _project(camera: Camera, points: Floats) -> Floats:
    return points[:, :2] / points[:, 2:] * (camera.fx, camera.fy) + (camera.cx, camera.cy)
