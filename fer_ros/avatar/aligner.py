"""Warping frontal crops onto the avatar reference."""

import cv2
import numpy as np

from fer_ros.avatar.belief import Energy
from fer_ros.avatar.matcher import Level, Matcher
from fer_ros.errors import InputError
from fer_ros.results import Image

LEVELS = (
    Level(octave=1, stride=2, radius=2, iterations=8, energy=Energy(400, 5000, 60.0, 3000)),
    Level(octave=0, stride=3, radius=1, iterations=6, energy=Energy(300, 5000, 30.0, 3000)),
)
"""A short search, since the head tracker has already placed each crop within a few pixels."""


class Aligner:
    """Registers grey crops to a reference by SIFT flow. It keeps nothing from crop to crop."""

    def __init__(self, reference: Image) -> None:
        self._matcher = Matcher(reference, LEVELS)
        self._grid = np.dstack([*np.indices(reference.shape, np.float32)[::-1]])

    def __call__(self, crop: Image) -> Image:
        """Return the crop with its features moved to where the reference has them."""
        if crop.shape != self._grid.shape[:2] or crop.dtype != np.uint8:
            raise InputError(
                f"a crop must be uint8 {self._grid.shape[:2]}, not {crop.dtype} {crop.shape}"
            )
        sources = self._matcher.flow(crop) + self._grid
        return cv2.remap(crop, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
