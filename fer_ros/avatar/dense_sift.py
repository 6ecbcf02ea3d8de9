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
FLOOR = 8.0
"""Added to a descriptor's length before dividing by it, so that flat patches stay near zero."""

_COS = np.cos(2 * np.pi * np.arange(BANDS) / BANDS).astype(np.float32)
_SIN = np.sin(2 * np.pi * np.arange(BANDS) / BANDS).astype(np.float32)


def dense_sift(image: Image, stride: int = 1) -> Image:
    """Describe every `stride`-th pixel of a grey image: H x W x 128, each of length up to 255."""
    padded = cv2.copyMakeBorder(image, *[MARGIN + 1] * 4, cv2.BORDER_REPLICATE)
    cells = cv2.boxFilter(_bands(padded), -1, (CELL, CELL), anchor=(0, 0), normalize=False)
    height, width = image[::stride, ::stride].shape
    descriptors = np.empty((height, width, LENGTH), np.uint8)
    _gather(cells.view(np.uint64), stride, descriptors)
    return descriptors


@kernel
def _bands(image: Image) -> NDArray[np.int16]:
    """Share each inner pixel's gradient among the orientations, as 2 |g| max(0, cos)^9."""
    height, width = image.shape[0] - 2, image.shape[1] - 2
    bands = np.empty((height, width * BANDS), np.int16)
    for y in range(height):
        above, row, below, out = image[y], image[y + 1], image[y + 2], bands[y]
        for x in range(width):
            gx = np.float32(row[x + 2]) - np.float32(row[x])
            gy = np.float32(below[x + 1]) - np.float32(above[x + 1])
            inverse = np.float32(1) / max(gx * gx + gy * gy, np.float32(1))
            for k in range(BANDS):
                along = max(gx * _COS[k] + gy * _SIN[k], np.float32(0))
                cos2 = along * along * inverse
                out[x * BANDS + k] = np.int32(np.float32(2) * along * (cos2 * cos2) * (cos2 * cos2))
    return bands.reshape(height, width, BANDS)


@kernel
def _gather(cells: NDArray[np.uint64], stride: int, out: Image) -> None:
    """Join and normalise the cells around each pixel. A cell's eight bands move as two words.

    A row's columns of cells are sorted by x modulo `CELL`, which makes each descriptor one run.
    """
    height, width, length = out.shape
    columns = np.empty((CELL, cells.shape[1] // CELL + 1, CELLS, 2), np.uint64)
    runs = columns.reshape(CELL, -1).view(np.int16)
    scales = np.empty(width, np.float32)
    for y in range(height):
        for phase in range(CELL):
            for c in range((cells.shape[1] - phase + CELL - 1) // CELL):
                for i in range(CELLS):
                    cell = cells[y * stride + i * CELL, c * CELL + phase]
                    columns[phase, c, i, 0], columns[phase, c, i, 1] = cell[0], cell[1]
        for x in range(width):
            run = runs[x * stride % CELL, x * stride // CELL * CELLS * BANDS :]
            energy = np.int32(0)
            for k in range(length):
                energy = np.int32(energy + np.int32(run[k] * run[k]))
            scales[x] = energy
        for x in range(width):
            scales[x] = np.float32(255) / (np.sqrt(scales[x]) + np.float32(FLOOR))
        for x in range(width):
            run, scale = runs[x * stride % CELL, x * stride // CELL * CELLS * BANDS :], scales[x]
            for k in range(length):
                out[y, x, k] = np.int32(np.float32(run[k]) * scale)
