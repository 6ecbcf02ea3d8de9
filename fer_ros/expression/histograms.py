"""Histograms of texture codes, block by block."""

import numpy as np
from numpy.typing import NDArray

from fer_ros.errors import InputError
from fer_ros.kernel import kernel
from fer_ros.results import Image


def block_histograms(codes: Image, blocks: int, bins: int) -> NDArray[np.float32]:
    """Cut the codes into `blocks` x `blocks`, and join the histograms, which each sum to 1."""
    if not 0 < blocks <= min(codes.shape):
        raise InputError(f"{codes.shape} texture codes cannot be cut into {blocks} blocks a side")
    return _count(codes, blocks, bins)


@kernel
def _count(codes: Image, blocks: int, bins: int) -> NDArray[np.float32]:
    height, width = codes.shape
    histograms = np.empty(blocks * blocks * bins, np.float32)
    counts = np.empty(bins, np.int32)
    for block in range(blocks * blocks):
        i, j = divmod(block, blocks)
        top, bottom = i * height // blocks, (i + 1) * height // blocks
        left, right = j * width // blocks, (j + 1) * width // blocks
        counts[:] = 0
        for y in range(top, bottom):
            for x in range(left, right):
                counts[codes[np.uint64(y), np.uint64(x)]] += 1
        histogram, share = histograms[block * bins :], 1 / ((bottom - top) * (right - left))
        for k in range(bins):
            histogram[k] = np.float32(counts[k]) * np.float32(share)
    return histograms
