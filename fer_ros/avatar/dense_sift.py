"""A SIFT descriptor at every pixel."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.kernel import kernel
from fer_ros.results import Image

CELLS = 4
"""Cells along each side of a descriptor."""
CELL = 3
"""Side of a cell, in pixels."""
BANDS = 8
LENGTH = CELLS * CELLS * BANDS
MARGIN = 6
"""Pixels that a descriptor's cells reach beyond the pixel that it describes."""
POOLING = np.array([1, 3, 3, 1], np.float32)
"""A cell's weights along each axis. An even width centres the 4x4 cells on a pixel."""
FLOOR = 32.0
"""Added to a descriptor's length before dividing by it, so that flat patches stay near zero."""

_COS = np.cos(2 * np.pi * np.arange(BANDS) / BANDS).astype(np.float32)
_SIN = np.sin(2 * np.pi * np.arange(BANDS) / BANDS).astype(np.float32)


def dense_sift(image: Image, stride: int = 1) -> Image:
    """Describe every `stride`-th pixel of a grey image: H x W x 128, each of length up to 255."""
    padded = cv2.copyMakeBorder(image, *[MARGIN + 1] * 4, cv2.BORDER_REPLICATE)
    cells = cv2.sepFilter2D(_bands(padded), -1, POOLING, POOLING, anchor=(0, 0)).astype(np.uint16)
    height, width = image[::stride, ::stride].shape
    descriptors = np.empty((height, width, LENGTH), np.uint8)
    _gather(cells.view(np.uint64), stride, descriptors)
    return descriptors


@kernel
def _bands(image: Image) -> NDArray[np.float32]:
    """Share each inner pixel's gradient among the orientations, as |g| max(0, cos)^9."""
    height, width = image.shape[0] - 2, image.shape[1] - 2
    bands = np.empty((height, width * BANDS), np.float32)
    for y in range(height):
        above, row, below, out = image[y], image[y + 1], image[y + 2], bands[y]
        for x in range(width):
            gx = np.float32(row[x + 2]) - np.float32(row[x])
            gy = np.float32(below[x + 1]) - np.float32(above[x + 1])
            inverse = np.float32(1) / max(gx * gx + gy * gy, np.float32(1))
            for k in range(BANDS):
                along = max(gx * _COS[k] + gy * _SIN[k], np.float32(0))
                cos2 = along * along * inverse
                out[x * BANDS + k] = along * (cos2 * cos2) * (cos2 * cos2)
    return bands.reshape(height, width, BANDS)


@kernel
def _gather(cells: NDArray[np.uint64], stride: int, out: Image) -> None:
    """Join and normalise the cells around each pixel. A cell's eight bands move as two words."""
    height, width, _ = out.shape
    words = np.empty(width * 2 * CELLS * CELLS, np.uint64)
    raw = words.view(np.uint16).reshape(width, LENGTH)
    for y in range(height):
        for i in range(CELLS):
            row = cells[y * stride + i * CELL].ravel()
            for x in range(width):
                source, target = np.uint64(2 * x * stride), np.uint64(2 * CELLS * (x * CELLS + i))
                for j in range(2 * CELLS):
                    words[target + np.uint64(j)] = row[
                        source + np.uint64(j // 2 * 2 * CELL + j % 2)
                    ]
        for x in range(width):
            energy = np.float32(0)
            for k in range(LENGTH):
                energy += np.float32(raw[x, k]) * np.float32(raw[x, k])
            scale = np.float32(255) / (np.sqrt(energy) + np.float32(FLOOR))
            for k in range(LENGTH):
                out[y, x, k] = np.int32(np.float32(raw[x, k]) * scale)
