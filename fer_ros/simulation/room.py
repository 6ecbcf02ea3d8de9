"""The wall behind the simulated people."""

import math

import cv2
import numpy as np

from fer_ros.camera import Camera
from fer_ros.results import Image

_WIDTH, _HEIGHT = 3072, 1024


class Room:
    """A distant round wall with panels and pictures on it."""

    def __init__(self, camera: Camera, random: np.random.Generator) -> None:
        self._wall = _paint(random)
        x = (np.arange(camera.width, dtype=np.float32) - camera.cx) / camera.fx
        y = (np.arange(camera.height, dtype=np.float32) - camera.cy) / camera.fy
        radius = _WIDTH / (2 * math.pi)
        self._columns = np.tile(np.arctan(x) * radius + _WIDTH / 2, (camera.height, 1))
        self._rows = (y[:, None] / np.hypot(x, 1) * radius + _HEIGHT / 2).clip(0, _HEIGHT - 1)
        self._last: tuple[float, Image] | None = None

    def view(self, pan_deg: float) -> Image:
        """A new picture of the wall, with the camera turned to the right by `pan_deg`."""
        if self._last is None or self._last[0] != pan_deg:
            columns = self._columns + np.float32(pan_deg % 360 / 360 * _WIDTH)
            image = cv2.remap(
                self._wall, columns, self._rows, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
            )
            self._last = pan_deg, np.asarray(image, np.uint8)
        return self._last[1].copy()


def _paint(random: np.random.Generator) -> Image:
    tint = random.uniform(165, 205, (4, 24, 1)) + random.uniform(-5, 5, (4, 24, 3)) + (0, 4, 8)
    wall = cv2.resize(tint.astype(np.uint8), (_WIDTH, _HEIGHT), interpolation=cv2.INTER_LINEAR)
    for left in range(0, _WIDTH, 128):
        cv2.line(wall, (left, 0), (left, _HEIGHT), (150, 155, 160), 2)
        x, y, width, height = random.integers((8, 330, 50, 45), (30, 470, 90, 90)).tolist()
        cv2.rectangle(wall, (left + x, y, width, height), (90, 100, 115), cv2.FILLED)
        art = random.integers(110, 220, (3, 3, 3), np.uint8)
        inner = wall[y + 3 : y + height - 3, left + x + 3 : left + x + width - 3]
        inner[:] = cv2.resize(art, inner.shape[1::-1])
    wall[_HEIGHT // 2 + 90 :] = wall[_HEIGHT // 2 + 90 :] * (0.62, 0.68, 0.74)
    return np.asarray(cv2.GaussianBlur(wall, (0, 0), 1.0), np.uint8)
