"""Spoiling training patches as real cameras and rooms do."""

import cv2
import numpy as np

from fer_ros.results import Floats, Image


def spoilt(patch: Image, rng: np.random.Generator, least_size: int) -> Image:
    """A grey square in other light, perhaps blurred, shrunk to `least_size`, noisy, compressed."""
    size = len(patch)
    chances = rng.random(5)
    grey = cv2.LUT(patch, (np.arange(256, dtype=np.float32) / 255) ** 2 ** rng.uniform(-0.7, 0.7))
    if chances[0] < 0.6:
        side = rng.integers(2, 5)
        light = np.exp(rng.standard_normal((side, side), np.float32) * 0.22)
        grey *= cv2.resize(light, (size, size))
    if chances[1] < 0.12:
        grey = cv2.blur(grey, (rng.integers(2, 10), 1) if chances[1] < 0.09 else (1, 4))
    if chances[2] < 0.4:
        small = int(rng.uniform(least_size, size))
        grey = cv2.resize(cv2.GaussianBlur(grey, (3, 3), 0.35 * size / small), (small, small))
    gain = 255 * rng.uniform(0.25, 1.05)
    noise = rng.standard_normal(grey.shape, np.float32) if chances[3] < 0.4 else grey * 0
    shot = cv2.addWeighted(grey, gain, noise, rng.uniform(0, 5), 0, dtype=cv2.CV_8U)
    if chances[4] < 0.15:
        jpeg = cv2.imencode(".jpg", shot, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))))[1]
        shot = cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)
    return cv2.resize(shot, (size, size))


def cover(size: int, rng: np.random.Generator, largest: float) -> Floats:
    """The mask of something in front of a face: an oval or a slab, up to `largest` of the side."""
    mask = np.zeros((size, size), np.uint8)
    middle = rng.uniform((0.1, 0.2), (0.9, 1.0)) * size
    outline = (tuple(middle), tuple(rng.uniform(0.12, largest, 2) * size), rng.uniform(0, 180))
    if rng.random() < 0.5:
        cv2.ellipse(mask, outline, 1, -1)
    else:
        cv2.fillConvexPoly(mask, cv2.boxPoints(outline).astype(np.int32), 1)
    return cv2.blur(mask.astype(np.float32), (2, 2))


def blended(patch: Image, other: Image, share: Floats) -> Image:
    """The patch with `other` laid over it, by a share for each pixel."""
    return cv2.blendLinear(patch, other, 1 - share, share)
