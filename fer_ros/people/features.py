"""What identity is read from: half of the face and of the head, since one half is always seen."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from fer_ros.kernel import kernel
from fer_ros.network import INPUT_SIZE
from fer_ros.people.store import PORTRAIT_SIZE, PORTRAIT_SPAN
from fer_ros.results import FACE_SIZE, Floats, Image
from fer_ros.tracking.pose import from_angles

HALF = INPUT_SIZE // 2
_ONE_SIDED_YAW = 15.0
_CELL, _BINS = 8, 12


def _egg() -> Floats:
    """Points on the image-left half of a head: from crown to neck, and from nose to ear."""
    around, down = np.meshgrid(
        np.radians(np.linspace(-10, 80, HALF)), np.linspace(-0.14, 0.11, INPUT_SIZE)
    )
    girth = np.sqrt(1 - ((down + 0.01) / 0.16) ** 2)
    x, z = -0.08 * girth * np.sin(around), 0.06 - 0.095 * girth * np.cos(around)
    return np.dstack([x, down, z]).astype(np.float32)


_EGG = _egg()


class Half(NamedTuple):
    """One side of a person, as if it were the image-left side."""

    face: Image
    """Half a frontal crop."""
    head: Image
    """Half the head with its hair, unwrapped, in colour."""

    def patch(self) -> Image:
        """The network's input: the face beside the head, each at a standard exposure."""
        face = cv2.resize(self.face, (HALF, INPUT_SIZE), interpolation=cv2.INTER_AREA)
        head = cv2.cvtColor(self.head, cv2.COLOR_BGR2GRAY)
        mean, spread = (value.item() for value in cv2.meanStdDev(head[22:54, :20]))
        gain = 32 / (spread + 2)
        return np.hstack([face, cv2.addWeighted(head, gain, head, 0, 140 - gain * mean)])


def halves(crop: Image, portrait: Image, yaw: float, pitch: float) -> list[Half]:
    """The side that is nearer the lens, or both sides of a frontal face."""
    sides = (1, -1) if abs(yaw) < _ONE_SIDED_YAW else (1 if yaw > 0 else -1,)
    projection = from_angles(yaw, pitch, 0)[:2] * (PORTRAIT_SIZE / PORTRAIT_SPAN)
    middle = np.full(2, (PORTRAIT_SIZE - 1) / 2)
    found = []
    for side in sides:
        places = cv2.transform(_EGG, np.column_stack([projection * (side, 1, 1), middle]))
        head = cv2.remap(portrait, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        found.append(Half(half_face(crop, side), head))
    return found


def half_face(crop: Image, side: int) -> Image:
    """The image-left half of a frontal crop for side 1, or the mirrored right half for -1."""
    return np.ascontiguousarray(crop[:, ::side][:, : FACE_SIZE // 2])


def gradients(face: Image) -> Floats:
    """Histograms of signed gradients in overlapping cells, each relative to its surroundings."""
    dx, dy = (cv2.Sobel(face, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
    cells = _histograms(*cv2.cartToPolar(dx, dy))[1:-1, 1:-1]
    return np.sqrt(cells / (cv2.blur(cells.sum(axis=2), (3, 3))[..., None] + 2)).ravel()


def colours(head: Image) -> Floats:
    """The logarithms of brightness and of two colour ratios, on a coarse grid over the head."""
    logs = np.log(cv2.resize(head[:, :24], (3, 16), interpolation=cv2.INTER_AREA) + np.float32(12))
    brightness = logs.mean(axis=2, keepdims=True)
    return np.dstack([brightness, 4 * (logs - brightness)[..., ::2]]).ravel()


def outfit(picture: Callable[[int, float], Image]) -> Floats:
    """The log of the chest's colour over the face's brightness, so that exposure drops out."""
    logs = np.log(picture(16, 0.64) + np.float32(20))
    return np.median(logs[14:, 4:12].reshape(-1, 3), axis=0) - logs[7:9, 7:9].mean()


def detail(crop: Image) -> Floats:
    """The fine pattern of a crop above the mouth, which speech leaves alone."""
    small = cv2.resize(crop[:64, 12:-12], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.subtract(small, cv2.blur(small, (5, 5)), dtype=cv2.CV_32F)


@kernel
def _histograms(strengths: Floats, angles: Floats) -> Floats:
    """Share each gradient among two directions and four cells. A border of cells is added."""
    height, width = strengths.shape
    cells = np.zeros((height // _CELL + 2, width // _CELL + 2, _BINS), np.float32)
    for y in range(height):
        for x in range(width):
            row, column = (y + 0.5) / _CELL + 0.5, (x + 0.5) / _CELL + 0.5
            direction = angles[y, x] * _BINS / (2 * math.pi)
            i, j, k = int(row), int(column), int(direction)
            for di in range(2):
                for dj in range(2):
                    share = abs(1 - di - (row - i)) * abs(1 - dj - (column - j))
                    share *= strengths[y, x] / _CELL**2
                    cells[i + di, j + dj, k % _BINS] += share * (k + 1 - direction)
                    cells[i + di, j + dj, (k + 1) % _BINS] += share * (direction - k)
    return cells
