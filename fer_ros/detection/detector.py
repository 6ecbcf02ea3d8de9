"""The detection stage: now and then, search a shrunken, upright copy of the image for faces."""

import logging

import cv2
import numpy as np

from fer_ros.clock import Cadence, Clock
from fer_ros.detection.viola_jones import ViolaJones
from fer_ros.detection.yunet import YuNet
from fer_ros.errors import InputError
from fer_ros.parameters import DetectorParameters
from fer_ros.picture import checked
from fer_ros.results import Box, Detection, Image

_log = logging.getLogger(__name__)


class Detector:
    """Finds faces with YuNet or Viola-Jones. `name` says which."""

    def __init__(self, parameters: DetectorParameters) -> None:
        self.parameters = parameters
        self._finder = _finder(parameters.detector)
        self.name = self._finder.name
        self.reset()

    def due(self, stamp: float) -> bool:
        """Take every frame's stamp, and say whether that frame is to be searched."""
        self._clock.advance(stamp)
        return self._cadence.due(self._clock.time, self.parameters.detection_rate)

    def detect(self, image: Image) -> tuple[Detection, ...]:
        """The faces in an image, surest first, with boxes in its own pixels."""
        height, width = checked(image).shape[:2]
        zoom = min(1.0, self.parameters.detection_size / max(width, height))
        small = cv2.resize(image, (max(1, round(width * zoom)), max(1, round(height * zoom))))
        quarters = self.parameters.rotation // 90
        upright = np.ascontiguousarray(np.rot90(small, -quarters))
        found = sorted(self._finder.find(upright), key=lambda detection: -detection.score)
        return tuple(
            Detection(
                Box(*(v / zoom for v in _turned_back(d.box, upright.shape, quarters))), d.score
            )
            for d in found
        )

    def reset(self) -> None:
        """Start afresh: the next frame is due."""
        self._clock, self._cadence = Clock(), Cadence()
        self._finder.reset()

    def warm_up(self) -> None:
        """Load what the first search needs."""
        self._finder.find(np.zeros((64, 64), np.uint8))
        self._finder.reset()


def _finder(choice: str) -> YuNet | ViolaJones:
    if choice == "yunet":
        return YuNet(patience=60.0)
    if choice == "auto":
        try:
            return YuNet(patience=1.0)
        except InputError as error:
            _log.warning("Finding faces with Viola-Jones, since %s", error)
    return ViolaJones()


def _turned_back(box: Box, shape: tuple[int, ...], quarters: int) -> Box:
    """The box in an image of `shape` after that is turned anticlockwise by `quarters`."""
    height, width = shape[:2]
    for _ in range(quarters):
        box = Box(box.y, width - box.x - box.width, box.height, box.width)
        height, width = width, height
    return box
