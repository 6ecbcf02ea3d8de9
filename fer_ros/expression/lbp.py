"""Uniform local binary patterns of eight neighbours at radius 1 (Ojala et al. 2002)."""

import cv2
import numpy as np
from numpy.typing import NDArray

from fer_ros.expression.histograms import block_histograms
from fer_ros.kernel import kernel
from fer_ros.results import Image

BINS = 59
_UNIFORM = np.array([(p ^ (p >> 1 | (p & 1) << 7)).bit_count() <= 2 for p in range(256)])
_BIN_OF_PATTERN = np.where(_UNIFORM, np.cumsum(_UNIFORM) - 1, BINS - 1).astype(np.uint8)


def lbp(image: Image, blocks: int) -> NDArray[np.float32]:
    """Describe a grey image by `blocks` x `blocks` histograms of 59 bins, each summing to 1."""
    return block_histograms(lbp_codes(image), blocks, BINS)


def lbp_codes(image: Image) -> Image:
    """Give each inner pixel its pattern's bin. Patterns of over two transitions share the last."""
    return cv2.LUT(_patterns(np.ascontiguousarray(image, np.float32)), _BIN_OF_PATTERN)


@kernel
def _patterns(image: NDArray[np.float32]) -> Image:
    """Set a bit for each neighbour, anticlockwise from the right, that is no darker."""
    patterns = np.empty((image.shape[0] - 2, image.shape[1] - 2), np.uint8)
    # A diagonal neighbour is interpolated; its corner pixel weighs this against its two sides.
    corner = np.float32(1 + np.sqrt(2))
    for y in range(patterns.shape[0]):
        above, row, below = image[y], image[y + 1], image[y + 2]
        for x in range(patterns.shape[1]):
            centre = row[x + 1]
            east, west = row[x + 2] - centre, row[x] - centre
            north, south = above[x + 1] - centre, below[x + 1] - centre
            patterns[y, x] = (
                (east >= 0)
                | (corner * (above[x + 2] - centre) >= -(north + east)) << 1
                | (north >= 0) << 2
                | (corner * (above[x] - centre) >= -(north + west)) << 3
                | (west >= 0) << 4
                | (corner * (below[x] - centre) >= -(south + west)) << 5
                | (south >= 0) << 6
                | (corner * (below[x + 2] - centre) >= -(south + east)) << 7
            )
    return patterns
